//! The columns of features, and of comparisons between them, each computed once for a table.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use ostend_lang::relational::{Comparison, Feature, Formula, Quantity, Variable, Variables, constant};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::table::{Column, Table};
use super::vector::{LANES, Word, pack, vectorised};

/// The most words of columns that a table remembers.
const CACHE_WORDS: usize = 4 << 20;

/// An atom apart from the variables that it reads.
enum Atom<'f> {
    /// A feature against a constant.
    Bound(Comparison, &'f Feature, f32),
    /// Two features of one object.
    Within(Comparison, &'f Feature, &'f Feature),
    /// A feature of each of two objects.
    Between(Comparison, &'f Feature, &'f Feature),
    Holds(&'f Feature),
}

impl Table<'_> {
    /// The column of an atom under `depth` binders; `None` for a comparison of counts, or of an unusual form.
    pub(super) fn atom(&self, formula: &Formula, depth: Variable) -> Option<Column<'_>> {
        let hash = hash_of_atom(formula, depth)?;
        if let Some(column) = self.columns.get(hash, |key| key.1 == depth && key.0 == *formula) {
            return Some(column.into());
        }
        let (atom, variables) = match formula {
            Formula::Holds(feature, objects) => (Atom::Holds(feature), *objects),
            Formula::Compare(comparison, left, right) => self.comparison(*comparison, left, right)?,
            _ => return None,
        };
        let (in_place, own) = (variables.iter().copied().eq(0..depth), variables.len() as Variable);
        let column = match in_place {
            true => self.computed(&atom),
            false => self.spread(&self.atom(&put_in_place(formula, &variables), own)?, &variables, depth),
        };
        // A spread column is quick to make again, so it leaves room for the others.
        if self.held.load(Ordering::Relaxed) >= if in_place { 4 * CACHE_WORDS } else { CACHE_WORDS } {
            return Some(column);
        }
        self.held.fetch_add(column.len(), Ordering::Relaxed);
        Some(self.columns.insert(hash, (formula.clone(), depth), column.into_owned()).into())
    }

    fn comparison<'f>(
        &self,
        comparison: Comparison,
        left: &'f Quantity,
        right: &'f Quantity,
    ) -> Option<(Atom<'f>, Variables)> {
        let bound = |comparison, side, constant: f32| {
            read(side).map(|(feature, objects)| (Atom::Bound(comparison, feature, constant), objects))
        };
        match (constant(left, right, self.schema), constant(right, left, self.schema)) {
            (Some(_), Some(_)) => None,
            (None, Some(constant)) => bound(comparison, left, constant),
            (Some(constant), None) => bound(comparison.mirrored(), right, constant),
            (None, None) => {
                let ((a, first), (b, second)) = (read(left)?, read(right)?);
                match (&first[..], &second[..]) {
                    _ if first == second => Some((Atom::Within(comparison, a, b), first)),
                    ([x], [y]) => Some((Atom::Between(comparison, a, b), [*x, *y].into_iter().collect())),
                    _ => None,
                }
            }
        }
    }

    fn computed(&self, atom: &Atom<'_>) -> Column<'_> {
        match atom {
            Atom::Bound(comparison, feature, constant) => {
                let constant = [*constant; LANES];
                compared(*comparison, self.feature(feature).iter().map(|values| (values, &constant)))
            }
            Atom::Within(comparison, a, b) => compared(*comparison, self.feature(a).iter().zip(self.feature(b).iter())),
            Atom::Between(comparison, a, b) => {
                let (first, second) = (self.feature(a), self.feature(b));
                let rows = second.chunks_exact(self.words).map(|cell| first.iter().zip(cell.iter().cycle()));
                compared(*comparison, rows.flatten())
            }
            Atom::Holds(feature) => match feature.body() {
                Some(body) => self.column(body, feature.objects),
                None if (1..=2).contains(&feature.objects) => {
                    let mut column = vec![0; self.length(feature.objects)];
                    self.visit(feature, |word, lane, value| column[word] |= Word::from(value == 1.0) << lane);
                    column.into()
                }
                None => {
                    self.tabulate(feature.objects, |scene, objects| feature.value(self.schema, scene, objects) == 1.0)
                }
            },
        }
    }

    /// Gives each value of a feature of up to two objects, with its word of a column and its lane.
    #[inline(always)]
    fn visit(&self, feature: &Feature, mut take: impl FnMut(usize, usize, f32)) {
        let mut values = Vec::new();
        for (lane, scene) in self.scenes.iter().enumerate() {
            feature.each_value(self.schema, scene, &mut values);
            for (second, row) in values.chunks(scene.objects.len().max(1)).enumerate() {
                for (first, &value) in row.iter().enumerate() {
                    take((second * self.slots + first) * self.words + lane / LANES, lane % LANES, value);
                }
            }
        }
    }

    /// A feature's values in the order of a column's bits; NaN where there is no object.
    pub(super) fn feature(&self, feature: &Feature) -> &[[f32; LANES]] {
        let hash = FxBuildHasher.hash_one(feature);
        let values = self.features.get(hash, |key| key == feature);
        values.unwrap_or_else(|| self.features.insert(hash, feature.clone(), OnceLock::new())).get_or_init(|| {
            let mut values = vec![[f32::NAN; LANES]; self.length(feature.objects)];
            self.visit(&feature.resolved(self.schema), |word, lane, value| values[word][lane] = value);
            values
        })
    }
}

/// `None` if the formula is no atom.
#[inline]
fn hash_of_atom(formula: &Formula, depth: Variable) -> Option<u64> {
    let mut hasher = FxHasher::with_seed(depth.into());
    let add = |hasher: &mut FxHasher, feature: &Feature, objects: &[Variable]| {
        feature.hash(hasher);
        objects.iter().for_each(|&object| hasher.write_u8(object));
    };
    match formula {
        Formula::Holds(feature, objects) => add(&mut hasher, feature, objects),
        Formula::Compare(comparison, left, right) => {
            comparison.hash(&mut hasher);
            for side in [left, right] {
                match side {
                    Quantity::Number(number) => hasher.write_u32(number.to_bits()),
                    Quantity::Value(value) => hasher.write(value.as_bytes()),
                    Quantity::Of(feature, _) | Quantity::Group(feature, _) => add(&mut hasher, feature, side.objects()),
                    _ => return None,
                }
            }
        }
        _ => return None,
    }
    Some(hasher.finish())
}

/// An atom that reads these variables, with 0, 1 and so on in their place.
fn put_in_place(atom: &Formula, variables: &[Variable]) -> Formula {
    let own: Variables = (0..variables.len() as Variable).collect();
    match atom {
        Formula::Holds(feature, _) => Formula::Holds(feature.clone(), own),
        _ => atom.map_quantities(&mut |side, _| match side {
            Quantity::Of(feature, objects) if objects.len() == own.len() => Quantity::Of(feature.clone(), own),
            Quantity::Of(feature, objects) => Quantity::of(feature, &[Variable::from(objects[0] != variables[0])]),
            _ => side.clone(),
        }),
    }
}

/// The feature that a quantity is, and its variables. A group is one only if it is picked from all the objects.
fn read(quantity: &Quantity) -> Option<(&Feature, Variables)> {
    match quantity {
        Quantity::Of(feature, objects) => Some((feature, *objects)),
        Quantity::Group(feature, body) if **body == Formula::Constant(true) => Some((feature, Variables::default())),
        _ => None,
    }
}

pub(super) fn compared<'a>(
    comparison: Comparison,
    sides: impl Iterator<Item = (&'a [f32; LANES], &'a [f32; LANES])>,
) -> Column<'static> {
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
    column.into()
}
