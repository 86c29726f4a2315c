//! Setups and traded patterns as the JSON report has them.

use serde::Serialize;

use super::pooled::TradedPattern;
use super::setup::{SetupResult, VariantResult};
use crate::settings::{Side, Spelled};
use crate::setups::verdict::{Judgement, Verdict};

#[derive(Serialize)]
pub struct ReportedSetup {
    name: String,
    text: String,
    side: Side,
    verdict: Verdict,
    /// The number of the variant that has that verdict.
    best: usize,
    /// The variants of all tries.
    family: usize,
    symbols: usize,
    may_know_future: bool,
    variants: Vec<ReportedVariant>,
}

#[derive(Serialize)]
struct ReportedVariant {
    text: String,
    hold: u32,
    stop: f64,
    target: f64,
    #[serde(flatten)]
    judgement: Judgement,
}

impl ReportedSetup {
    pub fn new(result: &SetupResult, name: &str) -> Self {
        let variant = |VariantResult { text, rules, judgement, .. }: &VariantResult| ReportedVariant {
            text: text.clone(),
            hold: rules.hold,
            stop: rules.stop,
            target: rules.target,
            judgement: *judgement,
        };
        Self {
            name: name.into(),
            text: result.setup.text.spell(),
            side: result.setup.side,
            verdict: result.variants[result.best].judgement.verdict,
            best: result.best,
            family: result.family,
            symbols: result.symbols,
            may_know_future: result.may_know_future,
            variants: result.variants.iter().map(variant).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct ReportedPattern {
    pattern: String,
    /// Which signal of a classic pattern it is.
    signal: Option<String>,
    side: Side,
    #[serde(flatten)]
    judgement: Judgement,
}

impl From<&TradedPattern> for ReportedPattern {
    fn from(TradedPattern { pattern, side, judgement }: &TradedPattern) -> Self {
        let (pattern, signal) = pattern.names();
        Self { pattern, signal, side: *side, judgement: *judgement }
    }
}
