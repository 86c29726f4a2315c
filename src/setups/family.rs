//! Judging many setups as one family, so that the luckiest of them does not pass for an edge.
//!
//! Each comparison of each setup is a member. One that passes in the training part is tested once in the test part.

use super::flips::{LANES, Maxima, Tails};
use super::market::Market;
use super::returns::{Comparison, Evidence, Lead, Leads, Returns};
use super::verdict::{Figures, Judgement, Verdict};
use crate::stats::{POWER, SIGNIFICANCE, normal_quantile};
use crate::task::yield_now;

pub const LEAST_TRADES: u32 = 30;
/// The blocks that must have a signal, in the training part and in the test part.
pub const LEAST_BLOCKS: [u32; 2] = [20, 10];
/// A setup that keeps this share of its t without the fills at price limits does not depend on them.
const NEARLY_ALL: f64 = 0.9;

fn is_enough(lead: &Lead, part: usize) -> bool {
    lead.trades >= LEAST_TRADES && lead.blocks >= LEAST_BLOCKS[part]
}

/// One setup's leads, and the mean return after any bar of each part.
struct Entry {
    leads: Leads<Lead>,
    base_returns: [Option<f64>; 2],
}

struct Member {
    t: f64,
    /// Its blocks in the training part, until they have been flipped.
    train: Vec<f32>,
    /// Its blocks in the test part, if there are enough, signed so that the way it led is up.
    test: Option<Vec<f32>>,
}

#[derive(Default)]
pub struct Family {
    entries: Vec<Entry>,
    maxima: Maxima,
    unflipped: Vec<Member>,
    /// The members that could still pass. More members only make that harder, so the others are dropped.
    contenders: Vec<Member>,
}

/// A setup's verdict by each comparison, before anything is known about costs.
pub struct Assessment {
    verdicts: [Verdict; 2],
    train: Figures,
    test: Option<Figures>,
    detectable_leads: [Option<f64>; 2],
    /// The t that passing takes.
    threshold: f64,
}

impl Family {
    /// Adds a setup, given by its signals.
    pub fn add(&mut self, market: &Market, returns: &Returns, signals: &[u32]) {
        let compared = returns.compare(market, signals);
        let leads = compared.each_ref().map(|parts| parts.each_ref().map(|part| Some(part.as_ref()?.lead)));
        for [train, test] in compared {
            let Some(Evidence { lead, sums }) = train.filter(|train| is_enough(&train.lead, 0)) else { continue };
            let signed = |test: Evidence| test.sums.into_iter().map(|sum| sum * lead.t().signum() as f32).collect();
            let test = test.filter(|test| is_enough(&test.lead, 1)).map(signed);
            self.unflipped.push(Member { t: lead.t(), train: sums, test });
            if self.unflipped.len() == LANES {
                self.flip();
            }
        }
        self.entries.push(Entry { leads, base_returns: returns.means() });
    }

    fn flip(&mut self) {
        self.maxima.add(&self.unflipped.iter().map(|member| &member.train[..]).collect::<Vec<_>>(), Tails::Both);
        self.contenders.extend(self.unflipped.drain(..).map(|member| Member { train: Vec::new(), ..member }));
        let threshold = self.maxima.threshold();
        self.contenders.retain(|member| member.t.abs() > threshold);
    }

    /// To be called once all setups have been added.
    pub fn finished(mut self) -> Self {
        self.flip();
        self
    }

    /// Judges its setups, in the order in which they were added. `others` have been tried on the same bars, and
    /// `elsewhere` is the number of members that were tried on other bars. Unless it `uses_test_part`, nothing about
    /// that part is in the result.
    pub async fn assess(&self, others: &[&Self], elsewhere: usize, uses_test_part: bool) -> Vec<Assessment> {
        let mut maxima = self.maxima.clone();
        others.iter().for_each(|other| maxima.merge(&other.maxima));
        maxima.add_independent(elsewhere);
        let passes = |t: f64| maxima.p_value(t.abs()) <= SIGNIFICANCE;

        let contenders = others.iter().copied().chain([self]).flat_map(|family| &family.contenders);
        let passed: Vec<&[f32]> = contenders
            .filter(|member| uses_test_part && passes(member.t))
            .filter_map(|member| member.test.as_deref())
            .collect();
        let mut confirming = Maxima::default();
        for members in passed.chunks(LANES) {
            confirming.add(members, Tails::Upper);
            yield_now().await;
        }

        let threshold = maxima.threshold();
        let errors_needed = threshold + normal_quantile(1.0 - POWER);
        let assess = |Entry { leads, base_returns }: &Entry| {
            let members = leads.map(|[train, _]| train.filter(|train| is_enough(train, 0)));
            let train_p = members.map(|member| Some(maxima.p_value(member?.t().abs())));
            let test_p = [0, 1].map(|comparison| {
                let led = members[comparison].map(|train| train.t()).filter(|&t| uses_test_part && passes(t))?;
                Some(confirming.p_value(leads[comparison][1].filter(|test| is_enough(test, 1))?.t() * led.signum()))
            });
            let verdict = |comparison: usize| match (members[comparison], test_p[comparison]) {
                (None, _) => Verdict::TooFew,
                (Some(train), _) if !passes(train.t()) => Verdict::Chance,
                _ if !uses_test_part => Verdict::Passed,
                (Some(train), Some(p)) if p <= SIGNIFICANCE && train.t() > 0.0 => Verdict::Real,
                (_, Some(p)) if p <= SIGNIFICANCE => Verdict::WrongWay,
                _ => Verdict::Unconfirmed,
            };
            let figures = |part: usize, [p_any_bar, p_same_day]: [Option<f64>; 2]| {
                let [any_bar, same_day] = leads.map(|parts| parts[part]);
                let (trades, mean_return) = (any_bar.map_or(0, |lead| lead.trades), any_bar.map(|lead| lead.own));
                Figures {
                    trades,
                    mean_return,
                    base_return: base_returns[part],
                    p_any_bar,
                    p_same_day,
                    any_bar,
                    same_day,
                }
            };
            Assessment {
                verdicts: [0, 1].map(verdict),
                threshold,
                train: figures(0, train_p),
                test: uses_test_part.then(|| figures(1, test_p)),
                detectable_leads: members.map(|member| Some(member?.error * errors_needed)),
            }
        };
        self.entries.iter().map(assess).collect()
    }
}

impl Assessment {
    /// With the better verdict of the two comparisons. `pays` is asked only of one that is confirmed and whose own
    /// figures clear the costs, which are those of entering and leaving.
    pub async fn judge(&self, costs: f64, mut pays: impl AsyncFnMut(Hurdle) -> bool) -> Judgement {
        let &Self { train, test, detectable_leads, threshold, .. } = self;
        let mut judgements = Comparison::ALL.map(|comparison| Judgement {
            verdict: self.verdicts[comparison as usize],
            comparison,
            detectable_lead: detectable_leads[comparison as usize],
            train,
            test,
        });
        for Judgement { verdict, comparison, .. } in &mut judgements {
            let leads = [Some(train), test].map(|figures| figures?.of(*comparison).0);
            if *verdict == Verdict::Real
                && clears(leads, costs)
                && pays(Hurdle { comparison: *comparison, costs, threshold }).await
            {
                *verdict = Verdict::Pays;
            }
        }
        let [any_bar, same_day] = judgements;
        if same_day.verdict > Verdict::TooFew && same_day.by_merit(&any_bar).is_gt() { same_day } else { any_bar }
    }

    /// Whether the trades did worse than what they are compared with, by the comparison that says most.
    pub fn is_behind(&self) -> bool {
        let strength = |&comparison: &Comparison| {
            let verdict = self.verdicts[comparison as usize].min(Verdict::WrongWay);
            (verdict, self.train.of(comparison).0.map_or(0.0, |lead| lead.t().abs()))
        };
        let [any_bar, same_day] = Comparison::ALL;
        let stronger = if strength(&same_day) > strength(&any_bar) { same_day } else { any_bar };
        self.train.of(stronger).0.is_some_and(|lead| lead.t() < 0.0)
    }

    /// For the other side of the same trades. Only one with neither stop nor target has such a side.
    pub fn reversed(self) -> Self {
        let verdicts = self.verdicts.map(|verdict| match verdict {
            Verdict::Real => Verdict::WrongWay,
            Verdict::WrongWay => Verdict::Real,
            other => other,
        });
        Self { verdicts, train: self.train.reversed(), test: self.test.map(Figures::reversed), ..self }
    }
}

/// Whether in both parts the mean return and the lead are above the costs.
fn clears(parts: [Option<Lead>; 2], costs: f64) -> bool {
    parts.iter().all(|lead| lead.is_some_and(|lead| lead.own > costs && lead.value() > costs))
}

/// What a confirmed setup must clear to pay.
#[derive(Clone, Copy)]
pub struct Hurdle {
    comparison: Comparison,
    costs: f64,
    threshold: f64,
}

impl Hurdle {
    /// It must be cleared with no fills at a price limit too and, where the opens cannot be trusted, on entering a bar
    /// later.
    pub fn is_cleared(&self, market: &Market, returns: &Returns, signals: &[u32]) -> bool {
        // Price limits and a bounce between bid and ask each confirm many patterns, and some of those would still clear
        // the costs by luck. So their lead must stay significant as well.
        let t = |returns: &Returns, signals: &[u32]| self.leads(market, returns, signals).map(Lead::joint_t);
        t(returns, signals).is_some_and(|own| {
            t(returns.past_limits(market), signals) > Some(self.threshold.min(NEARLY_ALL * own))
                && (!market.has_stale_opens || t(returns, &market.delayed(signals)) > Some(self.threshold + 1.0))
        })
    }

    /// Those of both parts, if they clear the costs.
    fn leads(&self, market: &Market, returns: &Returns, signals: &[u32]) -> Option<[Lead; 2]> {
        let compared = returns.compare(market, signals).map(|parts| parts.map(|part| Some(part?.lead)));
        // The mean return is that of all trades, some of which may have no day to be compared with.
        let earns = compared[0].iter().all(|lead| lead.is_some_and(|lead| lead.own > self.costs));
        let leads @ [train, test] = compared[self.comparison as usize];
        (earns && clears(leads, self.costs)).then_some([train?, test?])
    }
}
