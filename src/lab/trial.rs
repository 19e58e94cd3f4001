//! One pair of games between two settings of a player's knobs, for commands that change them with every pair.

use anyhow::Result;

use crate::chess::Position;
use crate::knobs::Knobs;
use crate::lab::games::game::{self as referee, Adjudication};
use crate::lab::games::limit::Limit;
use crate::lab::player::{Contestant, Kind, Player};
use crate::search::Control;
use crate::variants::EngineSpec;

/// The first rival's, from 0 to 4.
pub fn half_points(
    player: &Player,
    rivals: [Knobs; 2],
    opening: &Position,
    limit: Limit,
    control: &Control,
) -> Result<usize> {
    let seat = |knobs| {
        let kind = Kind::Twin(Box::new(EngineSpec { knobs, ..player.engine_spec()? }));
        Contestant::new(&Player { kind, ..player.clone() }, None)
    };
    let seats = [&mut seat(rivals[0])?, &mut seat(rivals[1])?];
    Ok(referee::half_points(&referee::play_pair(seats, opening, limit, Adjudication::USUAL, control)))
}
