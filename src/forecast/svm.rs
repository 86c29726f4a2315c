//! The support vector machine, alone and boosted.

use std::cell::OnceCell;

use super::NO_FEATURES;
use super::boosted_stumps::error_by_round;
use super::features::strongest_push;
use super::features::{Examples, FEATURES, LEAST_ROWS};
use super::{
    Call, Curve, Description, Fit, Fitting, Forecaster, ForecasterId, History, Model, ModelSummary, Needs, Refusal,
    SvmParams, fitted,
};
use crate::learn::boost::{Round, add_round, side, vote_errors};
use crate::learn::kernel::Kernel;
use crate::learn::svm::{self, Svm};
use crate::series::Direction;
use crate::settings::SvmRange;
use crate::words::counted;
use crate::words::signed;

const ROUNDS: usize = 10;

pub struct SupportVectors {
    pub is_boosted: bool,
}

impl Forecaster for SupportVectors {
    type Params = SvmParams;

    fn describe(&self) -> Description {
        if self.is_boosted {
            Description {
                id: ForecasterId::BoostedSvm,
                name: "Boosted SVM",
                rule: "A vote of up to 10 SVMs, each fitted to the mistakes of those before.",
            }
        } else {
            Description {
                id: ForecasterId::Svm,
                name: "SVM",
                rule: "A support vector machine with an RBF kernel, on returns, indicators and candle shape.",
            }
        }
    }

    fn needs(&self, params: SvmParams) -> Needs {
        Needs::Features((&params).into())
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: SvmParams) -> Fit<'a> {
        Box::pin(async move {
            let Examples { rows, labels } = fitting.examples(params.model_rows)?;
            if rows.len() < LEAST_ROWS {
                return fitting.unfitted();
            }
            let mut kernel = Kernel::new(&rows);
            if fitting.first_svm.0.get().is_none() {
                fitting.first_svm.0.set(tune(&kernel, &labels, params.svm_c).await).ok();
            }
            let Tuned { accuracies, chosen, machine: first } =
                fitting.first_svm.0.get().cloned().expect("it was just set");
            let (voters, errors) =
                boost(&kernel, &labels, first, chosen, if self.is_boosted { ROUNDS } else { 1 }).await;
            kernel.forget_rows();
            fitted(Machines {
                kernel,
                usual: std::array::from_fn(|feature| {
                    rows.iter().map(|row| row[feature]).sum::<f64>() / rows.len() as f64
                }),
                voters,
                errors,
                accuracies,
                chosen,
                is_boosted: self.is_boosted,
            })
        })
    }
}

/// The SVM alone is also the first round of the boosted one, so whichever is fitted first leaves it here.
#[derive(Default)]
pub struct FirstSvm(OnceCell<Tuned>);

#[derive(Clone)]
struct Tuned {
    /// Each C with its accuracy on the last fifth of the rows, when fitted on the rest.
    accuracies: Vec<(f64, f64)>,
    chosen: f64,
    machine: Svm,
}

/// The voters, and the share of the rows that their vote gets wrong after each.
async fn boost(
    kernel: &Kernel<FEATURES>,
    labels: &[f64],
    first: Svm,
    limit: f64,
    most: usize,
) -> (Vec<(Svm, Round)>, Vec<f64>) {
    let (count, mut machines, mut rounds, mut calls) = (labels.len(), vec![first], Vec::new(), Vec::new());
    let mut weights = vec![1.0 / count as f64; count];
    loop {
        let own: Vec<f64> = (0..count).map(|row| side(machines[rounds.len()].decide(kernel.row(row)))).collect();
        let are_wrong: Vec<bool> = own.iter().zip(labels).map(|(call, label)| call != label).collect();
        let error = weights.iter().zip(&are_wrong).filter(|(_, is_wrong)| **is_wrong).map(|(weight, _)| weight).sum();
        calls.push(own);
        let Some(factors) = add_round(&mut rounds, error).filter(|_| machines.len() < most) else { break };
        weights.iter_mut().zip(are_wrong).for_each(|(weight, is_wrong)| *weight *= factors[usize::from(is_wrong)]);
        machines.push(svm::fit(kernel, labels, |row| limit * weights[row] * count as f64).await);
    }
    let are_up: Vec<bool> = labels.iter().map(|&label| label > 0.0).collect();
    let errors = vote_errors(&rounds, &are_up, |round, row| calls[round][row]);
    (machines.into_iter().zip(rounds).collect(), errors)
}

async fn tune(kernel: &Kernel<FEATURES>, labels: &[f64], range: SvmRange) -> Tuned {
    let choices = if range == SvmRange::Shah { [512.0, 4096.0, 16_384.0, 65_536.0] } else { [0.5, 4.0, 32.0, 512.0] };
    let (split, mut accuracies) = (labels.len() * 4 / 5, Vec::new());
    for limit in choices {
        let machine = svm::fit(kernel, &labels[..split], |_| limit).await;
        let hits = (split..labels.len()).filter(|&row| side(machine.decide(kernel.row(row))) == labels[row]).count();
        accuracies.push((limit, hits as f64 / (labels.len() - split) as f64));
    }
    // Of equally accurate values of C, the smallest wins.
    let chosen = accuracies.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |best| best.0);
    Tuned { accuracies, chosen, machine: svm::fit(kernel, labels, |_| chosen).await }
}

struct Machines {
    kernel: Kernel<FEATURES>,
    /// Each feature's mean.
    usual: [f64; FEATURES],
    voters: Vec<(Svm, Round)>,
    /// On the fitted rows, after each round.
    errors: Vec<f64>,
    accuracies: Vec<(f64, f64)>,
    chosen: f64,
    is_boosted: bool,
}

impl Model for Machines {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        let vote = |kernel_row: Vec<f32>| {
            self.voters.iter().map(|(machine, round)| round.vote_weight * side(machine.decide(&kernel_row))).sum()
        };
        Ok(Call::by_sign(history.latest_features()?.map(|row| self.kernel.against(&row)).map_or(0.0, vote)))
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let Some(row) = history.features(history.last()) else { return NO_FEATURES.into() };
        let call = self.call(history).map_or(Direction::Flat, |call| call.direction);
        let decisions = |row: &[f64; FEATURES]| {
            let kernel_row = self.kernel.against(row);
            self.voters.iter().map(move |(machine, round)| (machine.decide(&kernel_row), round.vote_weight))
        };
        let score = |row: &[f64; FEATURES]| decisions(row).map(|(decision, weight)| decision * weight).sum::<f64>();
        // A feature's push is what the score loses if that alone has its usual value.
        let push = |feature: usize| {
            score(&row) - score(&std::array::from_fn(|own| if own == feature { self.usual[own] } else { row[own] }))
        };
        let stance = match decisions(&row).collect::<Vec<_>>()[..] {
            [(decision, _)] => {
                format!("This bar lies at {}, where 0 is its boundary and ±1 its margin", signed(decision, 2))
            }
            ref all => format!("{} of its {} SVMs say up", all.iter().filter(|vote| vote.0 > 0.0).count(), all.len()),
        };
        format!("{stance}. {}", strongest_push(std::array::from_fn(push), call))
    }

    fn summary(&self) -> Option<ModelSummary> {
        let first = &self.voters.first()?.0;
        let vectors = first.coefficients.iter().filter(|&&coefficient| coefficient != 0.0).count();
        let stopped = if self.voters.iter().all(|(machine, _)| machine.is_converged) {
            ""
        } else {
            " Fitting stopped at its cap on steps."
        };
        let (what, curve) = if self.is_boosted {
            (format!("It has {}", counted(self.voters.len(), "round")), error_by_round(&self.errors))
        } else {
            let curve = Curve {
                x: "C".into(),
                y: "Accuracy in validation".into(),
                points: self.accuracies.clone(),
                is_x_logarithmic: true,
            };
            (
                format!("It keeps {vectors} of its {} as support vectors", counted(first.coefficients.len(), "row")),
                curve,
            )
        };
        let text = format!("C = {} did best on the last fifth of the fitted rows. {what}.{stopped}", self.chosen);
        Some(ModelSummary { text, figures: vec![("C".into(), self.chosen)], curve: Some(curve) })
    }
}
