//! A candidate's match against the champion, through the lab's runner.

use std::path::Path;

use anyhow::Result;

use super::recipe::MATCH_NODES;
use crate::lab::experiments::{Question, duel};
use crate::lab::launch::flags::ClockKind;
use crate::lab::launch::{self, RunFlags};
use crate::lab::player::Player;
use crate::lab::player::limit::{Limit, TimeControl};
use crate::lab::stats::Pentanomial;
use crate::lab::system::pool::Pool;

const CLOCK: TimeControl = TimeControl { base_ms: 100, increment_ms: 1, moves: None };

pub struct Contest<'a> {
    pub candidate: Player,
    pub champion: Player,
    /// For players whose nodes do not cost the same.
    pub is_timed: bool,
    pub games: u64,
    pub seed: u64,
    pub folder: &'a Path,
}

impl Contest<'_> {
    pub fn limit(&self) -> Limit {
        if self.is_timed { Limit::clock(CLOCK) } else { Limit::nodes(MATCH_NODES) }
    }

    /// From the candidate's side.
    pub fn play(&self, pool: &Pool) -> Result<Pentanomial> {
        let players = [self.candidate.clone(), self.champion.clone()];
        let mut flags = RunFlags { games: Some(self.games), out: Some(self.folder.into()), ..RunFlags::default() };
        flags.openings.seed = Some(self.seed);
        // The loop runs at low priority, where only a virtual clock is fair.
        flags.timing.clock = self.is_timed.then_some(ClockKind::Virtual);
        let _ = std::fs::remove_dir_all(self.folder);
        let setup = duel::setup(players, self.limit(), None);
        let (mut run, equipment) = launch::start(setup, &flags, pool, |_, _| Ok(Question::Match))?;
        launch::play(&mut run, &equipment, pool, &mut |_, _, _| Ok(()))?;
        pool.check_interrupt()?;
        Ok(run.standings.results.tallies[0].pentanomial)
    }
}
