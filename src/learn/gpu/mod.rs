//! Self-play and training on an NVIDIA card. Start reading at [`round`].
//!
//! The card only searches and works out gradients. Openings, the referee, labels and files are those of the processor's loop.

mod board;
mod card;
mod examples;
mod messages;
mod network;
mod recipe;
mod refereeing;
mod round;
mod selfplay;
mod trainer;

#[cfg(all(test, target_os = "linux"))]
mod tests;
