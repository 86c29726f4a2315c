//! A forecaster together with its parameters. Each forecaster has its own type of parameters; hiding that type lets
//! one list hold them all, and one cache hold all their runs.

use std::any::Any;
use std::rc::Rc;

use super::{CallParams, Description, Fit, Fitting, Forecaster, Needs};

/// Any [`Forecaster`], as the list of forecasters holds it.
pub trait AnyForecaster: Sync {
    /// Picks out the parameters that this forecaster reads.
    fn configure(&'static self, params: &CallParams) -> Configured;
}

impl<F: Forecaster> AnyForecaster for F {
    fn configure(&'static self, params: &CallParams) -> Configured {
        Configured::new(self, params.into())
    }
}

/// Two are equal if they are the same forecaster with the same parameters, and so make the same calls.
#[derive(Clone)]
pub struct Configured {
    pub description: Description,
    pub needs: Needs,
    inner: Rc<dyn Erased>,
}

impl Configured {
    pub fn new<F: Forecaster>(forecaster: &'static F, params: F::Params) -> Self {
        Self {
            description: forecaster.describe(),
            needs: forecaster.needs(params),
            inner: Rc::new(WithParams { forecaster, params }),
        }
    }

    pub fn fit<'a>(&'a self, fitting: &'a Fitting<'_>) -> Fit<'a> {
        self.inner.fit(fitting)
    }
}

impl PartialEq for Configured {
    fn eq(&self, other: &Self) -> bool {
        self.description.id == other.description.id && self.inner.has_same_params(&*other.inner)
    }
}

trait Erased: Any {
    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>) -> Fit<'a>;
    fn has_same_params(&self, other: &dyn Any) -> bool;
}

struct WithParams<F: Forecaster> {
    forecaster: &'static F,
    params: F::Params,
}

impl<F: Forecaster> Erased for WithParams<F> {
    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>) -> Fit<'a> {
        self.forecaster.fit(fitting, self.params)
    }

    fn has_same_params(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.params == self.params)
    }
}
