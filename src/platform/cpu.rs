//! Instructions beyond the build's baseline, chosen at run time.
//!
//! The search is compiled once. Its heavy kernels (move generation, making a move, evaluation) are
//! compiled for each path and chosen per call, so a generic build loses little and builds quickly.
#![allow(unsafe_code)]

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::pext;

// Every path gives the same results, so reading these before `detect` costs only speed.
static AVX2: AtomicBool = AtomicBool::new(false);
static AVX512: AtomicBool = AtomicBool::new(false);
static VBMI2: AtomicBool = AtomicBool::new(false);
static FAST_PEXT: AtomicBool = AtomicBool::new(false);

/// Looks at the processor, once.
pub fn detect() {
    static DETECTED: Once = Once::new();
    DETECTED.call_once(|| {
        FAST_PEXT.store(pext::is_fast(), Relaxed);
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("fma") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt");
            AVX2.store(avx2, Relaxed);
            AVX512.store(avx2 && has!("avx512f") && has!("avx512bw") && has!("avx512vl"), Relaxed);
            VBMI2.store(has!("avx512vbmi2"), Relaxed);
        }
    });
}

#[inline(always)]
pub fn has_avx2() -> bool {
    cfg!(all(target_feature = "avx2", target_feature = "fma", target_feature = "bmi2")) || AVX2.load(Relaxed)
}

#[inline(always)]
pub fn has_avx512() -> bool {
    cfg!(all(target_feature = "avx512bw", target_feature = "avx512vl")) || AVX512.load(Relaxed)
}

/// Whether AVX-512 pays in short bursts, as in a search. Before Ice Lake, which brought VBMI2, it lowers the
/// clock for all the code between them too.
#[inline(always)]
pub fn has_fast_avx512() -> bool {
    has_avx512() && (cfg!(target_feature = "avx512vbmi2") || VBMI2.load(Relaxed))
}

/// The search's path, for people.
pub fn describe() -> String {
    detect();
    let vectors = match (has_fast_avx512(), has_avx2()) {
        (true, _) => "avx512",
        (false, true) => "avx2",
        (false, false) => "portable",
    };
    format!("{vectors}, {}", if fast_pext(0, 0).is_some() { "pext" } else { "magics" })
}

/// # Safety
/// `has_avx2` must hold.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt,lzcnt")]
pub unsafe fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// # Safety
/// `has_avx512` must hold.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,popcnt,lzcnt")]
pub unsafe fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Runs `kernel` with AVX2, BMI and POPCNT where they exist. Only what is inlined into it gains.
#[inline(always)]
pub fn accelerated<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    {
        #[cold]
        #[inline(never)]
        fn without_avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: `detect` found every feature that `with_avx2` enables.
        if has_avx2() { unsafe { with_avx2(kernel) } } else { without_avx2(kernel) }
    }
    #[cfg(not(all(target_arch = "x86_64", not(target_feature = "avx2"))))]
    kernel()
}

/// Like `accelerated`, with AVX-512 where it exists: for long loops over floating-point numbers.
#[cfg(feature = "lab")]
#[inline(always)]
pub fn with_widest_vectors<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx512() {
        // SAFETY: `detect` found every feature that `with_avx512` enables.
        return unsafe { with_avx512(kernel) };
    }
    accelerated(kernel)
}

/// The bits of `value` under `mask`, packed, if the processor does that quickly.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn fast_pext(value: u64, mask: u64) -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    if cfg!(native_pext) || FAST_PEXT.load(Relaxed) {
        let packed: u64;
        // SAFETY: BMI2 was detected, and the instruction touches only these registers. Unlike the
        // intrinsic, assembly inlines into code that was compiled without BMI2.
        unsafe {
            std::arch::asm!("pext {}, {}, {}", lateout(reg) packed, in(reg) value, in(reg) mask, options(pure, nomem, nostack, preserves_flags));
        }
        return Some(packed);
    }
    None
}

/// Starts loading `value` into the cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can observe.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
}
