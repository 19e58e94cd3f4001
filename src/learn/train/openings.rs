//! Openings for self-play, made up without a book.

use crate::chess::{Game, Move, Position};
use crate::engine::Engine;
use crate::engine::openings::{RANDOM_PLIES, random_plies};
use crate::random::Random;

/// The most that a start may favour a side. It is more than in matches: lopsided positions must be learned too.
pub const MOST_LEAD: i32 = 400;
/// A move that is worse by so many centipawns is chosen e times less often.
const TEMPERATURE: f64 = 15.0;

/// About an even chance of a win and a draw, where a pair of games tells most.
const MATCH_LEAD: i32 = 80;
const MATCH_TRIES: usize = 4;

/// How an opening's moves are chosen.
#[derive(Clone, Copy)]
pub enum OpeningKind {
    /// All are as likely.
    Random,
    /// The better, the likelier. These lead to the positions that players meet.
    Sound,
}

impl OpeningKind {
    /// Quiescence is the judge, since a search of each try would cost as much as several moves of the game.
    pub fn play(self, judge: &mut Engine, random: &mut Random) -> Position {
        let is_chess960 = random.unit() < self.chess960_share();
        let first = if is_chess960 { Position::chess960_start(random.below(960)) } else { Position::start() };
        // The band widens with each try, so that any evaluator accepts an opening in the end.
        let mut band = MOST_LEAD;
        loop {
            let mut game = Game::new(first.clone());
            for _ in 0..self.plies(random) {
                if let Some(mv) = self.choose(game.position(), judge, random) {
                    game.play(mv);
                }
            }
            if game.ending().is_none() && judge.quiesce(&game).centipawns().abs() <= band {
                return game.position().clone();
            }
            band += 1;
        }
    }

    fn chess960_share(self) -> f64 {
        match self {
            Self::Random => 0.25,
            Self::Sound => 0.05,
        }
    }

    fn plies(self, random: &mut Random) -> usize {
        match self {
            Self::Random => random_plies(random),
            Self::Sound => RANDOM_PLIES + random.below(10),
        }
    }

    fn choose(self, position: &Position, judge: &mut Engine, random: &mut Random) -> Option<Move> {
        match self {
            Self::Random => random.pick(&position.legal_moves()).copied(),
            Self::Sound => sound_move(position, judge, random),
        }
    }
}

/// A sound opening in which one side has a clear lead. From level ones most games are drawn.
pub fn for_match(judge: &mut Engine, random: &mut Random) -> Position {
    let tries = (0..MATCH_TRIES).map(|_| {
        let position = OpeningKind::Sound.play(judge, random);
        let lead = judge.quiesce(&Game::new(position.clone())).centipawns().abs();
        (position, (lead - MATCH_LEAD).abs())
    });
    let (position, _) = tries.min_by_key(|&(_, miss)| miss).expect("there is a try");
    position
}

/// The best move once each score has Gumbel noise, which is a draw from the scores' softmax.
fn sound_move(position: &Position, judge: &mut Engine, random: &mut Random) -> Option<Move> {
    let moves = position.legal_moves();
    let scored = moves.iter().map(|&mv| {
        let score = -judge.quiesce(&Game::new(position.play(mv))).centipawns();
        let noise = -(-random.unit().ln()).ln();
        (mv, f64::from(score) + TEMPERATURE * noise)
    });
    scored.max_by(|(_, score), (_, other)| score.total_cmp(other)).map(|(mv, _)| mv)
}
