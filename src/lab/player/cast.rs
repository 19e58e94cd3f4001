//! What is done to all the players of a run together.

use anyhow::Result;

use super::{Identity, Player};
use crate::chess::Rules;
use crate::lab::games::book::Book;
use crate::lab::system::console::Meter;
use crate::lab::system::pool::Pool;

pub fn parse<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<Vec<Player>> {
    names.into_iter().map(|name| Player::parse(name)).collect()
}

pub fn identify(players: &[Player], is_timed: bool, book: Option<&Book>, pool: &Pool) -> Result<Vec<Identity>> {
    let rules = book.map_or(Rules::Standard, |book| book.rules);
    let mut meter = Meter::new("players checked", 0, players.len() as u64);
    let work = |(): &mut (), player, control: &_| Identity::of(player, is_timed, rules, control);
    pool.collect(players, work, || meter.advance(1, String::new))
}

/// A twin is slower than a stamped variant, and that must not pass for the worth of a knob.
pub fn compare_twin_with_twin(players: &mut [Player]) {
    if players.iter().any(Player::is_twin) {
        players.iter_mut().for_each(Player::become_twin);
    }
}

pub fn distinguish_names(players: &mut [Player]) {
    for later in (1..players.len()).rev() {
        let namesakes = players[..later].iter().filter(|player| player.name == players[later].name).count();
        if namesakes > 0 {
            players[later].name += &format!(" #{}", namesakes + 1);
        }
    }
}
