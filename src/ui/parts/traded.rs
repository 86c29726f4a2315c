//! The words for whether something can be traded.

use yew::prelude::*;

use crate::analysis::detail::Selection;
use crate::analysis::pooled::TradedPattern;
use crate::app::{State, jobs};
use crate::evaluate::survival::Survival;
use crate::setups::returns::Comparison;
use crate::setups::verdict::{Judgement, Verdict};

const SURVIVES: &str = ", and it survives entering at the next open and paying costs";

/// Ends a sentence that says that a forecaster beats the baseline.
pub fn survival_clause(survival: Option<Survival>) -> &'static str {
    match survival {
        None => "",
        Some(Survival::Untestable) => ", but trading it cannot be tested, since that needs positive prices",
        Some(Survival::GoneByOpen) => ", but it cannot be traded: the edge is gone by the next open",
        Some(Survival::LostToCosts) => ", but it cannot be traded: costs take all that it gains from the next open",
        Some(Survival::GoneBarLater) => {
            ", but it cannot be traded: most opens here only repeat the close before, and a bar later it does not pay"
        }
        Some(Survival::Survives) => SURVIVES,
    }
}

/// Ends a sentence that says that a pattern is a finding.
pub fn finding_clause(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        None => "",
        Some(Verdict::TooFew) => ", but it has too few trades to tell whether it survives the next open and costs",
        Some(Verdict::Chance) => ", but it cannot be traded: from the next open, chance explains its returns",
        Some(Verdict::WrongWay) => ", but it cannot be traded: from the next open, its returns go the other way",
        Some(Verdict::Passed | Verdict::Unconfirmed) => {
            ", but the test part does not confirm that it can be traded from the next open"
        }
        Some(Verdict::Real) => ", but it cannot be traded: it does not survive a real entry and costs",
        Some(Verdict::Pays) => SURVIVES,
    }
}

/// Says of a symbol's mined or classic findings, in one sentence, how many there are and how many can be traded.
pub fn findings_lead(found: usize, are_mined: bool, state: &State) -> String {
    let lead = crate::words::counted(found, "finding");
    let Some(traded) = state.jobs.output::<jobs::Traded>() else {
        let has_stopped = state.jobs.status::<jobs::Traded>().error().is_some();
        return lead + if has_stopped { ", not tested as trades." } else { ", now being tested as trades…" };
    };
    let own = traded
        .iter()
        .filter(|traded| traded.pattern.record().is_some() == are_mined)
        .map(|traded| traded.judgement.verdict);
    match (found, own.clone().filter(|&verdict| verdict == Verdict::Pays).count()) {
        (1, _) => format!("{lead}{}.", finding_clause(own.max())),
        (_, 0) => format!("{lead}, but none is shown to survive entering at the next open and paying costs."),
        (_, 1) => format!("{lead}, of which 1 survives entering at the next open and paying costs."),
        (_, paying) => format!("{lead}, of which {paying} survive entering at the next open and paying costs."),
    }
}

pub fn of_pattern<'a>(patterns: &'a [TradedPattern], selection: &Selection) -> Option<&'a TradedPattern> {
    let record = selection.record();
    patterns.iter().find(|traded| match (record, traded.pattern.record()) {
        (Some((letters, _)), Some((other, _))) => letters == other,
        _ => traded.pattern == *selection,
    })
}

pub fn badge(judgement: &Judgement) -> Html {
    let class = match judgement.verdict {
        Verdict::TooFew | Verdict::Chance => "muted",
        Verdict::Passed | Verdict::Unconfirmed => "",
        Verdict::WrongWay => "badge opposite",
        Verdict::Real | Verdict::Pays => "badge",
    };
    html! { <span {class}>{judgement.words()}</span> }
}

pub fn compared_with(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::AnyBar => "entering at any bar",
        Comparison::SameDay => "all symbols on the same day",
    }
}

/// A return or a lead of one trade, in percent. Those of short bars can be tiny.
pub fn return_text(share: impl Into<Option<f64>>) -> String {
    let share = share.into();
    super::figures::gain(share, if share.is_some_and(|share| share.abs() < 0.0001) { 3 } else { 2 })
}
