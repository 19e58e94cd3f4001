//! Whether this processor's PEXT beats a multiplication. The build script asks too.

/// AMD before Zen 3 (family 0x19), and Hygon, run PEXT in microcode.
#[cfg(target_arch = "x86_64")]
pub fn is_fast() -> bool {
    use std::arch::x86_64::__cpuid;
    const INTEL: u32 = u32::from_le_bytes(*b"Genu");
    let signature = __cpuid(1).eax;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    is_x86_feature_detected!("bmi2") && (__cpuid(0).ebx == INTEL || family >= 0x19)
}

#[cfg(not(target_arch = "x86_64"))]
pub fn is_fast() -> bool {
    false
}
