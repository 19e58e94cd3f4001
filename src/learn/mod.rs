//! Learning: self-play and training with their files and progress, and the loop that joins them.
//!
//! Start reading at [`rounds`]. The arithmetic is in [`train`].

mod budget;
mod contest;
pub mod datagen;
pub mod export;
mod folder;
#[cfg(feature = "gpu")]
mod gpu;
mod history;
pub mod inputs;
pub mod loss;
pub mod origin;
pub mod pause;
pub mod recipe;
mod record;
mod repeats;
pub mod rounds;
pub mod status;
pub mod train;
pub mod training;
pub mod usual;
pub mod wdl;
