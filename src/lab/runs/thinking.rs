//! How deep and how long a player has searched.

use super::Pair;

#[derive(Clone, Copy, Default)]
pub struct Thinking {
    moves: u64,
    /// Some engines do not always tell their depth.
    moves_with_depth: u64,
    depths: f64,
    nodes: f64,
    seconds: f64,
}

impl Thinking {
    /// Adds one side's moves in both games. The time is the processor's where that was measured.
    pub fn add(&mut self, pair: &Pair, side: usize) {
        let black_begins = usize::from(pair.opening.split(' ').nth(1) == Some("b"));
        for (number, game) in pair.games.iter().enumerate() {
            let own = |words| str::split_ascii_whitespace(words).skip(side ^ number ^ black_begins).step_by(2);
            let sum = |words| own(words).flat_map(str::parse::<f64>).sum::<f64>();
            for evaluation in own(&game.evaluations) {
                let depth = evaluation.split_once('/').and_then(|(_, depth)| depth.parse::<u32>().ok());
                self.moves += 1;
                self.moves_with_depth += u64::from(depth.is_some());
                self.depths += f64::from(depth.unwrap_or(0));
            }
            if pair.efforts.is_none() {
                self.nodes += sum(&game.nodes);
                self.seconds += sum(&game.seconds);
            }
        }
        if let Some(efforts) = pair.efforts {
            self.nodes += efforts[side].nodes as f64;
            self.seconds += efforts[side].seconds;
        }
    }

    pub fn mean_depth(&self) -> Option<f64> {
        (self.moves_with_depth > 0).then(|| self.depths / self.moves_with_depth as f64)
    }

    pub fn nodes_per_second(&self) -> Option<f64> {
        (self.nodes > 0.0 && self.seconds > 0.0).then(|| self.nodes / self.seconds)
    }

    pub fn seconds_per_move(&self) -> Option<f64> {
        (self.moves > 0 && self.seconds > 0.0).then(|| self.seconds / self.moves as f64)
    }
}

#[test]
fn each_side_gets_its_own_moves_whoever_begins() {
    let game = |evaluations, nodes, seconds| {
        serde_json::json!({"white_half_points": 1, "ending": "move_cap", "moves": "", "evaluations": evaluations,
            "nodes": nodes, "seconds": seconds})
    };
    // Black begins, so the second side has the first move of the first game.
    let games = [game("+0.10/2 -0.10/10 ?", "10 900 10", "0.1 0.3 0.1"), game("+M3/12 +0.00/4", "300 10", "0.1 0.1")];
    let pair =
        serde_json::json!({"round": 0, "pairing": 0, "opening": "4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "games": games});
    let pair: Pair = serde_json::from_value(pair).unwrap();
    let figures = [0, 1].map(|side| {
        let mut thinking = Thinking::default();
        thinking.add(&pair, side);
        let figures = [thinking.mean_depth(), thinking.nodes_per_second(), thinking.seconds_per_move()];
        figures.map(|figure| format!("{:.1}", figure.unwrap()))
    });
    assert_eq!(figures, [["11.0", "3000.0", "0.2"], ["3.0", "100.0", "0.1"]]);
}
