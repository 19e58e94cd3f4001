//! For systems on which the probing crate does not build.

use std::path::PathBuf;

use super::Outcome;
use crate::chess::{Move, Position};

pub enum Prober {}

impl Prober {
    pub fn open(_: &[PathBuf]) -> Result<Self, String> {
        Err("Syzygy tables need x86-64 or macOS".into())
    }

    pub fn outcome(&self, _: &Position) -> Option<Outcome> {
        match *self {}
    }

    pub fn moves(&self, _: &Position) -> Option<Vec<(Move, Outcome, i32)>> {
        match *self {}
    }
}
