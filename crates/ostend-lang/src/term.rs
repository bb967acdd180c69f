//! λ-terms over any vocabulary.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

/// The name of a primitive, an attribute, a value or a definition.
pub type Name = Arc<str>;

/// A constant that is written out, and so needs no place among a vocabulary's primitives.
#[derive(Clone, Debug)]
pub enum Literal {
    /// `3`, `0.25`
    Number(f32),
    /// `:color`
    Attribute(Name),
    /// `"red"`
    Value(Name),
}

impl Literal {
    fn key(&self) -> (u8, u32, &str) {
        match self {
            // Adding zero makes -0 and 0 one literal.
            Self::Number(number) => (0, (number + 0.0).to_bits(), ""),
            Self::Attribute(name) => (1, 0, name),
            Self::Value(name) => (2, 0, name),
        }
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// The top of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A de Bruijn index: 0 is the variable of the nearest lambda.
    Index(usize),
    /// A primitive of the vocabulary.
    Primitive(Name),
    /// A constant.
    Literal(Literal),
    /// A function of one variable.
    Lambda(Term),
    /// A function and one argument.
    Apply(Term, Term),
    /// A library entry, `#(...)`: a closed term that counts as one primitive.
    Entry(Term),
}

/// A λ-term. It clones and hashes in constant time, and prints and parses as DreamCoder's s-expression.
///
/// ```
/// use ostend_lang::Term;
///
/// let twice: Term = "(#(lambda (+ $0 $0)) 3)".parse()?;
/// assert_eq!(twice.expanded().map(|term| term.to_string()).as_deref(), Some("(+ 3 3)"));
/// # Ok::<(), ostend_lang::ParseError>(())
/// ```
#[derive(Clone)]
pub struct Term(Arc<Shared>);

struct Shared {
    node: Node,
    hash: u64,
    free: usize,
    size: usize,
}

/// How many steps [`Term::expanded`] and [`Term::reduced`] may take.
const REDUCTION_STEPS: usize = 200_000;
/// How deep a term they may build.
const REDUCTION_DEPTH: usize = 500;

impl Term {
    /// The term with this top.
    pub fn new(node: Node) -> Self {
        let (free, size) = match &node {
            Node::Index(index) => (index.saturating_add(1), 1),
            Node::Primitive(_) | Node::Literal(_) | Node::Entry(_) => (0, 1),
            Node::Lambda(body) => (body.free_variables().saturating_sub(1), body.size()),
            Node::Apply(f, x) => (f.free_variables().max(x.free_variables()), f.size().saturating_add(x.size())),
        };
        Self(Arc::new(Shared { hash: FxBuildHasher.hash_one(&node), node, free, size }))
    }

    /// `$index`
    pub fn index(index: usize) -> Self {
        Self::new(Node::Index(index))
    }

    /// The primitive of this name.
    pub fn primitive(name: &str) -> Self {
        Self::new(Node::Primitive(name.into()))
    }

    /// A constant.
    pub fn literal(literal: Literal) -> Self {
        Self::new(Node::Literal(literal))
    }

    /// A numeric constant.
    pub fn number(number: f32) -> Self {
        Self::literal(Literal::Number(number))
    }

    /// `(lambda body)`
    pub fn lambda(body: Self) -> Self {
        Self::new(Node::Lambda(body))
    }

    /// `body` under this many lambdas.
    pub fn lambdas(count: usize, body: Self) -> Self {
        (0..count).fold(body, |body, _| Self::lambda(body))
    }

    /// `(function argument...)`
    pub fn apply(function: Self, arguments: impl IntoIterator<Item = Self>) -> Self {
        arguments.into_iter().fold(function, |function, argument| Self::new(Node::Apply(function, argument)))
    }

    /// `#body`, for a closed body.
    pub fn entry(body: Self) -> Self {
        Self::new(Node::Entry(body))
    }

    /// The top of the term.
    pub fn node(&self) -> &Node {
        &self.0.node
    }

    /// How many lambdas it would take to close the term.
    pub fn free_variables(&self) -> usize {
        self.0.free
    }

    /// How many variables, primitives, literals and entries it has; an entry counts as one.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// The function at the head of an application, and its arguments in order.
    pub fn spine(&self) -> (&Self, Vec<&Self>) {
        let (mut head, mut arguments) = (self, Vec::new());
        while let Node::Apply(function, argument) = head.node() {
            arguments.push(argument);
            head = function;
        }
        arguments.reverse();
        (head, arguments)
    }

    /// How many lambdas the term starts with, and what is under them.
    pub fn under_lambdas(&self) -> (usize, &Self) {
        let (mut count, mut body) = (0, self);
        while let Node::Lambda(inner) = body.node() {
            (count, body) = (count + 1, inner);
        }
        (count, body)
    }

    /// The term and its parts in preorder, without looking inside entries.
    pub fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let term = waiting.pop()?;
            match term.node() {
                Node::Lambda(body) => waiting.push(body),
                Node::Apply(function, argument) => waiting.extend([argument, function]),
                _ => {}
            }
            Some(term)
        })
    }

    /// Whether this primitive, literal or entry occurs in the term or in an entry that it calls.
    pub fn uses(&self, part: &Self) -> bool {
        self.subterms().any(|term| term == part || matches!(term.node(), Node::Entry(body) if body.uses(part)))
    }

    /// The term as it reads under `by` more lambdas.
    pub fn shifted(&self, by: usize) -> Self {
        if by == 0 { self.clone() } else { self.map_free(0, &mut |index, depth| Self::index(index + depth + by)) }
    }

    /// Replaces each free variable, given its index as seen from outside and the number of lambdas above it.
    fn map_free(&self, depth: usize, replace: &mut impl FnMut(usize, usize) -> Self) -> Self {
        match self.node() {
            _ if self.free_variables() <= depth => self.clone(),
            Node::Index(index) => replace(index - depth, depth),
            Node::Lambda(body) => Self::lambda(body.map_free(depth + 1, replace)),
            Node::Apply(f, x) => Self::apply(f.map_free(depth, replace), [x.map_free(depth, replace)]),
            _ => self.clone(),
        }
    }

    /// The body of a lambda with `argument` in place of its variable.
    pub fn substituted(&self, argument: &Self) -> Self {
        self.map_free(0, &mut |index, depth| match index {
            0 => argument.shifted(depth),
            _ => Self::index(index + depth - 1),
        })
    }

    /// What a function gives for `count` new variables: its body under that many lambdas, η-expanded if it has fewer.
    pub fn opened(&self, count: usize) -> Self {
        (0..count).fold(self.clone(), |function, _| match function.node() {
            Node::Lambda(body) => body.clone(),
            _ => Self::apply(function.shifted(1), [Self::index(0)]),
        })
    }

    /// The β-normal form with every entry replaced by its body; `None` if that grows without reason.
    pub fn expanded(&self) -> Option<Self> {
        Reduction { steps: REDUCTION_STEPS, expand: true }.normal(self, 0)
    }

    /// The β-normal form with entries kept; `None` if that grows without reason.
    pub fn reduced(&self) -> Option<Self> {
        Reduction { steps: REDUCTION_STEPS, expand: false }.normal(self, 0)
    }
}

struct Reduction {
    steps: usize,
    expand: bool,
}

impl Reduction {
    fn normal(&mut self, term: &Term, depth: usize) -> Option<Term> {
        self.steps = self.steps.checked_sub(1).filter(|_| depth < REDUCTION_DEPTH)?;
        match term.node() {
            Node::Lambda(body) => Some(Term::lambda(self.normal(body, depth + 1)?)),
            Node::Entry(body) if self.expand => self.normal(body, depth + 1),
            Node::Apply(function, argument) => {
                let (function, argument) = (self.normal(function, depth + 1)?, self.normal(argument, depth + 1)?);
                match function.node() {
                    Node::Lambda(body) => self.normal(&body.substituted(&argument), depth + 1),
                    _ => Some(Term::apply(function, [argument])),
                }
            }
            _ => Some(term.clone()),
        }
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.node() == other.node())
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}
