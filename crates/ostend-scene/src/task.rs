//! Pix2Code task files: `[{"input": [[x0, y0, x1, y1, attribute, ...], ...], "output": true}, ...]`.

use std::path::Path;

use serde::Deserialize;
use smallvec::SmallVec;

use crate::scene::is_size;
use crate::{
    Attribute, BoundingBox, Error, Kind, Label, Object, Result, Scene, SceneSet, Schema, SchemaFile, Value, read_text,
    write_atomic_with,
};

const SHAPE: &str = r#"a task file looks like [{"input": [[x0, y0, x1, y1, 0, 2]], "output": true}]"#;
/// With no names, a column whose integers stay below this is a list of values, and any other a number.
const MOST_UNNAMED_VALUES: f32 = 1024.0;

#[derive(Deserialize)]
#[serde(expecting = "an example with `input` and `output`")]
struct Example {
    input: Vec<SmallVec<[f32; 8]>>,
    #[serde(default)]
    output: serde_json::Value,
}

/// Where a task file's names come from. `schema.json`, beside the file or one folder up, ranks between these two.
#[derive(Clone, Copy, Debug, Default)]
pub struct TaskNames<'a> {
    /// The schema that the user gave.
    pub given: Option<&'a SchemaFile>,
    /// The schema of the rule or model in use.
    pub fallback: Option<&'a SchemaFile>,
}

/// Reads a task file. With no names anywhere, column 4 is `attribute4` and its values are `0`, `1` and so on.
pub fn read_task(path: &Path, names: TaskNames<'_>) -> Result<SceneSet> {
    parse_task(path, &read_text(path)?, names)
}

pub(crate) fn parse_task(path: &Path, text: &str, names: TaskNames<'_>) -> Result<SceneSet> {
    let examples: Vec<Example> = serde_json::from_str(text).map_err(|error| Error::json(path, &error).cure(SHAPE))?;
    if examples.is_empty() {
        return Err(Error::new(path, "holds no examples").cure(SHAPE));
    }
    let beside = if names.given.is_none() { SchemaFile::find(path) } else { None };
    let beside = beside.as_deref().map(SchemaFile::read).transpose()?;
    let named = names.given.or(beside.as_ref()).or(names.fallback);
    let rows = || examples.iter().flat_map(|example| &example.input);
    let columns = rows().next().map(|row| row.len());

    let schema = match named.map(|file| &file.schema) {
        // A rule learnt without names has seen only some of the integers.
        Some(schema) if !is_unnamed(schema) || columns.is_none() => schema.clone(),
        _ => Schema::new((4..columns.unwrap_or(4)).map(|at| unnamed(at, rows().flat_map(|row| row.get(at)))).collect()),
    };
    let extent = |edge| rows().flat_map(|row| row.get(edge)).fold(1.0f32, |most, &at| most.max(at));
    let (width, height) = named.and_then(|file| file.size).unwrap_or_else(|| (extent(2), extent(3)));
    if !is_size(width, height) {
        return Err(
            Error::new(path, format_args!("its boxes reach to {width:e} by {height:e}")).cure("give them in pixels")
        );
    }

    let mut set = SceneSet { schema, ..SceneSet::default() };
    for (index, example) in examples.iter().enumerate() {
        let objects = example.input.iter().enumerate().map(|(at, row)| {
            object(path, row, columns, &set.schema).map_err(|error| error.at(format!("example {index}, object {at}")))
        });
        set.scenes.push(Scene::new(index.to_string(), width, height, objects.collect::<Result<_>>()?));
        set.labels.push(match (&example.output, example.output.as_f64()) {
            (serde_json::Value::Null, _) => None,
            (&serde_json::Value::Bool(truth), _) => Some(Label::Truth(truth)),
            (_, Some(bit @ (0.0 | 1.0))) => Some(Label::Truth(bit == 1.0)),
            (other, _) => {
                let error = Error::new(path, format_args!("`output` is {other}")).cure("write true or false");
                return Err(error.at(format_args!("example {index}")));
            }
        });
    }
    Ok(set)
}

fn is_unnamed(schema: &Schema) -> bool {
    schema.attributes.iter().zip(4..).all(|(attribute, column)| {
        attribute.name == format!("attribute{column}")
            && attribute.values.iter().zip(0u32..).all(|(value, position)| value.parse() == Ok(position))
    })
}

fn unnamed<'a>(column: usize, mut numbers: impl Iterator<Item = &'a f32>) -> Attribute {
    let name = format!("attribute{column}");
    let is_position = |number: f32| number.fract() == 0.0 && (0.0..MOST_UNNAMED_VALUES).contains(&number);
    match numbers.try_fold(0, |most, &number| is_position(number).then(|| most.max(number as usize))) {
        Some(most) => Attribute::ordered(name, (0..=most).map(|value| value.to_string())),
        None => Attribute::numeric(name),
    }
}

fn object(path: &Path, row: &[f32], columns: Option<usize>, schema: &Schema) -> Result<Object> {
    let &[x0, y0, x1, y1, ref numbers @ ..] = row else {
        return Err(Error::new(path, format_args!("has {} numbers, and a box alone needs 4", row.len())).cure(SHAPE));
    };
    if let Some(columns) = columns.filter(|&columns| columns != row.len()) {
        return Err(Error::new(path, format_args!("has {} numbers, but the first object has {columns}", row.len()))
            .cure("give every object the same numbers"));
    }
    if numbers.len() != schema.attributes.len() {
        let names: Vec<_> = schema.attributes.iter().map(|attribute| attribute.name.as_str()).collect();
        let cause = format!("has {} numbers after its box, but the schema names {names:?}", numbers.len());
        return Err(Error::new(path, cause).cure("give the schema of this file with --schema"));
    }
    if !row.iter().all(|number| number.is_finite()) {
        return Err(Error::new(path, "holds a number that is too large"));
    }
    if x1 < x0 || y1 < y0 {
        return Err(Error::new(path, format_args!("the box [{x0}, {y0}, {x1}, {y1}] is inverted"))
            .cure("write left, top, right, bottom"));
    }
    for (&number, Attribute { name, kind, values }) in numbers.iter().zip(&schema.attributes) {
        if *kind != Kind::Numeric && (number.fract() != 0.0 || number < 0.0 || number as usize >= values.len()) {
            let cause = format!("`{name}` is {number}, but the schema has {} values, counted from 0", values.len());
            return Err(Error::new(path, cause).cure("correct it, or give the schema of this file with --schema"));
        }
    }
    Ok(Object::new(BoundingBox::new(x0, y0, x1, y1), numbers.iter().map(|&number| Value::number(number))))
}

/// Writes a task file, with boxes rounded to whole pixels. It can hold neither missing values nor class names.
pub fn write_task(path: &Path, set: &SceneSet) -> Result<()> {
    let mut examples = Vec::with_capacity(set.scenes.len());
    for (scene, label) in set.scenes.iter().zip(&set.labels) {
        let refuse = |what| {
            Error::new(path, format_args!("a task file cannot hold the {what} of {}", scene.id))
                .cure("write a scene file instead")
        };
        let mut rows = Vec::with_capacity(scene.objects.len());
        for object in &scene.objects {
            let BoundingBox { x0, y0, x1, y1 } = object.bounds;
            let values = (0..set.schema.attributes.len()).map(|attribute| object.value(attribute));
            if values.clone().any(Value::is_missing) {
                return Err(refuse("missing values"));
            }
            let numbers = [x0, y0, x1, y1].map(f32::round).into_iter().chain(values.map(Value::as_f32));
            rows.push(format!("[{}]", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(",")));
        }
        let output = match label {
            Some(Label::Truth(truth)) => format!(r#","output":{truth}"#),
            Some(Label::Class(_)) => return Err(refuse("class")),
            None => String::new(),
        };
        examples.push(format!(r#"{{"input":[{}]{output}}}"#, rows.join(",")));
    }
    write_atomic_with(path, |out| writeln!(out, "[{}]", examples.join(",\n")))
}
