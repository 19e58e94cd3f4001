//! The network's shape and its file. The build script includes this module too.
//!
//! A file is the magic, the version and the width (16 bits each), the weights (16 bits each), and a
//! 64-bit FNV-1a hash of all that, in little-endian order. The weights are those of each input, the
//! hidden biases, each bucket's output weights (the mover's half first), the output biases, and the motifs' rows.
//! Version 1 has no motifs, and is still written for a network whose motifs' weights are all zero.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

/// Twelve pieces on 64 squares.
pub const INPUTS: usize = 768;
/// Output layers, of which the number of pieces chooses one.
pub const BUCKETS: usize = 4;
/// What 1.0 is in the hidden layer, and in the output weights.
pub const HIDDEN_ONE: i32 = 255;
pub const OUTPUT_ONE: i32 = 64;
/// An activation times an output weight must fit in 16 bits.
pub const MOST_OUTPUT_WEIGHT: i16 = 127;
/// A width fills whole vector registers.
pub const WIDTH_STEP: usize = 32;
pub const MAX_WIDTH: usize = 1024;
/// The values of all of one side's motifs.
pub const MOTIF_VALUES: usize = 1999;
/// The mover's values, then the opponent's. A row has a weight for the first `WIDTH_STEP` units of each view.
pub const MOTIF_ROWS: usize = 2 * MOTIF_VALUES;
pub const MOTIF_WEIGHTS: usize = MOTIF_ROWS * 2 * WIDTH_STEP;

const MAGIC: &[u8] = b"standpat-net";
const VERSION: u16 = 2;
const HEADER_BYTES: usize = MAGIC.len() + 4;
const HASH_BYTES: usize = 8;

/// The five runs of weights, in the file's order.
pub const fn lengths(width: usize) -> [usize; 5] {
    [INPUTS * width, width, BUCKETS * 2 * width, BUCKETS, MOTIF_WEIGHTS]
}

/// Where each of those runs lies among the weights.
pub fn sections(width: usize) -> [Range<usize>; 5] {
    let mut end = 0;
    lengths(width).map(|length| {
        end += length;
        end - length..end
    })
}

fn stored_weights(version: u16, width: usize) -> usize {
    let [.., motifs] = sections(width);
    if version == 1 { motifs.start } else { motifs.end }
}

fn file_bytes(version: u16, width: usize) -> usize {
    HEADER_BYTES + 2 * stored_weights(version, width) + HASH_BYTES
}

/// What decides how long a network takes to score a position.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub width: usize,
    pub has_motifs: bool,
}

/// A sound file's bytes, and its shape.
pub fn read(path: &Path) -> Result<(Vec<u8>, Shape), String> {
    let located = |cause: String| format!("{}: {cause}", path.display());
    let mut bytes = Vec::new();
    let most_bytes = file_bytes(VERSION, MAX_WIDTH) as u64 + 1;
    File::open(path)
        .and_then(|file| file.take(most_bytes).read_to_end(&mut bytes))
        .map_err(|error| located(error.to_string()))?;
    let (width, weights) = decode(&bytes).map_err(located)?;
    Ok((bytes, Shape { width, has_motifs: has_motifs(width, &weights) }))
}

/// The width, and all five runs of weights.
pub fn decode(bytes: &[u8]) -> Result<(usize, Vec<i16>), String> {
    let Some(&[v0, v1, w0, w1]) = bytes.strip_prefix(MAGIC).and_then(|rest| rest.first_chunk()) else {
        return Err("this is not a standpat network; `standpat-lab train` makes one".into());
    };
    let version = u16::from_le_bytes([v0, v1]);
    let width = usize::from(u16::from_le_bytes([w0, w1]));
    if !(1..=VERSION).contains(&version) {
        return Err(format!("the network has format version {version}; this build reads 1 to {VERSION}"));
    }
    check_width(width)?;
    let expected_bytes = file_bytes(version, width);
    if bytes.len() != expected_bytes {
        let fault = if bytes.len() < expected_bytes { "is cut short" } else { "is too long" };
        return Err(format!("the network {fault}: width {width} takes {expected_bytes} bytes"));
    }
    let (body, stored_hash) = bytes.split_at(bytes.len() - HASH_BYTES);
    if hash(body).to_le_bytes() != stored_hash {
        return Err("the network is damaged: its checksum does not match".into());
    }
    let mut weights: Vec<i16> =
        body[HEADER_BYTES..].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    weights.resize(stored_weights(VERSION, width), 0);
    let [_, _, outputs, ..] = sections(width);
    if weights[outputs].iter().any(|weight| weight.unsigned_abs() > MOST_OUTPUT_WEIGHT as u16) {
        return Err(format!("the network has an output weight beyond ±{MOST_OUTPUT_WEIGHT}"));
    }
    Ok((width, weights))
}

pub fn encode(width: usize, weights: &[i16]) -> Vec<u8> {
    let version = if has_motifs(width, weights) { VERSION } else { 1 };
    let mut bytes = [MAGIC, &version.to_le_bytes(), &(width as u16).to_le_bytes()].concat();
    bytes.extend(weights[..stored_weights(version, width)].iter().flat_map(|weight| weight.to_le_bytes()));
    bytes.extend(hash(&bytes).to_le_bytes());
    bytes
}

pub fn has_motifs(width: usize, weights: &[i16]) -> bool {
    let [.., motifs] = sections(width);
    weights[motifs].iter().any(|&weight| weight != 0)
}

pub fn check_width(width: usize) -> Result<(), String> {
    if !(1..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(WIDTH_STEP) {
        return Err(format!(
            "a network's width cannot be {width}; it is a multiple of {WIDTH_STEP}, up to {MAX_WIDTH}"
        ));
    }
    Ok(())
}

fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
