//! The columns of comparisons, relations and calls, each computed once for a table.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, PoisonError, RwLock};

use ostend_lang::relational::{
    Argument, Call, Comparison, Formula, Meaning, Measure, Quantity, Relation, Variable, constant, distance,
    most_on_a_line,
};
use ostend_scene::Scene;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::table::{Column, Table};
use super::vector::{LANES, pack, vectorised};

/// The most words of columns that a table remembers.
const CACHE_WORDS: usize = 4 << 20;

type Variables = SmallVec<[Variable; 4]>;

/// A number that is read from a scene, from one of its objects or from two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Feature {
    Attribute(usize),
    Measure(Measure),
    Distance,
    /// The most objects on one line, for the bits of a tolerance.
    Line(u32),
}

impl Feature {
    pub fn objects(self) -> Variable {
        match self {
            Self::Line(_) => 0,
            Self::Attribute(_) | Self::Measure(_) => 1,
            Self::Distance => 2,
        }
    }

    /// Its value for the objects at these positions; it ignores those that it does not need.
    #[inline]
    pub fn of(self, scene: &Scene, first: usize, second: usize) -> f32 {
        match self {
            Self::Attribute(attribute) => scene.objects[first].value(attribute).as_f32(),
            Self::Measure(measure) => measure.of(&scene.objects[first].bounds, scene),
            Self::Distance => distance(&scene.objects[first].bounds, &scene.objects[second].bounds, scene),
            Self::Line(tolerance) => {
                let centres: Vec<_> = scene.objects.iter().map(|object| object.bounds.centre()).collect();
                most_on_a_line(&centres, f32::from_bits(tolerance), scene) as f32
            }
        }
    }
}

/// An atom apart from the variables that it reads.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Atom {
    /// A feature against the bits of a constant.
    Bound(Comparison, Feature, u32),
    /// Two features of one object.
    Within(Comparison, Feature, Feature),
    /// A feature of each of two objects.
    Between(Comparison, Feature, Feature),
    Relation(Relation),
    Call(Callee),
}

/// A call, equal to any other of its definition that differs only in its objects.
#[derive(Clone)]
struct Callee(Arc<Call>);

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Argument, &Argument)| matches!(a, Argument::Object(_)) || a == b;
        Arc::ptr_eq(&self.0.definition, &other.0.definition)
            && self.0.arguments.iter().zip(&other.0.arguments).all(alike)
    }
}

impl Eq for Callee {}

impl Hash for Callee {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.definition.name.hash(state);
        for argument in &self.0.arguments {
            if let Argument::Attribute(name) | Argument::Value(name) = argument {
                name.hash(state);
            }
        }
    }
}

/// An atom, the variables that it reads, and its depth.
type Key = (Atom, Variables, Variable);

/// What a table has computed so far.
#[derive(Default)]
pub(super) struct Atoms {
    /// The columns by atom, variables and depth, and how many words they hold.
    columns: RwLock<(FxHashMap<Key, Column>, usize)>,
    features: RwLock<FxHashMap<Feature, Arc<Vec<[f32; LANES]>>>>,
}

impl Table<'_> {
    /// The column of an atom under `depth` binders; `None` for a comparison of counts, or of an unusual form.
    pub(super) fn atom(&self, formula: &Formula, depth: Variable) -> Option<Column> {
        let (atom, variables) = match formula {
            Formula::Relation(relation, a, b) => (Atom::Relation(*relation), smallvec![*a, *b]),
            Formula::Call(call) => (Atom::Call(Callee(call.clone())), call.objects().collect()),
            Formula::Compare(comparison, left, right) => self.comparison(*comparison, left, right)?,
            _ => return None,
        };
        Some(self.remembered((atom, variables, depth)))
    }

    fn comparison(&self, comparison: Comparison, left: &Quantity, right: &Quantity) -> Option<(Atom, Variables)> {
        let bound = |comparison, side, constant: f32| {
            self.feature_of(side).map(|(feature, read)| (Atom::Bound(comparison, feature, constant.to_bits()), read))
        };
        match (constant(left, right, self.schema), constant(right, left, self.schema)) {
            (Some(_), Some(_)) => None,
            (None, Some(constant)) => bound(comparison, left, constant),
            (Some(constant), None) => bound(comparison.mirrored(), right, constant),
            (None, None) => {
                let ((a, first), (b, second)) = (self.feature_of(left)?, self.feature_of(right)?);
                match (&first[..], &second[..]) {
                    ([x], [y]) if x == y => Some((Atom::Within(comparison, a, b), first)),
                    ([x], [y]) => Some((Atom::Between(comparison, a, b), smallvec![*x, *y])),
                    _ => None,
                }
            }
        }
    }

    fn feature_of(&self, quantity: &Quantity) -> Option<(Feature, Variables)> {
        Some(match quantity {
            // An attribute past the schema's end is missing on every object.
            Quantity::Attribute(name, object) => {
                (Feature::Attribute(self.schema.position(name).unwrap_or(usize::MAX)), smallvec![*object])
            }
            Quantity::Measure(measure, object) => (Feature::Measure(*measure), smallvec![*object]),
            Quantity::Distance(a, b) => (Feature::Distance, smallvec![*a, *b]),
            Quantity::Line(tolerance, body) if **body == Formula::Constant(true) => {
                (Feature::Line(tolerance.to_bits()), smallvec![])
            }
            _ => return None,
        })
    }

    fn remembered(&self, key: (Atom, Variables, Variable)) -> Column {
        if let Some(column) = self.atoms.columns.read().unwrap_or_else(PoisonError::into_inner).0.get(&key) {
            return column.clone();
        }
        let (atom, variables, depth) = &key;
        let own: Variables = (0..variables.len() as Variable).collect();
        let in_place = *variables == own && usize::from(*depth) == own.len();
        let column = match in_place {
            true => self.computed(atom),
            false => self.spread(&self.remembered((atom.clone(), own, variables.len() as Variable)), variables, *depth),
        };
        let (columns, words) = &mut *self.atoms.columns.write().unwrap_or_else(PoisonError::into_inner);
        // A spread column is quick to make again, so it leaves room for the others.
        if *words < if in_place { 4 * CACHE_WORDS } else { CACHE_WORDS } {
            *words += column.len();
            columns.insert(key, column.clone());
        }
        column
    }

    fn computed(&self, atom: &Atom) -> Column {
        match *atom {
            Atom::Bound(comparison, feature, constant) => {
                let constant = [f32::from_bits(constant); LANES];
                compared(comparison, self.feature(feature).iter().map(|values| (values, &constant)))
            }
            Atom::Within(comparison, a, b) => compared(comparison, self.feature(a).iter().zip(self.feature(b).iter())),
            Atom::Between(comparison, a, b) => {
                let (first, second) = (self.feature(a), self.feature(b));
                let rows = second.chunks_exact(self.words).map(|cell| first.iter().zip(cell.iter().cycle()));
                compared(comparison, rows.flatten())
            }
            Atom::Relation(relation) => self.tabulate(2, |scene, pair| {
                relation.holds(&scene.objects[pair[0]].bounds, &scene.objects[pair[1]].bounds, scene)
            }),
            Atom::Call(Callee(ref call)) => match call.meaning() {
                Meaning::Formula(body) => self.column(&body, call.definition.objects),
                Meaning::External(predicate) => self
                    .tabulate(call.definition.objects, |scene, objects| predicate.holds(self.schema, scene, objects)),
            },
        }
    }

    /// A feature's values in the order of a column's bits; NaN where there is no object.
    fn feature(&self, feature: Feature) -> Arc<Vec<[f32; LANES]>> {
        if let Some(values) = self.atoms.features.read().unwrap_or_else(PoisonError::into_inner).get(&feature) {
            return values.clone();
        }
        let mut values = vec![[f32::NAN; LANES]; self.length(feature.objects())];
        for (lane, scene) in self.scenes.iter().enumerate() {
            let choices = |level| if level < feature.objects() { scene.objects.len() } else { 1 };
            for second in 0..choices(1) {
                for first in 0..choices(0) {
                    let word = (second * self.slots + first) * self.words + lane / LANES;
                    values[word][lane % LANES] = feature.of(scene, first, second);
                }
            }
        }
        let values = Arc::new(values);
        self.atoms.features.write().unwrap_or_else(PoisonError::into_inner).insert(feature, values.clone());
        values
    }
}

fn compared<'a>(comparison: Comparison, sides: impl Iterator<Item = (&'a [f32; LANES], &'a [f32; LANES])>) -> Column {
    let mut column = Vec::with_capacity(sides.size_hint().0);
    vectorised(
        #[inline(always)]
        || {
            for (left, right) in sides {
                column.push(match comparison {
                    Comparison::Equal => pack(|lane| left[lane] == right[lane]),
                    Comparison::Less => pack(|lane| left[lane] < right[lane]),
                    Comparison::AtMost => pack(|lane| left[lane] <= right[lane]),
                    Comparison::Greater => pack(|lane| left[lane] > right[lane]),
                    Comparison::AtLeast => pack(|lane| left[lane] >= right[lane]),
                });
            }
        },
    );
    Arc::new(column)
}
