//! `fastchess`: the command line of other match runners.

use anyhow::Result;

use super::Lab;
use crate::cli::fastchess;
use crate::lab::output::Output;

/// Take a fastchess or cutechess-cli command line, and print the result lines that their scripts read.
///
/// Games in pairs go into an ordinary run, so `resume` and `report` work on it. `fastchess -help` lists the flags.
/// Under the name fastchess or cutechess-cli, through a link or a copy, the lab is that tool in full.
#[derive(clap::Args)]
#[command(
    after_help = "Example: standpat-lab fastchess -engine cmd=./new -engine cmd=./old -each tc=8+0.08 -rounds 500 -repeat -concurrency 2"
)]
pub struct Fastchess {
    /// -engine, -each, -openings, -sprt, -rounds, -games, -repeat, -concurrency, -pgnout, -draw, -resign, and others.
    #[arg(value_name = "ARGS", required = true, allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
    #[arg(from_global)]
    json: bool,
}

impl Fastchess {
    pub fn run(self, Lab { pool, .. }: &Lab) -> Result<Output> {
        fastchess::run(&self.words, self.json, &pool.interrupt)
    }
}
