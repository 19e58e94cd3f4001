//! The AdamW optimiser (Loshchilov and Hutter).

pub const MEAN_DECAY: f32 = 0.9;
pub const SQUARE_DECAY: f32 = 0.999;
pub const EPSILON: f32 = 1e-8;
/// Added to every slope, it keeps an unused weight's moments out of the slow subnormal range.
const LEAST_SLOPE: f32 = 1e-15;

/// Running means of each weight's gradient, and of its square.
pub struct Adam {
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
    pub steps: u64,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights], steps: 0 }
    }

    /// Moves the weights against the gradient and toward zero, and clears the gradient.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], rate: f32, weight_decay: f32) {
        self.steps += 1;
        let correction = correction(self.steps);
        let count = weights.len();
        let gradient = &mut gradient[..count];
        let means = &mut self.means[..count];
        let squares = &mut self.squares[..count];
        for index in 0..count {
            let slope = std::mem::take(&mut gradient[index]) + LEAST_SLOPE;
            means[index] = MEAN_DECAY * means[index] + (1.0 - MEAN_DECAY) * slope;
            squares[index] = SQUARE_DECAY * squares[index] + (1.0 - SQUARE_DECAY) * slope * slope;
            let direction = correction * means[index] / (squares[index].sqrt() + EPSILON);
            weights[index] -= rate * (direction + weight_decay * weights[index]);
        }
    }
}

/// For the step of this number, from 1.
pub fn correction(step: u64) -> f32 {
    // The running means start at zero, so at first they are too small by these shares.
    let filled = |decay: f32| 1.0 - decay.powf(step as f32);
    filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY)
}

/// The rate's factor once `progress` of the training is done: a short rise, then half a cosine.
pub fn schedule(progress: f32) -> f32 {
    let rise = 0.05 + 50.0 * progress;
    let fall = 0.505 + 0.495 * (std::f32::consts::PI * progress).cos();
    rise.min(fall)
}
