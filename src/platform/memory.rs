//! Large allocations.

/// `len` default values, on huge pages where the system offers them; `None` if memory is short.
pub fn large_vec<T: Default>(len: usize) -> Option<Vec<T>> {
    if !can_spare(len.checked_mul(size_of::<T>())?) {
        return None;
    }
    let mut values = Vec::new();
    values.try_reserve_exact(len).ok()?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(values.spare_capacity_mut());
    values.resize_with(len, T::default);
    Some(values)
}

/// An array of `value` that is never on the stack.
pub fn boxed_array<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N elements"))
}

/// An overcommitting kernel grants too much, and kills the process that touches it, so both are asked.
pub fn can_spare(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    available_bytes().is_none_or(|available| bytes <= available)
        && std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_ok()
}

/// What Linux says can be had without swapping.
fn available_bytes() -> Option<usize> {
    let report = std::fs::read_to_string("/proc/meminfo").ok()?;
    let line = report.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    line.trim().strip_suffix(" kB")?.parse::<usize>().ok()?.checked_mul(1024)
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies inside `memory`, and this advice changes no contents. Refusal is harmless.
        unsafe { libc::madvise(start.add(skipped).cast(), len, libc::MADV_HUGEPAGE) };
    }
}
