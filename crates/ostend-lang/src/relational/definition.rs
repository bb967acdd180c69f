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

/// What a definition takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Parameter {
    /// An object. The first such parameter is level 0 of the body, the second is level 1, and so on.
    Object,
    /// The name of an attribute.
    Attribute,
    /// A named value.
    Value,
    /// A constant. Its placeholder stands in the body as a named value does.
    Number,
}

impl Parameter {
    /// Every kind of parameter.
    pub const ALL: [Self; 4] = [Self::Object, Self::Attribute, Self::Value, Self::Number];

    /// The name that stands in a body for the parameter at this position. No text can spell it.
    pub fn placeholder(position: usize) -> Name {
        format!("\0{position}").into()
    }

    /// The position of the parameter that a name stands for, if it is a placeholder.
    pub fn position_of(name: &str) -> Option<usize> {
        name.strip_prefix('\0')?.parse().ok()
    }

    /// The word that declares it, which is also the name of its type.
    pub fn word(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Attribute => "attribute",
            Self::Value => "value",
            Self::Number => "number",
        }
    }
}

/// A named predicate. Two definitions are equal if they have one name and one body.
#[derive(Clone)]
pub struct Definition {
    /// The name that rules use.
    pub name: Name,
    /// How many objects it takes.
    pub objects: Variable,
    parameters: Vec<Parameter>,
    body: Body,
    expanded_size: usize,
}

#[derive(Clone)]
enum Body {
    Formula(Formula),
    External(Arc<dyn Predicate>),
}

impl Definition {
    /// A predicate whose body has the levels `0..objects` free.
    pub fn new(name: &str, objects: Variable, body: Formula) -> Self {
        Self::template(name, vec![Parameter::Object; objects.into()], body)
    }

    /// A predicate that may also take attributes, values and numbers: see [`Parameter::placeholder`].
    pub fn template(name: &str, parameters: Vec<Parameter>, body: Formula) -> Self {
        let objects = parameters.iter().filter(|&&parameter| parameter == Parameter::Object).count() as Variable;
        Self { name: name.into(), objects, parameters, expanded_size: body.expanded_size(), body: Body::Formula(body) }
    }

    /// A predicate that a user's code computes.
    pub fn external(name: &str, objects: Variable, predicate: Arc<dyn Predicate>) -> Self {
        let parameters = vec![Parameter::Object; objects.into()];
        Self { name: name.into(), objects, parameters, body: Body::External(predicate), expanded_size: 0 }
    }

    /// What it takes, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The body, with placeholders; `None` for a user's own code.
    pub fn body(&self) -> Option<&Formula> {
        match &self.body {
            Body::Formula(body) => Some(body),
            Body::External(_) => None,
        }
    }

    /// The user's own code, if that is what computes it.
    pub fn predicate(&self) -> Option<&Arc<dyn Predicate>> {
        match &self.body {
            Body::Formula(_) => None,
            Body::External(predicate) => Some(predicate),
        }
    }

    /// The body's [`Formula::expanded_size`].
    pub fn expanded_size(&self) -> usize {
        self.expanded_size
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && self.parameters == other.parameters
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

impl Formula {
    /// A definition applied to one argument for each of its parameters.
    pub fn call(definition: &Arc<Definition>, arguments: Vec<Argument>) -> Self {
        Self::Call(Arc::new(Call { definition: definition.clone(), arguments }))
    }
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
            Body::Formula(body) => Meaning::Formula(body.filled(&self.arguments)),
            Body::External(predicate) => Meaning::External(predicate.as_ref()),
        }
    }
}
