//! The product's SVM solver on its own. The page never makes a single fit, so it cannot time one.

use wasm_bindgen::prelude::wasm_bindgen;
use wickwise::forecast::features::FEATURES;
use wickwise::learn::boost::side;
use wickwise::learn::kernel::Kernel;
use wickwise::learn::svm::{self, Svm};
use wickwise::task::block_on;

#[wasm_bindgen]
pub struct Machine(Kernel<FEATURES>, Svm);

#[wasm_bindgen]
impl Machine {
    #[wasm_bindgen(constructor)]
    pub fn fit(rows: &[f64], labels: &[f64], limit: f64) -> Self {
        let kernel = Kernel::new(rows.as_chunks().0);
        let machine = block_on(svm::fit(&kernel, labels, |_| limit));
        Self(kernel, machine)
    }

    pub fn calls(&self, rows: &[f64]) -> Vec<f64> {
        rows.as_chunks().0.iter().map(|row| side(self.1.decide(&self.0.against(row)))).collect()
    }
}
