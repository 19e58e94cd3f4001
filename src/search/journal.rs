//! A bounded list of indexes that any thread may add to. The table notes in one which buckets need clearing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Journal {
    indexes: Vec<AtomicUsize>,
    /// Past the length of `indexes` once some were lost.
    count: AtomicUsize,
}

impl Journal {
    pub fn new(length: usize) -> Self {
        Self { indexes: (0..length).map(|_| AtomicUsize::new(0)).collect(), count: AtomicUsize::new(0) }
    }

    #[inline(always)]
    pub fn note(&self, index: usize) {
        // Once it has overflowed, threads only read the count, and so do not contend for it.
        if self.count.load(Relaxed) <= self.indexes.len()
            && let Some(slot) = self.indexes.get(self.count.fetch_add(1, Relaxed))
        {
            slot.store(index, Relaxed);
        }
    }

    /// Empties it, and gives all that was noted; `None` if that was too much to keep.
    pub fn take(&mut self) -> Option<impl Iterator<Item = usize>> {
        let count = std::mem::take(self.count.get_mut());
        Some(self.indexes.get_mut(..count)?.iter_mut().map(|slot| *slot.get_mut()))
    }
}
