//! Testing any UCI engine: playing it against others, and saying what the games show.
//!
//! One of the `experiments` says which games it needs. `launch` checks it and makes a plan, `runs` plays the plan into a
//! folder, and the experiment reads the results. Start at `launch/mod.rs`.
//!
//! Each module imports only from those after it in this list: {`study`, `report`}, `launch`, `experiments`, `runs`,
//! `analysis`, `games`, `players`, `output`, `stats`, `system`. The one exception is the type of a plan's question.

pub mod analysis;
pub mod experiments;
pub mod games;
pub mod launch;
pub mod notebook;
pub mod output;
pub mod players;
pub mod report;
pub mod runs;
pub mod stats;
pub mod study;
pub mod system;
