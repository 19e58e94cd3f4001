//! The chances of a win, a draw and a loss that a score stands for, with so much material on the board.

use crate::chess::{PieceKind, Position};

/// The material at which the model has a curve of its own: a rook ending, a thin middlegame, and the start.
pub const KNOTS: [i32; 3] = [10, 34, 78];

/// The chance of a win rises with the score along a logistic curve, and that of a loss is its mirror.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    /// The score at which half the games are won, in centipawns.
    pub midpoint: f64,
    pub spread: f64,
}

/// A curve for each knot. Those between are blends, and those beyond are the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model(pub [Curve; KNOTS.len()]);

/// Of both sides, in the usual points: 1, 3, 3, 5 and 9.
pub fn material(position: &Position) -> i32 {
    PieceKind::ALL.into_iter().map(|kind| kind.value() / 100 * position.all(kind).count()).sum()
}

impl Model {
    /// From `standpat-lab wdl`, on games of `default` against itself.
    pub const FITTED: Self = Self([
        Curve { midpoint: 195.0, spread: 49.0 },
        Curve { midpoint: 135.0, spread: 71.0 },
        Curve { midpoint: 89.0, spread: 94.0 },
    ]);

    pub fn at(&self, material: i32) -> Curve {
        let knot = usize::from(material > KNOTS[1]);
        let share = (f64::from(material - KNOTS[knot]) / f64::from(KNOTS[knot + 1] - KNOTS[knot])).clamp(0.0, 1.0);
        let blend = |from: f64, to: f64| from + share * (to - from);
        let [less, more] = [self.0[knot], self.0[knot + 1]];
        Curve { midpoint: blend(less.midpoint, more.midpoint), spread: blend(less.spread, more.spread) }
    }
}

impl Curve {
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
    for curve in [0, 20, 50, 200].map(|material| Model::FITTED.at(material)) {
        for score in (0..1500).chain([32_000]) {
            let [win, draw, loss] = curve.per_mille(score);
            assert!(win + draw + loss == 1000 && win >= loss && curve.per_mille(-score)[1] == draw, "{score}");
        }
        assert_eq!(curve.per_mille(32_000), [1000, 0, 0]);
    }
}

#[test]
fn a_lead_wins_less_often_with_little_material() {
    let win = |material| Model::FITTED.at(material).chances(150)[0];
    assert!(win(6) < win(material(&Position::start())) / 2.0);
    assert_eq!(KNOTS.map(|material| Model::FITTED.at(material)), Model::FITTED.0);
}
