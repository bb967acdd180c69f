//! The columns of the table of features.

use std::sync::Arc;

use ostend_scene::Scene;

use crate::Name;
use crate::relational::definition::Call;
use crate::relational::layout::Layout;
use crate::relational::variables::Variable;

/// What a feature's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// It holds or it does not.
    Truth,
    /// Numbers, which get thresholds from the examples.
    Number,
    /// The cells of the grid along one side, from 0.
    Cell,
    /// Whatever the schema says of the attribute of its name.
    Attribute,
}

/// Features that the prior treats alike.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// What the manual calls it.
    pub name: &'static str,
    /// The nats that it takes to name one of them, besides those of any comparison that it stands in.
    pub cost: f32,
    /// Whether its relations say that two objects go together, so that one may be the other's own.
    pub binds: bool,
    /// Whether its measures are amounts, so that their sum over objects means something.
    pub adds_up: bool,
}

impl Family {
    pub(super) const fn new(name: &'static str, cost: f32) -> Self {
        Self { name, cost, binds: false, adds_up: false }
    }

    pub(super) const fn adding_up(self) -> Self {
        Self { adds_up: true, ..self }
    }

    pub(super) const fn binding(self) -> Self {
        Self { binds: true, ..self }
    }
}

/// What becomes of a feature of two objects when they change places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swapped {
    /// Nothing.
    Same,
    /// It is the relation with this word and this English.
    Converse(&'static str, &'static str),
    /// It is another, which has no word.
    Unnamed,
}

/// A function of the objects at some positions of a scene.
pub(in crate::relational) trait Compute: Send + Sync {
    fn one(&self, scene: &Scene, objects: &[usize]) -> f32;

    /// Adds its value for each two objects, with the function inlined in the loop.
    fn pairs(&self, scene: &Scene, values: &mut Vec<f32>) {
        for second in 0..scene.objects.len() {
            values.extend((0..scene.objects.len()).map(|first| self.one(scene, &[first, second])));
        }
    }
}

impl<F: Fn(&Scene, &[usize]) -> f32 + Send + Sync> Compute for F {
    #[inline(always)]
    fn one(&self, scene: &Scene, objects: &[usize]) -> f32 {
        self(scene, objects)
    }
}

/// Across and down, in pixels.
pub(in crate::relational) type Place = (f32, f32);

/// How a feature is computed.
#[derive(Clone)]
pub(in crate::relational) enum Source {
    /// From the objects at some positions of a scene. Truth is 1 or 0, and NaN is missing.
    Computed(Arc<dyn Compute>),
    /// As the size of the group that this picks from some objects, to within a tolerance.
    Group(fn(&Scene, &[usize], f32) -> Vec<usize>, f32),
    /// From the places of the key points that it names, and the longer side of their object's box.
    Points(usize, fn(&[Option<Place>], f32) -> f32),
    /// By aligning the scene with these places.
    Layout(Arc<Layout>),
    /// By reading the attribute of its name.
    Attribute,
    /// By reading the attribute at this position of one schema.
    Slot(usize),
    /// By a definition.
    Call(Call),
}

/// All that Ostend knows of a feature.
#[derive(Clone)]
pub struct Row {
    /// Its word in a rule.
    pub name: Name,
    /// How many objects it applies to: none for the scene, or for a group of its objects.
    pub objects: Variable,
    /// Its kind of value.
    pub values: Values,
    /// Its family in the prior.
    pub family: Family,
    /// How readily people say it of a named thing, against 1 for most features.
    pub salience: f32,
    /// Whether it is searched only in rules about named things, since there are too many such to try in every place.
    pub is_specialised: bool,
    /// The key points that it reads.
    pub points: Vec<Name>,
    /// For a truth, a verb in its bare form, such as "be left of", or nothing if it has none; else a noun. `{x}` and `{y}`
    /// stand for its objects, and `{a}`, `{b}` and `{c}` for its key points.
    pub english: Name,
    /// What follows its numbers in English.
    pub unit: &'static str,
    /// For a relation, the words for an object that has it to all others, and to which all others have it. For cells,
    /// the words for before and after.
    pub ends: Option<[&'static str; 2]>,
    /// For a share, the verb and the whole: "cover" so much of "the image".
    pub share: Option<[&'static str; 2]>,
    /// Its converse.
    pub swapped: Swapped,
    /// What the manual says of it.
    pub meaning: &'static str,
    pub(in crate::relational) source: Source,
}

impl Row {
    pub(super) fn new(name: &str, objects: Variable, values: Values, family: Family, source: Source) -> Self {
        let name = Name::from(name);
        let (english, swapped) = (name.clone(), Swapped::Unnamed);
        Self {
            name,
            objects,
            values,
            family,
            salience: 1.0,
            is_specialised: false,
            points: Vec::new(),
            english,
            unit: "",
            ends: None,
            share: None,
            swapped,
            meaning: "",
            source,
        }
    }

    pub(super) fn said(self, english: &str) -> Self {
        Self { english: english.into(), ..self }
    }

    pub(super) fn salient(self, salience: f32) -> Self {
        Self { salience, ..self }
    }

    pub(super) fn in_units(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(super) fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub(super) fn between(self, first: &'static str, last: &'static str) -> Self {
        Self { ends: Some([first, last]), ..self }
    }

    pub(super) fn share_of(self, verb: &'static str, whole: &'static str) -> Self {
        Self { share: Some([verb, whole]), ..self }
    }

    pub(super) fn converse(self, word: &'static str, english: &'static str) -> Self {
        Self { swapped: Swapped::Converse(word, english), ..self }
    }

    pub(super) fn symmetric(self) -> Self {
        Self { swapped: Swapped::Same, ..self }
    }
}
