//! What the saved tokens would have cost, with the prompt cache priced in.

use serde::Serialize;

use super::{Billed, Report};

/// Prices per million tokens, in any one currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prices {
    /// Input that does not touch the cache.
    pub fresh: f64,
    /// Input read from the cache.
    pub cache_read: f64,
    /// Input written to the cache.
    pub cache_write: f64,
    /// Output.
    pub output: f64,
}

impl Default for Prices {
    /// A mid-sized model in US dollars: reads at a tenth of the input price, writes at 1.25 times.
    fn default() -> Self {
        Self { fresh: 3.0, cache_read: 0.3, cache_write: 3.75, output: 15.0 }
    }
}

/// An estimate of money, with what it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Money {
    /// The prices assumed where there is no usage.
    pub prices: Prices,
    /// How often the provider read each new token from the cache afterwards, on average. `None`
    /// without usage from the gateway, in which case no reads are counted.
    pub reads_per_token: Option<f64>,
    /// What the saved tokens would have cost.
    pub saved: f64,
    /// What the requests through the gateway cost.
    pub billed: f64,
}

impl Report {
    /// Prices a saved token as the average token that the gateway saw enter a conversation: sent
    /// once, then read from the cache by later requests. Without usage, as one cache write.
    pub fn money(&self, prices: Prices) -> Money {
        self.money_by_model(|_| Some(prices), prices)
    }

    /// The same with each model at its own prices. One that has none is left out, and `usual`
    /// serves where no usage is left.
    pub fn money_by_model(
        &self,
        prices_of: impl Fn(&str) -> Option<Prices>,
        usual: Prices,
    ) -> Money {
        let (mut entered, mut read, mut input_cost, mut output_cost) = (0.0, 0.0, 0.0, 0.0);
        for Billed { usage, .. } in self.billed.values() {
            let Some(prices) = prices_of(&usage.model) else { continue };
            let [fresh, cache_read, cache_write, output] =
                [usage.fresh, usage.cache_read, usage.cache_write, usage.output]
                    .map(|it| it as f64 / 1e6);
            entered += fresh + cache_write;
            read += cache_read;
            input_cost += fresh * prices.fresh
                + cache_read * prices.cache_read
                + cache_write * prices.cache_write;
            output_cost += output * prices.output;
        }
        let entered = Some(entered).filter(|entered| *entered > 0.0);
        let price = entered.map_or(usual.cache_write, |entered| input_cost / entered);
        Money {
            prices: usual,
            reads_per_token: entered.map(|entered| read / entered),
            saved: self.own.total.saved_tokens() as f64 / 1e6 * price,
            billed: input_cost + output_cost,
        }
    }
}
