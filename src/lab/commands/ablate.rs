//! `ablate`: each technique, with against without.

use anyhow::{Result, ensure};

use super::flags::{RunFlags, USUAL_LIMIT};
use super::launch::{Design, Length, launch};
use super::settings::{choose_knobs, why_idle};
use crate::knobs::{Knobs, Role};
use crate::lab::output::Output;
use crate::lab::player::Player;
use crate::lab::runner::{Pairing, Question, Unplayed};
use crate::lab::summary;
use crate::lab::system::pool::Pool;

/// Switch each technique off in turn, or on where it is off, and rank what each is worth.
///
/// Without flags it plays 200 games for each, at 5000 nodes a move.
#[derive(clap::Args)]
#[command(after_help = "Example: standpat-lab ablate romstad --only quiescence,null_move --budget 10m")]
pub struct Ablate {
    /// A variant or a variant file, with any settings.
    #[arg(default_value = "default")]
    variant: String,
    /// Only these knobs, or sections of knobs.
    #[arg(long, value_name = "KNOB,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Only the techniques that the variant has on.
    #[arg(long)]
    present: bool,
    #[command(flatten)]
    run: RunFlags,
}

impl Ablate {
    pub fn run(self, pool: &Pool) -> Result<Output> {
        let (base, limit) = (Player::parse(&self.variant)?, self.run.limit.or(USUAL_LIMIT)?);
        let knobs = base.knobs()?;
        let (mut players, mut pairings, mut unplayed) = (vec![base], Vec::new(), Vec::new());
        for knob in choose_knobs(&self.only)?.into_iter().filter(|knob| !self.present || knob.is_on(&knobs)) {
            let Role::Technique { on } = knob.rules.role else {
                if self.only.iter().any(|name| name == knob.name) {
                    let reason =
                        knob.idle_reason(&knobs).unwrap_or("a margin, not a technique; `sweep` measures it".into());
                    unplayed.push(Unplayed { label: knob.name.into(), reason });
                }
                continue;
            };
            let (is_on, changed) = (knob.is_on(&knobs), players.len());
            let label = format!("{}={}", knob.name, if is_on { knob.value(&knobs) } else { knob.text(on) });
            if let Some(reason) = why_idle(knob, &knobs, limit) {
                unplayed.push(Unplayed { label, reason });
                continue;
            }
            players.push(players[0].with(&[(knob, if is_on { (knob.get)(&Knobs::BASE) } else { on })])?);
            let (first, second) = if is_on { (0, changed) } else { (changed, 0) };
            pairings.push(Pairing { label, first, second, limit });
        }
        ensure!(
            pairings.len() + unplayed.len() > 0,
            "{} has none of these techniques on, and --present leaves out the rest",
            players[0].name
        );
        if pairings.is_empty() {
            return Ok(summary::nothing_to_play("ablate", &unplayed));
        }
        let design = Design { players, pairings, length: Length::Games(200) };
        launch(design, &self.run, pool, |_| Ok(Question::Ablate { unplayed }))
    }
}
