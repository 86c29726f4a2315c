//! Any bytes must give symbols, a question or an error, and never a panic or a hang.

#![no_main]

use std::rc::Rc;

use wickwise::analysis::{Analysis, Preprocessing};
use wickwise::import::{Allowance, ImportOptions, Input, import};
use wickwise::settings::{Settings, Timeframe};
use wickwise::task::{Progress, block_on};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::new("fuzz", bytes.to_vec());
    let mut options = ImportOptions { this_year: 2027, ..ImportOptions::default() };
    for _ in 0..3 {
        match block_on(import(&input, &options, &mut Allowance::default(), &Progress::default())) {
            Err(question) => options.answers.push(question.answer(question.choices[0].parse_options.clone())),
            Ok(imported) => {
                let preprocessing =
                    Preprocessing::new(&Settings { timeframe: Timeframe::Month, ..Settings::default() });
                return imported
                    .sources
                    .into_iter()
                    .for_each(|source| drop(Analysis::new(Rc::new(source), &preprocessing)));
            }
        }
    }
    panic!("three answers did not end the questions");
});
