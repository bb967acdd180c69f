//! A schema that gains attributes and values as a file is read.

use rustc_hash::FxHashMap;

use crate::{Attribute, Attributes, MAX_ATTRIBUTES, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct GrowingSchema {
    schema: Attributes,
    attributes: FxHashMap<String, usize>,
    values: Vec<FxHashMap<String, usize>>,
}

impl GrowingSchema {
    pub fn starting_from(schema: &Attributes) -> Self {
        let mut this = Self::default();
        for attribute in &schema.attributes {
            this.push(attribute.clone());
        }
        this
    }

    pub fn schema(&self) -> &Attributes {
        &self.schema
    }

    /// The position of the attribute `name`, which `make` makes if it is new.
    #[inline]
    pub fn attribute(&mut self, name: &str, make: impl FnOnce() -> Attribute) -> Result<usize, String> {
        match self.attributes.get(name) {
            Some(&position) => Ok(position),
            None if self.values.len() >= MAX_ATTRIBUTES => {
                Err(format!("`{name}` is one more than the limit of {MAX_ATTRIBUTES} attributes"))
            }
            None => Ok(self.push(make())),
        }
    }

    #[inline]
    pub fn find(&self, attribute: usize, value: &str) -> Option<Value> {
        self.values[attribute].get(value).map(|&position| Value::named(position))
    }

    /// The named value, added after the others if it is new.
    #[inline]
    pub fn intern(&mut self, attribute: usize, value: &str) -> Value {
        self.find(attribute, value).unwrap_or_else(|| {
            let values = &mut self.schema.attributes[attribute].values;
            self.values[attribute].insert(value.to_owned(), values.len());
            values.push(value.to_owned());
            Value::named(values.len() - 1)
        })
    }

    fn push(&mut self, attribute: Attribute) -> usize {
        let position = self.values.len();
        self.attributes.insert(attribute.name.clone(), position);
        self.values.push(attribute.values.iter().cloned().zip(0..).collect());
        self.schema.attributes.push(attribute);
        position
    }
}
