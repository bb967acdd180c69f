//! Named predicates: library entries, and those that users define.

use std::fmt;
use std::sync::Arc;

use ostend_scene::{Scene, Schema};

use super::{Formula, Name, Variable};

/// A predicate on one object or two that a user computes in their own code.
pub trait Predicate: Send + Sync {
    /// Whether it holds of the scene's objects at these positions.
    fn holds(&self, schema: &Schema, scene: &Scene, objects: &[usize]) -> bool;
}

/// A named predicate. Two definitions are equal if they have one name and one body.
#[derive(Clone)]
pub struct Definition {
    /// The name that rules use.
    pub name: Name,
    /// How many objects it takes.
    pub objects: Variable,
    body: Body,
}

#[derive(Clone)]
enum Body {
    Formula(Formula),
    External(Arc<dyn Predicate>),
}

impl Definition {
    /// A predicate whose body has the levels `0..objects` free.
    pub fn new(name: &str, objects: Variable, body: Formula) -> Self {
        Self { name: name.into(), objects, body: Body::Formula(body) }
    }

    /// A predicate that a user's code computes.
    pub fn external(name: &str, objects: Variable, predicate: Arc<dyn Predicate>) -> Self {
        Self { name: name.into(), objects, body: Body::External(predicate) }
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && match (&self.body, &other.body) {
                (Body::Formula(a), Body::Formula(b)) => a == b,
                (Body::External(_), Body::External(_)) => true,
                _ => false,
            }
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// What a call hands to a definition.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A bound object.
    Object(Variable),
    /// The name of an attribute.
    Attribute(Name),
    /// A named value.
    Value(Name),
    /// A constant.
    Number(f32),
}

/// A definition applied to arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// What is called.
    pub definition: Arc<Definition>,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
}

/// What a call stands for.
pub enum Meaning<'a> {
    /// A formula in a scope of its own: its free level `i` is the call's object `i`, and its binders over the others
    /// exclude those objects and none of the caller's.
    Formula(Formula),
    /// A user's code, which takes the call's objects.
    External(&'a dyn Predicate),
}

impl Call {
    /// The objects among the arguments, in order.
    pub fn objects(&self) -> impl Iterator<Item = Variable> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Object(level) => Some(*level),
            _ => None,
        })
    }

    /// The definition's body, with every argument but the objects filled in.
    pub fn meaning(&self) -> Meaning<'_> {
        match &self.definition.body {
            Body::Formula(body) => Meaning::Formula(body.clone()),
            Body::External(predicate) => Meaning::External(predicate.as_ref()),
        }
    }
}
