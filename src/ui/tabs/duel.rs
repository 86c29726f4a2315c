//! PACC and weighted PACC head to head as forecasters, and what each calls next.

use yew::prelude::*;

use crate::evaluate::leaderboard::{Leaderboard, Standing, Verdict};
use crate::evaluate::scores::Duel;
use crate::evaluate::walk::RARE_ONUM;
use crate::forecast::MatchingRule;
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::figures::{BRIER, count, rate_text};
use crate::ui::parts::{Fold, glyph, reasons, remark, section, table, term};
use crate::words::{fixed, percent, probability};

pub fn view(board: &Leaderboard) -> Html {
    let (lead, others): (Vec<_>, Vec<_>) =
        board.summary.duels.iter().partition(|(rule, _)| *rule == MatchingRule::Placement);
    let duels = |duels: Vec<_>| duels.into_iter().map(|duel| head_to_head(duel, board)).collect::<Html>();
    let is_enough = !matches!(board.summary.verdict, Verdict::TooFewBars { .. });
    html! {
        <div class="block" id="duels">
            <div class="split">
                if is_enough && !lead.is_empty() { {section("The duel on the test part", duels(lead))} }
                {section("What each calls next", calls(board))}
            </div>
            if is_enough && !others.is_empty() {
                <Fold summary="The paper's two rules, in which weighting changes the scores alone"><div class="split">{duels(others)}</div></Fold>
            }
        </div>
    }
}

fn pair(rule: MatchingRule, board: &Leaderboard) -> impl Iterator<Item = &Standing> + Clone {
    [rule.pacc(), rule.weighted()].map(|id| board.standing(id)).into_iter().flatten()
}

fn calls(board: &Leaderboard) -> Html {
    let call = |standing: &Standing| {
        html! {
            <div class="call">
                <p><strong>{&standing.name}{": "}{glyph::trend(standing.next.call.direction)}</strong>{reasons::window(&standing.next)}</p>
                <p>{reasons::why(standing.id, &standing.next)}</p>
            </div>
        }
    };
    html! {
        <div class="block" id="calls">
            { for pair(MatchingRule::Placement, board).map(call) }
            {remark("A score is not a chance of winning. The accuracy on the test part says how far to trust a call.")}
        </div>
    }
}

fn head_to_head(&(rule, duel): &(MatchingRule, Duel), board: &Leaderboard) -> Html {
    let row = |label: Html, figure: fn(&Standing) -> String| {
        std::iter::once(label).chain(pair(rule, board).map(|standing| figure(standing).into())).collect()
    };
    let rows: [Vec<Html>; 4] = [
        row("Accuracy".into(), |standing| rate_text(standing.accuracy(), 1)),
        vec![
            "Right when they differed".into(),
            count(duel.only_first_right).into(),
            count(duel.only_second_right).into(),
        ],
        row(term("Brier", BRIER), |standing| fixed(standing.brier, 3)),
        row(
            html! { <span title={format!("One with {RARE_ONUM} matches or fewer")}>{"Calls on a rare pattern"}</span> },
            |standing| percent(standing.rare.share(), 1),
        ),
    ];
    let verdict = match (duel.p_value <= SIGNIFICANCE, duel.only_first_right > duel.only_second_right) {
        (false, _) => "The difference is within chance",
        (true, true) => "PACC is more accurate here",
        (true, false) => "Weighted PACC is more accurate here",
    };
    let title = format!("By {rule}");
    html! {
        <div>
            {table(&format!("Head to head, by {rule}"), &[&title, "PACC", "Weighted PACC"], rows.into_iter())}
            {remark(format!("{verdict}: the p-value by McNemar's test is {}.", probability(duel.p_value)))}
        </div>
    }
}
