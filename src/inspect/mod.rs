//! Looking inside our own search: what quiescence does in one position, and what each of its rules does over many.

pub mod audit;
pub mod explain;
mod tracer;
