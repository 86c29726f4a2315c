//! Any bytes must give symbols, a question or an error, and never a panic or a hang.

#![no_main]

use std::rc::Rc;

use wickwise::analysis::{Analysis, Recipe};
use wickwise::import::{Input, Options, import};
use wickwise::job::{Progress, block_on};
use wickwise::settings::{Settings, Timeframe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let inputs = [Input::new("fuzz", bytes.to_vec())];
    let mut options = Options { this_year: 2027, ..Options::default() };
    for _ in 0..3 {
        match block_on(import(&inputs, &options, &Progress::default())) {
            Err(question) => options.answers.push(question.answer(question.choices[0].reading.clone())),
            Ok(imported) => {
                let recipe = Recipe::new(&Settings { timeframe: Timeframe::Month, ..Settings::default() }, &[]);
                return imported.sources.into_iter().for_each(|source| drop(Analysis::new(Rc::new(source), &recipe)));
            }
        }
    }
    panic!("three answers did not end the questions");
});
