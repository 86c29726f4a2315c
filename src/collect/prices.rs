//! Joining newly fetched bars to the stored ones, as the page joins two files.

use std::rc::Rc;

use super::this_year;
use crate::import::{Allowance, ImportOptions, Input, Source, import};
use crate::join::{Fit, compare, merge};
use crate::task::{Progress, block_on};
use crate::words::significant;

pub struct Joined {
    pub csv: String,
    pub new_bars: usize,
    /// What was done that the user should know of.
    pub notes: Vec<String>,
}

fn read(name: &str, bytes: Vec<u8>) -> Result<Rc<Source>, String> {
    let (input, options) =
        (Input::new(name, bytes), ImportOptions { this_year: this_year(), ..ImportOptions::default() });
    let imported = block_on(import(&input, &options, &mut Allowance::default(), &Progress::default()));
    let imported =
        imported.map_err(|question| format!("{name} can be read in more than one way. {}", question.text))?;
    match (<[Source; 1]>::try_from(imported.sources), imported.failures.first()) {
        (Ok([source]), _) => Ok(source.into()),
        (_, Some(failure)) => Err(failure.message.clone()),
        _ => Err(format!("{name} does not hold the bars of one symbol")),
    }
}

pub fn join(name: &str, stored: Option<Vec<u8>>, fetched: Vec<u8>) -> Result<Joined, String> {
    let newer = read("the answer", fetched)?;
    let Some(older) = stored.map(|bytes| read(name, bytes)).transpose()? else {
        return Ok(Joined { csv: csv(&newer), new_bars: newer.series.len(), notes: Vec::new() });
    };
    let refusal = |cause: &dyn std::fmt::Display| format!("its bars were not joined to {name}, because {cause}");
    let ratio = match compare(&*older.series, &*newer.series).map_err(|conflict| refusal(&conflict))? {
        Fit::Overlap { ratio, .. } => ratio,
        Fit::Adjacent => None,
        Fit::Separate => return Err(refusal(&"nothing connects them. Move that file elsewhere to start anew")),
    };
    let note =
        |ratio| format!("The older prices were multiplied by {}, as after a dividend or a split.", significant(ratio));
    let before = older.series.len();
    let joined = merge(vec![(older, ratio.unwrap_or(1.0)), (newer, 1.0)]).map_err(|conflict| refusal(&conflict))?;
    Ok(Joined {
        csv: csv(&joined),
        new_bars: joined.series.len().saturating_sub(before),
        notes: ratio.map(note).into_iter().collect(),
    })
}

fn csv(Source { series, factors, .. }: &Source) -> String {
    let line = |index: usize| {
        let bar = series.bar(index);
        let volume = Some(bar.volume).filter(|volume| volume.is_finite()).map(|volume| volume.to_string());
        let adjusted = factors.get(index).map(|factor| format!(",{}", bar.close * factor));
        let (time, [volume, adjusted]) = (series.iso_time(index), [volume, adjusted].map(Option::unwrap_or_default));
        format!("{time},{},{},{},{},{volume}{adjusted}\n", bar.open, bar.high, bar.low, bar.close)
    };
    let header = format!("Date,Open,High,Low,Close,Volume{}\n", if factors.is_empty() { "" } else { ",Adj Close" });
    std::iter::once(header).chain((0..series.len()).map(line)).collect()
}
