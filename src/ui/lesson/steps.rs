//! The five steps from candles to scores.

use yew::prelude::*;

use super::Material;
use crate::patterns::matches::Match;
use crate::patterns::segments::{Segment, is_change_point, segments};
use crate::series::time;
use crate::ui::parts::large_candles::{LargeCandles, Outline};
use crate::ui::parts::{glyph, reasons, remark};
use crate::words::{counted, fixed, listed, significant};

type Step = for<'a> fn(&'a Material<'_>) -> (LargeCandles<'a>, Html);

pub const STEPS: [Step; 5] = [letters, turns, runs, matches, scores];

fn paragraph(lead: &str, rest: impl Into<Html>) -> Html {
    html! { <p><strong>{lead}</strong>{" "}{rest.into()}</p> }
}

fn letters<'a>(material: &'a Material<'_>) -> (LargeCandles<'a>, Html) {
    let (bars, own) = (&material.shown.bars, &material.excerpt.bars);
    let [first, last] = [own.start, own.end - 1].map(|bar| time::label(bars.time(bar), bars.facts.spacing));
    let text = format!(
        "These are {} of {}, from {first} to {last}. A candle's colour and its wicks give it one of twelve letters: a to d fall, e to h \
         rise, and i to l close where they opened.",
        counted(own.len(), "candle"),
        material.shown.name
    );
    (
        material.drawing(),
        html! { <>{paragraph("Each candle becomes a letter.", text)}{glyph::alphabet(|_, drawn| drawn)}</> },
    )
}

pub fn known_turns(material: &Material<'_>, candles: usize) -> Vec<usize> {
    (0..candles).filter(|&bar| is_change_point(material.encoded().slice(0..candles).moves, bar)).collect()
}

fn turns<'a>(material: &'a Material<'_>) -> (LargeCandles<'a>, Html) {
    let text = "The line joins the closes. Wherever it changes direction there is a turn, which the paper calls a change point. The \
        first candle counts as one too. The last never does, since its next close is not known.";
    let drawing = LargeCandles { turns: known_turns(material, material.candles.len()), ..material.drawing() };
    (drawing, paragraph("The price turns.", text))
}

fn run_outline(segment: Segment) -> Outline {
    Outline {
        bars: segment.bars.start..=segment.bars.end - 1,
        label: segment.trend.pick(["↓", "", "↑"]).into(),
        is_marked: false,
    }
}

fn runs<'a>(material: &'a Material<'_>) -> (LargeCandles<'a>, Html) {
    let text = html! {
        <>
            {"The candles after one turn, up to and including the next, are a run, which the paper calls a segment. Its letters are a pattern, \
              and the arrow is its trend: the way that the price went next. A pattern with a trend is a record, such as "}
            {glyph::record(&material.excerpt.pattern, material.excerpt.trend)}{"."}
        </>
    };
    let drawing =
        LargeCandles { outlines: segments(material.encoded().moves).map(run_outline).collect(), ..material.drawing() };
    (drawing, paragraph("Turns cut the candles into segments.", text))
}

fn found(material: &Material<'_>) -> Vec<Match> {
    material.excerpt.matches(material.shown.bars.encoded(), material.weighting.decay)
}

fn matched<'a>(material: &'a Material<'_>) -> LargeCandles<'a> {
    let unlabelled =
        segments(material.encoded().moves).map(|segment| Outline { label: String::new(), ..run_outline(segment) });
    let outline = |found: Match| Outline {
        bars: found.first as usize..=found.last as usize,
        label: format!("{} {}", significant(found.weight.into()), found.trend.pick(["↓", "", "↑"])),
        is_marked: true,
    };
    LargeCandles {
        outlines: unlabelled.chain(found(material).into_iter().map(outline)).collect(),
        ..material.drawing()
    }
}

fn matches<'a>(material: &'a Material<'_>) -> (LargeCandles<'a>, Html) {
    let (found, pattern, decay) = (found(material), &material.excerpt.pattern, material.weighting.decay);
    let loosest = found.iter().min_by(|a, b| a.weight.total_cmp(&b.weight)).filter(|found| found.weight < 1.0);
    let loosest = loosest.map(|found| {
        format!(
            " The loosest here has {}, and weighs {}.",
            reasons::slack_text(found.slack(pattern.len())),
            significant(found.weight.into())
        )
    });
    let text = html! {
        <>
            {glyph::pattern(pattern)}
            {format!(
                " is in {}: its letters come in order, with or without others between them. PACC counts every match as 1. Weighted PACC multiplies \
                 that by {} for each stray candle inside the match (a gap), and by {} for each candle between the match and the turn (the tail).",
                counted(found.len(), "segment"), decay.gap, decay.tail,
            )}
            {loosest}
        </>
    };
    (matched(material), paragraph("A pattern is looked for in every segment.", text))
}

fn scores<'a>(material: &'a Material<'_>) -> (LargeCandles<'a>, Html) {
    let (trend, prior) = (material.excerpt.trend, material.weighting.prior);
    let (scores, word) = (material.excerpt.scores(material.shown.bars.encoded(), material.weighting), trend.word());
    let (hits, seen) = (scores.containing.hits, scores.containing.seen);
    let weights: Vec<String> = found(material).iter().map(|found| significant(found.weight.into())).collect();
    let pacc = format!(
        "is the share of the matches that went {word}: {hits} ÷ {seen} = {}. A pattern that was seen once would get a perfect 1.",
        fixed(scores.containing.share(), 2)
    );
    let weighted = format!(
        "adds up weights instead, here {}. It also mixes in {prior} imaginary matches (the prior) that go {word} as often as any segment does, \
         {} in {}. That gives ({} + {prior} × {1}/{2}) ÷ ({} + {prior}) = {}.",
        listed(&weights),
        scores.all.of(trend),
        scores.all.total(),
        significant(scores.weights.of(trend)),
        significant(scores.weights.total()),
        fixed(scores.weighted_pacc, 2),
    );
    let text = html! {
        <>
            {paragraph("PACC, or pattern accuracy,", pacc)}
            {paragraph("Weighted PACC", weighted)}
            {remark("The pattern table does the same over the whole training part.")}
        </>
    };
    (matched(material), text)
}
