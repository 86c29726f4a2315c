//! The mined patterns: the findings, what was mined, and every record.

use yew::prelude::*;

use super::pattern_rows::PatternRows;
use super::{pooled, setup_lists, together};
use crate::analysis::detail::Selection;
use crate::analysis::table::{Finding, PatternTable};
use crate::app::{Event, State, jobs};
use crate::patterns::live::LEAST_TESTED;
use crate::settings::Setting;
use crate::setups::verdict::Verdict;
use crate::ui::notes::missing_opens;
use crate::ui::parts::figures::count;
use crate::ui::parts::{Fold, glyph, outcome, section, traded};
use crate::ui::store::Store;
use crate::words::{counted, grouped, percent, probability};

const RECORDS: &str = "records";
const FINDINGS_UNFOLDED: usize = 4;
const FINDINGS_SHOWN: usize = 60;
const OFFERED_TOLERANCE: &str = "0.1";

pub const TAB: super::TabView = super::TabView { view, is_printed: |_| true, settings: super::WEIGHTING };

fn view(state: &State, store: &Store) -> Html {
    let of_all = || html! { <div class="block of-all">{pooled::view(true, state, store)}{section("PACC over all symbols", together::view(state, store))}</div> };
    super::of_one_or_all(state, || of_one(state, store), of_all)
}

fn of_one(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Table>().as_ref().map(|table| {
        html! {
            <>
                {missing_opens(state)}
                {setup_lists::column_offer(state, store)}
                {findings(table, state, store)}
                <PatternRows name={RECORDS} arrangement={state.table(RECORDS)} table={table.clone()} selected={state.selected_letters()} store={store.clone()}>
                    <span id="mined">{mined(table, state)}{offer_of_tolerance(state, store)}</span>
                </PatternRows>
            </>
        }
    });
    outcome::<jobs::Table>(state, "Mining…", content)
}

fn findings(table: &PatternTable, state: &State, store: &Store) -> Html {
    let as_trades = state.jobs.output::<jobs::Traded>();
    let chip = |finding: &Finding| {
        let Finding { pattern, direction, live, q, is_mined } = finding.clone();
        let (record, base) = (glyph::record(&pattern, direction), table.base.towards(direction).train);
        let selection = Selection::Letters { pattern, trend: direction, unbroken: true };
        let judgement = as_trades.as_ref().and_then(|all| Some(traded::of_pattern(all, &selection)?.judgement));
        let title = format!(
            "A finding{}. After any bar, {}. q-value {}. {}",
            traded::finding_clause(judgement.map(|judgement| judgement.verdict)),
            percent(base.share(), 0),
            probability(q),
            if is_mined { "A mined pattern." } else { "Not a mined pattern." }
        );
        html! {
            <button class="chip" {title} onclick={store.on(Event::Select(Some(selection)))}>
                {record}{percent(live.train.share(), 0)}<span class="muted">{format!("test {}", percent(live.test.share(), 0))}</span>
                { for judgement.iter().filter(|judgement| judgement.verdict == Verdict::Pays).map(traded::badge) }
            </button>
        }
    };
    let (found, tested) = (table.findings.len(), counted(table.tested as usize, "pattern"));
    let (lead, rest) = match (table.tested, found) {
        (0, _) => (
            "Too few bars to tell.".into(),
            format!(
                "No pattern formed the {LEAST_TESTED} times that a test needs; that takes about 100 bars, and some thousands to find a modest edge."
            ),
        ),
        (_, 0) => (
            "No findings.".into(),
            format!("Of {tested} seen often enough to test, none beats chance, whatever its score."),
        ),
        _ => (
            traded::findings_lead(found, true, state),
            format!("Of {tested} tested, these were followed by a rise or a fall more often than chance explains:"),
        ),
    };
    html! {
        <div id="findings">
            <p class="lead"><strong>{lead}</strong>{" "}{rest}</p>
            if found > 0 {
                <div class="chips">
                    { for table.findings.iter().take(FINDINGS_UNFOLDED).map(chip) }
                    if found > FINDINGS_UNFOLDED {
                        <Fold summary={format!("{} more", grouped(found - FINDINGS_UNFOLDED))}>
                            <div class="chips">
                                { for table.findings.iter().take(FINDINGS_SHOWN).skip(FINDINGS_UNFOLDED).map(chip) }
                                if found > FINDINGS_SHOWN { {"The JSON report has the rest."} }
                            </div>
                        </Fold>
                    }
                </div>
            }
        </div>
    }
}

fn mined(table: &PatternTable, state: &State) -> String {
    let hidden =
        if table.hidden > 0 { format!(", and {} with too few matches,", count(table.hidden)) } else { String::new() };
    let horizon = Some(state.settings.horizon as usize).filter(|&bars| bars > 1);
    format!(
        "{}{hidden} from the first {} of {}.{}",
        counted(table.rows.len(), "record"),
        grouped(state.train_bars()),
        counted(state.bar_count(), "bar"),
        horizon.map_or(String::new(), |bars| format!(" Live rates look {bars} bars ahead."))
    )
}

fn offer_of_tolerance(state: &State, store: &Store) -> Html {
    let share = state.shown().map(|shown| shown.bars.facts.plain_share);
    let Some(share) = share.filter(|&share| share > 0.5 && state.settings.tolerance == 0.0) else {
        return Html::default();
    };
    html! {
        <span class="hint" id="tolerance-offer">
            {format!(" {} of the candles are a or e. ", percent(share, 0))}
            <button class="link" title="Those two letters say nothing but the colour. This counts a tenth of a candle's range as nothing."
                onclick={store.on(Event::set(Setting::Tolerance, OFFERED_TOLERANCE))}>{"Ignore tiny wicks and bodies"}</button>
        </span>
    }
}
