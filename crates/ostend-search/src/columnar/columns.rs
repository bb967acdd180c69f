//! The columns of features, and of comparisons between them, each computed once for a table.

use std::sync::{Arc, PoisonError};

use ostend_lang::relational::{Comparison, Feature, Formula, Quantity, Variable, Variables, constant};

use super::table::{Atom, Column, Key, Table};
use super::vector::{LANES, Word, pack, vectorised};

/// The most words of columns that a table remembers.
const CACHE_WORDS: usize = 4 << 20;

impl Table<'_> {
    /// The column of an atom under `depth` binders; `None` for a comparison of counts, or of an unusual form.
    pub(super) fn atom(&self, formula: &Formula, depth: Variable) -> Option<Column> {
        let (atom, variables) = match formula {
            Formula::Holds(feature, objects) => (Atom::Holds(feature.clone()), *objects),
            Formula::Compare(comparison, left, right) => self.comparison(*comparison, left, right)?,
            _ => return None,
        };
        Some(self.remembered((atom, variables, depth)))
    }

    fn comparison(&self, comparison: Comparison, left: &Quantity, right: &Quantity) -> Option<(Atom, Variables)> {
        let bound = |comparison, side, constant: f32| {
            read(side).map(|(feature, objects)| (Atom::Bound(comparison, feature, constant.to_bits()), objects))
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

    fn remembered(&self, key: Key) -> Column {
        if let Some(column) = self.columns.read().unwrap_or_else(PoisonError::into_inner).0.get(&key) {
            return column.clone();
        }
        let (atom, variables, depth) = &key;
        let own: Variables = (0..variables.len() as Variable).collect();
        let in_place = *variables == own && usize::from(*depth) == own.len();
        let column = match in_place {
            true => self.computed(atom),
            false => self.spread(&self.remembered((atom.clone(), own, variables.len() as Variable)), variables, *depth),
        };
        let (columns, words) = &mut *self.columns.write().unwrap_or_else(PoisonError::into_inner);
        // A spread column is quick to make again, so it leaves room for the others.
        if *words < if in_place { 4 * CACHE_WORDS } else { CACHE_WORDS } {
            *words += column.len();
            columns.insert(key, column.clone());
        }
        column
    }

    fn computed(&self, atom: &Atom) -> Column {
        match atom {
            Atom::Bound(comparison, feature, constant) => {
                let constant = [f32::from_bits(*constant); LANES];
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
                    Arc::new(column)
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
    pub(super) fn feature(&self, feature: &Feature) -> Arc<Vec<[f32; LANES]>> {
        if let Some(values) = self.features.read().unwrap_or_else(PoisonError::into_inner).get(feature) {
            return values.clone();
        }
        let mut values = vec![[f32::NAN; LANES]; self.length(feature.objects)];
        self.visit(&feature.resolved(self.schema), |word, lane, value| values[word][lane] = value);
        let values = Arc::new(values);
        self.features.write().unwrap_or_else(PoisonError::into_inner).insert(feature.clone(), values.clone());
        values
    }
}

/// The feature that a quantity is, and its variables. A group is one only if it is picked from all the objects.
fn read(quantity: &Quantity) -> Option<(Feature, Variables)> {
    match quantity {
        Quantity::Of(feature, objects) => Some((feature.clone(), *objects)),
        Quantity::Group(feature, body) if **body == Formula::Constant(true) => {
            Some((feature.clone(), Variables::default()))
        }
        _ => None,
    }
}

pub(super) fn compared<'a>(
    comparison: Comparison,
    sides: impl Iterator<Item = (&'a [f32; LANES], &'a [f32; LANES])>,
) -> Column {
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
