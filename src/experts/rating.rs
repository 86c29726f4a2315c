//! One analyst firm's rating, as it was imported.

use serde::{Deserialize, Serialize};

use crate::dated::{DatedRow, Stamp};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub when: Stamp,
    pub firm: String,
    pub grade: String,
    pub symbol: String,
}

impl DatedRow for Rating {
    fn when(&self) -> Stamp {
        self.when
    }
    fn symbol(&self) -> &str {
        &self.symbol
    }
}
