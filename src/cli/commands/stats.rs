//! `stats`: figures from counts that the user brings.

use anyhow::Result;

use super::Lab;
use super::sprt_flags::SprtFlags;
use crate::lab::experiments::duel::{Statistics, TOO_FEW};
use crate::lab::output::{Findings, Output};
use crate::lab::stats::Pentanomial;

/// Compute Elo, nElo, LOS and LLR from pentanomial counts.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab stats --pentanomial 5,103,260,184,27 --sprt 0,5")]
pub struct Stats {
    /// The pairs that scored 0, ½, 1, 1½ and 2 points.
    #[arg(long, value_name = "A,B,C,D,E", value_parser = parse_counts, allow_hyphen_values = true)]
    pentanomial: Pentanomial,
    #[command(flatten)]
    sprt: SprtFlags,
}

impl Stats {
    pub fn run(self, _: &Lab) -> Result<Output> {
        let mut output = Statistics::new(self.pentanomial, self.sprt.sprt()).to_output();
        if self.pentanomial.is_too_few() {
            output.say(TOO_FEW);
        }
        Ok(output)
    }
}

fn parse_counts(text: &str) -> Result<Pentanomial, &'static str> {
    let counts = text.trim_matches(['[', ']']).split(',').map(|count| count.trim().parse().ok());
    let five = counts.collect::<Option<Vec<u64>>>().and_then(|counts| counts.try_into().ok());
    five.map(Pentanomial).ok_or("it takes five counts of 0 or more, with commas between")
}
