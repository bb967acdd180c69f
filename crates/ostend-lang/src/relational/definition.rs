//! Named predicates: library entries, and those that users define.

use std::fmt;
use std::sync::{Arc, OnceLock};

use ostend_scene::{Scene, Schema};

use super::{Feature, Formula, Name, Variable};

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
    /// A predicate whose body has a free level for each object, and a [`Parameter::placeholder`] for anything else.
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

/// A definition with every argument but its objects filled in, which makes it a [`Feature`].
#[derive(Clone)]
pub struct Call {
    /// What is called.
    pub definition: Arc<Definition>,
    /// One for each parameter, with the objects counted from 0.
    arguments: Vec<Argument>,
    body: OnceLock<Option<Formula>>,
}

impl Formula {
    /// A definition applied to one argument for each of its parameters.
    pub fn call(definition: &Arc<Definition>, mut arguments: Vec<Argument>) -> Self {
        let levels =
            arguments.iter_mut().filter_map(|it| if let Argument::Object(level) = it { Some(level) } else { None });
        let objects = levels.zip(0..).map(|(level, own)| std::mem::replace(level, own)).collect();
        let call = Call { definition: definition.clone(), arguments, body: OnceLock::new() };
        Self::Holds(Feature::calling(call), objects)
    }

    /// The feature that it says holds, if it is no more than that.
    pub fn into_feature(self) -> Option<Feature> {
        if let Self::Holds(feature, _) = self { Some(feature) } else { None }
    }

    /// The call, if it is one.
    pub fn as_call(&self) -> Option<&Call> {
        if let Self::Holds(feature, _) = self { feature.call() } else { None }
    }
}

impl Call {
    /// The arguments, where it is applied to these objects.
    pub fn arguments(&self, objects: &[Variable]) -> impl Iterator<Item = Argument> {
        self.arguments.iter().map(|argument| match argument {
            Argument::Object(own) => Argument::Object(objects[usize::from(*own)]),
            constant => constant.clone(),
        })
    }

    /// The attributes and named values among its arguments.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.arguments
            .iter()
            .filter_map(|it| if let Argument::Attribute(name) | Argument::Value(name) = it { Some(name) } else { None })
    }

    /// The definition's body with the arguments filled in; `None` for a user's own code. It has a scope of its own: its
    /// free level `i` is the call's object `i`, and its binders over the others exclude none of the caller's.
    pub fn body(&self) -> Option<&Formula> {
        self.body.get_or_init(|| self.definition.body().map(|body| body.filled(&self.arguments))).as_ref()
    }

    pub(super) fn with_body(&self, body: Formula) -> Self {
        Self { definition: self.definition.clone(), arguments: self.arguments.clone(), body: Some(body).into() }
    }
}

impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        self.arguments == other.arguments
            && (Arc::ptr_eq(&self.definition, &other.definition) || self.definition == other.definition)
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{:?}", self.definition, self.arguments)
    }
}
