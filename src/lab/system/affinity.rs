//! Keeping a job to one core.

use std::fs;

use core_affinity::CoreId;

/// The processors that this process may use, by number.
pub fn allowed() -> Vec<usize> {
    core_affinity::get_core_ids().unwrap_or_default().into_iter().map(|core| core.id).collect()
}

/// One processor of each physical core comes first, since two jobs on one core slow each other down.
pub fn spread_out(processors: &[usize]) -> Vec<usize> {
    spread_by(processors, physical_core)
}

/// Engines that the thread starts afterwards inherit its processor, on Linux.
pub fn pin_thread(processor: usize) -> bool {
    core_affinity::set_for_current(CoreId { id: processor })
}

/// Linux lists the processors that share a core. Windows gives them neighbouring numbers.
fn physical_core(processor: usize) -> String {
    let siblings = fs::read_to_string(format!("/sys/devices/system/cpu/cpu{processor}/topology/thread_siblings_list"));
    siblings.unwrap_or_else(|_| (processor / 2).to_string())
}

fn spread_by<Core: PartialEq>(processors: &[usize], core_of: impl Fn(usize) -> Core) -> Vec<usize> {
    let cores: Vec<Core> = processors.iter().map(|&processor| core_of(processor)).collect();
    let earlier_siblings = |place: usize| cores[..place].iter().filter(|&core| *core == cores[place]).count();
    let mut places: Vec<usize> = (0..processors.len()).collect();
    places.sort_by_cached_key(|&place| earlier_siblings(place));
    places.into_iter().map(|place| processors[place]).collect()
}

#[test]
fn every_physical_core_has_a_job_before_any_has_two() {
    assert_eq!(spread_by(&[0, 1, 2, 3, 4, 5], |processor| processor / 2), [0, 2, 4, 1, 3, 5]);
    assert_eq!(spread_by(&[0, 1, 2, 3, 4, 5], |processor| processor % 3), [0, 1, 2, 3, 4, 5]);
    assert_eq!(spread_by(&[1, 2, 3, 4], |processor| processor / 2), [1, 2, 4, 3]);
}
