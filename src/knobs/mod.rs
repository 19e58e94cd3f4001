//! Every knob, declared once, and the variant files that set them.
//!
//! The build script includes this module too, so it uses nothing else in the crate but `text`.

mod definitions;
#[cfg(any(feature = "lab", not(standpat_library)))]
pub mod file;
mod knob;
mod macros;

pub use definitions::*;
pub use knob::{Domain, Knob, Role, nearest};

#[cfg(all(test, feature = "lab"))]
mod tests;
