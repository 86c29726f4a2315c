//! The markets that the user can choose, and their hours.

use super::Zone;
use crate::series::time::{DAY, HOUR};
use crate::settings::choices;

choices! {
    Market {
        NewYork = "new_york", "New York or Toronto";
        London = "london", "London";
        Europe = "europe", "Frankfurt, Paris, Amsterdam, Milan, Madrid or Zurich";
        Mumbai = "mumbai", "Mumbai";
        Shanghai = "shanghai", "Shanghai or Shenzhen";
        HongKong = "hong_kong", "Hong Kong";
        Singapore = "singapore", "Singapore";
        Taipei = "taipei", "Taipei";
        Seoul = "seoul", "Seoul";
        Tokyo = "tokyo", "Tokyo";
        Sydney = "sydney", "Sydney";
        SaoPaulo = "sao_paulo", "São Paulo";
        Futures = "futures", "US futures (CME)";
        Forex = "forex", "Forex";
        Broker = "broker", "Forex or CFDs on broker time (MetaTrader)";
        Crypto = "crypto", "Crypto";
    }
}

/// Milliseconds from midnight in the market's zone.
#[derive(Clone, Copy)]
pub struct Hours {
    pub zone: Zone,
    pub open: f64,
    pub close: f64,
}

impl Hours {
    /// Whether a trading day opens on the evening before its date.
    pub fn is_overnight(self) -> bool {
        self.open >= self.close
    }

    /// The trading day that an instant belongs to.
    pub fn date_at(self, instant: f64) -> f64 {
        let early = if self.is_overnight() { DAY - self.close } else { 0.0 };
        crate::series::time::date_of(self.zone.local(instant) + early)
    }
}

impl Market {
    /// Where the close has moved over the years or seasons, it is the earliest, so that no headline counts too soon.
    pub fn hours(self) -> Hours {
        let (zone, open, close) = match self {
            Self::NewYork => ("America/New_York", 9.5, 16.0),
            Self::London => ("Europe/London", 8.0, 16.5),
            Self::Europe => ("Europe/Berlin", 9.0, 17.5),
            Self::Mumbai => ("Asia/Kolkata", 9.25, 15.5),
            Self::Shanghai => ("Asia/Shanghai", 9.5, 15.0),
            Self::HongKong => ("Asia/Hong_Kong", 9.5, 16.0),
            Self::Singapore => ("Asia/Singapore", 9.0, 17.0),
            Self::Taipei => ("Asia/Taipei", 9.0, 13.5),
            Self::Seoul => ("Asia/Seoul", 9.0, 15.0),
            Self::Tokyo => ("Asia/Tokyo", 9.0, 15.0),
            Self::Sydney => ("Australia/Sydney", 10.0, 16.0),
            Self::SaoPaulo => ("America/Sao_Paulo", 10.0, 17.0),
            Self::Futures => ("America/Chicago", 17.0, 16.0),
            Self::Forex | Self::Broker => ("America/New_York", 17.0, 17.0),
            Self::Crypto => ("UTC", 0.0, 24.0),
        };
        Hours { zone: Zone::named(zone), open: open * HOUR, close: close * HOUR }
    }
}
