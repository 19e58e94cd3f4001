//! `openbench`: moving a question to a cluster.

use anyhow::Result;

use super::Lab;
use crate::cli::openbench;
use crate::lab::output::Output;
use crate::lab::players::Player;

/// Write what OpenBench's forms need: for a test of two players, or for an SPSA tune of one.
///
/// The options are those of the family binary. docs/openbench.md has the steps.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab openbench default,quiescence.check_plies=2 default")]
pub struct Openbench {
    /// A variant or a variant file, with any settings.
    #[arg(value_name = "PLAYER")]
    dev: String,
    /// The player to test it against. Without one, its margins are tuned.
    #[arg(value_name = "BASE")]
    base: Option<String>,
    /// Tune only these knobs, or sections of knobs [default: every margin that has an effect].
    #[arg(long, value_name = "KNOB,...", value_delimiter = ',', conflicts_with = "base")]
    only: Vec<String>,
}

impl Openbench {
    pub fn run(self, Lab { family, .. }: &Lab) -> Result<Output> {
        let dev = Player::parse(&self.dev, family)?;
        match &self.base {
            Some(base) => openbench::test(&dev, &Player::parse(base, family)?),
            None => openbench::tune(&dev, &self.only),
        }
    }
}
