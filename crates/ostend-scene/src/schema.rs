//! The attributes that objects and scenes can have.

use std::collections::HashSet;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

/// The most attributes that one input may have. Each object holds a slot for each.
pub const MAX_ATTRIBUTES: usize = 1024;

/// How an attribute's values compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Named values with no order.
    Categorical,
    /// Named values, listed from least to greatest.
    Ordered,
    /// A number.
    Numeric,
    /// Yes or no, held as the named values `false` and `true`.
    Flag,
}

/// One property of objects, such as a colour or a weight.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attribute {
    /// The name that rules use.
    pub name: String,
    /// How values compare.
    pub kind: Kind,
    /// The named values; empty for a numeric attribute.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

impl Attribute {
    /// An attribute with unordered named values.
    pub fn categorical<S: Into<String>>(name: impl Into<String>, values: impl IntoIterator<Item = S>) -> Self {
        Self { name: name.into(), kind: Kind::Categorical, values: values.into_iter().map(Into::into).collect() }
    }

    /// An attribute whose named values are listed from least to greatest.
    pub fn ordered<S: Into<String>>(name: impl Into<String>, values: impl IntoIterator<Item = S>) -> Self {
        Self { kind: Kind::Ordered, ..Self::categorical(name, values) }
    }

    /// An attribute that is a number.
    pub fn numeric(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: Kind::Numeric, values: Vec::new() }
    }

    /// A yes/no attribute.
    pub fn flag(name: impl Into<String>) -> Self {
        Self { kind: Kind::Flag, ..Self::categorical(name, ["false", "true"]) }
    }

    /// Where a named value stands in [`Self::values`].
    pub fn position(&self, value: &str) -> Option<usize> {
        self.values.iter().position(|known| known == value)
    }
}

/// A list of attributes. Values are held in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attributes {
    /// The attributes, each with a name of its own.
    pub attributes: Vec<Attribute>,
}

impl Attributes {
    /// The list of these attributes.
    pub fn new(attributes: Vec<Attribute>) -> Self {
        Self { attributes }
    }

    /// Where the attribute of this name stands.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.name == name)
    }

    /// The attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Says what is wrong with a list that did not come from a reader.
    pub fn check(&self) -> Result<(), String> {
        if self.attributes.len() > MAX_ATTRIBUTES {
            return Err(format!("the schema has more than the limit of {MAX_ATTRIBUTES} attributes"));
        }
        if let Some(name) = repeated(self.attributes.iter().map(|attribute| &attribute.name)) {
            return Err(format!("the schema has two attributes named `{name}`"));
        }
        for attribute in &self.attributes {
            if let Some(value) = repeated(attribute.values.iter()) {
                return Err(format!("the schema lists `{value}` twice for `{}`", attribute.name));
            }
            if attribute.kind == Kind::Flag && attribute.values != ["false", "true"] {
                return Err(format!("the flag `{}` must have the values `false` and `true`", attribute.name));
            }
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.attributes.is_empty()
    }
}

/// The attributes of a set of scenes: those of their objects, to which it dereferences, and their own.
///
/// Readers make only schemas that pass [`Self::check`]: each list has at most 1,024 attributes, no name or
/// value comes twice, and a flag's values are `false` and `true`.
///
/// ```
/// use ostend_scene::{Attribute, Schema};
///
/// let mut schema = Schema::new(vec![Attribute::flag("shiny")]);
/// assert_eq!((schema.position("shiny"), schema.check()), (Some(0), Ok(())));
/// schema.attributes.push(Attribute::numeric("shiny"));
/// assert!(schema.check().is_err());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schema {
    /// The attributes of objects.
    #[serde(flatten)]
    pub objects: Attributes,
    /// The attributes of whole scenes.
    #[serde(default, skip_serializing_if = "Attributes::is_empty")]
    pub scene: Attributes,
}

impl Schema {
    /// A schema of these attributes of objects.
    pub fn new(attributes: Vec<Attribute>) -> Self {
        Attributes { attributes }.into()
    }

    /// Says what is wrong with a schema that did not come from a reader.
    pub fn check(&self) -> Result<(), String> {
        self.objects.check().and_then(|()| self.scene.check())
    }

    /// Adds, after its own, the attributes of another schema that it lacks.
    pub fn widen(&mut self, other: &Self) {
        for (own, other) in [(&mut self.objects, &other.objects), (&mut self.scene, &other.scene)] {
            let new: Vec<_> = other.attributes.iter().filter(|it| own.position(&it.name).is_none()).cloned().collect();
            own.attributes.extend(new);
        }
    }
}

impl From<Attributes> for Schema {
    fn from(objects: Attributes) -> Self {
        Self { objects, scene: Attributes::default() }
    }
}

impl Deref for Schema {
    type Target = Attributes;

    fn deref(&self) -> &Attributes {
        &self.objects
    }
}

impl DerefMut for Schema {
    fn deref_mut(&mut self) -> &mut Attributes {
        &mut self.objects
    }
}

/// The first name that equals an earlier one.
pub(crate) fn repeated<'a>(mut names: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let mut seen = HashSet::new();
    names.find(|name| !seen.insert(*name))
}
