//! The parts of a knob's declaration: its type, its role and its range.

use std::marker::PhantomData;

/// The values that a knob's type allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Switch,
    Number,
    /// A number, or "none" for no limit.
    Limit,
    Choice(&'static [&'static str]),
}

/// Every value also has a raw number, by which code handles all knobs alike. This is no trait, since constants
/// cannot call a trait's methods.
pub struct Raw<T>(PhantomData<T>);

impl Raw<bool> {
    pub const DOMAIN: Domain = Domain::Switch;

    pub const fn of(value: bool) -> i32 {
        value as i32
    }

    pub const fn value(raw: i32) -> bool {
        raw != 0
    }
}

impl Raw<i32> {
    pub const DOMAIN: Domain = Domain::Number;

    pub const fn of(value: i32) -> i32 {
        value
    }

    pub const fn value(raw: i32) -> i32 {
        raw
    }
}

pub const NO_LIMIT: i32 = -1;

impl Raw<Option<i32>> {
    pub const DOMAIN: Domain = Domain::Limit;

    pub const fn of(value: Option<i32>) -> i32 {
        match value {
            Some(limit) => limit,
            None => NO_LIMIT,
        }
    }

    pub const fn value(raw: i32) -> Option<i32> {
        if raw == NO_LIMIT { None } else { Some(raw) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Says what the search does. It is off at its base value; `on` is the raw value that ablation tries.
    Technique { on: i32 },
    /// Says by how much.
    Margin,
}

/// The part of a knob's declaration that follows the arrow.
#[derive(Clone, Copy)]
pub struct Rules {
    pub role: Role,
    /// The lowest and highest number.
    pub range: (i32, i32),
    /// The knob matters only if one of these holds. Each is `KEY` (that knob is on) or `KEY=VALUE`.
    pub needs: &'static [&'static str],
    pub origin: &'static str,
}

pub const fn technique(origin: &'static str) -> Rules {
    Rules { role: Role::Technique { on: 1 }, range: (0, 1), needs: &[], origin }
}

pub const fn margin(low: i32, high: i32) -> Rules {
    Rules { role: Role::Margin, range: (low, high), needs: &[], origin: "" }
}

impl Rules {
    pub const fn needs(self, any_of: &'static [&'static str]) -> Self {
        Self { needs: any_of, ..self }
    }

    pub const fn up_to(self, high: i32) -> Self {
        Self { range: (0, high), ..self }
    }

    pub const fn on(self, raw: i32) -> Self {
        Self { role: Role::Technique { on: raw }, ..self }
    }
}
