//! The root: iterative deepening, the drivers that choose its windows, and the lines that it reports.

mod aspiration;
mod deepening;
mod lines;
mod mtdf;
mod node;
