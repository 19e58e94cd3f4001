//! `tune`: fitting margins, or any engine's options, by games.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Lab;
use crate::lab::experiments::Question;
use crate::lab::experiments::tune::Tuning;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::players::limit::USUAL_LIMIT;
use crate::lab::system::files;

/// Fit a variant's margins, or any engine's UCI options, by SPSA.
///
/// A variant's values go to a variant file, and any others to a file in OpenBench's SPSA format.
/// Without flags it plays 20000 games at equal time, about 5000 nodes a move.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab tune default --only pruning --games 20000 --out tuned.toml")]
#[command(mut_arg("out", |out| out.value_name("FILE").help("The new file of values [default: one in the run's folder]")))]
pub struct Tune {
    /// A variant, a variant file, or an outside engine.
    #[arg(value_name = "PLAYER", default_value = "default")]
    player: String,
    /// Only these knobs or sections of knobs; or these options, where * stands for any letters [default: every margin
    /// that has an effect, or every option of the type spin but Hash, Threads and their like].
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', conflicts_with = "parameters")]
    only: Vec<String>,
    /// Lines of NAME, int or float, VALUE, MIN, MAX, C_END, R_END, as for OpenBench.
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,
    /// The run's folder [default: a new one in runs/].
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
}

impl Tune {
    pub fn run(mut self, Lab { family, pool }: &Lab) -> Result<Output> {
        let file = std::mem::replace(&mut self.run.out, self.folder);
        if let Some(file) = &file {
            let is_folder = file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator);
            ensure!(!is_folder, "--out names the file of values here, and --folder the run's folder");
            files::check_new(file)?;
        }
        let player = Player::parse(&self.player, family)?;
        let limit = self.run.limit.or(USUAL_LIMIT)?;
        let tuning = match &self.parameters {
            Some(path) => Tuning::of_file(&player, path)?,
            None if player.is_outside() => Tuning::of_options(&player, &self.only, self.run.timing.patience)?,
            None => Tuning::of_margins(&player, &self.only, limit)?,
        };
        let setup = tuning.setup(player, limit)?;
        launch(setup, Question::Tune(tuning.written_to(file.as_deref())?), &self.run, pool)
    }
}
