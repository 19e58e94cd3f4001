//! The variants that a lab knows by name.

use super::variant::OwnEvaluator;
use super::{Config, Variant};
use crate::eval::Evaluator;

/// The variants that a lab knows by name: the shipped ones, and one's own.
///
/// ```
/// use standpat::{Config, Family, Network};
///
/// struct Mine;
///
/// impl Config for Mine {
///     const NAME: &'static str = "mine";
///     const CHECK_PLIES: u8 = 1;
///     type Evaluator = Network;
/// }
///
/// let family = Family::shipped().with::<Mine>();
/// assert_eq!(family.variants().last().map(|variant| variant.name()), Some("mine"));
/// ```
#[derive(Clone, Debug)]
pub struct Family(Vec<Variant>);

impl Family {
    /// The variants of `variants/`, the default first.
    ///
    /// ```
    /// # use standpat::{Family, Variant};
    /// assert_eq!(Family::shipped().variants().len(), Variant::ALL.len());
    /// ```
    // In the lab's build it is compiled in this crate, which holds those searches anyway.
    #[cfg_attr(not(feature = "lab"), inline)]
    #[cfg_attr(feature = "lab", inline(never))]
    pub fn shipped() -> Self {
        Self(Variant::ALL.to_vec())
    }

    /// Adds a config. The lab can then play it by its name, and change its knobs without a rebuild.
    ///
    /// ```
    /// # use standpat::{Config, Family, Tapered, Variant};
    /// struct Mine;
    ///
    /// impl Config for Mine {
    ///     const NAME: &'static str = "mine";
    ///     type Evaluator = Tapered;
    /// }
    ///
    /// assert_eq!(Family::shipped().with::<Mine>().variants().len(), Variant::ALL.len() + 1);
    /// ```
    #[must_use]
    pub fn with<C: Config>(mut self) -> Self {
        let mut variant = Variant::of::<C>();
        if const { C::Evaluator::BUILT_IN.is_none() } {
            variant.own_evaluator = Some(OwnEvaluator::of::<C::Evaluator>());
        }
        self.0.push(variant);
        self
    }

    /// In the order in which they were added.
    ///
    /// ```
    /// # use standpat::Family;
    /// assert_eq!(Family::shipped().variants()[0].name(), "default");
    /// ```
    pub fn variants(&self) -> &[Variant] {
        &self.0
    }
}
