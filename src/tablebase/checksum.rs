//! The checksum in a table's last 16 bytes: CityHashCrc256 of the rest, folded by CityHash128.
//! Both are Geoff Pike's and Jyrki Alakuijala's, as of CityHash 1.0.3.

use std::num::Wrapping;

use crc::{Algorithm, CRC_32_ISCSI, Crc};

pub const BYTES: usize = 16;
/// A longer file is summed in pieces of this size, which is not done here.
pub const LONGEST_FILE: usize = 1 << 24;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xc3a5_c85c_97cb_3127);
const K1: Word = Wrapping(0xb492_b66f_be98_f273);
const K3: Word = Wrapping(0xc949_d7c7_509e_6557);
const MULTIPLIER: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
/// A step takes five words, and a round six steps.
const STEP_BYTES: usize = 40;
const ROUND_BYTES: usize = 6 * STEP_BYTES;
/// CRC-32C as the processor's instruction has it: nothing is inverted before or after.
static CRC: Crc<u32> = Crc::<u32>::new(&Algorithm { init: 0, xorout: 0, ..CRC_32_ISCSI });

pub fn is_right(file: &[u8]) -> bool {
    file.split_last_chunk().is_some_and(|(contents, stored)| of(contents) == *stored)
}

pub fn of(contents: &[u8]) -> [u8; BYTES] {
    if contents.len() >= ROUND_BYTES {
        return fold(hash_256(contents, 0));
    }
    let mut padded = [0; ROUND_BYTES];
    padded[..contents.len()].copy_from_slice(contents);
    fold(hash_256(&padded, !(contents.len() as u32)))
}

/// The state of CityHashCrc256. Its parts have no meaning, so they keep the algorithm's letters.
struct State {
    /// a, b, c, d, e and t.
    words: [Word; 6],
    /// f, g, h, i and j.
    crcs: [u32; 5],
}

impl State {
    fn step(&mut self, bytes: &[u8], is_plain: bool) {
        let (multiplier, tweak) = if is_plain { (Wrapping(1), 1) } else { (K0, 0) };
        self.words.rotate_left(1);
        for (lane, rotation) in [41, 27, 41, 33, 25].into_iter().enumerate() {
            let rotated = Wrapping(self.words[lane].0.rotate_right(rotation ^ tweak));
            self.words[lane] = rotated * multiplier + word_at(bytes, 8 * lane);
            // The crate reflects an initial value, and the instruction does not.
            let mut digest = CRC.digest_with_initial(self.crcs[lane].reverse_bits());
            digest.update(&self.words[lane].0.to_le_bytes());
            self.crcs[lane] = digest.finalize();
        }
    }
}

fn hash_256(bytes: &[u8], seed: u32) -> [Word; 4] {
    let length = Wrapping(bytes.len() as u64);
    let a = word_at(bytes, 56) + K0;
    let b = word_at(bytes, 96) + K0;
    let first_c = combine(b, length);
    let first_d = word_at(bytes, 120) * K0 + length;
    let e = word_at(bytes, 184) + Wrapping(seed.into());
    let mut state = State { words: [a, b, first_c, first_d, e, first_c + first_d], crcs: [seed, 0, 0, 0, 0] };

    let steps_in_whole_rounds = bytes.len() / ROUND_BYTES * 6;
    for (number, step) in bytes.chunks_exact(STEP_BYTES).enumerate() {
        state.step(step, number < steps_in_whole_rounds && number % 2 == 0);
    }
    if !bytes.len().is_multiple_of(STEP_BYTES) {
        state.step(&bytes[bytes.len() - STEP_BYTES..], false);
    }

    let [a, b, c, d, e, t] = state.words;
    let [f, g, h, i, j] = state.crcs.map(|crc| Wrapping(u64::from(crc)));
    let j = j + (i << 32);
    let h = h + (g << 32);
    let a = combine(a, j);
    let b = b + h;
    let c = combine(c, f) + i;
    let d = combine(d, e + first_c);
    let j = j + e;
    let i = i + combine(h, t);
    let e = combine(a, d) + j;
    let f = combine(b, c) + a;
    let g = combine(j, i) + c;

    let first = e + f + g + h;
    let a = shift_mix((a + g) * K0) * K0 + b;
    let second = first_d + a + first;
    let a = shift_mix(a * K0) * K0 + c;
    let third = a + second;
    [first, second, third, shift_mix((a + e) * K0) * K0 + third]
}

/// CityHash128, for an input of exactly four words.
fn fold([first, second, third, fourth]: [Word; 4]) -> [u8; BYTES] {
    let tail = combine(third, Wrapping((fourth.0.wrapping_add(16)).rotate_right(16))) ^ fourth;
    let a = shift_mix((first ^ K3) * K1) * K1;
    let c = second * K1 + tail;
    let d = shift_mix(a + third);
    let a = combine(a, c);
    let b = combine(d, second);
    (u128::from((a ^ b).0) | u128::from(combine(b, a).0) << 64).to_le_bytes()
}

fn combine(low: Word, high: Word) -> Word {
    let mixed = shift_mix((low ^ high) * MULTIPLIER);
    shift_mix((high ^ mixed) * MULTIPLIER) * MULTIPLIER
}

fn shift_mix(word: Word) -> Word {
    word ^ (word >> 47)
}

fn word_at(bytes: &[u8], offset: usize) -> Word {
    Wrapping(super::bytes::array_at(bytes, offset).map_or(0, u64::from_le_bytes))
}
