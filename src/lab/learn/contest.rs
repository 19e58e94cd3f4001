//! A candidate's match against the champion, through the lab's runner.

use std::path::Path;

use anyhow::Result;

use super::recipe::MATCH_NODES;
use crate::lab::games::game::Adjudication;
use crate::lab::games::limit::{Limit, TimeControl};
use crate::lab::player::{Player, cast};
use crate::lab::runner::shard::Shard;
use crate::lab::runner::{Pairing, Plan, Question, Run, arena};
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
        if self.is_timed { Limit::Clock(CLOCK) } else { Limit::Nodes(MATCH_NODES) }
    }

    /// From the candidate's side.
    pub fn play(&self, pool: &Pool) -> Result<Pentanomial> {
        let players = [self.candidate.clone(), self.champion.clone()];
        let plan = Plan {
            command: vec!["learn".into()],
            question: Question::Match,
            players: cast::identify(&players, self.is_timed, None, pool)?,
            pairings: vec![Pairing { label: "candidate".into(), first: 0, second: 1, limit: self.limit() }],
            rounds: Some(self.games / 2),
            sprt: None,
            seed: self.seed,
            book: None,
            adjudication: Adjudication::USUAL,
            shard: Shard::WHOLE,
            patience_ms: None,
        };
        let _ = std::fs::remove_dir_all(self.folder);
        std::fs::create_dir_all(self.folder)?;
        let mut run = Run::create(self.folder.into(), plan)?;
        arena::play(&mut run, &players, None, pool)?;
        pool.check_interrupt()?;
        Ok(run.standings.tallies[0].pentanomial)
    }
}
