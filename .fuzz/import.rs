//! Any bytes must give symbols, a question or an error, and never a panic or a hang.

#![no_main]

use std::rc::Rc;

use wickwise::analysis::{Analysis, Preprocessing};
use wickwise::clock::{Clock, Market};
use wickwise::dated::Stamp;
use wickwise::import::{Allowance, ImportOptions, Input, Source, import};
use wickwise::settings::{Settings, Timeframe};
use wickwise::task::{Progress, block_on};

fn prepare(source: Rc<Source>) {
    for (timeframe, clock) in [(Timeframe::Month, Clock::default()), (Timeframe::Hour4, Clock::of(Market::Futures))] {
        let mut preprocessing = Preprocessing::new(&Settings { timeframe, ..Settings::default() });
        preprocessing.clock = clock;
        if let Ok(analysis) = Analysis::new(source.clone(), &preprocessing) {
            analysis.placer.place(Stamp { time: source.series.time[0] + 1.0, offset: None });
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::new("fuzz", bytes.to_vec());
    let mut options = ImportOptions { this_year: 2027, ..ImportOptions::default() };
    for _ in 0..3 {
        match block_on(import(&input, &options, &mut Allowance::default(), &Progress::default())) {
            Err(question) => options.answers.push(question.answer(question.choices[0].parse_options.clone())),
            Ok(imported) => return imported.sources.into_iter().map(Rc::new).for_each(prepare),
        }
    }
    panic!("three answers did not end the questions");
});
