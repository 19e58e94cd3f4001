//! The flags of a sequential test, which `match` and `stats` share.

use crate::lab::stats::{Model, Sprt};
use crate::lab::system::console::warn;

#[derive(clap::Args)]
#[command(next_help_heading = "Sequential probability ratio test (SPRT)")]
pub struct SprtFlags {
    /// Test whether the first player's lead is ELO1 rather than ELO0.
    #[arg(long, value_name = "ELO0,ELO1", value_parser = Sprt::parse_bounds, allow_hyphen_values = true)]
    sprt: Option<(f64, f64)>,
    /// The kind of Elo that those bounds are in [default: normalized].
    #[arg(long, value_enum)]
    model: Option<Model>,
    /// The chance of passing when the lead is ELO0 [default: 0.05].
    #[arg(long, value_name = "CHANCE", value_parser = Sprt::parse_error_rate)]
    alpha: Option<f64>,
    /// The chance of failing when the lead is ELO1 [default: 0.05].
    #[arg(long, value_name = "CHANCE", value_parser = Sprt::parse_error_rate)]
    beta: Option<f64>,
}

impl SprtFlags {
    pub fn sprt(&self) -> Option<Sprt> {
        let Some((elo0, elo1)) = self.sprt else {
            let flags =
                [("--model", self.model.is_some()), ("--alpha", self.alpha.is_some()), ("--beta", self.beta.is_some())];
            for (flag, _) in flags.into_iter().filter(|&(_, is_given)| is_given) {
                warn(&format!("{flag} has no effect without --sprt"));
            }
            return None;
        };
        let usual = Sprt::new(elo0, elo1, self.model.unwrap_or(Model::Normalized));
        Some(Sprt { alpha: self.alpha.unwrap_or(usual.alpha), beta: self.beta.unwrap_or(usual.beta), ..usual })
    }
}
