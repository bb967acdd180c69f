//! Programs as one graph, in which equal subterms are one node.

use ostend_lang::{Node, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Program;

pub(super) type Id = u32;

/// The top of a subterm, with all the arguments that it is applied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Head {
    Lambda,
    Variable { index: usize, arity: usize },
    Constant { id: Id, arity: usize },
}

impl Head {
    pub fn arity(self) -> usize {
        match self {
            Self::Lambda => 1,
            Self::Variable { arity, .. } | Self::Constant { arity, .. } => arity,
        }
    }

    /// What it adds to [`Term::size`].
    pub fn size(self) -> u32 {
        u32::from(self != Self::Lambda)
    }
}

/// The tasks that a subterm occurs in, as far as compression cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tasks {
    None,
    One(usize),
    Several,
}

impl Tasks {
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, tasks) | (tasks, Self::None) => tasks,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

pub(super) struct Subterm {
    pub head: Head,
    pub children: SmallVec<[Id; 3]>,
    pub size: u32,
    /// How many lambdas it would take to close it.
    pub free: usize,
    /// The summed weight of its occurrences.
    pub weight: f32,
    pub tasks: Tasks,
}

/// Children come before their parents.
#[derive(Default)]
pub(super) struct Corpus {
    pub subterms: Vec<Subterm>,
    /// Each program and its weight.
    pub roots: Vec<(Id, f32)>,
    constants: Vec<Term>,
    constant_ids: FxHashMap<Term, Id>,
    ids: FxHashMap<(Head, SmallVec<[Id; 3]>), Id>,
    lowered: FxHashMap<(Id, usize, usize), Option<Id>>,
}

impl Corpus {
    pub fn new(programs: &[Program]) -> Self {
        let mut corpus = Self::default();
        for program in programs {
            let root = corpus.add(&program.term, program);
            corpus.roots.push((root, program.weight));
        }
        corpus
    }

    pub fn get(&self, id: Id) -> &Subterm {
        &self.subterms[id as usize]
    }

    fn add(&mut self, term: &Term, program: &Program) -> Id {
        let (function, arguments) = term.spine();
        let arity = arguments.len();
        let (head, parts) = match function.node() {
            Node::Lambda(body) if arity == 0 => (Head::Lambda, vec![body]),
            Node::Index(index) => (Head::Variable { index: *index, arity }, arguments),
            _ => (Head::Constant { id: self.constant(function), arity }, arguments),
        };
        let children = parts.into_iter().map(|part| self.add(part, program)).collect();
        let id = self.intern(head, children);
        let subterm = &mut self.subterms[id as usize];
        subterm.weight += program.weight;
        subterm.tasks = subterm.tasks.with(Tasks::One(program.task));
        id
    }

    fn constant(&mut self, term: &Term) -> Id {
        *self.constant_ids.entry(term.clone()).or_insert_with(|| {
            self.constants.push(term.clone());
            self.constants.len() as Id - 1
        })
    }

    fn intern(&mut self, head: Head, children: SmallVec<[Id; 3]>) -> Id {
        let subterms = &mut self.subterms;
        *self.ids.entry((head, children.clone())).or_insert_with(|| {
            let parts = children.iter().map(|&child| &subterms[child as usize]);
            let size = head.size() + parts.clone().map(|part| part.size).sum::<u32>();
            let free = parts.map(|part| part.free).max().unwrap_or(0);
            let free = match head {
                Head::Lambda => free.saturating_sub(1),
                Head::Variable { index, .. } => free.max(index + 1),
                Head::Constant { .. } => free,
            };
            subterms.push(Subterm { head, children, size, free, weight: 0.0, tasks: Tasks::None });
            subterms.len() as Id - 1
        })
    }

    /// The subterm as it reads outside the `by` lambdas around it; `None` if it uses their variables. `bound` counts the
    /// lambdas passed on the way in.
    pub fn lower(&mut self, id: Id, by: usize, bound: usize) -> Option<Id> {
        if by == 0 || self.get(id).free <= bound {
            return Some(id);
        }
        if let Some(&known) = self.lowered.get(&(id, by, bound)) {
            return known;
        }
        let (head, bound_inside) = match self.get(id).head {
            Head::Lambda => (Head::Lambda, bound + 1),
            Head::Variable { index, arity } if index >= bound + by => {
                (Head::Variable { index: index - by, arity }, bound)
            }
            Head::Variable { index, .. } if index >= bound => return None,
            head => (head, bound),
        };
        let children = self.get(id).children.clone();
        let children: Option<_> = children.into_iter().map(|child| self.lower(child, by, bound_inside)).collect();
        let lowered = children.map(|children| self.intern(head, children));
        self.lowered.insert((id, by, bound), lowered);
        lowered
    }

    /// The term with this head and these parts.
    pub fn term(&self, head: Head, mut parts: Vec<Term>) -> Term {
        match head {
            Head::Lambda => Term::lambda(parts.remove(0)),
            Head::Variable { index, .. } => Term::apply(Term::index(index), parts),
            Head::Constant { id, .. } => Term::apply(self.constants[id as usize].clone(), parts),
        }
    }
}
