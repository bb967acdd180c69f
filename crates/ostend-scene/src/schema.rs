//! The attributes that objects can have.

use serde::{Deserialize, Serialize};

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

/// The attributes of a set of scenes. Objects hold their values in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schema {
    /// The attributes, each with a name of its own.
    pub attributes: Vec<Attribute>,
}

impl Schema {
    /// A schema of these attributes.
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
}
