//! How a position's target is made from its game.
//!
//! In an ending a short search cannot tell a lead that wins from one that does not, and the moves that follow can.
//! So endings may have targets that lean more on those.

use serde::{Deserialize, Serialize};

use crate::chess::Position;

/// With at most so many pieces a position is an ending, and with more than the other number a middlegame.
pub const ENDING_PIECES: i32 = 12;
pub const MIDDLEGAME_PIECES: i32 = 22;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// See `outlook::scores`. Checkpoints keep it under another name.
    #[serde(rename = "foresight")]
    pub lambda: f32,
    pub ending_lambda: f32,
    /// The share of the game's result.
    pub result_weight: f32,
    pub ending_result_weight: f32,
}

impl Labels {
    /// The search's score alone.
    pub const SCORES: Self = Self::everywhere(0.0, 0.0);

    pub const fn everywhere(lambda: f32, result_weight: f32) -> Self {
        Self { lambda, ending_lambda: lambda, result_weight, ending_result_weight: result_weight }
    }

    pub fn looks_ahead(&self) -> bool {
        self.lambda > 0.0 || self.ending_lambda > 0.0
    }

    pub fn lambda_at(&self, position: &Position) -> f32 {
        by_pieces(position, self.lambda, self.ending_lambda)
    }

    pub fn result_weight_at(&self, position: &Position) -> f32 {
        by_pieces(position, self.result_weight, self.ending_result_weight)
    }
}

fn by_pieces(position: &Position, middlegame: f32, ending: f32) -> f32 {
    let gone = (MIDDLEGAME_PIECES - position.occupied().count()) as f32;
    let ending_share = gone / (MIDDLEGAME_PIECES - ENDING_PIECES) as f32;
    middlegame + (ending - middlegame) * ending_share.clamp(0.0, 1.0)
}

#[test]
fn a_label_turns_from_the_middlegame_s_to_the_ending_s_as_pieces_go() {
    let labels = Labels { lambda: 0.5, ending_lambda: 1.0, result_weight: 0.0, ending_result_weight: 0.5 };
    let at = |fen: &str| {
        let position = Position::from_fen(fen, crate::Rules::Standard).unwrap();
        (labels.lambda_at(&position), labels.result_weight_at(&position))
    };
    assert_eq!(at("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -"), (0.5, 0.0));
    assert_eq!(at("4k3/1ppppppp/8/8/8/8/PPPPPPPP/4K3 w - -"), (0.75, 0.25));
    assert_eq!(at("4k3/8/8/8/8/8/P7/4K3 w - -"), (1.0, 0.5));
}
