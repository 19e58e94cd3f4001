//! A bounded list of indexes, in which the table notes the buckets that need clearing.
//!
//! One thread adds to it. Several would lose each other's notes, so they must abandon it first.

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
        let count = self.count.load(Relaxed);
        if count <= self.indexes.len() {
            self.count.store(count + 1, Relaxed);
            if let Some(slot) = self.indexes.get(count) {
                slot.store(index, Relaxed);
            }
        }
    }

    /// Notes nothing more, as if it had overflowed.
    pub fn abandon(&self) {
        self.count.store(self.indexes.len() + 1, Relaxed);
    }

    /// Empties it, and gives all that was noted; `None` if that was too much to keep.
    pub fn take(&mut self) -> Option<impl Iterator<Item = usize>> {
        let count = std::mem::take(self.count.get_mut());
        Some(self.indexes.get_mut(..count)?.iter_mut().map(|slot| *slot.get_mut()))
    }
}
