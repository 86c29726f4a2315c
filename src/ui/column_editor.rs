//! The part of the import panel in which the user says what a table holds, and in which columns.

use std::ops::Range;

use yew::prelude::*;

use super::parts::field;
use super::store::Store;
use crate::app::Event;
use crate::import::{DateStyle, Decimal, Holds, Layout, ParseOptions, SEPARATORS};

/// A wide file has thousands, of which a list or a table shows this many.
const COLUMNS_SHOWN: usize = 200;

/// The columns to show around one.
pub fn near(column: usize, count: usize) -> Range<usize> {
    let first = column.saturating_sub(COLUMNS_SHOWN / 2).min(count.saturating_sub(COLUMNS_SHOWN));
    first..count.min(first + COLUMNS_SHOWN)
}

/// Puts the choice at this place of a list into the options.
type Change = Box<dyn Fn(&mut ParseOptions, usize)>;

#[derive(Clone, Copy)]
enum Role {
    Date,
    TimeOfDay,
    /// Open, high, low or close.
    Price(usize),
    TradePrice,
    Volume,
    AdjustedClose,
    Symbol,
    Text(usize),
}

impl Role {
    fn get(self, options: &ParseOptions, layout: &Layout) -> Option<usize> {
        match self {
            Self::Date => layout.time.columns.first().copied(),
            Self::TimeOfDay => layout.time.columns.get(1).copied(),
            Self::Price(price) => Some(layout.prices[price]),
            Self::TradePrice => Some(layout.prices[3]),
            Self::Volume => layout.volume,
            Self::AdjustedClose => layout.adjusted_close,
            Self::Symbol => options.symbol,
            Self::Text(text) => options.texts[text],
        }
    }

    fn put(self, options: &mut ParseOptions, set: usize, column: Option<usize>) {
        let (layout, needed) = (&mut options.layouts[set], column.unwrap_or(0));
        let earlier = layout.time.clone();
        match self {
            Self::Date => layout.time.columns[0] = needed,
            Self::TimeOfDay => drop(layout.time.columns.splice(1.., column)),
            Self::Price(price) => layout.prices[price] = needed,
            Self::TradePrice => layout.prices = [needed; 4],
            Self::Volume => layout.volume = column,
            Self::AdjustedClose => layout.adjusted_close = column,
            Self::Symbol => options.symbol = column,
            Self::Text(text) => options.texts[text] = column,
        }
        // Symbols that shared a time column go on sharing one.
        let time = options.layouts[set].time.clone();
        options.layouts.iter_mut().filter(|other| other.time == earlier).for_each(|other| other.time = time.clone());
    }
}

fn roles(options: &ParseOptions) -> Vec<(&'static str, Role)> {
    let mut roles = vec![("Date", Role::Date), ("Time of day", Role::TimeOfDay)];
    roles.extend_from_slice(match options.holds {
        Holds::Bars => &[
            ("Open", Role::Price(0)),
            ("High", Role::Price(1)),
            ("Low", Role::Price(2)),
            ("Close", Role::Price(3)),
            ("Volume", Role::Volume),
            ("Adjusted close", Role::AdjustedClose),
        ],
        Holds::Ticks => &[("Price", Role::TradePrice), ("Volume", Role::Volume)],
        Holds::Headlines | Holds::Ratings | Holds::Numbers => &[],
    });
    roles.extend(options.holds.texts().iter().enumerate().map(|(text, &label)| (label, Role::Text(text))));
    roles.extend((options.layouts.len() == 1).then_some(("Symbol", Role::Symbol)));
    roles
}

fn change_kind(options: &mut ParseOptions, holds: Holds) {
    options.layouts.truncate(1);
    options.layouts[0].prices = if holds == Holds::Bars { [1, 2, 3, 4] } else { [1; 4] };
    (options.holds, options.texts) = (holds, [Some(1), (holds == Holds::Ratings).then_some(2), None]);
}

/// The next set of prices is guessed to stand just right of the last.
fn add_set(options: &mut ParseOptions) {
    let mut layout = options.layouts[options.layouts.len() - 1].clone();
    let (first, last) =
        layout.price_columns().fold((usize::MAX, 0), |(first, last), column| (first.min(column), last.max(column)));
    let columns = layout.prices.iter_mut().chain(&mut layout.volume).chain(&mut layout.adjusted_close);
    columns.for_each(|column| *column += last + 1 - first);
    options.layouts.push(Layout { name: None, ..layout });
    options.symbol = None;
}

/// `set` is the place of the symbol whose columns are shown, of those that stand side by side.
pub fn view(
    headers: &[String],
    options: &ParseOptions,
    (set, on_set): (usize, Callback<usize>),
    store: &Store,
) -> Html {
    let (set, is_wide) = (set.min(options.layouts.len() - 1), options.layouts.len() > 1);
    let changing = |change: Change| {
        let options = options.clone();
        store.with(move |place| {
            let mut changed = options.clone();
            change(&mut changed, place);
            Event::Preview(changed)
        })
    };
    let list =
        |label: &str, labels: &mut dyn Iterator<Item = &str>, chosen: usize, change: fn(&mut ParseOptions, usize)| {
            field(label, labels.map(String::from).collect(), chosen, changing(Box::new(change)))
        };
    let column = |(label, role): (&str, Role)| {
        let chosen = role.get(options, &options.layouts[set]);
        let shown = near(chosen.unwrap_or(options.layouts[set].prices[0]), headers.len());
        let none = usize::from(!matches!(role, Role::Date | Role::Price(_) | Role::TradePrice | Role::Text(0)));
        let labels = std::iter::repeat_n("None".into(), none).chain(headers[shown.clone()].iter().cloned()).collect();
        let put = move |options: &mut ParseOptions, place: usize| {
            role.put(options, set, place.checked_sub(none).map(|place| shown.start + place))
        };
        field(label, labels, chosen.map_or(0, |column| column + none - shown.start), changing(Box::new(put)))
    };
    let names = options.layouts.iter().map(|layout| layout.name.clone().unwrap_or_default()).collect();
    let separator = SEPARATORS.iter().position(|entry| entry.0 == options.dialect.separator).unwrap_or(0);
    let count = options.layouts.len();
    let (add, show) = (changing(Box::new(|options, _| add_set(options))), on_set.clone());
    let remove = changing(Box::new(move |options, _| drop(options.layouts.remove(set))));
    html! {
        <div class="editor">
            {list("It holds", &mut Holds::ALL.iter().map(|holds| holds.label()), options.holds as usize, |options, place| change_kind(options, Holds::ALL[place]))}
            if is_wide { {field("Columns of", names, set, on_set)} }
            { for roles(options).into_iter().map(column) }
            {list("Dates", &mut DateStyle::ALL.iter().map(|style| style.label()), options.dates as usize, |options, place| options.dates = DateStyle::ALL[place])}
            {list("Numbers", &mut Decimal::ALL.iter().map(|mark| mark.label()), options.decimal as usize, |options, place| options.decimal = Decimal::ALL[place])}
            {list("Separator", &mut SEPARATORS.iter().map(|entry| entry.1), separator, |options, place| options.dialect.separator = SEPARATORS[place].0)}
            <div class="controls">
                if options.holds == Holds::Bars && headers.len() > 4 * (count + 1) {
                    <button onclick={move |_| { add.emit(0); show.emit(count) }}>{"Add a symbol beside it"}</button>
                }
                if is_wide { <button onclick={remove.reform(|_| 0)}>{"Leave this symbol out"}</button> }
            </div>
        </div>
    }
}
