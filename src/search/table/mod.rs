//! The transposition table (TT): what earlier searches of a position found.

mod buckets;
mod entry;
mod journal;
mod probing;

pub use buckets::Table;
pub use entry::Entry;
pub use probing::ThreadTable;
