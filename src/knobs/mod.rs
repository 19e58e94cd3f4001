//! Every knob, declared once, and the variant files that set them.
//!
//! The build script includes this module too, so it uses nothing else in the crate but `text`.

mod const_text;
mod declaration;
mod definitions;
#[cfg(any(feature = "lab", not(standpat_library)))]
pub mod file;
mod knob;
mod macros;
mod retired;
mod spelling;

pub use const_text::is_same_text;
pub use declaration::{Domain, Role};
pub use definitions::*;
pub use retired::retired;
pub use spelling::{nearest, suggestion};

#[cfg(all(test, feature = "lab"))]
mod tests;
