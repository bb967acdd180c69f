//! Finds `(and A B)` and `(or A B)` from the answers of A and B, long before the enumeration would come to them.
//!
//! A conjunction fits if both parts hold on every positive and no negative fools both; a disjunction is the reverse.

use ostend_lang::pix2code::Primitive;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::code::{Cell, Op};
use super::holes::ROOT;
use super::table::{Cost, Table};

/// Bounds the work of pairing each part with each.
const MAX_PARTS: usize = 2048;
/// The most parts of one program, and how many unfinished ones are extended.
const MAX_JOINED: usize = 3;
const BEAM: usize = 64;

/// The examples of one label on which a program is wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Misses(SmallVec<[u64; 2]>);

impl Misses {
    pub fn none(examples: usize) -> Self {
        Self(smallvec![0; examples.div_ceil(64)])
    }

    pub fn insert(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    pub fn contains(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 == 1
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }

    fn shared(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(ours, theirs)| (ours & theirs).count_ones() as usize).sum()
    }
}

#[derive(Clone)]
pub(super) struct Part {
    misses: Misses,
    pub cost: Cost,
    pub code: Vec<Cell>,
}

/// The programs that are wrong on examples of one label only, and the connective that joins them.
pub(super) struct Joiner {
    head: Cell,
    cost: Cost,
    parts: Vec<Part>,
    seen: FxHashSet<Misses>,
}

impl Joiner {
    /// `None` if the grammar lacks the connective.
    pub fn new(table: &Table, label: bool) -> Option<Self> {
        let op = Op::Primitive(if label { Primitive::Or } else { Primitive::And });
        let option = table.options(ROOT).iter().find(|option| option.rule.head.op == op)?;
        Some(Self { head: option.rule.head, cost: option.cost, parts: Vec::new(), seen: FxHashSet::default() })
    }

    /// What the best part leaves for another to get right.
    pub fn fewest_misses(&self) -> Option<&Misses> {
        self.parts.iter().map(|part| &part.misses).min_by_key(|misses| misses.count())
    }

    /// Whether there is room for a part, and none has had these misses.
    pub fn wants(&self, misses: &Misses) -> bool {
        self.parts.len() < MAX_PARTS && !self.seen.contains(misses)
    }

    /// Takes in a part, unless a cheaper one does as well.
    pub fn add(&mut self, code: &[Cell], cost: Cost, misses: &Misses) {
        self.seen.insert(misses.clone());
        if !self.parts.iter().any(|part| part.cost <= cost && part.misses.is_within(misses)) {
            self.parts.push(Part { misses: misses.clone(), cost, code: code.to_vec() });
        }
    }

    /// Programs that fit, of as few parts as will do.
    pub fn fits(&self) -> Vec<Part> {
        let mut unfinished = self.parts.clone();
        for _ in 1..MAX_JOINED {
            let fits = self.extended(&unfinished, 0);
            if !fits.is_empty() {
                return fits;
            }
            ostend_base::sort_by_key(&mut unfinished, |it| (it.misses.count(), it.cost));
            unfinished.truncate(BEAM);
            unfinished = self.extended(&unfinished, unfinished.first().map_or(0, |it| it.misses.count() - 1));
        }
        Vec::new()
    }

    /// The best joins of a part with one of `others` that have no more than `most` misses.
    fn extended(&self, others: &[Part], most: usize) -> Vec<Part> {
        let pairs = others.iter().flat_map(|other| self.parts.iter().map(move |part| (part, other)));
        let counted = pairs.map(|(part, other)| (part.misses.shared(&other.misses), part, other));
        let mut joins: Vec<_> = counted.filter(|join| join.0 <= most).collect();
        ostend_base::sort_by_key(&mut joins, |&(misses, part, other)| (misses, part.cost + other.cost));
        // Two parts turn up in both orders.
        let mut seen = FxHashSet::default();
        let is_new =
            |(_, a, b): &&(_, &Part, &Part)| seen.insert((a.misses.clone().min(b.misses.clone()), a.cost + b.cost));
        joins.iter().filter(is_new).take(BEAM).map(|(_, part, other)| self.joined(part, other)).collect()
    }

    fn joined(&self, first: &Part, second: &Part) -> Part {
        let head = Cell { size: (1 + first.code.len() + second.code.len()) as u16, ..self.head };
        Part {
            misses: Misses(first.misses.0.iter().zip(&second.misses.0).map(|(a, b)| a & b).collect()),
            cost: self.cost + first.cost + second.cost,
            code: [&[head], &first.code[..], &second.code].concat(),
        }
    }
}
