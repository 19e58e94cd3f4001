//! The network's arithmetic, for each kind of processor. It wraps alike on all, so they agree bit for bit.
#![allow(unsafe_code)]

use super::format::{HIDDEN_ONE, WIDTH_STEP};
use super::rows::Block;

/// Holding one is proof that the processor can run it.
pub trait Kernels: Copy {
    /// Runs `work`, and whatever is inlined into it, with these kernels' instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn add(self, left: &Block, right: &Block) -> Block;

    fn subtract(self, left: &Block, right: &Block) -> Block;

    /// The sum of each clipped value, squared, times its weight. All four rows have one length.
    fn activate(self, views: [&[Block]; 2], weights: [&[Block]; 2]) -> i32;
}

/// Plain loops, which the compiler turns into SSE2 or NEON.
#[derive(Clone, Copy)]
pub struct Portable;

impl Kernels for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn add(self, left: &Block, right: &Block) -> Block {
        let mut result = *left;
        for lane in 0..WIDTH_STEP {
            result.0[lane] = left.0[lane].wrapping_add(right.0[lane]);
        }
        result
    }

    #[inline(always)]
    fn subtract(self, left: &Block, right: &Block) -> Block {
        let mut result = *left;
        for lane in 0..WIDTH_STEP {
            result.0[lane] = left.0[lane].wrapping_sub(right.0[lane]);
        }
        result
    }

    #[inline(always)]
    fn activate(self, views: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
        let mut sum = 0i32;
        for side in 0..2 {
            for block in 0..views[side].len() {
                let values = &views[side][block].0;
                let weights = &weights[side][block].0;
                for lane in 0..WIDTH_STEP {
                    let clipped = values[lane].clamp(0, HIDDEN_ONE as i16);
                    sum = sum.wrapping_add(i32::from(clipped.wrapping_mul(weights[lane])) * i32::from(clipped));
                }
            }
        }
        sum
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use paste::paste;

    use super::{Block, HIDDEN_ONE, Kernels};
    use crate::platform::cpu;

    macro_rules! vector_kernels {
        ($name:ident, $bits:literal, $is_present:path, $with_features:path) => {
            paste! {
                #[derive(Clone, Copy)]
                pub struct $name(());

                impl $name {
                    const VECTORS: usize = 8 * size_of::<Block>() / $bits;

                    #[inline(always)]
                    pub fn new() -> Option<Self> {
                        $is_present().then_some(Self(()))
                    }

                    #[inline(always)]
                    fn vectors(block: &Block) -> [[<__m $bits i>]; Self::VECTORS] {
                        // SAFETY: the sizes agree, and any bits are valid vectors.
                        unsafe { std::mem::transmute(*block) }
                    }

                    #[inline(always)]
                    fn block(vectors: [[<__m $bits i>]; Self::VECTORS]) -> Block {
                        // SAFETY: the sizes agree, and any bits are a valid block.
                        unsafe { std::mem::transmute(vectors) }
                    }
                }

                impl Kernels for $name {
                    #[inline(always)]
                    fn run<R>(self, work: impl FnOnce() -> R) -> R {
                        // SAFETY: `new` found these features.
                        unsafe { $with_features(work) }
                    }

                    #[inline(always)]
                    fn add(self, left: &Block, right: &Block) -> Block {
                        let mut result = Self::vectors(left);
                        let right = Self::vectors(right);
                        for vector in 0..Self::VECTORS {
                            // SAFETY: `new` found the instruction.
                            result[vector] = unsafe { [<_mm $bits _add_epi16>](result[vector], right[vector]) };
                        }
                        Self::block(result)
                    }

                    #[inline(always)]
                    fn subtract(self, left: &Block, right: &Block) -> Block {
                        let mut result = Self::vectors(left);
                        let right = Self::vectors(right);
                        for vector in 0..Self::VECTORS {
                            // SAFETY: `new` found the instruction.
                            result[vector] = unsafe { [<_mm $bits _sub_epi16>](result[vector], right[vector]) };
                        }
                        Self::block(result)
                    }

                    /// The weight is multiplied in before the square, so that the first product fits in 16 bits.
                    #[inline(always)]
                    fn activate(self, views: [&[Block]; 2], weights: [&[Block]; 2]) -> i32 {
                        // SAFETY: `new` found the instructions, and any vector is a valid array of its size.
                        let sums: [i32; $bits / 32] = unsafe {
                            let zero = [<_mm $bits _set1_epi16>](0);
                            let one = [<_mm $bits _set1_epi16>](HIDDEN_ONE as i16);
                            let mut sums = zero;
                            for block in 0..views[0].len() {
                                for side in 0..2 {
                                    let values = Self::vectors(&views[side][block]);
                                    let weights = Self::vectors(&weights[side][block]);
                                    for vector in 0..Self::VECTORS {
                                        let floored = [<_mm $bits _max_epi16>](values[vector], zero);
                                        let clipped = [<_mm $bits _min_epi16>](floored, one);
                                        let weighted = [<_mm $bits _mullo_epi16>](clipped, weights[vector]);
                                        let products = [<_mm $bits _madd_epi16>](weighted, clipped);
                                        sums = [<_mm $bits _add_epi32>](sums, products);
                                    }
                                }
                            }
                            std::mem::transmute::<[<__m $bits i>], [i32; $bits / 32]>(sums)
                        };
                        let mut total = 0i32;
                        for lane in 0..sums.len() {
                            total = total.wrapping_add(sums[lane]);
                        }
                        total
                    }
                }
            }
        };
    }

    vector_kernels!(Avx2, 256, cpu::has_avx2, cpu::with_avx2);
    vector_kernels!(Avx512, 512, cpu::has_avx512, cpu::with_avx512);
}
