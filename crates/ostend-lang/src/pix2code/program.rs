//! A program together with the schema that gives its integers their meaning.

use std::fmt;
use std::sync::Arc;

use ostend_scene::{Conformer, Scene, Schema};

use super::interpreter::{self, normal_form};
use super::{names, vocabulary};
use crate::{ParseError, RunError, Term, TermError};

/// A scene as programs see it: for each object, its box in whole pixels and then its values. A named value is its
/// position in the schema, a number is rounded, and a missing value is -1.
pub fn rows(schema: &Schema, scene: &Scene) -> Vec<Vec<i32>> {
    let row = |object: &ostend_scene::Object| {
        let values = (0..schema.attributes.len()).map(|attribute| object.value(attribute).as_f32());
        let numbers = object.bounds.edges().into_iter().chain(values);
        numbers.map(|number| if number.is_nan() { -1 } else { number.round() as i32 }).collect()
    };
    scene.objects.iter().map(row).collect()
}

/// A well-typed program. It prints with its entries expanded and names in place of integers.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    term: Term,
    normal: Term,
    schema: Arc<Schema>,
}

impl Program {
    /// Checks that a term is a program, whose integers refer to this schema.
    pub fn new(term: Term, schema: &Schema) -> Result<Self, TermError> {
        vocabulary().check(&term)?;
        Ok(Self { normal: normal_form(&term)?, term, schema: Arc::new(schema.clone()) })
    }

    /// Parses either notation; the schema's names may stand for integers.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, ParseError> {
        Self::new(names::parse(text, schema)?, schema).map_err(|error| error.located(text))
    }

    /// The program with its entries.
    pub fn term(&self) -> &Term {
        &self.term
    }

    /// The schema that its integers refer to.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn prepare(&self, schema: &Schema) -> Prepared {
        let conformer = (*schema != *self.schema).then(|| Conformer::new(schema, &self.schema));
        Prepared { program: self.clone(), conformer }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::named(&self.normal, &self.schema))
    }
}

/// A program made ready for scenes of some schema, which need not be its own.
pub(crate) struct Prepared {
    program: Program,
    conformer: Option<Conformer>,
}

impl Prepared {
    pub fn holds(&self, scene: &Scene) -> Result<bool, RunError> {
        let restated = self.conformer.as_ref().map(|conformer| {
            let mut scene = scene.clone();
            conformer.apply(&mut scene);
            scene
        });
        interpreter::run(&self.program.normal, &rows(&self.program.schema, restated.as_ref().unwrap_or(scene)))
    }
}
