//! Playing games one by one, into no folder. It is for a caller that counts and keeps them as another runner does.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::Venue;
use crate::lab::games::game::{self, Competitor, Conditions, Played};
use crate::lab::games::openings::Opening;
use crate::lab::players::{Player, Reserve};
use crate::lab::system::pool::Pool;
use crate::search::Control;

pub struct Series<'a> {
    /// Each has a limit of its own.
    pub players: &'a [Player],
    pub venue: &'a Venue,
    pub conditions: Conditions<'a>,
    pub patience: Option<Duration>,
}

pub struct SingleGame {
    /// White's index and Black's.
    pub players: [usize; 2],
    pub opening: Opening,
}

#[derive(Default)]
struct Job {
    reserve: Reserve,
    number: Option<usize>,
}

impl Series<'_> {
    /// `take` hears of the games in their order. `running` are engines that have been started already.
    pub fn play(
        &self,
        games: impl Iterator<Item = Result<SingleGame>>,
        running: Reserve,
        pool: &Pool,
        mut take: impl FnMut(&Opening, &Played) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        // They would not keep to a job's core.
        let running = Mutex::new(Some(running).filter(|_| !self.venue.pins_jobs()));
        let work = |job: &mut Job, game: Result<SingleGame>, control: &Control| {
            if let Some(reserve) = running.lock().unwrap_or_else(PoisonError::into_inner).take() {
                job.reserve = reserve;
            }
            self.play_game(job, game?, control)
        };
        pool.run(games, work, |(opening, played)| take(&opening, &played))
    }

    fn play_game(&self, job: &mut Job, game: SingleGame, control: &Control) -> Result<(Opening, Played)> {
        let number = *job.number.get_or_insert_with(|| self.venue.admit_job());
        let [white, black] =
            game.players.map(|player| job.reserve.take(self.players, player, &[], None, self.patience));
        let mut reserved = [white?, black?];
        let mut competitors = Vec::new();
        for (reserved, player) in reserved.iter_mut().zip(game.players.map(|player| &self.players[player])) {
            self.venue.admit_player(&mut reserved.contestant, &player.name, number);
            let limit = player.limit.unwrap_or_default();
            competitors.push(Competitor { contestant: &mut reserved.contestant, limit, virtual_nps: None });
        }
        let competitors = competitors.try_into().ok().context("a game has two sides")?;
        let played = game::play_single(competitors, &game.opening, self.conditions, control);
        for reserved in reserved {
            job.reserve.put_back(reserved);
        }
        Ok((game.opening, played))
    }
}
