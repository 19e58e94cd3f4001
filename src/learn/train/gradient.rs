//! The network's output and its gradient, for many examples at once.
//!
//! The time goes into fetching rows of weights. So the hidden layer is cut into tiles that fit in the processor's
//! cache, and a few hundred examples go through one tile before any goes through the next.

use super::example::{Example, MOST_PIECES};
use super::model::{BIAS_ROW, FIRST_OUTPUT_ROW, Model, ROWS};
use super::objective::{Objective, STRETCH_POSITIONS};
use super::target::{mean, sigmoid};
use crate::eval::network::format::{BUCKETS, MOTIF_ROWS, WIDTH_STEP};
use crate::eval::network::inputs;
use crate::eval::network::motifs::Motifs;
use crate::platform::cpu;

const GROUP_EXAMPLES: usize = 64 * STRETCH_POSITIONS;

/// One tile's share of a row.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes([f32; WIDTH_STEP]);

type Tile = [Lanes; ROWS];

impl Lanes {
    const ZERO: Self = Self([0.0; WIDTH_STEP]);

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..WIDTH_STEP {
            self.0[lane] += other.0[lane];
        }
    }

    /// By halves, which the compiler can do in vectors.
    #[inline(always)]
    fn sum(mut self) -> f32 {
        for power in (0..WIDTH_STEP.ilog2()).rev() {
            let half = 1 << power;
            for lane in 0..half {
                self.0[lane] += self.0[half + lane];
            }
        }
        self.0[0]
    }
}

/// A model's weights, or their gradient, tile by tile.
#[derive(Clone)]
pub struct Tiled {
    tiles: Vec<Tile>,
    output_biases: [f32; BUCKETS],
    /// These feed the first tile only.
    motifs: Vec<[Lanes; 2]>,
}

/// An example on its way through the network.
struct Pass {
    /// For each piece, the row of the mover's view and of the opponent's.
    rows: [[u16; 2]; MOST_PIECES],
    pieces: usize,
    motifs: Motifs,
    bucket: usize,
    /// The output for the mover, summed over the tiles so far.
    logit: f32,
    /// Of the objective, by the logit.
    slope: f32,
}

impl Pass {
    #[inline(always)]
    fn output_row(&self, side: usize) -> usize {
        FIRST_OUTPUT_ROW + 2 * self.bucket + side
    }
}

/// What the forward pass over a group of examples leaves for the backward one.
#[derive(Default)]
struct Group {
    passes: Vec<Pass>,
    /// Both sides' clipped hidden values, by tile and then by example.
    hidden: Vec<[Lanes; 2]>,
}

impl Tiled {
    pub fn zeroed(width: usize) -> Self {
        Self {
            tiles: vec![[Lanes::ZERO; ROWS]; width / WIDTH_STEP],
            output_biases: [0.0; BUCKETS],
            motifs: vec![[Lanes::ZERO; 2]; MOTIF_ROWS],
        }
    }

    pub fn of(model: &Model) -> Self {
        let mut tiled = Self::zeroed(model.width);
        tiled.copy_from(model);
        tiled
    }

    #[inline(always)]
    pub fn copy_from(&mut self, model: &Model) {
        for row in 0..ROWS {
            for (tile, &lanes) in self.tiles.iter_mut().zip(model.row(row).as_chunks().0) {
                tile[row] = Lanes(lanes);
            }
        }
        self.output_biases.copy_from_slice(model.output_biases());
        for (lanes, &weights) in self.motifs.as_flattened_mut().iter_mut().zip(model.motifs.as_chunks().0) {
            *lanes = Lanes(weights);
        }
    }

    /// Adds these values to `totals`, and leaves zeros here.
    #[inline(always)]
    pub fn drain_into(&mut self, totals: &mut Model) {
        for (lanes, totals) in
            self.motifs.as_flattened_mut().iter_mut().zip(totals.motifs.as_chunks_mut::<WIDTH_STEP>().0)
        {
            drain(&mut lanes.0, totals);
        }
        let (rows, output_biases) = totals.weights.as_chunks_mut::<WIDTH_STEP>();
        for (row, totals) in rows.chunks_mut(self.tiles.len()).enumerate() {
            for (tile, totals) in self.tiles.iter_mut().zip(totals) {
                drain(&mut tile[row].0, totals);
            }
        }
        drain(&mut self.output_biases, output_biases);
    }

    /// The output for the side to move in each example.
    pub fn logits(&self, examples: &[Example]) -> Vec<f32> {
        let mut group = Group::default();
        let mut logits = Vec::new();
        for examples in examples.chunks(GROUP_EXAMPLES) {
            cpu::with_widest_vectors(
                #[inline(always)]
                || self.forward(examples, &mut group),
            );
            logits.extend(group.passes.iter().map(|pass| pass.logit));
        }
        logits
    }

    pub fn squared_errors(&self, examples: &[Example]) -> impl ExactSizeIterator<Item = f64> {
        let errors = self.logits(examples).into_iter().zip(examples);
        errors.map(|(logit, example)| f64::from((sigmoid(logit) - example.target).powi(2)))
    }

    /// The mean squared error, unless there are no examples.
    pub fn loss(&self, examples: &[Example]) -> Option<f64> {
        mean(self.squared_errors(examples))
    }

    /// Adds the objective's gradient to `gradient`, and returns the sum of the squared errors.
    pub fn learn(&self, examples: &[Example], objective: Objective, gradient: &mut Self) -> f64 {
        let mut group = Group::default();
        let mut loss = 0.0;
        for examples in examples.chunks(GROUP_EXAMPLES) {
            cpu::with_widest_vectors(
                #[inline(always)]
                || self.forward(examples, &mut group),
            );
            loss += set_slopes(&mut group.passes, examples, objective);
            for pass in &group.passes {
                gradient.output_biases[pass.bucket] += pass.slope;
            }
            cpu::with_widest_vectors(
                #[inline(always)]
                || self.backward(&group, gradient),
            );
        }
        loss
    }

    #[inline(always)]
    fn forward(&self, examples: &[Example], group: &mut Group) {
        group.passes.clear();
        for example in examples {
            let pieces = example.piece_count();
            let bucket = inputs::bucket(pieces);
            group.passes.push(Pass {
                rows: example.inputs(),
                pieces,
                motifs: example.motifs,
                bucket,
                logit: self.output_biases[bucket],
                slope: 0.0,
            });
        }
        group.hidden.resize(self.tiles.len() * examples.len(), [Lanes::ZERO; 2]);
        for (number, hidden) in group.hidden.chunks_mut(examples.len()).enumerate() {
            let tile = &self.tiles[number];
            for index in 0..hidden.len() {
                let pass = &mut group.passes[index];
                let mut sums = [tile[BIAS_ROW]; 2];
                if number == 0 {
                    pass.motifs.each_row(
                        #[inline(always)]
                        |row| add_views(&mut sums, &self.motifs[row]),
                    );
                }
                pass.logit += forward_tile(tile, pass, sums, &mut hidden[index]);
            }
        }
    }

    #[inline(always)]
    fn backward(&self, group: &Group, gradient: &mut Self) {
        for (number, hidden) in group.hidden.chunks(group.passes.len()).enumerate() {
            let tile = &self.tiles[number];
            let tile_gradient = &mut gradient.tiles[number];
            for index in 0..hidden.len() {
                let pass = &group.passes[index];
                let by_sums = [
                    backward_view(tile, pass, 0, &hidden[index][0], tile_gradient),
                    backward_view(tile, pass, 1, &hidden[index][1], tile_gradient),
                ];
                if number == 0 {
                    pass.motifs.each_row(
                        #[inline(always)]
                        |row| add_views(&mut gradient.motifs[row], &by_sums),
                    );
                }
            }
        }
    }
}

/// Returns the sum of the squared errors.
fn set_slopes(passes: &mut [Pass], examples: &[Example], objective: Objective) -> f64 {
    let mut squared_errors = 0.0;
    for (passes, examples) in passes.chunks_mut(STRETCH_POSITIONS).zip(examples.chunks(STRETCH_POSITIONS)) {
        let mut white_errors = [0.0; STRETCH_POSITIONS];
        let mut errors_by_logit = [0.0; STRETCH_POSITIONS];
        for (index, example) in examples.iter().enumerate() {
            let expected = sigmoid(passes[index].logit);
            white_errors[index] = example.white_sign() * (expected - example.target);
            errors_by_logit[index] = example.white_sign() * expected * (1.0 - expected);
            squared_errors += f64::from(white_errors[index].powi(2));
        }
        for (index, by_error) in objective.slopes(&white_errors[..examples.len()]).enumerate() {
            passes[index].slope = errors_by_logit[index] * by_error;
        }
    }
    squared_errors
}

/// Adds the pieces to both views' `sums`, and returns the tile's share of the logit.
#[inline(always)]
fn forward_tile(tile: &Tile, pass: &Pass, mut sums: [Lanes; 2], hidden: &mut [Lanes; 2]) -> f32 {
    for &[mover_row, opponent_row] in &pass.rows[..pass.pieces] {
        sums[0].add(&tile[usize::from(mover_row)]);
        sums[1].add(&tile[usize::from(opponent_row)]);
    }
    let mut products = Lanes::ZERO;
    for side in 0..2 {
        let outputs = &tile[pass.output_row(side)];
        for lane in 0..WIDTH_STEP {
            let value = sums[side].0[lane].clamp(0.0, 1.0);
            hidden[side].0[lane] = value;
            products.0[lane] += value * value * outputs.0[lane];
        }
    }
    products.sum()
}

/// Returns the slope by each of the view's sums.
#[inline(always)]
fn backward_view(tile: &Tile, pass: &Pass, side: usize, hidden: &Lanes, gradient: &mut Tile) -> Lanes {
    let outputs = &tile[pass.output_row(side)];
    let mut by_output = Lanes::ZERO;
    let mut by_sum = Lanes::ZERO;
    for lane in 0..WIDTH_STEP {
        let value = hidden.0[lane];
        let unclipped = if value < 1.0 { value } else { 0.0 };
        by_output.0[lane] = pass.slope * value * value;
        by_sum.0[lane] = 2.0 * pass.slope * unclipped * outputs.0[lane];
    }
    gradient[pass.output_row(side)].add(&by_output);
    gradient[BIAS_ROW].add(&by_sum);
    for rows in &pass.rows[..pass.pieces] {
        gradient[usize::from(rows[side])].add(&by_sum);
    }
    by_sum
}

#[inline(always)]
fn add_views(sums: &mut [Lanes; 2], values: &[Lanes; 2]) {
    sums[0].add(&values[0]);
    sums[1].add(&values[1]);
}

#[inline(always)]
fn drain(values: &mut [f32], totals: &mut [f32]) {
    for index in 0..values.len() {
        totals[index] += std::mem::take(&mut values[index]);
    }
}
