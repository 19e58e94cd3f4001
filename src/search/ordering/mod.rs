//! Move ordering: the sooner the best move is tried, the more alpha-beta cuts off.

mod history;
mod picker;
mod queue;
mod threats;

pub use history::{History, HistoryContext, LIMIT as HISTORY_LIMIT, LastMove, PieceTo, apply_bonus, cutoff_bonus};
pub use picker::MovePicker;
