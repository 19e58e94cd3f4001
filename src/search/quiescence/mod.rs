//! Quiescence search (qsearch): playing out captures, so that no position is judged in the middle of an exchange.

mod node;
mod pruning;
mod search;
