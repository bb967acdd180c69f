//! Annotations while they are read: every value is text until the whole input shows what kind its attribute is.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::growing::GrowingSchema;
use crate::json::{Fields, Key};
use crate::scene::is_size;
use crate::{Attribute, BoundingBox, Conformer, Kind, Label, Object, Scene, Schema, Value, Warnings};

/// The attribute that every format's category becomes.
const CLASS: &str = "class";
/// What tools write for a missing number or flag.
const BLANKS: [&str; 8] = ["na", "n/a", "#n/a", "nan", "null", "none", "-", "?"];
/// What CVAT writes for an attribute that nobody set.
const UNSET: &str = "__undefined__";
/// More whole numbers than this, in quotes, are no list of choices.
const CHOICES: usize = 12;
/// Fields that say how a box was drawn or stored, and nothing about the thing in it.
const BOOKKEEPING: [&str; 4] = ["track_id", "keyframe", "rotation", "outside"];

/// What the annotations say about one image.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// Its id is the image's name as the annotations give it.
    pub scene: Scene,
    pub size: Size,
    /// The path that images are matched against: that name under the file's folder, or the image's own annotation file.
    pub location: PathBuf,
    pub label: Option<Label>,
}

/// How far an entry's width and height can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Size {
    /// The file gives them, or the format fixes them.
    Given,

    /// Only the image can give them.
    Unknown,
    /// The boxes are fractions of them, and only the image can give them.
    Fractions,
}

/// All that an annotation file or folder says.
pub(super) struct Contents {
    pub schema: Schema,
    pub entries: Vec<Entry>,
    /// The images that are known to belong to it, with entries or without.
    pub images: Vec<PathBuf>,
    pub warnings: Warnings,
}

#[derive(Debug, Default)]
pub(crate) struct Draft {
    schema: GrowingSchema,
    /// Attributes whose values are names even if they look like numbers.
    named: HashSet<String>,
    /// Attributes whose values are listed by the input, not sorted.
    listed: HashMap<String, Kind>,
    pub(super) entries: Vec<Entry>,
    pub(super) images: Vec<PathBuf>,
    /// Attributes that JSON has given as text, and those that it has given as numbers.
    quoted: [HashSet<String>; 2],
    pub warnings: Warnings,
}

impl Draft {
    /// Adds the image that `file` calls `name`, and gives its position in the entries.
    pub fn add_image(&mut self, file: &Path, name: &str, width: Option<f32>, height: Option<f32>) -> usize {
        let location = file.with_file_name("").join(name.replace('\\', "/"));
        let known = width.zip(height).filter(|&(width, height)| is_size(width, height));
        let (width, height) = known.unwrap_or((1.0, 1.0));
        let scene = Scene::new(name, width, height, Vec::new());
        let size = if known.is_some() { Size::Given } else { Size::Unknown };
        self.entries.push(Entry { scene, size, location, label: None });
        self.entries.len() - 1
    }

    /// Adds the one image that `file` is about. Such files are renamed with their images, while the name inside goes
    /// stale, so the file's own name is matched first.
    pub fn add_own_image(&mut self, file: &Path, name: Option<&str>, width: Option<f32>, height: Option<f32>) -> usize {
        let own_name = crate::files::name_of(file);
        let image = self.add_image(file, name.filter(|name| !name.is_empty()).unwrap_or(&own_name), width, height);
        self.entries[image].location = file.to_owned();
        image
    }

    pub fn add_object(&mut self, image: usize, object: Object) {
        self.entries[image].scene.objects.push(object);
    }

    /// Lists an attribute's values ahead of any object, in the order that they are to keep.
    pub fn list_values<'a>(
        &mut self,
        name: &str,
        kind: Kind,
        values: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Value>, String> {
        let attribute = self.attribute(name)?;
        self.listed.insert(name.to_owned(), kind);
        self.keep_as_names(name);
        Ok(values.into_iter().map(|value| self.schema.intern(attribute, value.trim())).collect())
    }

    /// Lists the classes, and gives the value of each for [`Self::object_of`].
    pub fn list_classes<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Result<Vec<Value>, String> {
        self.list_values(CLASS, Kind::Categorical, names)
    }

    pub fn keep_as_names(&mut self, attribute: &str) {
        if !self.named.contains(attribute) {
            self.named.insert(attribute.to_owned());
        }
    }

    /// An object of a listed class.
    pub fn object_of(&mut self, bounds: BoundingBox, class: Value) -> Result<Object, String> {
        let mut object = Object::new(bounds, []);
        object.set(self.attribute(CLASS)?, class);
        Ok(object)
    }

    /// An object of the class of this name.
    pub fn object(&mut self, bounds: BoundingBox, class: &str) -> Result<Object, String> {
        let mut object = Object::new(bounds, []);
        if class.trim().is_empty() {
            let image = self.entries.last().map_or("the first image", |entry| &entry.scene.id);
            self.warnings.note("boxes with no class, kept without one", format_args!("near {image}"));
        }
        self.set(&mut object, CLASS, class)?;
        Ok(object)
    }

    /// Gives an object a value; an empty one stays missing.
    pub fn set(&mut self, object: &mut Object, name: &str, value: &str) -> Result<(), String> {
        if BOOKKEEPING.contains(&name.trim()) { Ok(()) } else { self.set_any(object, name, value) }
    }

    /// The same for a field that the user asked for by name.
    pub fn set_any(&mut self, object: &mut Object, name: &str, value: &str) -> Result<(), String> {
        let (name, value) = (name.trim(), value.trim());
        if !value.is_empty() && value != UNSET {
            let mut attribute = self.attribute(name)?;
            // A tool's own attribute may share the category's name.
            if name == CLASS && !object.value(attribute).is_missing() {
                attribute = self.attribute("class_attribute")?;
            }
            object.set(attribute, self.schema.intern(attribute, value));
        }
        Ok(())
    }

    /// Gives an object each of these fields that holds one value.
    pub fn set_fields(&mut self, object: &mut Object, fields: &Fields<'_, serde_json::Value>) -> Result<(), String> {
        fields.0.iter().try_for_each(|(Key(name), value)| self.set_json(object, name, value))
    }

    /// The same for one field.
    pub fn set_json(&mut self, object: &mut Object, name: &str, value: &serde_json::Value) -> Result<(), String> {
        let (text, written) = match value {
            serde_json::Value::String(text) => (Cow::Borrowed(text.as_str()), &mut self.quoted[0]),
            serde_json::Value::Bool(_) | serde_json::Value::Number(_) => {
                (value.to_string().into(), &mut self.quoted[1])
            }
            serde_json::Value::Null => return Ok(()),
            _ => {
                self.warnings.note("attributes that hold a list or an object, left out", name);
                return Ok(());
            }
        };
        if !written.contains(name.trim()) {
            written.insert(name.trim().to_owned());
        }
        self.set(object, name, &text)
    }

    fn attribute(&mut self, name: &str) -> Result<usize, String> {
        self.schema.attribute(name, || Attribute::categorical(name, [""; 0]))
    }

    /// Decides each attribute's kind, and restates the objects to suit.
    pub(super) fn finish(mut self) -> Contents {
        let written = Schema::from(self.schema.schema().clone());
        let settled = Schema::new(written.attributes.iter().map(|attribute| self.settle(attribute)).collect());
        if settled != written {
            let conformer = Conformer::new(&written, &settled);
            self.entries.iter_mut().for_each(|entry| conformer.apply(&mut entry.scene));
        }
        Contents { schema: settled, entries: self.entries, images: self.images, warnings: self.warnings }
    }

    fn settle(&mut self, written: &Attribute) -> Attribute {
        let name = &written.name;
        // Numbers in quotes are names if they could be codes, or a few choices.
        let is_code = |it: &String| it.starts_with('0') && it[1..].starts_with(|it: char| it.is_ascii_digit());
        let are_choices = written.values.len() <= CHOICES
            && !written.values.iter().any(|it| it.contains('.') && Value::parse_number(it).is_some());
        let is_quoted = self.quoted[0].contains(name) && !self.quoted[1].contains(name);
        let is_named = name == CLASS
            || self.named.contains(name)
            || (is_quoted && (are_choices || written.values.iter().any(is_code)));
        let filled =
            || written.values.iter().filter(|value| !BLANKS.iter().any(|blank| value.eq_ignore_ascii_case(blank)));
        let is_flag = |value: &String| {
            ["true", "false", "yes", "no"].iter().any(|word| value.eq_ignore_ascii_case(word))
                || (!is_named && value.parse::<f32>().is_ok() && matches!(Label::parse(value), Label::Truth(_)))
        };
        let (numbers, words): (Vec<_>, Vec<_>) = filled().partition(|value| Value::parse_number(value).is_some());
        if name != CLASS && filled().next().is_some() && filled().all(is_flag) {
            return Attribute::flag(name);
        }
        if !is_named && !numbers.is_empty() {
            match words.first() {
                None => return Attribute::numeric(name),
                Some(word)
                    if numbers.len() >= words.len() || word.starts_with(|first: char| first.is_ascii_digit()) =>
                {
                    let what = "attributes read as names because some of their values are not plain numbers";
                    self.warnings.note(what, format_args!("{name} = {word}"));
                }
                Some(_) => {}
            }
        }
        let mut spellings = HashMap::new();
        for value in &written.values {
            if let Some(other) = spellings.insert(value.to_lowercase(), value) {
                let what = "values that differ only in letter case, kept apart";
                self.warnings.note(what, format_args!("{name} = {other}, {value}"));
            }
        }
        let mut attribute = written.clone();
        match self.listed.get(name) {
            Some(&kind) => attribute.kind = kind,
            None => attribute.values.sort(),
        }
        attribute
    }
}

/// A detector's confidence, which must be a probability.
pub(super) fn checked_score(score: f32) -> Result<f32, String> {
    if (0.0..=1.0).contains(&score) { Ok(score) } else { Err(format!("the score {score} is not from 0 to 1")) }
}
