//! Reading scene files, a line at a time or whole.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::VERSION;
use crate::growing::GrowingSchema;
use crate::json::{Fields, Key, Scalar, Versioned};
use crate::scene::is_size;
use crate::schema::repeated;
use crate::text::open_text;
use crate::{
    Attribute, BoundingBox, Error, Kind, Label, Object, Outline, Result, Scene, SceneSet, Schema, Value, Warnings,
    labels,
};

/// The longest line of a scene file.
const MAX_LINE_BYTES: u64 = 64 << 20;
const OBJECTS: usize = 0;
const SCENE: usize = 1;

const SHAPE: &str = r#"each line is one scene, like {"id": "a.png", "width": 640, "height": 480, "objects": [{"box": [0, 0, 9, 9], "attributes": {"class": "dog"}}]}"#;

#[derive(Deserialize)]
#[serde(expecting = "a scene")]
struct Line<'a> {
    version: Option<u64>,
    #[serde(borrow, default)]
    id: Scalar<'a>,
    width: f32,
    height: f32,
    #[serde(borrow, default)]
    label: Scalar<'a>,
    #[serde(borrow)]
    objects: Vec<LineObject<'a>>,
    #[serde(borrow)]
    order: Option<&'a RawValue>,
    #[serde(borrow)]
    scene: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `box` and `attributes`")]
struct LineObject<'a> {
    #[serde(rename = "box")]
    bounds: Option<[f32; 4]>,
    #[serde(borrow)]
    attributes: Fields<'a, Scalar<'a>>,
    score: Option<f32>,
    #[serde(borrow)]
    polygon: Option<&'a RawValue>,
    #[serde(borrow)]
    points: Option<&'a RawValue>,
}

/// The scenes of a scene file, one at a time. It stops after an error.
///
/// The schema starts as the one given and grows as new attributes and values come up, so a position keeps its meaning.
pub struct SceneReader {
    source: BufReader<Box<dyn Read + Send>>,
    text: String,
    failed: bool,
    parser: Parser,
}

struct Parser {
    path: PathBuf,
    /// The attributes of objects, then of scenes.
    attributes: [GrowingSchema; 2],
    /// The version of the line in hand, and its number.
    version: u64,
    line: usize,
    scenes: usize,
    orders: BTreeMap<String, Vec<String>>,
    last_order: String,
    warnings: Warnings,
}

impl SceneReader {
    /// Opens a scene file whose values are to refer to `schema`, which may be empty.
    pub fn open(path: &Path, schema: &Schema) -> Result<Self> {
        Ok(Self::new(path, open_text(path)?, schema))
    }

    /// Reads from `source`, which messages call `path`.
    pub fn new(path: &Path, source: impl Read + Send + 'static, schema: &Schema) -> Self {
        let parser = Parser {
            path: path.to_owned(),
            attributes: [&schema.objects, &schema.scene].map(GrowingSchema::starting_from),
            version: 1,
            line: 0,
            scenes: 0,
            orders: BTreeMap::new(),
            last_order: String::new(),
            warnings: Warnings::default(),
        };
        let source = BufReader::with_capacity(1 << 16, Box::new(source) as Box<dyn Read + Send>);
        Self { source, text: String::new(), failed: false, parser }
    }

    /// Reads a JSON list of scenes. Each counts as on the line where it starts, unless another does.
    pub(crate) fn of_list(path: &Path, text: &str, schema: &Schema) -> Result<Self> {
        let scenes: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| Error::json(path, &error))?;
        let (mut lines, mut end) = (String::new(), 0);
        for scene in scenes.into_iter().map(RawValue::get) {
            let start = scene.as_ptr().addr() - text.as_ptr().addr();
            lines += &"\n".repeat(text[end..start].matches('\n').count().max(usize::from(end > 0)));
            lines += &scene.replace('\n', " ");
            end = start;
        }
        Ok(Self::new(path, std::io::Cursor::new(lines), schema))
    }

    /// The schema of the scenes read so far.
    pub fn schema(&self) -> Schema {
        let [objects, scene] = self.parser.attributes.each_ref().map(|list| list.schema().clone());
        Schema { objects, scene }
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &Warnings {
        &self.parser.warnings
    }

    /// Reads all that is left. Values that the file gave no order are sorted, so the order of lines changes nothing.
    pub fn read_all(mut self) -> Result<(SceneSet, Warnings)> {
        let given = self.parser.attributes.each_ref().map(|list| list.schema().attributes.len());
        let mut set = SceneSet::default();
        let mut lines = Vec::new();
        while let Some((scene, label)) = self.next_as_written()? {
            set.scenes.push(scene);
            set.labels.push(label);
            lines.push(self.parser.line);
        }
        set.schema = self.schema();
        let Parser { path, orders, warnings, .. } = self.parser;
        if set.scenes.is_empty() {
            return Err(Error::new(path, "holds no scenes").cure(SHAPE));
        }
        labels::settle(&path, &mut set.labels, |index| format!("line {}", lines[index]))?;

        let mut sorted = set.schema.clone();
        let new = sorted.objects.attributes[given[0]..].iter_mut().chain(&mut sorted.scene.attributes[given[1]..]);
        for attribute in new.filter(|found| found.kind == Kind::Categorical) {
            let Some(order) = orders.get(&attribute.name) else {
                attribute.values.sort();
                continue;
            };
            let listed: HashSet<_> = order.iter().collect();
            if let Some(value) = attribute.values.iter().find(|value| !listed.contains(value)) {
                let cause = format!("`{}` has the value `{value}`, which its `order` leaves out", attribute.name);
                return Err(Error::new(path, cause).cure("add it to the order"));
            }
            *attribute = Attribute::ordered(&attribute.name, order);
        }
        Ok((set.conform(&sorted), warnings))
    }

    /// The next scene, with any label but a JSON `true` or `false` as a class name.
    fn next_as_written(&mut self) -> Result<Option<(Scene, Option<Label>)>> {
        loop {
            self.text.clear();
            self.parser.line += 1;
            let path = &self.parser.path;
            let read = (&mut self.source).take(MAX_LINE_BYTES).read_line(&mut self.text);
            match read.map_err(|error| Error::reading(path, &error).at_line(self.parser.line))? as u64 {
                0 => return Ok(None),
                MAX_LINE_BYTES => {
                    let error = Error::new(path, format_args!("longer than {} MiB", MAX_LINE_BYTES >> 20));
                    return Err(error.at_line(self.parser.line).cure(SHAPE));
                }
                _ => {}
            }
            // Files joined end to end keep their byte-order marks.
            let text = self.text.trim_start_matches('\u{feff}').trim_end();
            if !text.is_empty() {
                return self.parser.scene(text).map(Some);
            }
        }
    }
}

impl Iterator for SceneReader {
    type Item = Result<(Scene, Option<Label>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let next = self.next_as_written().transpose()?;
        self.failed = next.is_err();
        Some(next.map(|(scene, label)| (scene, label.map(Label::as_truth_if_any))))
    }
}

impl Parser {
    fn scene(&mut self, text: &str) -> Result<(Scene, Option<Label>)> {
        let number = self.line;
        let parsed = serde_json::from_str::<Line<'_>>(text);
        let version = match &parsed {
            Ok(line) => line.version,
            Err(_) => serde_json::from_str(text).ok().and_then(|Versioned { version }| version),
        };
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(Error::newer_version(&self.path, version, VERSION).at_line(number));
        }
        let line = parsed.map_err(|error| {
            let place = format!("line {number} column {}", error.column());
            let is_spread = error.is_eof() && text.len() < 3;
            if is_spread {
                Error::new(&self.path, "a scene spreads over several lines")
            } else {
                Error::json(&self.path, &error)
            }
            .at(place)
            .cure(SHAPE)
        })?;
        if !is_size(line.width, line.height) {
            let error = Error::new(&self.path, format_args!("the image is {} by {}", line.width, line.height));
            return Err(error.at_line(number).cure("give its `width` and `height` in pixels"));
        }
        if let Some(order) = line.order.filter(|order| order.get() != self.last_order) {
            self.add_orders(order.get()).map_err(|cause| Error::new(&self.path, cause).at_line(number))?;
        }
        self.version = version.unwrap_or(1);
        let values = self.newer("scene", line.scene, r#"{"weather": "rain"}"#);
        let values = values.and_then(|fields| fields.map_or(Ok(SmallVec::new()), |fields| self.values(SCENE, &fields)));
        let values = values.map_err(|cause| Error::new(&self.path, cause).at_line(number))?.into_vec();
        let mut objects = Vec::with_capacity(line.objects.len());
        for (index, object) in line.objects.iter().enumerate() {
            let object = self.object(object);
            objects.push(
                object.map_err(|cause| Error::new(&self.path, cause).at(format!("line {number}, object {index}")))?,
            );
        }
        let id = line.id.text().map_or_else(|| self.scenes.to_string(), Cow::into_owned);
        self.scenes += 1;
        let label = match line.label {
            Scalar::Flag(truth) => Some(Label::Truth(truth)),
            other => other.text().filter(|word| !word.trim().is_empty()).map(|word| Label::Class(word.trim().into())),
        };
        Ok((Scene { id, width: line.width, height: line.height, objects, values }, label))
    }

    fn add_orders(&mut self, text: &str) -> Result<(), String> {
        let orders: BTreeMap<String, Vec<String>> =
            serde_json::from_str(text).map_err(|_| r#"`order` must look like {"size": ["small", "large"]}"#)?;
        for (name, values) in orders {
            if repeated(values.iter()).is_some() {
                return Err(format!("the order of `{name}` lists a value twice"));
            }
            if self.orders.insert(name.clone(), values.clone()).is_some_and(|earlier| earlier != values) {
                return Err(format!("the order of `{name}` differs from an earlier line's; give every line the same"));
            }
        }
        text.clone_into(&mut self.last_order);
        Ok(())
    }

    /// A field that came with version 2. In an older line it may be the user's own, and mean anything.
    fn newer<'a, T: Deserialize<'a>>(
        &mut self,
        name: &str,
        field: Option<&'a RawValue>,
        like: &str,
    ) -> Result<Option<T>, String> {
        let Some(field) = field else { return Ok(None) };
        if self.version >= 2 {
            return serde_json::from_str(field.get()).map_err(|_| format!("`{name}` must look like {like}"));
        }
        let place = format_args!("{}, line {}: {name}", self.path.display(), self.line);
        self.warnings.note(r#"fields that are read only on a line with "version": 2, left out"#, place);
        Ok(None)
    }

    fn object(&mut self, written: &LineObject<'_>) -> Result<Object, String> {
        let bounds = match written.bounds {
            Some(edges @ [x0, y0, x1, y1]) if !(x0 <= x1 && y0 <= y1 && (x1 - x0 + y1 - y0).is_finite()) => {
                return Err(format!("the box {edges:?} is inverted or too large; write left, top, right, bottom"));
            }
            Some(edges) => edges.into(),
            None if self.version >= 2 => BoundingBox::NONE,
            None => return Err(r#"it has no `box`; write one, or give the line "version": 2"#.to_owned()),
        };
        let score = written.score.unwrap_or(1.0);
        if !(0.0..=1.0).contains(&score) {
            return Err(format!("the score is {score}; write one from 0 to 1"));
        }
        let object = Object { bounds, values: self.values(OBJECTS, &written.attributes)?, score, outline: None };
        if written.polygon.is_none() && written.points.is_none() {
            return Ok(object);
        }
        let polygon = self.newer("polygon", written.polygon, "[[0, 0], [9, 0], [9, 9]]")?.unwrap_or_default();
        let points: BTreeMap<String, Option<_>> =
            self.newer("points", written.points, r#"{"nose": [4, 7]}"#)?.unwrap_or_default();
        let points = points.into_iter().filter_map(|(name, place)| Some((name, place?))).collect();
        let object = object.with_outline(Outline { polygon, points });
        object.check(self.attributes[OBJECTS].schema()).map(|()| object)
    }

    fn values(&mut self, list: usize, fields: &Fields<'_, Scalar<'_>>) -> Result<SmallVec<[Value; 4]>, String> {
        let mut holder = Object::new(BoundingBox::NONE, []);
        for (Key(name), scalar) in fields.0.iter().filter(|(_, scalar)| *scalar != Scalar::Null) {
            let attribute = self.attributes[list].attribute(name, || match scalar {
                Scalar::Flag(_) => Attribute::flag(&**name),
                Scalar::Text(_) => Attribute::categorical(&**name, [""; 0]),
                _ => Attribute::numeric(&**name),
            })?;
            holder.set(attribute, self.value(list, attribute, scalar)?);
        }
        Ok(holder.values)
    }

    #[inline]
    fn value(&mut self, list: usize, attribute: usize, scalar: &Scalar<'_>) -> Result<Value, String> {
        let (schema, line) = (&mut self.attributes[list], self.line);
        let text = || scalar.text().unwrap_or_default();
        let Attribute { name, kind, .. } = &schema.schema().attributes[attribute];
        let misfit = |kind| format!("`{name}` is `{}` here but {kind} elsewhere; write one kind, or null", text());
        match kind {
            Kind::Categorical => Ok(schema.intern(attribute, &text())),
            Kind::Numeric => scalar.number().map(Value::number).ok_or_else(|| misfit("a number")),
            Kind::Flag => match Label::parse(&text()) {
                Label::Truth(truth) => Ok(Value::named(truth.into())),
                Label::Class(_) => Err(misfit("true or false")),
            },
            Kind::Ordered => Ok(schema.find(attribute, &text()).unwrap_or_else(|| {
                let place = format_args!("{}, line {line}: {name} = {}", self.path.display(), text());
                self.warnings.note("values with no place in their attribute's order, read as missing", place);
                Value::MISSING
            })),
        }
    }
}
