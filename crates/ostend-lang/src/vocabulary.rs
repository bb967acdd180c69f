//! Sets of typed primitives, and type inference over them.

use crate::types::Unifier;
use crate::{Literal, Name, Node, ParseError, Term, TermError, Type, sexpr, text};

/// The primitives that programs are made of, with their types.
///
/// ```
/// use ostend_lang::{Type, Vocabulary};
///
/// let (int, any) = (Type::base("int"), Type::Variable(0));
/// let vocabulary = Vocabulary::new("lists", Type::list(int.clone()))
///     .with_numbers(int)
///     .with("single", Type::arrow(any.clone(), Type::list(any)));
/// let term = vocabulary.parse("(single (single 3))")?;
/// assert_eq!(vocabulary.infer(&term)?.to_string(), "list(list(int))");
/// assert!(vocabulary.check(&term).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    name: Name,
    request: Type,
    primitives: Vec<(Name, Type)>,
    numbers: Option<Type>,
    names: Option<(Type, Type)>,
}

impl Vocabulary {
    /// A vocabulary with no primitives yet, whose programs have the type `request`.
    pub fn new(name: &str, request: Type) -> Self {
        Self { name: name.into(), request, primitives: Vec::new(), numbers: None, names: None }
    }

    /// Adds a primitive.
    pub fn with(mut self, name: &str, ty: Type) -> Self {
        self.primitives.push((name.into(), ty));
        self
    }

    /// Allows numeric literals, of this type.
    pub fn with_numbers(self, ty: Type) -> Self {
        Self { numbers: Some(ty), ..self }
    }

    /// Allows the names of attributes and values as literals, of these types.
    pub fn with_names(self, attribute: Type, value: Type) -> Self {
        Self { names: Some((attribute, value)), ..self }
    }

    /// The type of a whole program.
    pub fn request(&self) -> &Type {
        &self.request
    }

    /// The primitives, in the order they were added.
    pub fn primitives(&self) -> &[(Name, Type)] {
        &self.primitives
    }

    /// The type of the primitive of this name.
    pub fn primitive(&self, name: &str) -> Option<&Type> {
        self.primitives.iter().find(|(known, _)| **known == *name).map(|(_, ty)| ty)
    }

    /// The type of a primitive or a literal.
    pub(crate) fn leaf(&self, term: &Term) -> Result<&Type, TermError> {
        let known = match term.node() {
            Node::Primitive(name) => self.primitive(name),
            Node::Literal(Literal::Number(_)) => self.numbers.as_ref(),
            Node::Literal(Literal::Attribute(_)) => self.names.as_ref().map(|(attribute, _)| attribute),
            Node::Literal(Literal::Value(_)) => self.names.as_ref().map(|(_, value)| value),
            _ => None,
        };
        known.ok_or_else(|| {
            let name = term.to_string();
            let hint = text::did_you_mean(&name, self.primitives.iter().map(|(known, _)| &**known));
            TermError::Unsupported(format!("`{name}` is not in the {} vocabulary{hint}", self.name))
        })
    }

    /// Parses an s-expression and points at any name that the vocabulary lacks. It does not check types.
    pub fn parse(&self, text: &str) -> Result<Term, ParseError> {
        let known = |leaf: Term| self.leaf(&leaf).map(|_| leaf.clone()).map_err(|error| error.to_string());
        sexpr::parse(text, &|word| self.primitive(word).is_some(), &known)
    }

    /// The most general type of a closed term.
    pub fn infer(&self, term: &Term) -> Result<Type, TermError> {
        let mut inference = Inference::new(self);
        let ty = inference.infer(term)?;
        Ok(inference.unifier.resolve(&ty).canonical())
    }

    /// Checks that a term is a whole program.
    pub fn check(&self, term: &Term) -> Result<(), TermError> {
        let mut inference = Inference::new(self);
        let (found, expected) = (inference.infer(term)?, inference.unifier.instantiate(&self.request));
        inference.expect(term, &found, &expected)
    }
}

struct Inference<'a> {
    vocabulary: &'a Vocabulary,
    unifier: Unifier,
    scope: Vec<Type>,
}

impl<'a> Inference<'a> {
    fn new(vocabulary: &'a Vocabulary) -> Self {
        Self { vocabulary, unifier: Unifier::default(), scope: Vec::new() }
    }

    fn expect(&mut self, term: &Term, found: &Type, expected: &Type) -> Result<(), TermError> {
        if self.unifier.unify(found, expected) {
            return Ok(());
        }
        let shown = |ty| self.unifier.resolve(ty).canonical().to_string();
        let term = term.to_string().chars().take(120).collect();
        Err(TermError::Mismatch { term, found: shown(found), expected: shown(expected) })
    }

    fn infer(&mut self, term: &Term) -> Result<Type, TermError> {
        Ok(match term.node() {
            Node::Index(index) => self.scope.iter().rev().nth(*index).ok_or(TermError::Unbound(*index))?.clone(),
            Node::Primitive(_) | Node::Literal(_) => self.unifier.instantiate(self.vocabulary.leaf(term)?),
            Node::Entry(body) => self.unifier.instantiate(&self.vocabulary.infer(body)?),
            Node::Lambda(body) => {
                let variable = self.unifier.fresh();
                self.scope.push(variable.clone());
                let result = self.infer(body)?;
                self.scope.pop();
                Type::arrow(variable, result)
            }
            Node::Apply(function, argument) => {
                let (parameter, result) = (self.unifier.fresh(), self.unifier.fresh());
                let found = self.infer(function)?;
                self.expect(function, &found, &Type::arrow(parameter.clone(), result.clone()))?;
                let found = self.infer(argument)?;
                self.expect(argument, &found, &parameter)?;
                result
            }
        })
    }
}
