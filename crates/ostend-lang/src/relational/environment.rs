//! What the names in a rule may refer to.

use std::sync::Arc;

use ostend_scene::Schema;

use super::{Definition, Formula, Percept, decode};
use crate::{Term, TermError, text};

/// What the names in a rule may refer to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Environment<'a> {
    /// The attributes and values; with none, any name is taken on trust.
    pub schema: Option<&'a Schema>,
    /// The definitions that a rule may call.
    pub definitions: &'a [Arc<Definition>],
}

impl<'a> Environment<'a> {
    /// An environment with this schema and no definitions.
    pub fn of(schema: &'a Schema) -> Self {
        Self { schema: Some(schema), definitions: &[] }
    }

    /// The rule that a term stands for. An entry takes the name of the known definition that it equals, else a new one.
    pub fn formula(&self, term: &Term) -> Result<Formula, TermError> {
        decode::rule(term, self.definitions)
    }

    /// The definition that an entry stands for, with or without its `#`.
    ///
    /// Its lambdas may come in any order, and take the scene, objects, attributes, values and numbers.
    pub fn definition(&self, name: &str, entry: &Term) -> Result<Definition, TermError> {
        decode::definition(name, entry, self.definitions)
    }

    /// Names the first attribute or value of a formula that the schema lacks.
    pub fn check(&self, formula: &Formula) -> Result<(), String> {
        let (Some(schema), names) = (self.schema, formula.names()) else { return Ok(()) };
        let is_listed = |name: &str| Percept::named(name).is_none();
        if let Some(name) = names.attributes.iter().find(|name| schema.attribute(name).is_none() && is_listed(name)) {
            let hint = text::did_you_mean(name, schema.attributes.iter().map(|known| known.name.as_str()));
            return Err(format!("there is no attribute `{name}`{hint}"));
        }
        if let Some(name) =
            names.scene_attributes.iter().find(|name| schema.scene.attribute(name).is_none() && is_listed(name))
        {
            return Err(format!("scenes have no attribute `{name}`"));
        }
        for (name, value) in &names.values {
            if let Some(attribute) = schema.attribute(name).filter(|known| known.position(value).is_none()) {
                let hint = text::did_you_mean(value, attribute.values.iter().map(String::as_str));
                return Err(format!("`{name}` has no value `{value}`{hint}"));
            }
        }
        Ok(())
    }
}
