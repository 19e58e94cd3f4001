//! The network's arithmetic, for each kind of processor. It wraps alike on all, so they agree bit for bit.
#![allow(unsafe_code)]

use super::format::HIDDEN_ONE;

/// `WIDTH` is a multiple of 32, so a row is a whole number of aligned vectors.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Row<const WIDTH: usize>(pub [i16; WIDTH]);

impl<const WIDTH: usize> Row<WIDTH> {
    pub const ZERO: Self = Self([0; WIDTH]);
}

/// Holding one is proof that the processor can run it.
pub trait Kernels: Copy {
    /// Runs `work`, and whatever is inlined into it, with these kernels' instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn combine<const WIDTH: usize, const N: usize>(
        self,
        base: &Row<WIDTH>,
        added: &Row<WIDTH>,
        removed: [&Row<WIDTH>; N],
    ) -> Row<WIDTH>;

    /// The sum of each clipped value, squared, times its weight.
    fn activate<const WIDTH: usize>(self, views: [&Row<WIDTH>; 2], weights: &[Row<WIDTH>; 2]) -> i32;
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
    fn combine<const WIDTH: usize, const N: usize>(
        self,
        base: &Row<WIDTH>,
        added: &Row<WIDTH>,
        removed: [&Row<WIDTH>; N],
    ) -> Row<WIDTH> {
        Row(std::array::from_fn(|at| {
            removed.iter().fold(base.0[at].wrapping_add(added.0[at]), |sum, row| sum.wrapping_sub(row.0[at]))
        }))
    }

    #[inline(always)]
    fn activate<const WIDTH: usize>(self, views: [&Row<WIDTH>; 2], weights: &[Row<WIDTH>; 2]) -> i32 {
        let mut sum = 0i32;
        for (view, weights) in views.into_iter().zip(weights) {
            for (value, &weight) in view.0.iter().zip(&weights.0) {
                let clipped = (*value).clamp(0, HIDDEN_ONE as i16);
                sum = sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped));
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

    use super::{HIDDEN_ONE, Kernels, Row};
    use crate::platform::cpu;

    macro_rules! vector_kernels {
        ($name:ident, $bits:literal, $is_present:path, $features:literal) => {paste! {
            #[derive(Clone, Copy)]
            pub struct $name(());

            impl $name {
                const LANES: usize = $bits / 16;

                #[inline(always)]
                pub fn new() -> Option<Self> {
                    $is_present().then_some(Self(()))
                }

                #[inline(always)]
                fn load<const WIDTH: usize>(row: &Row<WIDTH>, vector: usize) -> [<__m $bits i>] {
                    // SAFETY: the slice has a vector's size and alignment, and any bits are a valid vector.
                    unsafe { *row.0[vector * Self::LANES..][..Self::LANES].as_ptr().cast() }
                }
            }

            impl Kernels for $name {
                #[inline(always)]
                fn run<R>(self, work: impl FnOnce() -> R) -> R {
                    #[target_feature(enable = $features)]
                    fn enabled<R>(work: impl FnOnce() -> R) -> R {
                        work()
                    }
                    // SAFETY: `new` found these features.
                    unsafe { enabled(work) }
                }

                #[inline(always)]
                fn combine<const WIDTH: usize, const N: usize>(
                    self,
                    base: &Row<WIDTH>,
                    added: &Row<WIDTH>,
                    removed: [&Row<WIDTH>; N],
                ) -> Row<WIDTH> {
                    let mut result = Row::ZERO;
                    for (vector, lanes) in result.0.chunks_exact_mut(Self::LANES).enumerate() {
                        // SAFETY: `new` found the instructions, and `lanes` has a vector's size and alignment.
                        unsafe {
                            let mut sum = [<_mm $bits _add_epi16>](Self::load(base, vector), Self::load(added, vector));
                            for row in removed {
                                sum = [<_mm $bits _sub_epi16>](sum, Self::load(row, vector));
                            }
                            *lanes.as_mut_ptr().cast() = sum;
                        }
                    }
                    result
                }

                /// The weight is multiplied in before the square, so that the first product fits in 16 bits.
                #[inline(always)]
                fn activate<const WIDTH: usize>(self, views: [&Row<WIDTH>; 2], weights: &[Row<WIDTH>; 2]) -> i32 {
                    // SAFETY: `new` found the instructions, and any vector is a valid array of its size.
                    let sums: [i32; $bits / 32] = unsafe {
                        let (zero, one) = ([<_mm $bits _set1_epi16>](0), [<_mm $bits _set1_epi16>](HIDDEN_ONE as i16));
                        let mut sums = zero;
                        for vector in 0..WIDTH / Self::LANES {
                            for side in 0..2 {
                                let floored = [<_mm $bits _max_epi16>](Self::load(views[side], vector), zero);
                                let clipped = [<_mm $bits _min_epi16>](floored, one);
                                let weighted = [<_mm $bits _mullo_epi16>](clipped, Self::load(&weights[side], vector));
                                sums = [<_mm $bits _add_epi32>](sums, [<_mm $bits _madd_epi16>](weighted, clipped));
                            }
                        }
                        std::mem::transmute::<[<__m $bits i>], [i32; $bits / 32]>(sums)
                    };
                    sums.into_iter().fold(0, i32::wrapping_add)
                }
            }
        }};
    }

    vector_kernels!(Avx2, 256, cpu::has_avx2, "avx2,bmi1,popcnt");
    vector_kernels!(Avx512, 512, cpu::has_avx512, "avx512f,avx512bw,bmi1,popcnt");
}
