//! RelKP's concepts: a clause on all of a figure's shapes, or one clause each on disjoint pairs of them.

use std::fmt;

use super::figure::{Look, RED, TRIANGLE};
use crate::generate::{Random, below};

const PREDICATES: [&str; 4] = ["same_shape", "same_color", "same_size", "one_red_triangle"];

/// A statement about figures of a fixed number of shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Concept {
    pub objects: usize,
    on_pairs: bool,
    clauses: Vec<Clause>,
}

/// One or two predicates, each with the truth that it must have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Clause {
    literals: Vec<(usize, bool)>,
    is_disjunction: bool,
}

impl Concept {
    /// A concept about this many disjoint pairs or, for 0, about all the shapes.
    pub fn random(objects: usize, pairs: usize, random: &mut Random) -> Self {
        let mut clauses: Vec<_> = (0..pairs.max(1)).map(|_| Clause::random(random)).collect();
        clauses.sort();
        Self { objects, on_pairs: pairs > 0, clauses }
    }

    pub fn holds(&self, looks: &[Look]) -> bool {
        if self.on_pairs { has_pairs(&self.clauses, looks, 0) } else { self.clauses[0].holds(looks) }
    }
}

/// Whether each clause has a pair of its own among the shapes whose bits are not in `taken`.
fn has_pairs(clauses: &[Clause], looks: &[Look], taken: u32) -> bool {
    let Some((clause, rest)) = clauses.split_first() else { return true };
    let mut pairs = (0..looks.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    pairs.any(|(first, second)| {
        let pair = 1 << first | 1 << second;
        taken & pair == 0 && clause.holds(&[looks[first], looks[second]]) && has_pairs(rest, looks, taken | pair)
    })
}

impl Clause {
    fn random(random: &mut Random) -> Self {
        let mut literals: Vec<_> = (0..2).map(|_| (below(PREDICATES.len(), random), below(2, random) == 0)).collect();
        literals.sort_unstable();
        literals.dedup_by(|second, first| second.0 == first.0);
        if literals.len() == 1 {
            literals[0].1 = below(2, random) == 0;
        }
        Self { is_disjunction: literals.len() == 2 && below(2, random) == 0, literals }
    }

    fn holds(&self, looks: &[Look]) -> bool {
        let same = |value: fn(&Look) -> u8| looks.iter().all(|look| value(look) == value(&looks[0]));
        let holds = |&(predicate, truth): &(usize, bool)| {
            truth
                == match predicate {
                    0 => same(|look| look.shape),
                    1 => same(|look| look.color),
                    2 => same(|look| look.size),
                    _ => has_one_red_triangle(looks),
                }
        };
        if self.is_disjunction { self.literals.iter().any(holds) } else { self.literals.iter().all(holds) }
    }
}

/// Whether one shape is a red triangle, and no other is red or a triangle.
fn has_one_red_triangle(looks: &[Look]) -> bool {
    let mut alike = looks.iter().filter(|look| look.color == RED || look.shape == TRIANGLE);
    alike.next().is_some_and(|look| look.color == RED && look.shape == TRIANGLE) && alike.next().is_none()
}

impl fmt::Display for Concept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} objects", self.objects)?;
        self.clauses.iter().try_for_each(|Clause { literals, is_disjunction }| {
            let word = |&(at, truth): &(usize, bool)| format!("{}{}", if truth { "" } else { "not " }, PREDICATES[at]);
            let text =
                literals.iter().map(word).collect::<Vec<_>>().join(if *is_disjunction { " or " } else { " and " });
            write!(f, "; {}: {text}", if self.on_pairs { "a pair" } else { "all" })
        })
    }
}
