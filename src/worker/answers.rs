//! The answer to each query about one symbol.

use std::rc::Rc;

use js_sys::{Float64Array, Int8Array, Uint8Array};
use wasm_bindgen::JsValue;

use super::protocol::{Outcome, Query};
use super::wire::{self, Attachments};
use crate::analysis::Analysis;
use crate::analysis::lines::Indicator;
use crate::chart::bars::Facts;
use crate::export;
use crate::series::{Columns, Direction, pyramid};
use crate::task::{Progress, yield_now};

pub fn floats(values: &[f64]) -> JsValue {
    Float64Array::from(values).into()
}

fn signs(directions: &[Direction]) -> JsValue {
    Int8Array::from(&directions.iter().map(|direction| direction.sign()).collect::<Vec<_>>()[..]).into()
}

pub fn attach(columns: &Columns) -> [JsValue; 6] {
    columns.each().map(|column| floats(column))
}

pub fn file(bytes: &[u8]) -> Result<(Outcome, Attachments), String> {
    Ok((Outcome::File, vec![super::blob::of(bytes).map_err(|_| "The export is too large for this browser.")?.into()]))
}

pub async fn answer(analysis: &Analysis, query: Query, progress: &Progress) -> Result<(Outcome, Attachments), String> {
    let mut attachments = Vec::new();
    let outcome = match query {
        Query::Bars => {
            let (series, encoded) = (&analysis.series, analysis.encoded());
            let is_as_imported = Rc::ptr_eq(series, &analysis.source.series);
            attachments.extend([Uint8Array::from(encoded.letters).into(), signs(encoded.moves)]);
            attachments.extend((!is_as_imported).then(|| attach(series)).into_iter().flatten());
            attachments.extend(pyramid::levels(series).iter().flat_map(attach));
            Outcome::Bars { facts: Facts::of(series), is_as_imported, notes: analysis.notes.clone() }
        }
        Query::Lines(indicators) => {
            let mut counts = Vec::new();
            for indicator in indicators {
                let lines = analysis.lines(indicator);
                counts.push((indicator, lines.len()));
                attachments.extend(lines.iter().map(|line| floats(line)));
                yield_now().await;
            }
            Outcome::Lines(counts)
        }
        Query::Table(settings) => Outcome::Table(analysis.table(&settings).await.map_err(|error| error.to_string())?),
        Query::Comparison(settings) => {
            Outcome::Comparison(analysis.compare(&settings).await.map_err(|error| error.to_string())?)
        }
        Query::Forecasts(settings) => Outcome::Forecasts(analysis.forecasts(&settings, progress).await.into()),
        Query::Classic(settings) => Outcome::Classic(analysis.classic(&settings).await),
        Query::Detail(selection, settings) => Outcome::Detail(analysis.detail(&selection, &settings).await.into()),
        Query::Chance(pattern, trend, settings) => {
            Outcome::Chance(analysis.chance(&pattern, trend, &settings, progress).await)
        }
        Query::Calls(id, settings) => {
            let forecaster_run = analysis
                .forecaster_runs(&settings, progress)
                .await
                .into_iter()
                .find(|forecaster_run| forecaster_run.description.id == id);
            let tested = forecaster_run.and_then(|forecaster_run| forecaster_run.outcome.ok());
            let (directions, estimates) =
                tested.as_ref().map_or((&[][..], &[][..]), |tested| (&tested.run.directions, &tested.run.estimates));
            attachments.push(signs(directions));
            let indicator = Indicator::PredictedEma(settings.ema_period);
            if !estimates.is_empty() {
                // Each prediction is drawn at the bar that it is for.
                let mut predicted = vec![f64::NAN; analysis.tested_bars(&settings).start + 1];
                predicted.extend(estimates);
                attachments.extend([floats(&analysis.lines(indicator)[0]), floats(&predicted)]);
            }
            Outcome::Calls(indicator)
        }
        Query::News(start, settings) => Outcome::News(analysis.news(start, &settings).await.into()),
        Query::Experts(settings) => Outcome::Experts(analysis.experts(&settings, progress).await.0.clone().into()),
        Query::Slow(number, settings) => {
            attachments.extend(analysis.run_slow(number, &settings, progress).await.iter().map(wire::encode));
            Outcome::Slow
        }
        Query::Explanation(id, bar, settings) => Outcome::Explanation(analysis.explain_call(id, bar, &settings).await),
        Query::Sheet(sheet, settings) => {
            return file(&export::csv(sheet, analysis, &settings, progress).await.map_err(|error| error.to_string())?);
        }
    };
    Ok((outcome, attachments))
}
