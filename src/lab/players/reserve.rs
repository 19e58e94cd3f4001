//! One job's idle contestants, since starting an engine costs more than a short game.

use std::time::Duration;

use anyhow::Result;

use super::{Contestant, Player, Setting};

const KEPT: usize = 10;

/// The last used comes last.
#[derive(Default)]
pub struct Reserve(Vec<Reserved>);

/// A contestant, and who it is.
pub struct Reserved {
    pub contestant: Contestant,
    player: usize,
    settings: Vec<Setting>,
    opponent: Option<Opponent>,
}

/// A player's index, and the settings on top of its own.
pub type Opponent = (usize, Vec<Setting>);

impl Reserve {
    /// The player with this index, with these settings on top of its own.
    ///
    /// An engine that has just played is faster than one that has waited. So one in this process is kept for the
    /// `opponent` that it is timed against, and the two have always waited alike.
    pub fn take(
        &mut self,
        players: &[Player],
        player: usize,
        settings: &[Setting],
        opponent: Option<Opponent>,
        patience: Option<Duration>,
    ) -> Result<Reserved> {
        // An outside engine takes new options between games, so any process of that player will do.
        let is_same = |kept: &Reserved| kept.settings == settings && kept.opponent == opponent;
        let fits = |kept: &Reserved| kept.player == player && (is_same(kept) || players[player].is_outside());
        let changed = || players[player].with(settings);
        let mut contestant = match self.0.iter().rposition(fits) {
            Some(place) => self.0.remove(place).contestant,
            None => Contestant::new(&changed()?, patience)?,
        };
        if let Contestant::Outside(outside) = &mut contestant {
            outside.options = changed()?.options;
        }
        Ok(Reserved { contestant, player, settings: settings.into(), opponent })
    }

    pub fn put_back(&mut self, reserved: Reserved) {
        self.0.push(reserved);
        if self.0.len() > KEPT {
            self.0.remove(0);
        }
    }
}
