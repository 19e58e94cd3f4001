//! Holding a revision that moves, such as `.` or `HEAD`, to the sources that it once named.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Revision;

/// By what a file asks for, the name that stays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pins(pub BTreeMap<String, String>);

impl Pins {
    /// One that several build commands give different files or folders is left out.
    pub fn of<'a>(revisions: impl Iterator<Item = &'a Revision> + Clone) -> Self {
        let has_one_name =
            |one: &&Revision| revisions.clone().all(|other| other.asked != one.asked || other.name == one.name);
        let pinned = revisions.clone().filter(has_one_name);
        Self(pinned.map(|revision| (revision.asked.clone(), revision.name.clone())).collect())
    }

    pub fn take(&self, asked: &str, command: Option<&str>) -> Result<Revision> {
        let name = self.0.get(asked).map_or(asked, String::as_str);
        Ok(Revision { asked: asked.into(), ..Revision::take(name, command)? })
    }
}
