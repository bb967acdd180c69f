//! Polymorphic types and their unification.

use std::fmt;
use std::sync::Arc;

use crate::Name;

/// A type. In the type of a primitive or an entry, each variable stands for any type.
#[derive(Clone, PartialEq, Eq)]
pub enum Type {
    /// `t0`, `t1` and so on.
    Variable(usize),
    /// A type with no parts, such as `int`.
    Base(Name),
    /// `list(t)`
    List(Arc<Type>),
    /// `argument -> result`
    Arrow(Arc<Type>, Arc<Type>),
}

impl Type {
    /// The base type of this name.
    pub fn base(name: &str) -> Self {
        Self::Base(name.into())
    }

    /// `list(element)`
    pub fn list(element: Self) -> Self {
        Self::List(Arc::new(element))
    }

    /// `argument -> result`
    pub fn arrow(argument: Self, result: Self) -> Self {
        Self::Arrow(Arc::new(argument), Arc::new(result))
    }

    /// The curried function from these arguments to `result`.
    pub fn function(arguments: &[&Self], result: &Self) -> Self {
        arguments.iter().rfold(result.clone(), |result, &argument| Self::arrow(argument.clone(), result))
    }

    /// The arguments of a curried function, and its result; no arguments for any other type.
    pub fn split(&self) -> (Vec<&Self>, &Self) {
        let (mut arguments, mut result) = (Vec::new(), self);
        while let Self::Arrow(argument, rest) = result {
            arguments.push(argument.as_ref());
            result = rest;
        }
        (arguments, result)
    }

    /// One more than the greatest variable; 0 if there is none.
    pub fn variables(&self) -> usize {
        match self {
            Self::Variable(variable) => variable + 1,
            Self::Base(_) => 0,
            Self::List(element) => element.variables(),
            Self::Arrow(argument, result) => argument.variables().max(result.variables()),
        }
    }

    /// The type with each variable replaced.
    pub fn map_variables(&self, replace: &mut impl FnMut(usize) -> Self) -> Self {
        match self {
            Self::Variable(variable) => replace(*variable),
            Self::Base(_) => self.clone(),
            Self::List(element) => Self::list(element.map_variables(replace)),
            Self::Arrow(argument, result) => {
                Self::arrow(argument.map_variables(replace), result.map_variables(replace))
            }
        }
    }

    /// The type with its variables numbered from 0 in order of appearance.
    pub fn canonical(&self) -> Self {
        let mut seen = Vec::new();
        self.map_variables(&mut |variable| {
            Self::Variable(seen.iter().position(|&known| known == variable).unwrap_or_else(|| {
                seen.push(variable);
                seen.len() - 1
            }))
        })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(variable) => write!(f, "t{variable}"),
            Self::Base(name) => f.write_str(name),
            Self::List(element) => write!(f, "list({element})"),
            Self::Arrow(argument, result) if matches!(**argument, Self::Arrow(..)) => {
                write!(f, "({argument}) -> {result}")
            }
            Self::Arrow(argument, result) => write!(f, "{argument} -> {result}"),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The most parts that the type of one variable may have. Types can double with each application, so without a limit
/// a short term could take for ever to check.
const MAX_TYPE_SIZE: usize = 256;

/// What is known about type variables so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unifier {
    bindings: Vec<Option<Type>>,
}

impl Unifier {
    /// A variable that nothing is known about.
    pub fn fresh(&mut self) -> Type {
        self.bindings.push(None);
        Type::Variable(self.bindings.len() - 1)
    }

    /// A polymorphic type with fresh variables. Every type that this unifier sees must come from here or have none.
    pub fn instantiate(&mut self, scheme: &Type) -> Type {
        let (first, count) = (self.bindings.len(), scheme.variables());
        self.bindings.resize(first + count, None);
        if count == 0 { scheme.clone() } else { scheme.map_variables(&mut |variable| Type::Variable(first + variable)) }
    }

    /// The type with all that is known filled in.
    pub fn resolve(&self, ty: &Type) -> Type {
        ty.map_variables(&mut |variable| match &self.bindings[variable] {
            Some(known) => self.resolve(known),
            None => Type::Variable(variable),
        })
    }

    fn top<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Type::Variable(variable) = ty
            && let Some(known) = &self.bindings[*variable]
        {
            ty = known;
        }
        ty
    }

    /// Whether `ty` is small and free of `variable`.
    fn can_bind(&self, variable: usize, ty: &Type, room: &mut usize) -> bool {
        *room = room.saturating_sub(1);
        *room > 0
            && match self.top(ty) {
                Type::Variable(other) => *other != variable,
                Type::Base(_) => true,
                Type::List(element) => self.can_bind(variable, element, room),
                Type::Arrow(a, b) => self.can_bind(variable, a, room) && self.can_bind(variable, b, room),
            }
    }

    /// Makes two types equal if they can be. After a failure, some variables may have been bound.
    #[must_use]
    pub fn unify(&mut self, a: &Type, b: &Type) -> bool {
        match (self.top(a).clone(), self.top(b).clone()) {
            (Type::Variable(a), Type::Variable(b)) if a == b => true,
            (Type::Variable(variable), other) | (other, Type::Variable(variable)) => {
                let possible = self.can_bind(variable, &other, &mut { MAX_TYPE_SIZE });
                self.bindings[variable] = possible.then_some(other);
                possible
            }
            (Type::Base(a), Type::Base(b)) => a == b,
            (Type::List(a), Type::List(b)) => self.unify(&a, &b),
            (Type::Arrow(a, r), Type::Arrow(b, s)) => self.unify(&a, &b) && self.unify(&r, &s),
            _ => false,
        }
    }
}
