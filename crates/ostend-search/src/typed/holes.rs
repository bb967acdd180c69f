//! The grammar with its types worked out: every kind of hole that a partial program can have, and what may fill it.

use ostend_lang::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Cell, Op, Routine};
use super::dialect::{self, Ground, SCENE, TRUTH};

/// How many variables may be in scope, the scene among them. An entry may bind more inside itself.
const MAX_SCOPE: usize = 4;

/// The hole that a whole program's body fills.
pub(super) const ROOT: usize = 0;

/// A production at ground types.
#[derive(Debug)]
pub(super) struct Instance {
    pub production: usize,
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub(super) struct Argument {
    pub context: usize,
    /// The types of the variables that it binds.
    pub parameters: Vec<Ground>,
    pub result: Ground,
}

#[derive(Debug, Default)]
pub(super) struct Holes {
    pub holes: Vec<Hole>,
    pub shapes: Vec<Shape>,
    /// For each context and child, whether the child is never worth choosing there.
    pub redundant: Vec<bool>,
    /// For each context, whether a constant is of no use there.
    pub must_vary: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hole {
    pub context: usize,
    pub shape: usize,
}

/// A type and a scope, with what holes of both have in common.
#[derive(Debug)]
pub(super) struct Shape {
    pub ty: Ground,
    /// The types of the variables, outermost first.
    pub scope: Vec<Ground>,
    pub allowed: Vec<usize>,
    /// The log of the number of variables that have the type.
    pub log_variables: f32,
    pub rules: Vec<Rule>,
}

/// One way to start filling a hole.
#[derive(Debug)]
pub(super) struct Rule {
    pub child: usize,
    pub head: Cell,
    /// The holes that it opens.
    pub arguments: SmallVec<[usize; 3]>,
}

impl Holes {
    pub fn new(
        productions: &[Term],
        routines: &[Routine],
        contexts: &[Option<(usize, usize)>],
        instances: &[Vec<Instance>],
    ) -> Self {
        let mut builder = Builder::default();
        builder.hole(0, TRUTH, vec![SCENE]);
        let mut shapes = Vec::new();
        while let Some((ty, scope)) = builder.shapes.get(shapes.len()).cloned() {
            shapes.push(builder.shape(ty, scope, &instances[ty], routines));
        }
        let parents = contexts.iter().map(|context| context.map(|(parent, at)| (&productions[parent], at)));
        let redundant = parents.clone().flat_map(|parent| {
            let is_redundant = move |child| parent.is_some_and(|(term, at)| dialect::is_redundant(term, at, child));
            productions.iter().map(is_redundant).chain([false])
        });
        let must_vary = parents.map(|parent| parent.is_some_and(|(term, at)| dialect::must_vary(term, at)));
        Self { holes: builder.holes, shapes, redundant: redundant.collect(), must_vary: must_vary.collect() }
    }

    pub fn shape(&self, hole: usize) -> &Shape {
        &self.shapes[self.holes[hole].shape]
    }
}

/// Numbers holes and shapes as they are first reached.
#[derive(Default)]
struct Builder {
    holes: Vec<Hole>,
    shapes: Vec<(Ground, Vec<Ground>)>,
    hole_numbers: FxHashMap<(usize, usize), usize>,
    shape_numbers: FxHashMap<(Ground, Vec<Ground>), usize>,
}

impl Builder {
    fn hole(&mut self, context: usize, ty: Ground, scope: Vec<Ground>) -> usize {
        let shape = *self.shape_numbers.entry((ty, scope)).or_insert_with_key(|key| {
            self.shapes.push(key.clone());
            self.shapes.len() - 1
        });
        *self.hole_numbers.entry((context, shape)).or_insert_with(|| {
            self.holes.push(Hole { context, shape });
            self.holes.len() - 1
        })
    }

    fn shape(&mut self, ty: Ground, scope: Vec<Ground>, instances: &[Instance], routines: &[Routine]) -> Shape {
        let variable =
            |index| Rule { child: routines.len(), head: Cell::new(Op::Variable, index), arguments: SmallVec::new() };
        let indices = scope.iter().rev().zip(0..).filter(|(bound, _)| **bound == ty);
        let mut rules: Vec<Rule> = indices.map(|(_, index)| variable(index)).collect();
        let variables = rules.len();
        for Instance { production, arguments } in instances {
            if arguments.iter().all(|argument| scope.len() + argument.parameters.len() <= MAX_SCOPE) {
                let holes = arguments
                    .iter()
                    .map(|each| self.hole(each.context, each.result, [&scope[..], &each.parameters].concat()));
                rules.push(Rule { child: *production, head: routines[*production].head, arguments: holes.collect() });
            }
        }
        let allowed = allowed(instances, variables, routines.len());
        Shape { ty, scope, allowed, log_variables: (variables as f32).ln(), rules }
    }
}

/// The children that have a type, given its instances and how many variables have it.
pub(super) fn allowed(instances: &[Instance], variables: usize, variable_child: usize) -> Vec<usize> {
    let mut children: Vec<usize> = instances.iter().map(|instance| instance.production).collect();
    children.dedup();
    children.extend((variables > 0).then_some(variable_child));
    children
}
