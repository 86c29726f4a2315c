//! The job that the state wants on each lane, and the requests that bring the worker in line with that.

use super::lanes::Track;
use super::{Export, State};
use crate::analysis::detail::Selection;
use crate::analysis::lines::Indicator;
use crate::settings::Tab;
use crate::worker::protocol::{Extras, Job, Lane, Query, Request};
use crate::worker::wire::Attachments;

/// Whether a lane must finish for the report to be complete.
pub fn is_reported(lane: Lane) -> bool {
    use Lane::{Bars, Classic, Comparison, Forecasts, Scans, Study, Table};
    matches!(lane, Bars | Table | Comparison | Forecasts | Classic | Scans(_) | Study)
}

pub const MOST_SCANNERS: usize = 4;
/// Fewer symbols than this are not worth starting another worker for.
const SYMBOLS_PER_SCANNER: usize = 8;

pub const LANES: &[Lane] = &[
    Lane::Import,
    Lane::Bars,
    Lane::Table,
    Lane::Lines,
    Lane::Detail,
    Lane::Explanation,
    Lane::Comparison,
    Lane::Svm(0),
    Lane::Svm(1),
    Lane::Forecasts,
    Lane::Calls,
    Lane::Classic,
    Lane::News,
    Lane::Experts,
    Lane::Export,
    Lane::Chance,
    Lane::Scans(0),
    Lane::Scans(1),
    Lane::Scans(2),
    Lane::Scans(3),
    Lane::Together,
    Lane::Study,
    Lane::WarmUp,
];

impl State {
    /// How many workers share the symbols.
    fn scanners(&self) -> usize {
        let cores = (gloo::utils::window().navigator().hardware_concurrency() as usize).clamp(1, MOST_SCANNERS);
        if self.symbols.len() > 1 { self.symbols.len().div_ceil(SYMBOLS_PER_SCANNER).min(cores) } else { 0 }
    }

    fn wanted(&self, lane: Lane) -> Option<Job> {
        // Each query carries only the settings that it depends on, so that the others do not restart it.
        let all = self.settings;
        let (for_calls, for_table) = ((&all).into(), (&all).into());
        let extras = || Extras { revision: self.evidence.revision, lent: self.results.slow.iter().flatten().count() };
        let subjects = || self.symbols.iter().map(|symbol| self.subject_of(symbol));
        let has_calls = self.shows_calls() && self.results.forecasts.is_some() && !self.is_busy(Lane::Forecasts);
        let query = match lane {
            Lane::Import => return self.import.as_ref().map(super::imports::Import::job),
            Lane::WarmUp => return (self.symbols.is_empty() && self.import.is_none()).then_some(Job::WarmUp),
            // Other work would take the processor from the first paints.
            Lane::Table if self.awaits("chart-drawn") => return None,
            Lane::Comparison | Lane::Forecasts | Lane::Classic if self.awaits("patterns-ranked") => return None,
            Lane::Scans(_) if self.awaits("chart-drawn") => return None,
            Lane::Scans(number) if usize::from(number) < self.scanners() => {
                let subjects = subjects().skip(number.into()).step_by(self.scanners()).collect();
                return Some(Job::Scans {
                    subjects,
                    settings: (&all).into(),
                    revision: self.evidence.revision,
                    now: self.now,
                });
            }
            Lane::Study if self.scanners() > 0 && self.results.pools.iter().flatten().count() == self.scanners() => {
                return Some(Job::Study((&all).into()));
            }
            Lane::Together if self.view.together && self.symbols.len() > 1 => {
                return Some(Job::Together(subjects().collect(), for_table));
            }
            Lane::Scans(_) | Lane::Study | Lane::Together => return None,
            Lane::Bars => Query::Bars,
            Lane::Table => Query::Table(for_table),
            Lane::Lines => Query::Lines(Some(Indicator::shown_in(&self.view)).filter(|shown| !shown.is_empty())?),
            Lane::Detail => Query::Detail(self.selection.clone()?, (&all).into()),
            Lane::Explanation => {
                Query::Explanation(self.forecaster(), self.pointed_call.filter(|_| has_calls)?, for_calls)
            }
            Lane::Comparison => Query::Comparison(for_table),
            Lane::Forecasts => Query::Forecasts((&all).into()),
            Lane::Calls => Query::Calls(has_calls.then(|| self.forecaster())?, for_calls),
            Lane::Classic => Query::Classic((&all).into()),
            Lane::News if self.evidence.articles.is_empty() => return None,
            Lane::News => Query::News(self.news_start, for_calls),
            Lane::Experts => {
                Query::Experts((self.view.tab == Tab::Experts || self.wants_printed).then_some(for_calls)?)
            }
            Lane::Svm(number) => Query::Slow(number.into(), self.slow_request.as_ref()?.1),
            Lane::Chance => {
                let (pattern, trend) = self.selected_letters()?;
                Query::Chance(pattern, trend, (&all).into())
            }
            Lane::Export => match self
                .exports
                .front()
                .filter(|_| self.import.is_none() && self.gathering.is_none() && self.unknown_grades.is_empty())?
            {
                Export::Sheet(sheet) => Query::Sheet(*sheet, all),
                Export::Report => {
                    return Some(Job::Report {
                        subjects: subjects().collect(),
                        settings: all,
                        failures: self.failures.iter().map(|entry| entry.0.clone()).collect(),
                        extras: (self.symbol()?.head.id, extras()),
                    });
                }
            },
        };
        let has_extras = matches!(
            lane,
            Lane::Forecasts | Lane::Calls | Lane::Explanation | Lane::News | Lane::Experts | Lane::Export
        );
        Some(Job::Ask(self.subject_of(self.symbol()?), query, has_extras.then(extras)))
    }

    pub(super) fn requests(&mut self) -> Vec<(Request, Attachments)> {
        if self.symbols.is_empty() && self.import.is_none() && self.gathering.is_none() {
            self.exports.clear();
        }
        if self.slow_request != self.slow_job() {
            self.slow_request = None;
        }
        self.apply_look();
        let mut requests: Vec<_> = self.stopped.drain(..).map(|lane| (Request::Cancel(lane), Vec::new())).collect();
        for &lane in LANES {
            let wanted = self.wanted(lane);
            if wanted.as_ref() == self.tracks.get(&lane).map(|track| &track.job) {
                continue;
            }
            let previous = self.tracks.remove(&lane);
            let Some(job) = wanted else {
                self.results.clear(lane);
                requests.extend(previous.and_then(|track| track.progress).map(|_| (Request::Cancel(lane), Vec::new())));
                continue;
            };
            self.generation += 1;
            let generation = self.generation;
            let same_topic = previous.filter(|track| have_one_topic(&track.job, &job));
            // The old chart stays, dimmed, until the new one is there.
            if same_topic.is_none() && lane != Lane::Bars {
                self.results.clear(lane);
            }
            let topic_generation = same_topic.map_or(generation, |track| track.topic_generation);
            self.tracks.insert(
                lane,
                Track { job: job.clone(), generation, topic_generation, progress: Some(0.0), refusal: None },
            );
            let attachments = self.attachments(&job);
            requests.push((Request::Start { lane, generation, job: job.into() }, attachments));
        }
        requests
    }

    fn attachments(&self, job: &Job) -> Attachments {
        match job {
            Job::Import { .. } => self.import.iter().flat_map(super::imports::Import::attachments).collect(),
            Job::Ask(.., Some(_)) | Job::Report { .. } => self.results.slow.iter().flatten().cloned().collect(),
            Job::Study(_) => self.results.pools.iter().flatten().cloned().collect(),
            _ => Vec::new(),
        }
    }
}

/// Whether the result of one job may stand in, marked as stale, for that of the other.
fn have_one_topic(old: &Job, new: &Job) -> bool {
    if let (Job::Together(old, _), Job::Together(new, _)) = (old, new) {
        return old == new;
    }
    let (Job::Ask(old_subject, old, _), Job::Ask(new_subject, new, _)) = (old, new) else { return false };
    old_subject == new_subject
        && match (old, new) {
            (
                Query::Detail(Selection::Letters { pattern: a, trend: s, .. }, _),
                Query::Detail(Selection::Letters { pattern: b, trend: t, .. }, _),
            ) => (a, s) == (b, t),
            (Query::Detail(old, _), Query::Detail(new, _)) => old == new,
            (Query::Chance(a, s, _), Query::Chance(b, t, _)) => (a, s) == (b, t),
            (Query::Calls(..) | Query::Explanation(..) | Query::Sheet(..) | Query::Slow(..), _) => false,
            _ => true,
        }
}
