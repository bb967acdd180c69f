//! Writing scene files.

use std::io::{self, Write};
use std::path::Path;

use super::VERSION;
use crate::{
    Attribute, BoundingBox, Kind, Label, Object, Outline, Result, Scene, SceneSet, Schema, Value, write_atomic_with,
};

/// Writes scenes of one schema, a line each. Give it a buffered writer.
#[derive(Debug)]
pub struct SceneWriter<W> {
    out: W,
    objects: Vec<Spelling>,
    scene: Vec<Spelling>,
    /// The `order` field with its comma, or nothing.
    order: String,
}

/// An attribute's name and values as JSON.
#[derive(Debug)]
struct Spelling {
    name: String,
    values: Option<Vec<String>>,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl<W: Write> SceneWriter<W> {
    /// A writer of scenes whose values refer to `schema`.
    pub fn new(out: W, schema: &Schema) -> Self {
        let mut orders = Vec::new();
        let mut spelling = |attribute: &Attribute| {
            let name = quoted(&attribute.name);
            let spell = |value: &String| if attribute.kind == Kind::Flag { value.clone() } else { quoted(value) };
            let values: Vec<_> = attribute.values.iter().map(spell).collect();
            if attribute.kind == Kind::Ordered {
                orders.push(format!("{name}:[{}]", values.join(",")));
            }
            Spelling { name, values: (attribute.kind != Kind::Numeric).then_some(values) }
        };
        let [objects, scene] =
            [&schema.objects, &schema.scene].map(|list| list.attributes.iter().map(&mut spelling).collect());
        let order = if orders.is_empty() { String::new() } else { format!(r#","order":{{{}}}"#, orders.join(",")) };
        Self { out, objects, scene, order }
    }

    /// Writes one line.
    pub fn write(&mut self, scene: &Scene, label: Option<&Label>) -> io::Result<()> {
        write!(self.out, r#"{{"id":{},"width":{},"height":{}"#, quoted(&scene.id), scene.width, scene.height)?;
        match label {
            Some(Label::Truth(truth)) => write!(self.out, r#","label":{truth}"#)?,
            Some(Label::Class(name)) => write!(self.out, r#","label":{}"#, quoted(name))?,
            None => {}
        }
        let has_values = scene.values.iter().any(|value| !value.is_missing());
        if has_values || scene.objects.iter().any(|object| object.bounds.is_none() || object.outline.is_some()) {
            write!(self.out, r#","version":{VERSION}"#)?;
        }
        if has_values {
            self.out.write_all(br#","scene":"#)?;
            write_values(&mut self.out, &self.scene, &scene.values)?;
        }
        self.out.write_all(br#","objects":["#)?;
        for (index, object) in scene.objects.iter().enumerate() {
            self.out.write_all(if index == 0 { b"" } else { b"," })?;
            self.write_object(object)?;
        }
        writeln!(self.out, "]{}}}", self.order)
    }

    fn write_object(&mut self, object: &Object) -> io::Result<()> {
        let BoundingBox { x0, y0, x1, y1 } = object.bounds;
        self.out.write_all(b"{")?;
        if !object.bounds.is_none() {
            write!(self.out, r#""box":[{x0},{y0},{x1},{y1}],"#)?;
        }
        if let Some(Outline { polygon, points }) = object.outline.as_deref() {
            let polygon: Vec<_> = polygon.iter().map(|(x, y)| format!("[{x},{y}]")).collect();
            let points: Vec<_> = points.iter().map(|(name, (x, y))| format!("{}:[{x},{y}]", quoted(name))).collect();
            write!(self.out, r#""polygon":[{}],"points":{{{}}},"#, polygon.join(","), points.join(","))?;
        }
        self.out.write_all(br#""attributes":"#)?;
        write_values(&mut self.out, &self.objects, &object.values)?;
        write!(self.out, r#","score":{}}}"#, object.score)
    }

    /// The writer underneath, to flush.
    pub fn into_inner(self) -> W {
        self.out
    }
}

fn write_values(out: &mut impl Write, attributes: &[Spelling], values: &[Value]) -> io::Result<()> {
    out.write_all(b"{")?;
    let present = attributes.iter().zip(values).filter(|(_, value)| value.as_f32().is_finite());
    for (index, (Spelling { name, values }, value)) in present.enumerate() {
        write!(out, "{}{name}:", if index == 0 { "" } else { "," })?;
        match values {
            None => write!(out, "{}", value.as_f32())?,
            Some(values) => {
                let spelt = value.position().and_then(|position| values.get(position));
                let spelt = spelt.ok_or_else(|| io::Error::other(format!("{name} has a value outside its schema")))?;
                out.write_all(spelt.as_bytes())?;
            }
        }
    }
    out.write_all(b"}")
}

/// Writes a whole scene file.
pub fn write_scene_file(path: &Path, set: &SceneSet) -> Result<()> {
    write_atomic_with(path, |out| {
        let mut writer = SceneWriter::new(out, &set.schema);
        set.scenes.iter().zip(&set.labels).try_for_each(|(scene, label)| writer.write(scene, label.as_ref()))
    })
}
