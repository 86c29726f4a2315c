//! When a symbol's bars were. A stamp in a file is only a label: its zone, whether it is a bar's start or its end, and
//! the market's day turn it into an instant.

mod days;
mod market;
mod periods;
mod stamps;
mod timeline;
mod zone;

use serde::{Deserialize, Serialize};

pub use market::Market;
pub use timeline::{Timeline, WEST_OF_UTC};
pub use zone::{Zone, ZoneName};

use crate::settings::{Spelled, choices, stored_as_spelled};

choices! {
    /// Which end of a bar its stamp gives.
    Stamps {
        Start = "start", "The start of its bar";
        End = "end", "The end of its bar";
    }
}

/// The clock of the headlines and ratings that name no zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NewsClock {
    /// Whichever the prices are on.
    Same,
    Zone(Zone),
}

impl Spelled for NewsClock {
    fn read(text: &str) -> Option<Self> {
        if text == "same" { Some(Self::Same) } else { Zone::read(text).map(Self::Zone) }
    }

    fn spell(&self) -> String {
        match self {
            Self::Same => "same".into(),
            Self::Zone(zone) => zone.spell(),
        }
    }
}

stored_as_spelled!(NewsClock);

/// What the user has said about a symbol. Whatever is `None` is inferred where the bars show it, and never assumed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    pub market: Option<Market>,
    /// The zone of the prices' stamps, if they have no offset.
    pub prices: Option<Zone>,
    pub stamps: Option<Stamps>,
    pub news: Option<NewsClock>,
}

impl Clock {
    /// Files of an exchange are usually on its local time. Those of forex have no usual clock.
    pub fn of(market: Market) -> Self {
        let own = (!matches!(market, Market::Forex | Market::Broker)).then_some(market.hours().zone);
        let prices = if market == Market::Broker { Some(Zone::BROKER) } else { own };
        Self { market: Some(market), prices, stamps: None, news: own.map(NewsClock::Zone) }
    }

    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    /// With the other's facts where it has none.
    pub fn or(self, other: Self) -> Self {
        Self {
            market: self.market.or(other.market),
            prices: self.prices.or(other.prices),
            stamps: self.stamps.or(other.stamps),
            news: self.news.or(other.news),
        }
    }
}
