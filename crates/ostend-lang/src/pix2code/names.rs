//! The names that may stand in place of integers.

use ostend_scene::{Attribute, Schema};

use super::interpreter::normal_form;
use super::primitive::{not_an_integer, vocabulary};
use crate::{Literal, Node, ParseError, Term, sexpr, text};

/// The first columns of an object.
pub(super) const EDGES: [&str; 4] = ["xmin", "ymin", "xmax", "ymax"];

/// The attribute in a column of an object.
pub(super) fn attribute(schema: &Schema, column: i32) -> Option<&Attribute> {
    schema.attributes.get(usize::try_from(column).ok()?.checked_sub(EDGES.len())?)
}

/// The names of an object's columns, in order.
pub(super) fn columns(schema: &Schema) -> impl Iterator<Item = &str> {
    EDGES.into_iter().chain(schema.attributes.iter().map(|attribute| attribute.name.as_str()))
}

/// The name of a value in a column.
pub(super) fn value(schema: &Schema, column: i32, value: i32) -> Option<&str> {
    attribute(schema, column)?.values.get(usize::try_from(value).ok()?).map(String::as_str)
}

/// Every integer that a word, an `:attribute` or a `"value"` could stand for.
pub(super) fn meanings(leaf: &Term, schema: &Schema) -> Vec<usize> {
    let as_column = |name: &str| (0..).zip(columns(schema)).filter(|it| it.1 == name).map(|it| it.0).collect();
    let as_value = |name: &str| Vec::from_iter(schema.attributes.iter().filter_map(|it| it.position(name)));
    let mut integers: Vec<usize> = match leaf.node() {
        Node::Primitive(name) => [as_column(name), as_value(name)].concat(),
        Node::Literal(Literal::Attribute(name)) => as_column(name),
        Node::Literal(Literal::Value(name)) => as_value(name),
        _ => Vec::new(),
    };
    integers.sort_unstable();
    integers.dedup();
    integers
}

/// The primitive or the integers that a word stands for: an attribute is only its column, and a value its position.
pub fn named_by(word: &str, schema: &Schema) -> Vec<Term> {
    let integers = meanings(&Term::primitive(word), schema).into_iter().map(|integer| Term::number(integer as f32));
    super::productions().into_iter().filter(|production| production.to_string() == word).chain(integers).collect()
}

fn resolved(leaf: Term, schema: &Schema) -> Result<Term, String> {
    let name = match leaf.node() {
        Node::Primitive(name) if vocabulary().primitive(name).is_none() => name,
        Node::Literal(Literal::Attribute(name) | Literal::Value(name)) => name,
        Node::Literal(_) if leaf.integer().is_none() => return Err(not_an_integer(&leaf)),
        _ => return Ok(leaf),
    };
    match meanings(&leaf, schema)[..] {
        [integer] => Ok(Term::number(integer as f32)),
        [first, second, ..] => Err(format!("`{name}` could be {first} or {second}; write the integer")),
        [] if &**name == "false" => Err("there is no `false`; write `(not true)`".to_owned()),
        [] => {
            let values = schema.attributes.iter().flat_map(|attribute| &attribute.values).map(String::as_str);
            let primitives = vocabulary().primitives().iter().map(|(name, _)| &**name);
            let hint = text::did_you_mean(name, primitives.chain(columns(schema)).chain(values));
            let cure = if hint.is_empty() && schema.attributes.is_empty() { "; names need a schema" } else { "" };
            Err(format!("unknown name `{name}`{hint}{cure}"))
        }
    }
}

/// Parses either notation, with no check of types.
pub(super) fn parse(text: &str, schema: &Schema) -> Result<Term, ParseError> {
    sexpr::parse(text, &|word| vocabulary().primitive(word).is_some(), &|leaf| resolved(leaf, schema))
}

/// Parses a library entry of any type, in either notation, with or without its `#`.
pub fn parse_entry(text: &str, schema: &Schema) -> Result<Term, ParseError> {
    let term = parse(text, schema)?;
    vocabulary().infer(&term).and_then(|_| normal_form(&term)).map_err(|error| error.located(text))?;
    Ok(if matches!(term.node(), Node::Entry(_)) { term } else { Term::entry(term) })
}
