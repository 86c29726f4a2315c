//! Finding the price columns: by their names, or where names fail, by how the values behave.

use itertools::Itertools;
use rustc_hash::FxHashMap;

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

/// Columns to choose among: all, or those of one symbol in a wide file.
#[derive(Clone, Copy)]
struct Among<'a>(&'a Sample, &'a [usize]);

fn all_columns(sample: &Sample) -> Vec<usize> {
    (0..sample.headings.len()).collect()
}

impl Among<'_> {
    /// The best-named column for a role.
    fn named(self, role: Role, is_adjusted: bool) -> Option<usize> {
        let Self(sample, columns) = self;
        let fits = |column: &usize| {
            let heading = &sample.headings[*column];
            heading.role == Some(role) && !heading.is_decoy && heading.is_adjusted == is_adjusted
        };
        let is_unused =
            |column| role == Role::Volume && sample.share(column, |cell| any_number(cell) == Some(0.0)) == 1.0;
        let rank = |&column: &usize| {
            let heading = &sample.headings[column];
            (is_unused(column), heading.is_weak, !heading.qualifier.is_empty())
        };
        columns.iter().copied().filter(fits).min_by_key(rank)
    }

    fn prices(self) -> [Option<usize>; 4] {
        let with = |is_adjusted: bool| [0, 1, 2, 3].map(|price| self.named(Role::Price(price), is_adjusted));
        let (plain, adjusted) = (with(false), with(true));
        if plain.contains(&None) && !adjusted.contains(&None) {
            adjusted
        } else {
            [plain[0], plain[1], plain[2], plain[3].or(adjusted[3].filter(|_| !plain[..3].contains(&None)))]
        }
    }

    fn all_prices(self) -> Option<[usize; 4]> {
        let [open, high, low, close] = self.prices();
        Some([open?, high?, low?, close?])
    }

    fn layout(self, time: &TimeColumns, prices: [usize; 4]) -> Layout {
        let is_free = |column: &usize| !prices.contains(column);
        Layout {
            time: time.clone(),
            prices,
            volume: self.named(Role::Volume, false).filter(is_free),
            adjusted_close: self.named(Role::Price(3), true).filter(is_free),
            name: None,
        }
    }
}

/// The sets of bars that the header names: one, or one for each symbol of a wide file.
pub fn by_names(sample: &Sample, times: &[TimeColumns]) -> Vec<Layout> {
    let (all, mut groups) = (all_columns(sample), FxHashMap::<&str, Vec<usize>>::default());
    all.iter().for_each(|&column| groups.entry(&sample.headings[column].qualifier).or_default().push(column));
    let opens = sample.headings.iter().filter(|heading| heading.price() == Some(0));
    let set = |heading: &Heading| {
        let columns = groups.remove(&*heading.qualifier)?;
        Some((heading.qualifier.clone(), Among(sample, &columns).all_prices()?, columns))
    };
    let (sets, all): (Vec<_>, _) = (opens.filter_map(set).collect(), Among(sample, &all));

    let side = SIDES.iter().find_map(|side| sets.iter().find(|(name, ..)| name.eq_ignore_ascii_case(side)));
    if side.is_some() || sets.is_empty() {
        let prices = side.map(|set| set.1).or_else(|| all.all_prices());
        return prices.map(|prices| all.layout(&times[0], prices)).into_iter().collect();
    }
    // Tables set side by side each have their own dates, at their left.
    let starting_at: FxHashMap<usize, &TimeColumns> = times.iter().map(|time| (time.columns[0], time)).collect();
    let own_time = |prices: &[usize; 4]| (0..prices[0]).rev().find_map(|column| starting_at.get(&column).copied());
    let is_side_by_side = sets.len() > 1 && own_time(&sets[0].1) != own_time(&sets[1].1);
    let layout = |(name, prices, columns): &(String, [usize; 4], Vec<usize>)| {
        let time = is_side_by_side.then(|| own_time(prices)).flatten().unwrap_or(&times[0]);
        let among = if sets.len() == 1 { all } else { Among(sample, columns) };
        Layout { name: Some(name.clone()), ..among.layout(time, *prices) }
    };
    sets.iter().map(layout).collect()
}

pub fn symbol_column(sample: &Sample, layouts: &[Layout]) -> Option<usize> {
    let mut columns = all_columns(sample);
    columns.retain(|&column| sample.headings[column].qualifier.is_empty());
    let column = Among(sample, &columns).named(Role::Symbol, false);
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
    let all = all_columns(sample);
    let known = if trust_names { Among(sample, &all).prices() } else { [None; 4] };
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

    let mut layout = Among(sample, &all).layout(time, prices);
    if layout.volume.is_none() && sample.headings.iter().all(|heading| heading.price().is_none()) {
        // The volume is the first later column that does not look like an adjusted close or a mean price, which are
        // fractional and lie between half the close and a little over it.
        let usual = |values: &[Option<f64>]| median(values.iter().flatten().copied().collect()).unwrap_or(0.0);
        let close = numeric.iter().find(|(column, _)| *column == prices[3]).map(|(_, values)| usual(values))?;
        let mut later = numeric.iter().filter(|(column, _)| prices.iter().all(|price| column > price));
        let is_price_like = |values: &[Option<f64>]| {
            (0.5..=1.05).contains(&(usual(values) / close)) && values.iter().flatten().any(|value| value.fract() != 0.0)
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
    let known = Among(sample, &all_columns(sample)).prices();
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
