//! Looking up the variants that a lab knows by name: the shipped ones, and any that its `main` added.

use anyhow::{Result, ensure};

use crate::knobs::file::{KnownVariant, KnownVariants, VariantFile};
use crate::variants::{Family, Variant};

impl Family {
    pub(crate) fn check_names(&self) -> Result<()> {
        for (index, variant) in self.variants().iter().enumerate() {
            let is_new = self.variants()[..index].iter().all(|earlier| earlier.name() != variant.name());
            ensure!(is_new, "two variants are called {:?}; give one config another NAME", variant.name());
        }
        Ok(())
    }

    pub(crate) fn named(&self, name: &str) -> Option<Variant> {
        self.variants().iter().find(|variant| variant.name() == name).copied()
    }
}

impl KnownVariants for Family {
    fn names(&self) -> Vec<String> {
        self.variants().iter().map(|variant| variant.name().into()).collect()
    }

    fn take(&self, name: &str) -> Option<KnownVariant> {
        let variant = self.named(name)?;
        Some(KnownVariant::Resolved(Box::new(VariantFile {
            name: name.into(),
            description: variant.description().into(),
            parent: variant.parent.map(String::from),
            knobs: *variant.knobs,
            network: None,
            built_ancestor: Some(name.into()),
            sources: Vec::new(),
            dropped: Vec::new(),
        })))
    }
}
