//! `suite`: positions with known answers.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::Lab;
use crate::lab::analysis::suite::{Conditions, Problem, solve};
use crate::lab::launch::flags::{LimitFlags, parse_duration};
use crate::lab::output::Output;
use crate::lab::players::limit::Limit;
use crate::lab::players::lineup;

/// Solve the positions of an EPD file that have bm, am or dm.
///
/// Without flags each search has 100000 nodes. Where there is a dm, or a bm such as #3, the score decides:
/// it must be a mate as short.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab suite tactics.epd default chal --nodes 1000000")]
pub struct Suite {
    /// The positions.
    #[arg(value_name = "FILE.epd")]
    file: PathBuf,
    /// Any players.
    #[arg(value_name = "PLAYER", default_value = "default")]
    players: Vec<String>,
    /// How long an outside engine may take to start, and over a position.
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    patience: Option<Duration>,
    #[command(flatten)]
    limit: LimitFlags,
}

impl Suite {
    pub fn run(self, Lab { family, pool }: &Lab) -> Result<Output> {
        let conditions = Conditions { limit: self.limit.or(Limit::nodes(100_000))?, patience: self.patience };
        let problems = Problem::read_all(&self.file)?;
        Ok(solve(problems, lineup::parse(&self.players, family)?, conditions, pool)?.to_output())
    }
}
