//! Every knob, declared once, and the variant files that set them.
//!
//! The build script includes this module too, so it uses nothing else in the crate but `text`.

mod definitions;
#[cfg(any(feature = "lab", not(standpat_library)))]
pub mod file;
mod knob;
mod macros;
mod spelling;

pub use definitions::*;
pub use knob::{Domain, Knob, Role};
pub use spelling::{nearest, suggestion};

#[cfg(all(test, feature = "lab"))]
mod tests;
