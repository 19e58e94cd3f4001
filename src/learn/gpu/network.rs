//! A network's weights in the order of kernels/network.cu.

use anyhow::{Error, Result};

use crate::eval::network::format::{self, WIDTH_STEP};

/// A lane reads so many pairs of units at once.
const PAIRS_PER_READ: usize = 4;
const MOTIF_PAIRS: usize = WIDTH_STEP / 2;

/// The width, and the weights.
pub fn laid_out(file: &[u8]) -> Result<(usize, Vec<i16>)> {
    let (width, weights) = format::decode(file).map_err(Error::msg)?;
    let [.., output_biases, motifs] = format::sections(width);
    let mut rows = weights[..output_biases.start].to_vec();
    rows.chunks_mut(width).for_each(deal_motif_units);
    Ok((width, [&rows, &weights[motifs], &weights[output_biases]].concat()))
}

/// Gives each lane one pair of the units that the motifs feed, as its first.
fn deal_motif_units(row: &mut [i16]) {
    let pairs = &mut row.as_chunks_mut::<2>().0[..MOTIF_PAIRS * PAIRS_PER_READ];
    let undealt = pairs.to_vec();
    for (place, pair) in pairs.iter_mut().enumerate() {
        *pair = undealt[place % PAIRS_PER_READ * MOTIF_PAIRS + place / PAIRS_PER_READ];
    }
}
