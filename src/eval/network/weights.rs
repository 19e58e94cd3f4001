//! A network's weights, laid out for the kernels.

use super::format::{self, BUCKETS};
use super::rows::{Rows, Width};

pub struct Weights<W> {
    pub width: W,
    /// A row for each input.
    pub inputs: Rows<W>,
    /// One row.
    pub biases: Rows<W>,
    /// Two rows for each bucket: for the mover's view, then the opponent's.
    pub outputs: Rows<W>,
    pub output_biases: [i16; BUCKETS],
}

impl<W: Width> Weights<W> {
    pub fn load(file: &[u8]) -> Result<Self, String> {
        let (units, values) = format::decode(file)?;
        let width = W::new(units)?;
        let [inputs, biases, outputs, output_biases] = format::sections(units).map(|section| &values[section]);
        Ok(Self {
            width,
            inputs: Rows::from_values(width, inputs),
            biases: Rows::from_values(width, biases),
            outputs: Rows::from_values(width, outputs),
            output_biases: std::array::from_fn(|bucket| output_biases[bucket]),
        })
    }
}
