//! Random sequences of what users do, in up to three tabs, with the app's steps interleaved at random.
//!
//! After every action and every step, each tab must show what a plain model of it says ([`expected`]). Whenever all
//! tabs are at rest, the database must hold all that the user has not removed ([`ledger`]) and no more.
//!
//! `WICKWISE_SEEDS=5000..90000` runs other seeds.

mod actions;
mod checks;
mod expected;
mod history;
mod ledger;
mod setups;
mod shelf;
mod work;
mod world;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use world::World;

const ACTIONS: usize = 25;
const FAILURES_SHOWN: usize = 10;

fn run(usual_seeds: Range<u64>, analyses: bool) {
    let range = |text: String| text.split_once("..").map(|(first, end)| first.parse().unwrap()..end.parse().unwrap());
    let seeds = std::env::var("WICKWISE_SEEDS").ok().and_then(range).unwrap_or(usual_seeds);
    let failure = |seed| {
        let mut world = World::new(seed, analyses);
        let sequence = || {
            (0..ACTIONS).for_each(|_| world.act());
            world.come_to_rest();
            if analyses {
                world.assert_warm_equals_cold();
            }
        };
        let panic = catch_unwind(AssertUnwindSafe(sequence)).err()?;
        let reason = panic.downcast_ref::<String>().map(|text| &**text).or(panic.downcast_ref::<&str>().copied());
        Some(format!("seed {seed}: {}\n{}\n", reason.unwrap_or_default(), world.log.join("\n")))
    };
    let failures: Vec<String> = seeds.filter_map(failure).take(FAILURES_SHOWN).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn nothing_is_lost_in_any_sequence_of_actions() {
    run(0..2000, false);
}

#[test]
fn after_any_sequence_a_warm_result_equals_a_cold_one() {
    run(2000..2150, true);
}
