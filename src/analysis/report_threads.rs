//! The symbols' parts of the report on several threads, where there are threads.

use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use super::report::SymbolPart;
use super::{Analysis, ArticlesAndRatings, PrepareError, Preprocessing};
use crate::import::{About, Source};
use crate::series::Series;
use crate::settings::Settings;
use crate::task::{Progress, block_on};

/// A symbol with nothing shared in it, so that it can go to another thread.
struct OwnedSymbol {
    details: Vec<u8>,
    series: Series,
    factors: Vec<f64>,
}

fn pack(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("what goes to a worker can be serialised")
}

fn unpack<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("it was packed by this program")
}

/// Starts the work. Each part comes with its place among the symbols, as soon as it is done.
pub fn start(
    symbols: impl Iterator<Item = (usize, Rc<Source>, Preprocessing)>,
    news: &ArticlesAndRatings,
    settings: Settings,
    runs_svms: bool,
) -> Receiver<(usize, Result<SymbolPart, PrepareError>)> {
    let owned = |(place, source, preprocessing): (usize, Rc<Source>, Preprocessing)| {
        let details = pack(&(&source.about, preprocessing));
        (place, OwnedSymbol { details, series: (*source.series).clone(), factors: source.factors.clone() })
    };
    let queue = Arc::new(Mutex::new(symbols.map(owned).collect::<Vec<_>>().into_iter()));
    let ((sender, receiver), news) = (channel(), Arc::new(pack(news)));
    for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
        let (queue, sender, news) = (queue.clone(), sender.clone(), news.clone());
        #[expect(clippy::disallowed_methods, reason = "this module is not built for wasm")]
        std::thread::spawn(move || {
            let news: Rc<ArticlesAndRatings> = Rc::new(unpack(&news));
            for (place, OwnedSymbol { details, series, factors }) in std::iter::from_fn(|| queue.lock().ok()?.next()) {
                let (about, preprocessing): (About, Preprocessing) = unpack(&details);
                let part = Analysis::new(Rc::new(Source { about, series: series.into(), factors }), &preprocessing)
                    .map(|analysis| {
                        analysis.set_articles_and_ratings(news.clone());
                        if runs_svms {
                            block_on(analysis.run_all_slow(&(&settings).into(), &Progress::default()));
                        }
                        block_on(analysis.report_part(&settings, &Progress::default()))
                    });
                sender.send((place, part)).ok();
            }
        });
    }
    receiver
}
