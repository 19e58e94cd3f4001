//! What depends on the processor or the system.

pub mod cpu;
pub mod memory;
mod pext;
pub mod priority;
