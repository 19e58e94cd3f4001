//! Configs, the variants that are stamped from them, and the twin that plays any of them without a rebuild.

mod base;
mod config;
pub mod describe;
mod family;
mod sentence;
pub mod stamped;
mod twin;
mod variant;
#[cfg(feature = "lab")]
mod weights;

pub use self::base::Base;
pub use self::config::Config;
pub use self::family::Family;
pub use self::stamped::Network;
pub use self::twin::EngineSpec;
pub use self::variant::Variant;

#[cfg(test)]
mod tests;
