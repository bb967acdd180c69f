//! A program together with the schema that gives its integers their meaning.

use std::fmt;
use std::sync::Arc;

use ostend_scene::{BoundingBox, Conformer, Scene, Schema};

use super::{interpreter, names, vocabulary};
use crate::{Literal, Node, ParseError, RunError, Term, TermError};

/// The greatest [`Term::size`] of a program with its entries expanded.
pub const MAX_SIZE: usize = 2000;
/// The greatest integer that a program may spell.
pub const MAX_INTEGER: i32 = 10_000_000;

/// A scene as programs see it: for each object, its box in whole pixels and then its values. A named value is its
/// position in the schema, a number is rounded, and a missing value is -1.
pub fn rows(schema: &Schema, scene: &Scene) -> Vec<Vec<i32>> {
    let row = |object: &ostend_scene::Object| {
        let BoundingBox { x0, y0, x1, y1 } = object.bounds;
        let values = (0..schema.attributes.len()).map(|attribute| object.value(attribute).as_f32());
        let numbers = [x0, y0, x1, y1].into_iter().chain(values);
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

/// A term with its entries expanded, if that is within the limits.
pub(super) fn normal_form(term: &Term) -> Result<Term, TermError> {
    let normal = term.expanded().filter(|normal| normal.size() <= MAX_SIZE).ok_or_else(|| {
        let limit = format!("the limit is {MAX_SIZE} parts, with each entry written out");
        TermError::Unsupported(format!("the program is too large or nested too deeply: {limit}"))
    })?;
    let is_fraction =
        |part: &&Term| matches!(part.node(), Node::Literal(Literal::Number(_))) && part.integer().is_none();
    let fraction = normal.subterms().find(is_fraction).map(names::not_an_integer);
    fraction.map_or(Ok(normal), |message| Err(TermError::Unsupported(message)))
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
