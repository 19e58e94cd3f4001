//! The AdamW optimiser (Loshchilov and Hutter).

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// Running means of each weight's gradient, and of its square.
pub struct Adam {
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights] }
    }

    /// Moves the weights against the gradient and toward zero, and clears the gradient.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], rate: f32, weight_decay: f32) {
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(moments) {
            // The tiny addend keeps an unused weight's moments out of the slow subnormal range.
            let slope = std::mem::take(slope) + 1e-15;
            *mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope;
            *weight -= rate * (*mean / (square.sqrt() + EPSILON) + weight_decay * *weight);
        }
    }
}

/// The rate's factor once `progress` of the training is done: a short rise, then half a cosine.
pub fn schedule(progress: f32) -> f32 {
    (0.05 + 50.0 * progress).min(0.505 + 0.495 * (std::f32::consts::PI * progress).cos())
}
