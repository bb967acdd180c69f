//! Every named number of every model.

use std::ops::{Index, IndexMut};

use ostend_bayes::fit::{Bounds, Scale};

use crate::error::excerpt;
use crate::{Error, Result};

/// The range in which each kind of parameter is fitted.
const CHANCE: Bounds = Bounds { low: 0.001, high: 0.999, scale: Scale::Logit };
const TEMPERATURE: Bounds = Bounds { low: 0.1, high: 100.0, scale: Scale::Log };
const FACTOR: Bounds = Bounds { low: 1e-4, high: 1e4, scale: Scale::Log };
const DECAY: Bounds = Bounds { low: 0.001, high: 100.0, scale: Scale::Log };
const EXPONENT: Bounds = Bounds { low: 0.0, high: 2.0, scale: Scale::Linear };

macro_rules! parameters {
    ($($variant:ident $name:literal $default:expr, $bounds:ident $meaning:literal;)*) => {
        /// A named number of a model.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Parameter { $($variant),* }

        const TABLE: &[Row] = &[$(
            Row { parameter: Parameter::$variant, name: $name, default: $default, bounds: $bounds, meaning: $meaning }
        ),*];
    };
}

struct Row {
    parameter: Parameter,
    name: &'static str,
    default: f64,
    bounds: Bounds,
    meaning: &'static str,
}

parameters! {
    Orient "orient" 0.999, CHANCE "a rigid figure may be turned";
    Config "config" 0.725, CHANCE "given parts may be attached any way";
    Open "open" 1.0 / 3.0, CHANCE "the number of parts is left open";
    Map "map" 0.5, CHANCE "a program ranges over primitives";
    Fix "fix" 1.0 / 6.0, CHANCE "a rigid item is a join, not a primitive";
    Third "third" 1.0 / 11.0, CHANCE "any(...) takes three arguments, not two";
    Body "body" 0.5, CHANCE "a map's body has several parts";
    Var "var" 0.5, CHANCE "a part of a map's body is the variable";
    Diff "diff" 0.5, CHANCE "a map's set leaves out one more primitive";
    Has "has" 0.5, CHANCE "an open concept is has(...), not only(...)";
    More "more" 1.0 / 11.0, CHANCE "a list takes one more item";
    PriorTemperature "tp" 1.0, TEMPERATURE "temperature of the prior";
    LikelihoodTemperature "tl" 1.0, TEMPERATURE "temperature of the size principle";
    Evidence "evidence" 1.0, EXPONENT "k examples count as k to this power";
    Growth "growth" 1.0, FACTOR "each further part makes a figure this much likelier as an example";
    Alpha "alpha" 0.839, CHANCE "one minus the lapse rate";
    Beta "beta" 0.714, CHANCE "a lapse answers yes";
    Similarity "similarity" 0.0, CHANCE "an answer follows the nearest example, not the programs";
    Fallback "fallback" 0.0, CHANCE "a figure that the programs reject is judged by the nearest example";
    Caution "caution" 0.0, CHANCE "a primitive that no example has vetoes the programs";
    Novel "w-novel" 1.0, DECAY "distance for each primitive that no example has";
    Missing "w-missing" 1.0, DECAY "distance for each of the example's primitives that is absent";
    Count "w-count" 1.0, DECAY "distance for each part more or fewer";
    Moved "w-moved" 1.0, DECAY "distance for each shared part that is attached elsewhere";
    Turned "w-turned" 1.0, DECAY "distance for the same shape, turned";
    DrawPart "draw-part" 1.0, FACTOR "each further part makes a drawing this much likelier";
    DrawEdge "draw-edge" 1.0, FACTOR "each shared edge beyond those needed does";
    DrawTurn "draw-turn" 1.0, FACTOR "each part that has to be turned does";
    DrawCopy "draw-copy" 1.0, FACTOR "being one of the examples does";
    Letters "w-letter" 1.557, DECAY "distance for each edit of a token's letters";
    Attachments "w-attachment" 0.124, DECAY "distance for each edit of its attachment numbers";
    Angle "w-angle" 0.030, DECAY "distance for another angle";
    Pixels "w-pixel" 10.0, DECAY "distance for each unit of cosine distance";
}

impl Parameter {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.parameter)
    }

    /// The parameter of this name among `known`, in any letter case and with `_` for `-`.
    pub fn named(name: &str, known: &[Self]) -> Result<Self> {
        let tidy = name.trim().to_ascii_lowercase().replace('_', "-");
        known.iter().copied().find(|parameter| parameter.name() == tidy).ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|parameter| parameter.name()).collect();
            Error::Setting(format!("this model has no parameter `{}`; it has {}", excerpt(name), names.join(", ")))
        })
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].name
    }

    pub fn meaning(self) -> &'static str {
        TABLE[self as usize].meaning
    }

    pub fn bounds(self) -> Bounds {
        TABLE[self as usize].bounds
    }

    /// Where shrinkage pulls it: to its default, unless that only switches an extension off.
    pub fn centre(self) -> f64 {
        let is_switch = matches!(self, Self::Similarity | Self::Fallback | Self::Caution);
        if is_switch { 0.5 } else { TABLE[self as usize].default }
    }

    /// Whether it changes the chance of a drawing, if `drawn`, or else of an answer.
    pub fn bears_on(self, drawn: bool) -> bool {
        match self {
            Self::DrawPart | Self::DrawEdge | Self::DrawTurn | Self::DrawCopy => drawn,
            Self::Beta | Self::Similarity | Self::Fallback | Self::Caution => !drawn,
            Self::Novel | Self::Missing | Self::Count | Self::Moved | Self::Turned => !drawn,
            _ => true,
        }
    }

    /// Checks a value set by hand, which may switch a rule or a distance off altogether.
    pub fn check(self, value: f64) -> Result<f64> {
        let Bounds { low, high, .. } = self.bounds();
        let (low, high) = match self {
            // At 1 these rules would recur for ever.
            Self::Fix | Self::Diff | Self::More => (0.0, high),
            _ if self.bounds() == CHANCE => (0.0, 1.0),
            _ if self.bounds() == DECAY => (0.0, high),
            _ => (low, high),
        };
        let outside = || Error::Setting(format!("{} is {value}; it must be from {low} to {high}", self.name()));
        Some(value).filter(|value| (low..=high).contains(value)).ok_or_else(outside)
    }
}

/// A value for every parameter. The defaults are the paper's model, with each extension switched off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Parameters([f64; TABLE.len()]);

impl Default for Parameters {
    fn default() -> Self {
        Self(std::array::from_fn(|index| TABLE[index].default))
    }
}

impl Index<Parameter> for Parameters {
    type Output = f64;

    fn index(&self, parameter: Parameter) -> &f64 {
        &self.0[parameter as usize]
    }
}

impl IndexMut<Parameter> for Parameters {
    fn index_mut(&mut self, parameter: Parameter) -> &mut f64 {
        &mut self.0[parameter as usize]
    }
}
