//! The figures that a well-typed term denotes.

use ostend_lang::{Literal, Node, Term};

use super::{Items, Program, readable};
use crate::error::excerpt;
use crate::geometry::{Census, FigureSet, Kit, ShapeId, letter};
use crate::{Error, Result};

/// The extension of `term`, which has passed the type check.
pub(crate) fn interpret(term: &Term, kit: &Kit, census: &Census) -> Result<FigureSet> {
    let term = term.expanded().ok_or_else(|| fault(term, "it grows too large when expanded"))?;
    let interpreter = Interpreter { kit, census };
    match split(&term) {
        ("rotate", arguments) => {
            let token = format!("{}+{}", name(arguments[0])?, number(arguments[1]));
            Ok(Program::Oriented(census.id(&kit.read(&token, 0)?.figure)).extension(census))
        }
        (_, arguments) => {
            let mut shapes = interpreter.shapes(arguments[0])?;
            shapes.dedup();
            Ok(census.rotations(&shapes))
        }
    }
}

struct Interpreter<'a> {
    kit: &'a Kit,
    census: &'a Census,
}

impl Interpreter<'_> {
    fn shape(&self, term: &Term) -> Result<ShapeId> {
        let stimulus = self.kit.read(&format!("{}+0", name(term)?), 0)?;
        Ok(self.census.shape_of(self.census.id(&stimulus.figure)))
    }

    /// A list of shapes, sorted, with its repeats.
    fn shapes(&self, term: &Term) -> Result<Items> {
        let (head, arguments) = split(term);
        let mut shapes = match head {
            "primitives" => self.census.shapes(1).collect(),
            "cons" => self.shapes(arguments[1])?.into_iter().chain([self.shape(arguments[0])?]).collect(),
            "without" => {
                let removed = self.shape(arguments[1])?;
                self.shapes(arguments[0])?.into_iter().filter(|&shape| shape != removed).collect()
            }
            "any" => self.gather(Program::Any(self.shapes(arguments[0])?)),
            "has" => self.gather(Program::Has(self.shapes(arguments[0])?)),
            "only" => self.gather(Program::Only(self.shapes(arguments[0])?)),
            "map" => self.map(arguments[0], arguments[1])?,
            _ => Items::new(),
        };
        shapes.sort_unstable();
        Ok(shapes)
    }

    fn gather(&self, program: Program) -> Items {
        let mut shapes: Items = program.extension(self.census).iter().map(|id| self.census.shape_of(id)).collect();
        shapes.dedup();
        shapes
    }

    fn map(&self, function: &Term, set: &Term) -> Result<Items> {
        let mut set_members = self.shapes(set)?;
        set_members.dedup();
        if function.uses(&Term::primitive("map")) || set_members.iter().any(|&shape| self.census.parts(shape) > 1) {
            return Err(fault(function, "a map goes over primitives only, and holds no other map"));
        }
        let mut shapes = Items::new();
        for slot in set_members {
            let call = Term::apply(function.clone(), [Term::primitive(&letter(slot as u8).to_string())]);
            shapes.extend(self.shapes(&call.reduced().ok_or_else(|| fault(function, "it grows too large"))?)?);
        }
        Ok(shapes)
    }
}

/// The token, less its angle, of a term of type shape.
fn name(term: &Term) -> Result<String> {
    match split(term) {
        ("join", arguments) if split(arguments[1]).0 == "join" => {
            Err(fault(term, "a join's second argument is one primitive; put the larger shape first"))
        }
        ("join", arguments) => Ok(format!("{}{}{}", name(arguments[0])?, name(arguments[1])?, number(arguments[2]))),
        (primitive, _) => Ok(primitive.to_owned()),
    }
}

fn number(term: &Term) -> f32 {
    if let Node::Literal(Literal::Number(number)) = term.node() { *number } else { f32::NAN }
}

fn split(term: &Term) -> (&str, Vec<&Term>) {
    let (head, arguments) = term.spine();
    (if let Node::Primitive(name) = head.node() { name } else { "" }, arguments)
}

fn fault(term: &Term, cause: &str) -> Error {
    Error::Program { program: excerpt(&readable(term)), cause: cause.into() }
}
