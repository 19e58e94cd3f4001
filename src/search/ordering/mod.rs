//! Move ordering: the sooner the best move is tried, the more alpha-beta cuts off.

mod history;
mod picker;
mod queue;

pub use history::{History, HistoryContext, PieceTo, apply_bonus};
pub use picker::MovePicker;
