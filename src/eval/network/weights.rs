//! A network's weights, laid out for the kernels.

use super::format::{self, BUCKETS, MOTIF_ROWS};
use super::rows::{Block, Rows, Width};
use crate::platform::memory::boxed_array;

pub struct Weights<W> {
    pub width: W,
    /// A row for each input.
    pub inputs: Rows<W>,
    /// One row.
    pub biases: Rows<W>,
    /// Two rows for each bucket: for the mover's view, then the opponent's.
    pub outputs: Rows<W>,
    pub output_biases: [i16; BUCKETS],
    /// A network without them does not pay for finding them.
    pub motifs: Option<Box<MotifRows>>,
}

/// Each is for the first block of the mover's view, and of the opponent's.
pub type MotifRows = [[Block; 2]; MOTIF_ROWS];

impl<W: Width> Weights<W> {
    pub fn load(file: &[u8]) -> Result<Self, String> {
        let (units, values) = format::decode(file)?;
        let width = W::new(units)?;
        let [inputs, biases, outputs, output_biases, motifs] = format::sections(units).map(|section| &values[section]);
        Ok(Self {
            width,
            inputs: Rows::from_values(width, inputs),
            biases: Rows::from_values(width, biases),
            outputs: Rows::from_values(width, outputs),
            output_biases: std::array::from_fn(|bucket| output_biases[bucket]),
            motifs: format::has_motifs(units, &values).then(|| motif_rows(motifs)),
        })
    }
}

fn motif_rows(values: &[i16]) -> Box<MotifRows> {
    let mut rows = boxed_array([Block::ZERO; 2]);
    for (block, &values) in rows.as_flattened_mut().iter_mut().zip(values.as_chunks().0) {
        *block = Block(values);
    }
    rows
}
