//! Sorting games into sets that can be taken as independent of each other.
//!
//! An opening favours one colour, and like players play it alike. So all the games of an opening are one set.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::results::GameResult;

/// With fewer openings their spread cannot be measured. The sets are then pairs, and ratings hold for those openings.
const FEWEST_OPENINGS: usize = 8;

type Set<'a> = Vec<&'a GameResult>;

pub struct Clusters<'a> {
    pub sets: Vec<Set<'a>>,
    pub pairs: usize,
}

pub fn of(games: &[GameResult]) -> Clusters<'_> {
    let mut sets = Vec::new();
    let mut unpaired: Set = games.iter().collect();
    unpaired = take_pairs(unpaired, &mut sets, |game| game.opening);
    unpaired = take_pairs(unpaired, &mut sets, |game| game.round.filter(|_| game.opening.is_none()));
    unpaired = take_pairs(unpaired, &mut sets, |game| game.first_moves.filter(|_| game.opening.is_none()));
    let pairs = sets.len();
    sets.extend(unpaired.into_iter().map(|game| vec![game]));

    let openings: BTreeSet<u64> = games.iter().filter_map(|game| game.opening).collect();
    if openings.len() >= FEWEST_OPENINGS {
        sets = joined_by_opening(sets);
    }
    Clusters { sets, pairs }
}

/// Pairs each game with the earliest one that has the same key and the colours reversed. Returns the others.
fn take_pairs<'a>(games: Set<'a>, pairs: &mut Vec<Set<'a>>, key: impl Fn(&GameResult) -> Option<u64>) -> Set<'a> {
    let mut waiting: HashMap<(u64, usize, usize), VecDeque<usize>> = HashMap::new();
    let mut unpaired: Vec<Option<&GameResult>> = Vec::new();
    for game in games {
        if let Some(key) = key(game) {
            let partner = waiting.get_mut(&(key, game.black, game.white)).and_then(VecDeque::pop_front);
            if let Some(partner) = partner.and_then(|index| unpaired[index].take()) {
                pairs.push(vec![partner, game]);
                continue;
            }
            waiting.entry((key, game.white, game.black)).or_default().push_back(unpaired.len());
        }
        unpaired.push(Some(game));
    }
    unpaired.into_iter().flatten().collect()
}

fn joined_by_opening(sets: Vec<Set>) -> Vec<Set> {
    let mut by_opening: BTreeMap<u64, Set> = BTreeMap::new();
    let mut joined = Vec::new();
    for set in sets {
        match set[0].opening {
            Some(opening) => by_opening.entry(opening).or_default().extend(set),
            None => joined.push(set),
        }
    }
    joined.extend(by_opening.into_values());
    joined
}
