//! Checking and logging what the outside engines of a run say.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::path::{self, PathBuf};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Pair, ScheduledPair};
use crate::chess::Color;
use crate::lab::games::account::RaisedObjection;
use crate::lab::output::printable;
use crate::lab::players::outside::{Checks, Flaw, Log, Supervision};
use crate::lab::system::console::warn;

/// An engine that has a flaw shows it in game after game, so only the first few of each kind are told in full.
const MOST_TOLD: u64 = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
#[command(next_help_heading = "Checking outside engines")]
pub struct Oversight {
    /// Add all that they say and are told in the games to this file.
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Also warn of a mate score whose PV does not lead to that mate.
    #[arg(long)]
    pub check_mate_pvs: bool,
    /// End the run with an error at the first forfeit, or warning about a PV or a score.
    #[arg(long)]
    pub strict: bool,
}

impl Oversight {
    /// So that `resume` finds the log from any folder.
    pub fn for_plan(&self) -> Result<Self> {
        Ok(Self { log: self.log.as_ref().map(path::absolute).transpose()?, ..self.clone() })
    }

    pub fn supervision(&self) -> Result<Supervision> {
        Ok(Supervision {
            checks: if self.check_mate_pvs { Checks::MatePvs } else { Checks::Pvs },
            log: self.log.as_deref().map(Log::appending_to).transpose()?,
            ..Supervision::default()
        })
    }
}

/// Warns of the objections to each player.
pub struct Warnings {
    is_strict: bool,
    counts: HashMap<(usize, Discriminant<Flaw>), u64>,
}

impl Warnings {
    pub fn new(oversight: &Oversight) -> Self {
        Self { is_strict: oversight.strict, counts: HashMap::new() }
    }

    pub fn after_pair(&mut self, scheduled: &ScheduledPair, pair: &Pair) -> Result<()> {
        let [first, second] = &scheduled.sides;
        for ((number, game), sides) in (1..).zip(&pair.games).zip([[first, second], [second, first]]) {
            let name = || format!("round {}.{number}, {} against {}", pair.round + 1, sides[0].name, sides[1].name);
            for RaisedObjection { objection, against, ply } in &game.account.objections {
                let count = self.counts.entry((sides[*against].player, discriminant(&objection.flaw))).or_default();
                *count += 1;
                if *count > MOST_TOLD {
                    continue;
                }
                let opening = pair.position()?;
                let mv = usize::from(opening.fullmove()) + (ply + usize::from(opening.side() == Color::Black)) / 2;
                let quote = if objection.info.is_empty() { String::new() } else { format!(": {}", objection.info) };
                let message = format!("{}, move {mv}: {} {}{quote}", name(), sides[*against].name, objection.flaw);
                if self.is_strict {
                    bail!("{message} (--strict)");
                }
                let ending = if *count == MOST_TOLD { " (no more of this kind will be shown for it)" } else { "" };
                warn(&printable(&(message + ending)));
            }
            if let Some(fault) = game.fault.as_ref().filter(|_| self.is_strict) {
                bail!("{}: {fault} (--strict)", name());
            }
        }
        Ok(())
    }
}
