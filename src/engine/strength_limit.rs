//! Playing at a chosen Elo: searching less, and overlooking some moves altogether.

use crate::chess::Position;
use crate::random::Random;
use crate::search::Limits;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Level {
    elo: f64,
    /// No iteration starts after this many. Nodes, unlike time, play alike on every machine.
    nodes: f64,
    /// The chance of each move not being considered.
    oversight: f64,
}

/// Weakest first. docs/uci.md says how they were rated.
const LEVELS: [Level; 8] = [
    Level { elo: 1070.0, nodes: 1.0, oversight: 0.575 },
    Level { elo: 1350.0, nodes: 7.0, oversight: 0.36 },
    Level { elo: 1500.0, nodes: 24.0, oversight: 0.22 },
    Level { elo: 1700.0, nodes: 105.0, oversight: 0.12 },
    Level { elo: 1900.0, nodes: 440.0, oversight: 0.055 },
    Level { elo: 2100.0, nodes: 1050.0, oversight: 0.0 },
    Level { elo: 2300.0, nodes: 7000.0, oversight: 0.0 },
    Level { elo: 2590.0, nodes: 22000.0, oversight: 0.0 },
];

pub const LEAST_ELO: usize = LEVELS[0].elo as usize;
pub const MOST_ELO: usize = LEVELS[LEVELS.len() - 1].elo as usize;

/// Narrows the limits of a search of `position`.
pub fn impose(elo: usize, position: &Position, limits: &mut Limits, random: &mut Random) {
    if is_left_to_mate(position) {
        return;
    }
    let level = Level::at(elo as f64);
    limits.effort = Some(level.nodes as u64);
    if limits.only_moves.is_empty() {
        limits.only_moves = position.legal_moves().to_vec();
    }
    random.shuffle(&mut limits.only_moves);
    let seen = limits.only_moves.iter().filter(|_| random.unit() >= level.oversight).count();
    limits.only_moves.truncate(seen.max(limits.lines).max(1));
}

/// An engine that cannot finish such a game is no pleasure to play, at any level.
fn is_left_to_mate(position: &Position) -> bool {
    let (us, them) = (position.side(), !position.side());
    let has_heavy_piece = (position.heavy_pieces() & position.colored(us)).any();
    !position.colored(them).several() || (position.non_pawn_pieces(them).is_empty() && has_heavy_piece)
}

impl Level {
    fn at(elo: f64) -> Self {
        let above = LEVELS.partition_point(|level| level.elo < elo).clamp(1, LEVELS.len() - 1);
        let (low, high) = (LEVELS[above - 1], LEVELS[above]);
        let share = (elo - low.elo) / (high.elo - low.elo);
        Self {
            elo,
            nodes: low.nodes * (high.nodes / low.nodes).powf(share),
            oversight: low.oversight + (high.oversight - low.oversight) * share,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Ending, Game, Rules};
    use crate::variants::Variant;

    #[test]
    fn a_higher_elo_searches_more_and_overlooks_less() {
        for elo in LEAST_ELO..MOST_ELO {
            let (weaker, stronger) = (Level::at(elo as f64), Level::at(elo as f64 + 1.0));
            assert!(weaker.nodes < stronger.nodes && weaker.oversight >= stronger.oversight, "{elo}");
        }
    }

    #[test]
    fn the_moves_left_are_among_those_asked_for_and_fill_the_lines() {
        let (position, mut random) = (Position::start(), Random::new(1));
        let asked = position.legal_moves()[..4].to_vec();
        for _ in 0..100 {
            let mut limits = Limits { only_moves: asked.clone(), lines: 3, ..Limits::default() };
            impose(LEAST_ELO, &position, &mut limits, &mut random);
            assert!(limits.only_moves.len() >= 3 && limits.only_moves.iter().all(|mv| asked.contains(mv)));
        }
    }

    #[test]
    fn the_weakest_level_mates_with_a_queen_or_a_rook() {
        for fen in ["8/8/8/4k3/8/8/8/3QK3 w - - 0 1", "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"] {
            let mut game = Game::new(Position::from_fen(fen, Rules::Standard).unwrap());
            let (mut engines, mut random) = ([(); 2].map(|()| Variant::DEFAULT.engine()), Random::new(1));
            while game.ending().is_none() {
                let (side, mut limits) = (game.position().side() as usize, Limits::nodes(30_000));
                if side == 0 {
                    impose(LEAST_ELO, game.position(), &mut limits, &mut random);
                }
                game.play(engines[side].think(&game, &limits).best_move().unwrap());
            }
            assert_eq!(game.ending(), Some(Ending::Checkmate), "{fen}");
        }
    }
}
