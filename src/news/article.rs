//! One news article, as it was imported.

use serde::{Deserialize, Serialize};

use crate::dated::{DatedRow, Stamp};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub when: Stamp,
    pub headline: String,
    pub body: String,
    pub source: String,
    pub symbol: String,
}

impl DatedRow for Article {
    fn when(&self) -> Stamp {
        self.when
    }
    fn symbol(&self) -> &str {
        &self.symbol
    }
}
