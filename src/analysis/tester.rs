//! Testing the user's setups on one market. Each try is worked out once, since it counts in every later verdict.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use wide::u8x16;

use super::Memo;
use super::open_market::OpenMarket;
use super::params::SignalParams;
use super::setup::{FunnelStep, SetupRequest, SetupResult, VariantResult};
use crate::settings::{Setup, round_trip};
use crate::setups::family::{Family, Hurdle};
use crate::setups::language::{Input, Problem, SetupError};
use crate::setups::market::Market;
use crate::setups::returns::{LEAST_SYMBOLS, Returns, Tally};
use crate::setups::signals::{Evaluator, Kept, MOST_KEPT};
use crate::setups::summary::{Summary, holding, summarise};
use crate::setups::trade::{Fill, Rules};
use crate::setups::variants::{Variants, Wording};
use crate::setups::verdict::Verdict;
use crate::task::{Progress, yield_now};

/// The most that variants × bars may be, which bounds a test's time and memory.
pub const MOST_WORK: usize = 1_000_000_000;
/// A lead of this many standard deviations of one trade is several times what real edges have.
const TOO_GOOD: f64 = 0.25;

/// For each symbol, a value for each bar.
pub type SymbolValues = Rc<Vec<Vec<f64>>>;
/// For each wording and each cell, how many of the conditions are met.
type Met = Rc<Vec<Vec<u8>>>;

struct Tried {
    variants: Variants,
    /// By rules, and within those by wording.
    family: Family,
    /// In the same order: the blocks of the training part, and the mean return of each part.
    figures: Vec<(usize, [Option<f64>; 2])>,
}

pub struct Tester {
    open: Rc<OpenMarket>,
    params: SignalParams,
    columns: Vec<String>,
    has_news: bool,
    inputs: Memo<Input, SymbolValues>,
    /// Each symbol's indicators from the latest setup, since the next one is mostly a small change of it.
    kept: Vec<Cell<Kept>>,
    met: Memo<Vec<String>, Met>,
    returns: Memo<(Rules, Fill), Rc<Returns>>,
    tried: Memo<Setup, Rc<Tried>>,
    results: Memo<SetupRequest, Rc<SetupResult>>,
    held: OnceCell<Vec<f64>>,
}

fn cells_meeting(met: &[u8], conditions: usize) -> Vec<u32> {
    let (mut cells, least) = (Vec::new(), u8x16::splat(conditions as u8));
    for (first, some) in (0..).step_by(16).zip(met.chunks(16)) {
        let sixteen = some.try_into().unwrap_or_else(|_| std::array::from_fn(|place| *some.get(place).unwrap_or(&0)));
        let mut meeting = u8x16::from_array(sixteen).simd_ge(least).to_bitmask();
        while meeting != 0 {
            cells.push(first + meeting.trailing_zeros());
            meeting &= meeting - 1;
        }
    }
    cells
}

impl Tester {
    /// The analyses must have been given their headlines.
    pub fn new(open: Rc<OpenMarket>, params: SignalParams, columns: Vec<(String, SymbolValues)>) -> Self {
        let inputs = Memo::new(usize::MAX);
        columns.iter().for_each(|(name, values)| inputs.put(Input::Column(name.clone()), values.clone()));
        Self {
            has_news: open.analyses.iter().any(|analysis| !analysis.articles_and_ratings().articles.rows.is_empty()),
            columns: columns.into_iter().map(|(name, _)| name).collect(),
            kept: open.analyses.iter().map(|_| Cell::default()).collect(),
            open,
            params,
            inputs,
            met: Memo::new(2),
            returns: Memo::new(1),
            tried: Memo::new(usize::MAX),
            results: Memo::new(1),
            held: OnceCell::new(),
        }
    }

    pub fn market(&self) -> &Market {
        &self.open.market
    }

    pub fn variants(&self, setup: &Setup) -> Result<Variants, SetupError> {
        let (variants, most) = (Variants::of(setup)?, MOST_WORK / self.market().slots.len().max(1));
        variants.check_inputs(&setup.text, &self.columns, self.has_news)?;
        if variants.count() > most { Err(Problem::TooMuchWork(most).at(0..0)) } else { Ok(variants) }
    }

    async fn input(&self, input: &Input) -> SymbolValues {
        let make = async {
            let mut all = Vec::new();
            for analysis in &self.open.analyses {
                all.push(analysis.input(input, &self.params).await);
            }
            Rc::new(all)
        };
        self.inputs.get_or(input.clone(), make).await
    }

    async fn met(&self, wordings: &[Wording]) -> Met {
        let make = async {
            let (mut names, mut inputs) = (Vec::new(), Vec::new());
            wordings
                .iter()
                .flat_map(|wording| &wording.conditions)
                .for_each(|condition| condition.expr.list_inputs(&mut names));
            for name in &names {
                inputs.push(self.input(name).await);
            }
            let mut met: Vec<Vec<u8>> =
                wordings.iter().map(|_| Vec::with_capacity(self.market().slots.len())).collect();
            for (number, symbol) in self.market().symbols.iter().enumerate() {
                let own = names.iter().zip(inputs.iter().map(|values| &values[number][..])).collect();
                let mut evaluator = Evaluator::new(&symbol.series, &symbol.letters, own, self.params.trend_filter)
                    .reusing(self.kept[number].take());
                for (met, wording) in met.iter_mut().zip(wordings) {
                    met.extend(evaluator.conditions_met(&wording.conditions));
                    yield_now().await;
                }
                let kept = evaluator.into_kept();
                if kept.len() * self.market().slots.len() <= MOST_KEPT {
                    self.kept[number].set(kept);
                }
            }
            Rc::new(met)
        };
        self.met.get_or(wordings.iter().map(|wording| wording.text.clone()).collect(), make).await
    }

    /// One variant's conditions met, by cell.
    async fn met_by(&self, variants: &Variants, number: usize) -> (Met, usize) {
        (self.met(&variants.wordings).await, number / variants.rules.len())
    }

    async fn returns(&self, rules: Rules, fill: Fill, progress: &Progress) -> Rc<Returns> {
        self.returns
            .get_or((rules, fill), async { Rc::new(Returns::new(self.market(), &rules, fill, progress).await) })
            .await
    }

    async fn tried(&self, setup: &Setup, progress: &Progress) -> Result<Rc<Tried>, SetupError> {
        if let Some(tried) = self.tried.get(&setup.unnamed()) {
            return Ok(tried);
        }
        let variants = self.variants(setup)?;
        let (met, mut family, mut figures) = (self.met(&variants.wordings).await, Family::default(), Vec::new());
        // Listed once, unless there are so many that they would take more memory than the bars.
        let listed = Memo::new(if variants.wordings.len() <= 8 { 8 } else { 1 });
        for (done, rules) in variants.rules.iter().enumerate() {
            let returns = self.returns(*rules, Fill::AtClose, &progress.part(done, variants.rules.len())).await;
            for (number, wording) in variants.wordings.iter().enumerate() {
                let signals = listed
                    .get_or(number, async { Rc::new(cells_meeting(&met[number], wording.conditions.len())) })
                    .await;
                family.add(self.market(), &returns, &signals);
                let means = returns.tally(self.market(), &signals).map(Tally::mean_if_any);
                figures.push((returns.training_blocks(), means));
                yield_now().await;
            }
        }
        let tried = Rc::new(Tried { variants, family: family.finished(), figures });
        self.tried.put(setup.unnamed(), tried.clone());
        Ok(tried)
    }

    pub async fn test(&self, request: &SetupRequest, progress: &Progress) -> Result<Rc<SetupResult>, SetupError> {
        if let Some(result) = self.results.get(request) {
            return Ok(result);
        }
        self.variants(&request.setup)?;
        let (mut others, mut elsewhere, steps) = (Vec::new(), request.elsewhere, request.others.len() + 1);
        for (done, (setup, variants)) in request.others.iter().enumerate() {
            // A try whose column has been closed still counts.
            match self.tried(setup, &progress.part(done, steps)).await {
                Ok(tried) => others.push(tried),
                Err(_) => elsewhere += variants,
            }
        }
        let tried = self.tried(&request.setup, &progress.part(steps - 1, steps)).await?;
        let variants = self.judge(&tried, &others, elsewhere, request).await;

        let market = self.market();
        let is_too_good = |variant: &VariantResult| {
            let lead = variant.judgement.lead().filter(|_| variant.judgement.verdict > Verdict::Chance);
            lead.is_some_and(|lead| lead.value().abs() > TOO_GOOD * lead.deviation)
        };
        let reads_column = tried.variants.inputs().iter().any(|input| matches!(input, Input::Column(_)));
        let result = Rc::new(SetupResult {
            setup: request.setup,
            axes: tried.variants.axes.clone(),
            best: (0..variants.len())
                .rev()
                .max_by(|&a, &b| variants[a].judgement.by_merit(&variants[b].judgement))
                .unwrap_or(0),
            family: variants.len() + request.elsewhere + request.others.iter().map(|other| other.1).sum::<usize>(),
            uses_test_part: request.uses_test_part,
            symbols: market.symbols.len(),
            untradable: market.symbols.iter().filter(|symbol| !symbol.is_tradable).count(),
            bars: market.slots.len(),
            cut: market.cut_time(),
            has_stale_opens: market.has_stale_opens,
            may_know_future: reads_column && variants.iter().any(is_too_good),
            variants,
        });
        self.results.put(request.clone(), result.clone());
        Ok(result)
    }

    async fn judge(
        &self,
        tried: &Tried,
        others: &[Rc<Tried>],
        elsewhere: usize,
        request: &SetupRequest,
    ) -> Vec<VariantResult> {
        let (market, Tried { variants, family, figures }, costs) = (self.market(), tried, round_trip(request.cost));
        let comparisons = if market.symbols.len() >= LEAST_SYMBOLS { 2 } else { 1 };
        let others: Vec<&Family> = others.iter().map(|other| &other.family).collect();
        let assessments = family.assess(&others, elsewhere * comparisons, request.uses_test_part).await;
        let (mut results, by_fill) = (Vec::new(), Memo::new(2));
        for (place, (assessment, &(training_blocks, [train, test]))) in assessments.iter().zip(figures).enumerate() {
            let number = place % variants.wordings.len() * variants.rules.len() + place / variants.wordings.len();
            let (wording, rules) = variants.get(number);
            let pays = async |hurdle: Hurdle| {
                let signals = self.signals(variants, number).await;
                for fill in [Fill::AtClose, Fill::AtLevel].into_iter().take(1 + usize::from(rules.has_levels())) {
                    let returns = by_fill.get_or((rules, fill), self.returns(rules, fill, &Progress::default())).await;
                    if !hurdle.is_cleared(market, &returns, &signals) {
                        return false;
                    }
                }
                true
            };
            let mut judgement = assessment.judge(costs, pays).await;
            // The comparisons leave at the close of a bar that touches a level, and the trades themselves at the level.
            judgement.train.mean_return = train;
            judgement.test.iter_mut().for_each(|figures| figures.mean_return = test);
            results.push((number, VariantResult { text: wording.text.clone(), rules, judgement, training_blocks }));
        }
        results.sort_by_key(|(number, _)| *number);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// One variant's signals, as cells.
    pub async fn signals(&self, variants: &Variants, number: usize) -> Vec<u32> {
        let (met, wording) = self.met_by(variants, number).await;
        cells_meeting(&met[wording], variants.wordings[wording].conditions.len())
    }

    /// The signals in the training part that are left after each condition of the first variant. It says nothing of
    /// returns, and so is no try.
    pub async fn signal_counts(&self, setup: &Setup) -> Result<Vec<usize>, SetupError> {
        let first = &self.variants(setup)?.wordings[..1];
        let met = self.met(first).await;
        let trained = self.market().symbols.iter().map(|symbol| &met[0][symbol.cells()][..symbol.train_bars]);
        let left = |conditions: u8| {
            trained.clone().map(|met| met.iter().map(|&met| usize::from(met >= conditions)).sum::<usize>()).sum()
        };
        Ok((1..=first[0].conditions.len() as u8).map(left).collect())
    }

    /// One variant's funnel and trades, in the training part or in both.
    pub async fn describe(
        &self,
        request: &SetupRequest,
        number: usize,
    ) -> Result<(Vec<FunnelStep>, Summary), SetupError> {
        let variants = &self.tried(&request.setup, &Progress::default()).await?.variants;
        let ((wording, rules), (met, place)) = (variants.get(number), self.met_by(variants, number).await);
        let returns = self.returns(rules, Fill::AtClose, &Progress::default()).await;
        let (mut funnel, mut signals) = (Vec::new(), Vec::new());
        for (before, condition) in wording.conditions.iter().enumerate() {
            signals = self.market().within_parts(cells_meeting(&met[place], before + 1), request.uses_test_part);
            let trades = Tally::total(&returns.tally(self.market(), &signals));
            let condition = wording.text[condition.at.clone()].into();
            funnel.push(FunnelStep { condition, trades: trades.count, mean_return: trades.mean_if_any() });
            yield_now().await;
        }
        let held = self.held.get_or_init(|| holding(self.market()));
        Ok((
            funnel,
            summarise(self.market(), &rules, &signals, round_trip(request.cost), held, request.uses_test_part).await,
        ))
    }
}
