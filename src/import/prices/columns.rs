//! Finding the price columns: by their names, or where names fail, by how the values behave.

use itertools::Itertools;

use crate::import::cells::number::{any_number, number};
use crate::import::error::Cause;
use crate::import::parse_options::{Layout, PRICE_NAMES, TimeColumns};
use crate::import::tables::headings::{Heading, Role};
use crate::import::tables::sample::Sample;
use crate::series::Bar;
use crate::stats::median;
use crate::words::listed;

/// The sides of a quote, in order of preference. Any other qualifier in a heading is taken for a symbol.
const SIDES: [&str; 4] = ["", "bid", "mid", "ask"];
const MOST_CANDIDATES: usize = 12;

/// The best-named column for a role among those that pass `filter`.
fn named(sample: &Sample, role: Role, filter: impl Fn(&Heading) -> bool) -> Option<usize> {
    let fits = |(_, heading): &(usize, &Heading)| heading.role == Some(role) && !heading.is_decoy && filter(heading);
    let is_unused = |column| role == Role::Volume && sample.share(column, |cell| any_number(cell) == Some(0.0)) == 1.0;
    let rank =
        |&(column, heading): &(usize, &Heading)| (is_unused(column), heading.is_weak, !heading.qualifier.is_empty());
    sample.headings.iter().enumerate().filter(fits).min_by_key(rank).map(|(column, _)| column)
}

fn named_prices(sample: &Sample, filter: impl Fn(&Heading) -> bool) -> [Option<usize>; 4] {
    let with = |is_adjusted: bool| {
        [0, 1, 2, 3].map(|price| {
            named(sample, Role::Price(price), |heading| heading.is_adjusted == is_adjusted && filter(heading))
        })
    };
    let (plain, adjusted) = (with(false), with(true));
    if plain.contains(&None) && !adjusted.contains(&None) {
        adjusted
    } else {
        [plain[0], plain[1], plain[2], plain[3].or(adjusted[3].filter(|_| !plain[..3].contains(&None)))]
    }
}

fn named_layout(sample: &Sample, time: &TimeColumns, prices: [usize; 4], filter: impl Fn(&Heading) -> bool) -> Layout {
    let adjusted_close = named(sample, Role::Price(3), |heading| heading.is_adjusted && filter(heading));
    Layout {
        time: time.clone(),
        prices,
        volume: named(sample, Role::Volume, |heading| !heading.is_adjusted && filter(heading))
            .filter(|column| !prices.contains(column)),
        adjusted_close: adjusted_close.filter(|column| !prices.contains(column)),
        name: None,
    }
}

/// The sets of bars that the header names: one, or one for each symbol of a wide file.
pub fn by_names(sample: &Sample, times: &[TimeColumns]) -> Vec<Layout> {
    let complete = |filter: &dyn Fn(&Heading) -> bool| match named_prices(sample, filter) {
        [Some(open), Some(high), Some(low), Some(close)] => Some([open, high, low, close]),
        _ => None,
    };
    let opens = sample.headings.iter().filter(|heading| heading.price() == Some(0));
    let mut seen = rustc_hash::FxHashSet::default();
    let qualifiers = opens.map(|heading| heading.qualifier.as_str()).filter(|qualifier| seen.insert(*qualifier));
    let sets: Vec<(&str, [usize; 4])> =
        qualifiers.filter_map(|name| Some((name, complete(&|heading| heading.qualifier == name)?))).collect();

    let side = SIDES.iter().find_map(|side| sets.iter().find(|(name, _)| name.eq_ignore_ascii_case(side)));
    if side.is_some() || sets.is_empty() {
        let prices = side.map(|(_, prices)| *prices).or_else(|| complete(&|_| true));
        return prices.map(|prices| named_layout(sample, &times[0], prices, |_| true)).into_iter().collect();
    }
    // Tables set side by side each have their own dates, at their left.
    let own_time = |prices: &[usize; 4]| {
        times.iter().filter(|time| time.columns[0] < prices[0]).max_by_key(|time| time.columns[0])
    };
    let is_side_by_side = sets.len() > 1 && own_time(&sets[0].1) != own_time(&sets[1].1);
    let layout = |(name, prices): &(&str, [usize; 4])| {
        let time = own_time(prices).filter(|_| is_side_by_side).unwrap_or(&times[0]);
        let is_own = |heading: &Heading| sets.len() == 1 || heading.qualifier == *name;
        Layout { name: Some(name.to_string()), ..named_layout(sample, time, *prices, is_own) }
    };
    sets.iter().map(layout).collect()
}

pub fn symbol_column(sample: &Sample, layouts: &[Layout]) -> Option<usize> {
    let column = named(sample, Role::Symbol, |heading| heading.qualifier.is_empty());
    let is_name = |cell: &[u8]| any_number(cell).is_none() || cell.iter().all(|byte| !b".,".contains(byte));
    column.filter(|&column| layouts.len() == 1 && !layouts[0].uses(column) && sample.share(column, is_name) > 0.9)
}

/// The sampled values of the columns that could hold prices.
fn numeric_columns(sample: &Sample, time: &TimeColumns) -> Vec<(usize, Vec<Option<f64>>)> {
    let could_be_price = |&column: &usize| {
        let Heading { role, is_decoy, is_adjusted, .. } = sample.headings[column];
        !time.columns.contains(&column) && !is_decoy && !is_adjusted && matches!(role, None | Some(Role::Price(_)))
    };
    let columns: Vec<usize> = (0..sample.headings.len()).filter(could_be_price).collect();
    let decimal = sample.likelier_mark(&columns);
    let values =
        |column| sample.rows.iter().map(|row| number(row.cell(column).as_bytes(), decimal)).collect::<Vec<_>>();
    let numeric = columns.iter().map(|&column| (column, values(column)));
    numeric.filter(|(_, values)| values.iter().flatten().count() * 4 > values.len()).take(MOST_CANDIDATES).collect()
}

/// The four columns that behave most like candles. Which is the open and which the close is settled later, in time
/// order; until then the open is the one on the left.
pub fn by_values(sample: &Sample, time: &TimeColumns, trust_names: bool) -> Option<Layout> {
    let numeric = numeric_columns(sample, time);
    let count = numeric.len();
    let subsets = (0..1_u32 << count).filter(|subset| subset.count_ones() == 4);
    // Neighbouring columns first, and then from the left.
    let mut subsets = subsets.sorted_by_key(|subset| subset.ilog2() - subset.trailing_zeros());
    let known = if trust_names { named_prices(sample, |_| true) } else { [None; 4] };
    let prices = subsets.find_map(|subset| {
        let mut four: Vec<_> =
            (0..count).filter(|index| subset >> index & 1 == 1).map(|index| &numeric[index]).collect();
        let complete: Vec<usize> =
            (0..sample.rows.len()).filter(|&row| four.iter().all(|(_, values)| values[row].is_some())).collect();
        let sum = |values: &[Option<f64>]| complete.iter().filter_map(|&row| values[row]).sum::<f64>();
        let low = four
            .remove((0..4).min_by(|&a, &b| sum(&four[a].1).total_cmp(&sum(&four[b].1)).then((a != 2).cmp(&(b != 2))))?);
        let high = four
            .remove((0..3).max_by(|&a, &b| sum(&four[a].1).total_cmp(&sum(&four[b].1)).then((a == 1).cmp(&(b == 1))))?);
        let mut ordered = [four[0], high, low, four[1]];
        if known[3] == Some(ordered[0].0) || known[0] == Some(ordered[3].0) {
            ordered.swap(0, 3);
        }
        let bar = |&row: &usize| {
            let [open, high, low, close] = ordered.map(|(_, values)| values[row].unwrap_or_default());
            Bar { time: 0.0, open, high, low, close, volume: 0.0 }
        };
        let prices = ordered.map(|(column, _)| *column);
        let agrees = known.iter().zip(prices).all(|(known, found)| known.is_none_or(|known| known == found));
        (agrees && behave_like_candles(&complete.iter().map(bar).collect::<Vec<_>>())).then_some(prices)
    })?;

    let mut layout = named_layout(sample, time, prices, |_| true);
    if layout.volume.is_none() && sample.headings.iter().all(|heading| heading.price().is_none()) {
        // The volume is the first later column that does not look like an adjusted close, which is fractional and
        // between half the close and the close.
        let usual = |values: &[Option<f64>]| median(values.iter().flatten().copied().collect()).unwrap_or(0.0);
        let close = numeric.iter().find(|(column, _)| *column == prices[3]).map(|(_, values)| usual(values))?;
        let mut later = numeric.iter().filter(|(column, _)| prices.iter().all(|price| column > price));
        let is_price_like = |values: &[Option<f64>]| {
            (0.5..=1.0).contains(&(usual(values) / close)) && values.iter().flatten().any(|value| value.fract() != 0.0)
        };
        layout.volume = later.find(|(_, values)| !is_price_like(values)).map(|(column, _)| *column);
    }
    Some(layout)
}

/// Whether four columns look like candles: the high is the highest and the low the lowest, bars both rise and fall, and
/// their ranges are in proportion to the steps between closes. The last two tests reject the closes of four different
/// stocks.
fn behave_like_candles(bars: &[Bar]) -> bool {
    let count = |test: fn(&Bar) -> bool| bars.iter().filter(|bar| test(bar)).count();
    let (rising, falling) = (count(|bar| bar.close > bar.open), count(|bar| bar.close < bar.open));
    let ranges: f64 = bars.iter().map(|bar| bar.high - bar.low).sum();
    let steps: f64 = bars.windows(2).map(|pair| (pair[1].close - pair[0].close).abs()).sum();
    let touches = |pair: &&[Bar]| {
        (pair[1].open - pair[0].close).abs().min((pair[1].close - pair[0].open).abs()) * 4.0
            <= (pair[0].close - pair[0].open).abs()
    };
    let is_one_sided =
        rising.min(falling) * 20 < rising + falling && bars.windows(2).filter(touches).count() * 2 < bars.len();
    let is_lifelike = bars.len() < 6 || (!is_one_sided && (ranges <= 20.0 * steps || steps == 0.0));
    let is_narrow =
        ranges <= bars.iter().map(|bar| bar.high.abs().max(bar.low.abs())).sum::<f64>() * 0.6 || bars.len() >= 6;
    !bars.is_empty() && count(Bar::is_possible) * 10 >= bars.len() * 9 && is_lifelike && is_narrow
}

/// The best explanation for a table in which no candles were found.
pub fn why_not_found(sample: &Sample, time: &TimeColumns) -> Cause {
    let known = named_prices(sample, |_| true);
    let missing: Vec<String> =
        known.iter().zip(PRICE_NAMES).filter(|(column, _)| column.is_none()).map(|(_, name)| name.into()).collect();
    let header = sample.header.as_ref().map(|header| header.cells.join(" ").to_lowercase()).unwrap_or_default();
    let speaks_of_trades =
        ["qty", "quantity", "size", "side", "amount", "bid", "ask", "action"].iter().any(|word| header.contains(word));
    match (missing.len(), numeric_columns(sample, time).len()) {
        (1 | 2, _) => Cause::MissingColumns(listed(&missing)),
        _ if speaks_of_trades && !header.contains("close") => Cause::Trades,
        (3, _) if known[3].is_some() => Cause::ClosesOnly,
        _ if sample.headings.iter().any(|heading| heading.price() == Some(3)) => Cause::ClosesOnly,
        (_, 0) => Cause::NoPrices,
        (_, 1 | 2) => Cause::ClosesOnly,
        _ => Cause::NoCandles,
    }
}
