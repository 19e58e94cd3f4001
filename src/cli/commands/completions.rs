//! `completions`: the lab's commands and flags, for a shell.

use anyhow::Result;
use serde_json::json;

use super::{Cli, Lab};
use crate::lab::output::Output;

/// Print a script of completions for a shell.
#[derive(clap::Args)]
#[command(
    after_help = "Example: standpat-lab completions bash > ~/.local/share/bash-completion/completions/standpat-lab"
)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, _: &Lab) -> Result<Output> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut <Cli as clap::CommandFactory>::command(), "standpat-lab", &mut script);
        let script = String::from_utf8(script)?;
        Ok(Output::sentence(script.clone(), json!({"script": script})))
    }
}
