//! `tune`: fitting margins by games.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, json};

use super::flags::{MOST_GAMES, TrialFlags, USUAL_LIMIT};
use super::settings::{choose_knobs, why_idle};
use crate::knobs::Role;
use crate::lab::games::book::Book;
use crate::lab::games::openings::Openings;
use crate::lab::output::{Output, Table};
use crate::lab::player::Player;
use crate::lab::spsa::Spsa;
use crate::lab::system::console::Meter;
use crate::lab::system::files;
use crate::lab::system::pool::Pool;
use crate::lab::trial;
use crate::random::Random;
use crate::variants::describe::{knob_json, knobs_toml};

/// Pairs played between two updates. It is fixed, so that the result does not depend on --jobs.
const BATCH: u64 = 32;

/// Fit a variant's margins by SPSA on the twin, and write them as a variant file.
///
/// Without flags it plays at 5000 nodes a move. The file is rewritten as the games go, so to go on after a stop, tune that file.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab tune default --only pruning --games 20000 --out tuned.toml")]
pub struct Tune {
    /// A variant or a variant file, without settings.
    #[arg(default_value = "default")]
    variant: String,
    /// The new variant file.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Only these knobs, or sections of knobs [default: every margin that has an effect].
    #[arg(long, value_name = "KNOB,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Games in all.
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    games: u64,
    #[command(flatten)]
    trials: TrialFlags,
}

impl Tune {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        files::refuse_existing(&self.out)?;
        let (player, limit) = (Player::parse(&self.variant)?, self.trials.limit.or(USUAL_LIMIT)?);
        let parent = player
            .bare_name()
            .context("the new file extends the variant, so put its settings in a variant file first")?;
        let (start, parent) = (player.knobs()?, beside(&parent, &self.out)?);
        let mut margins = choose_knobs(&self.only)?;
        margins.retain(|knob| knob.rules.role == Role::Margin && why_idle(knob, &start, limit).is_none());
        ensure!(!margins.is_empty(), "none of these knobs is a margin that has an effect in {}", player.name);

        let (book, pairs) = (self.trials.book.as_deref().map(Book::read).transpose()?, self.games.div_ceil(2));
        let (mut spsa, mut random) = (Spsa::new(start, &margins), Random::stream(self.trials.seed, 1));
        let (mut openings, mut meter) =
            (Openings::new(book.as_ref(), self.trials.seed)?, Meter::new("games", 0, 2 * pairs));
        for done in (0..pairs).step_by(BATCH as usize) {
            let directions: Vec<_> = (done..pairs.min(done + BATCH)).map(|_| spsa.direction(&mut random)).collect();
            let trials = directions.iter().map(|direction| spsa.rivals(direction)).zip(&mut openings);
            let leads = pool.map(trials, |(rivals, opening), control| {
                Ok(trial::half_points(&player, rivals, &opening, limit, control)? as f64 - 2.0)
            })?;
            directions
                .iter()
                .zip(leads)
                .for_each(|(direction, lead)| spsa.learn(direction, lead, done as f64 / pairs as f64));

            let description = format!("Margins tuned in {} games at {limit}", 2 * (done as usize + directions.len()));
            let (extends, knobs) = (json!(parent), knobs_toml(margins.iter().copied(), &spsa.best()));
            files::replace_with(
                &self.out,
                format!("description = {}\nextends = {extends}\n{knobs}", json!(description)),
            )?;
            meter.advance(2 * directions.len() as u64, String::new);
        }

        let (best, mut table) = (spsa.best(), Table::new(["Margin", "Was", "Is"]));
        margins.iter().for_each(|knob| table.row([knob.name.into(), knob.value(&start), knob.value(&best)]));
        let values: Map<_, _> = margins.iter().map(|knob| (knob.name.into(), knob_json(knob, &best))).collect();
        let mut output = Output { json: json!({"games": 2 * pairs, "margins": values}), ..Output::default() };
        output.show(table);
        output.say(format!(
            "Wrote {}. Margins also drift by chance: confirm it in a match with another seed.",
            self.out.display()
        ));
        Ok(output)
    }
}

/// How a file at `out` names its parent: a file in the same folder by its name, so that the two can be moved together.
fn beside(parent: &str, out: &Path) -> Result<String> {
    let folder = path::absolute(out)?.with_file_name("");
    Ok(Path::new(parent).strip_prefix(folder).map_or(parent.into(), |relative| relative.display().to_string()))
}
