//! Training the network of move odds: [`lessons`] watches searches, and [`model`] learns from what it saw.

pub mod lessons;
pub mod model;

#[cfg(test)]
mod tests;
