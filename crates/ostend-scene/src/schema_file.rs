//! `schema.json`: the names behind a task file's integers, and the size of its images.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::folder_of;
use crate::json::parse_versioned;
use crate::scene::is_size;
use crate::schema::repeated;
use crate::{Attribute, Error, Kind, Result, Schema, read_text, write_atomic};

const VERSION: u64 = 1;
const SHAPE: &str = r#"a schema looks like {"width": 640, "height": 480, "attributes": [{"name": "size", "values": ["small", "large"], "ordered": true}]}"#;

/// A schema and, if known, the size of the images that it describes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SchemaFile {
    /// The attributes, in the order of a task file's columns.
    pub schema: Schema,
    /// The images' width and height in pixels.
    pub size: Option<(f32, f32)>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f32>,
    attributes: Vec<StoredAttribute>,
}

#[derive(Serialize, Deserialize)]
struct StoredAttribute {
    name: String,
    #[serde(default)]
    values: Vec<String>,
    #[serde(default)]
    ordered: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
}

impl StoredAttribute {
    fn into_attribute(self) -> Result<Attribute, String> {
        let name = self.name;
        let is_unsound = |text: &&String| text.is_empty() || text.trim() != *text;
        if let Some(text) = std::iter::once(&name).chain(&self.values).find(is_unsound) {
            return Err(format!(
                "the name {text:?} is empty or has a space at an end, so no rule's word would match it"
            ));
        }
        match self.kind.unwrap_or(if self.ordered { Kind::Ordered } else { Kind::Categorical }) {
            Kind::Numeric => Ok(Attribute::numeric(name)),
            Kind::Flag => Ok(Attribute::flag(name)),
            _ if self.values.is_empty() => Err(format!(r#"`{name}` needs "values", or "kind": "numeric" or "flag""#)),
            kind => match repeated(self.values.iter()) {
                Some(value) => Err(format!("`{name}` lists the value `{value}` twice")),
                None => Ok(Attribute { name, kind, values: self.values }),
            },
        }
    }
}

impl SchemaFile {
    /// Reads a schema file.
    pub fn read(path: &Path) -> Result<Self> {
        let stored: Stored = parse_versioned(path, read_text(path)?.as_bytes(), VERSION, |error| error.cure(SHAPE))?;
        if let Some(name) = repeated(stored.attributes.iter().map(|attribute| &attribute.name)) {
            return Err(Error::new(path, format_args!("two attributes are named `{name}`")).cure("rename one"));
        }
        let size = match (stored.width, stored.height) {
            (None, None) => None,
            (Some(width), Some(height)) if is_size(width, height) => Some((width, height)),
            _ => return Err(Error::new(path, "`width` and `height` must both be above 0, and in pixels").cure(SHAPE)),
        };
        let attributes: Result<_, _> = stored.attributes.into_iter().map(StoredAttribute::into_attribute).collect();
        Ok(Self { schema: Schema::new(attributes.map_err(|cause| Error::new(path, cause))?), size })
    }

    /// The `schema.json` beside a task file or one folder up.
    pub fn find(task: &Path) -> Option<PathBuf> {
        let folder = folder_of(task);
        let above = if folder.file_name().is_some() { folder_of(folder).to_owned() } else { folder.join("..") };
        [folder, &above].into_iter().map(|folder| folder.join("schema.json")).find(|path| path.is_file())
    }

    /// Writes a schema file.
    pub fn write(&self, path: &Path) -> Result<()> {
        let attributes = self.schema.attributes.iter().map(|attribute| StoredAttribute {
            name: attribute.name.clone(),
            values: attribute.values.clone(),
            ordered: attribute.kind == Kind::Ordered,
            kind: matches!(attribute.kind, Kind::Numeric | Kind::Flag).then_some(attribute.kind),
        });
        let (width, height) = self.size.unzip();
        let stored = Stored { version: Some(VERSION), width, height, attributes: attributes.collect() };
        let text = serde_json::to_string_pretty(&stored).map_err(|error| Error::json(path, &error))?;
        write_atomic(path, text + "\n")
    }
}
