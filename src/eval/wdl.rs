//! The chances of a win, a draw and a loss that a score stands for.

/// The chance of a win rises with the score along a logistic curve, and that of a loss is its mirror.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    /// The score at which half the games are won, in centipawns.
    pub midpoint: f64,
    pub spread: f64,
}

impl Model {
    /// From `standpat-lab wdl`, on games of `default` against itself at a virtual 1+0.01.
    pub const FITTED: Self = Self { midpoint: 142.0, spread: 63.0 };

    /// Of a win, a draw and a loss.
    pub fn chances(self, centipawns: i32) -> [f64; 3] {
        let win = |score: i32| 1.0 / (1.0 + ((self.midpoint - f64::from(score)) / self.spread).exp());
        [win(centipawns), 1.0 - win(centipawns) - win(-centipawns), win(-centipawns)]
    }

    /// In thousandths that add up.
    pub fn per_mille(self, centipawns: i32) -> [i32; 3] {
        let [win, _, loss] = self.chances(centipawns).map(|chance| (1000.0 * chance).round() as i32);
        [win, (1000 - win - loss).max(0), loss.min(1000 - win)]
    }
}

#[test]
fn chances_add_up_and_mirror() {
    for score in (0..1500).chain([32_000]) {
        let [win, draw, loss] = Model::FITTED.per_mille(score);
        assert!(win + draw + loss == 1000 && win >= loss && Model::FITTED.per_mille(-score)[1] == draw, "{score}");
    }
    assert_eq!(Model::FITTED.per_mille(32_000), [1000, 0, 0]);
}
