//! `tune`: fitting margins, or any engine's options, by games.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};

use super::Lab;
use crate::lab::experiments::Question;
use crate::lab::experiments::tune::Tuning;
use crate::lab::launch::flags::USUAL_LIMIT;
use crate::lab::launch::{RunFlags, launch};
use crate::lab::output::Output;
use crate::lab::players::Player;
use crate::lab::system::files;

/// Fit a variant's margins, or any engine's UCI options, by SPSA.
///
/// The values go to a variant file, or with --parameters to a file in OpenBench's SPSA format.
/// Without flags it plays 20000 games at equal time, about 5000 nodes a move.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab tune default --only pruning --games 20000 --out tuned.toml")]
#[command(mut_arg("out", |out| out.value_name("FILE").help(OUT_HELP)))]
pub struct Tune {
    /// A variant or a variant file; with --parameters, any player.
    #[arg(value_name = "PLAYER", default_value = "default")]
    variant: String,
    /// Only these knobs, or sections of knobs [default: every margin that has an effect].
    #[arg(long, value_name = "KNOB,...", value_delimiter = ',', conflicts_with = "parameters")]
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

const OUT_HELP: &str = "The new file of values [default: one in the run's folder]. A folder here is taken as --folder";

impl Tune {
    pub fn run(mut self, Lab { family, pool }: &Lab) -> Result<Output> {
        let mut file = self.run.out.take();
        let named_folder = file.take_if(|path| self.names_folder(path));
        ensure!(named_folder.is_none() || self.folder.is_none(), "--out and --folder both name the run's folder");
        self.run.out = named_folder.or(self.folder);
        file.as_deref().map(files::check_new).transpose()?;

        let player = Player::parse(&self.variant, family)?;
        let limit = self.run.limit.or(USUAL_LIMIT)?;
        let tuning = match &self.parameters {
            Some(path) => Tuning::of_file(&player, path)?,
            None => Tuning::of_margins(&player, &self.only, limit)?,
        };
        let setup = tuning.setup(player, limit)?;
        launch(setup, Question::Tune(tuning.written_to(file.as_deref())?), &self.run, pool)
    }

    /// A variant file may have any name, so only with --parameters is a bare name a folder.
    fn names_folder(&self, path: &Path) -> bool {
        let is_bare = path.extension().is_none() && self.parameters.is_some();
        is_bare || path.is_dir() || path.to_string_lossy().ends_with(path::is_separator)
    }
}
