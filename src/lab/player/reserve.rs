//! One job's idle contestants, since starting an engine costs more than a short game.

use std::time::Duration;

use anyhow::Result;

use super::{Contestant, Player, Setting};

const KEPT: usize = 10;

/// The last used comes last.
#[derive(Default)]
pub struct Reserve(Vec<Seated>);

/// A contestant, and who it is.
pub struct Seated {
    pub contestant: Contestant,
    player: usize,
    settings: Vec<Setting>,
}

impl Reserve {
    /// The player with this index, with these settings on top of its own.
    pub fn take(
        &mut self,
        players: &[Player],
        player: usize,
        settings: &[Setting],
        patience: Option<Duration>,
    ) -> Result<Seated> {
        // An outside engine takes new options between games, so any process of that player will do.
        let fits = |kept: &Seated| kept.player == player && (kept.settings == settings || players[player].is_outside());
        let changed = || players[player].with(settings);
        let mut contestant = match self.0.iter().rposition(fits) {
            Some(place) => self.0.remove(place).contestant,
            None => Contestant::new(&changed()?, patience)?,
        };
        if let Contestant::Outside(outside) = &mut contestant {
            outside.options = changed()?.options;
        }
        Ok(Seated { contestant, player, settings: settings.into() })
    }

    pub fn put_back(&mut self, seated: Seated) {
        self.0.push(seated);
        if self.0.len() > KEPT {
            self.0.remove(0);
        }
    }
}
