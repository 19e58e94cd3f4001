//! The variants that this lab knows by name: the shipped ones, and any that its `main` added.

use std::sync::OnceLock;

use anyhow::{Result, bail};

use crate::variants::{Family, Variant};

static FAMILY: OnceLock<Family> = OnceLock::new();

/// Call it once, before any player is read.
pub fn install(family: Family) -> Result<()> {
    let variants = family.variants();
    for (index, variant) in variants.iter().enumerate() {
        if variants[..index].iter().any(|earlier| earlier.name() == variant.name()) {
            bail!("two variants are called {:?}; give one config another NAME", variant.name());
        }
    }
    if FAMILY.set(family).is_err() {
        bail!("the lab has already run in this process");
    }
    Ok(())
}

pub fn all() -> &'static [Variant] {
    FAMILY.get_or_init(Family::shipped).variants()
}

pub fn named(name: &str) -> Option<Variant> {
    all().iter().find(|variant| variant.name() == name).copied()
}
