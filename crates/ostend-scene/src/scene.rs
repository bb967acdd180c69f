//! One image, reduced to its objects.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::{Attributes, BoundingBox, Kind, Schema, Value};

/// What is known of an object's form beyond its box, in the image's pixels.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The corners of its polygon in order: none, or three or more.
    pub polygon: Vec<(f32, f32)>,
    /// The key points that were found, each with a name of its own.
    pub points: Vec<(String, (f32, f32))>,
}

impl Outline {
    /// The outline with this polygon and these key points.
    pub fn new(polygon: Vec<(f32, f32)>, points: Vec<(String, (f32, f32))>) -> Self {
        Self { polygon, points }
    }

    /// The place of the key point of this name.
    pub fn point(&self, name: &str) -> Option<(f32, f32)> {
        self.points.iter().find(|(own, _)| own == name).map(|(_, place)| *place)
    }

    /// The area of the polygon, if there is one.
    pub fn area(&self) -> Option<f32> {
        (!self.polygon.is_empty()).then(|| signed_area(&self.polygon).abs())
    }

    /// The corners, then the key points.
    pub fn places(&self) -> impl Iterator<Item = (f32, f32)> {
        self.polygon.iter().chain(self.points.iter().map(|(_, place)| place)).copied()
    }
}

/// The names of so many key points that a detector finds and does not name: those of COCO's person, if they are 17.
pub fn point_names(count: usize) -> Vec<String> {
    (0..count).map(|at| if count == 17 { person_point(at) } else { format!("point_{at}") }).collect()
}

pub(crate) fn person_point(position: usize) -> String {
    const PAIRED: [&str; 8] = ["eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle"];
    let paired = position.checked_sub(1).and_then(|at| Some((["left", "right"][at % 2], PAIRED.get(at / 2)?)));
    paired.map_or_else(|| "nose".to_owned(), |(side, part)| format!("{side}_{part}"))
}

/// A polygon's area, with a sign for the way round that its corners go.
pub(crate) fn signed_area(corners: &[(f32, f32)]) -> f32 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let twice = edges.map(|(a, b)| (f64::from(a.0) - f64::from(b.0)) * (f64::from(a.1) + f64::from(b.1)));
    (twice.sum::<f64>() / 2.0) as f32
}

/// A thing in a scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Where it is, or [`BoundingBox::NONE`].
    pub bounds: BoundingBox,
    /// Its values in the schema's order. Attributes past the end are missing.
    pub values: SmallVec<[Value; 4]>,
    /// The detector's confidence; 1 for an annotation.
    pub score: f32,
    /// Its polygon and key points, if it has any.
    pub outline: Option<Arc<Outline>>,
}

impl Object {
    /// An object that is certainly there.
    pub fn new(bounds: BoundingBox, values: impl IntoIterator<Item = Value>) -> Self {
        Self { bounds, values: values.into_iter().collect(), score: 1.0, outline: None }
    }

    /// This object with a detector's confidence.
    #[must_use]
    pub fn with_score(self, score: f32) -> Self {
        Self { score, ..self }
    }

    /// This object with an outline. If it has no box, it gets the one around the outline.
    #[must_use]
    pub fn with_outline(self, outline: Outline) -> Self {
        let Some(around) = BoundingBox::around(outline.places()) else { return Self { outline: None, ..self } };
        Self { bounds: if self.bounds.is_none() { around } else { self.bounds }, outline: Some(outline.into()), ..self }
    }

    /// Whether it has any key points.
    pub fn has_key_points(&self) -> bool {
        self.outline.as_ref().is_some_and(|it| !it.points.is_empty())
    }

    /// The value of the schema's attribute at this position.
    #[inline]
    pub fn value(&self, attribute: usize) -> Value {
        self.values.get(attribute).copied().unwrap_or(Value::MISSING)
    }

    /// Sets the value of the schema's attribute at this position.
    pub fn set(&mut self, attribute: usize, value: Value) {
        if self.values.len() <= attribute {
            self.values.resize(attribute + 1, Value::MISSING);
        }
        self.values[attribute] = value;
    }

    /// Moves and stretches it, outline and all, into another box. Nothing happens unless both boxes are real.
    pub fn place(&mut self, to: BoundingBox) {
        let from = self.bounds;
        if from.is_none() || to.is_none() {
            return;
        }
        if let Some(Outline { polygon, points }) = self.outline.as_mut().map(Arc::make_mut) {
            let stretch = |old: f32, new: f32| if old > 0.0 { new / old } else { 0.0 };
            for (x, y) in polygon.iter_mut().chain(points.iter_mut().map(|(_, place)| place)) {
                *x = to.x0 + (*x - from.x0) * stretch(from.width(), to.width());
                *y = to.y0 + (*y - from.y0) * stretch(from.height(), to.height());
            }
        }
        self.bounds = to;
    }

    /// Says what is wrong with it, if it breaks an invariant of [`Scene`].
    pub fn check(&self, schema: &Attributes) -> Result<(), String> {
        let (bounds, edges) = (self.bounds, self.bounds.edges());
        let is_box = bounds.width() >= 0.0 && bounds.height() >= 0.0 && bounds.area().is_finite();
        let outline = self.outline.as_deref();
        if !is_box && !edges.iter().all(|edge| edge.is_nan()) {
            Err(format!("the box {edges:?} is inverted or not finite; give left, top, right, bottom"))
        } else if !(0.0..=1.0).contains(&self.score) {
            Err(format!("the score is {}; give one from 0 to 1", self.score))
        } else if outline.is_some_and(|it| matches!(it.polygon.len(), 1 | 2)) {
            Err("the polygon has under three corners; give each as [x, y]".to_owned())
        } else if outline.is_some_and(|it| it.places().any(|(x, y)| !(x + y).is_finite())) {
            Err("a corner or key point is not finite; leave it out".to_owned())
        } else {
            check_values(schema, &self.values)
        }
    }
}

/// The objects of one image, and its own values.
///
/// Readers make only scenes that pass [`Self::check`], and all later code relies on that: the size is above 0, a box is
/// upright or absent, a score is from 0 to 1, and a value is missing or is one of its attribute's. The order of the
/// objects means nothing. Values are positions, so a scene means something only beside its [`Schema`].
///
/// ```
/// use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
///
/// let mut schema = Schema::new(vec![Attribute::categorical("class", ["cup"])]);
/// schema.scene.attributes.push(Attribute::numeric("hour"));
/// let mut scene = Scene::new("a.png", 64.0, 48.0, vec![Object::new(BoundingBox::NONE, [Value::named(0)])]);
/// scene.values.push(Value::number(9.5));
/// assert_eq!(scene.check(&schema), Ok(()));
///
/// scene.objects[0].set(0, Value::named(1));
/// assert_eq!(scene.check(&schema).unwrap_err(), "object 0: 1 is no value of `class`");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// A path, an annotation's file name, or an index from 0.
    pub id: String,
    /// The image's width in pixels.
    pub width: f32,
    /// The image's height in pixels.
    pub height: f32,
    /// The objects.
    pub objects: Vec<Object>,
    /// Its own values, in the order of [`Schema::scene`]. Attributes past the end are missing.
    pub values: Vec<Value>,
}

/// Whether an image can have this width and height.
pub fn is_size(width: f32, height: f32) -> bool {
    width > 0.0 && height > 0.0 && (width * height).is_finite()
}

impl Scene {
    /// A scene with no values of its own.
    pub fn new(id: impl Into<String>, width: f32, height: f32, objects: Vec<Object>) -> Self {
        Self { id: id.into(), width, height, objects, values: Vec::new() }
    }

    /// A scene of this size and with these values, but with no id and other objects.
    #[must_use]
    pub fn with_objects(&self, objects: Vec<Object>) -> Self {
        Self { id: String::new(), objects, values: self.values.clone(), ..*self }
    }

    /// Its own value of the attribute at this position of [`Schema::scene`].
    #[inline]
    pub fn value(&self, attribute: usize) -> Value {
        self.values.get(attribute).copied().unwrap_or(Value::MISSING)
    }

    /// Says what is wrong with it, if it breaks an invariant.
    pub fn check(&self, schema: &Schema) -> Result<(), String> {
        if !is_size(self.width, self.height) {
            return Err(format!("the image is {} by {}; give its size in pixels", self.width, self.height));
        }
        for (index, object) in self.objects.iter().enumerate() {
            object.check(schema).map_err(|cause| format!("object {index}: {cause}"))?;
        }
        check_values(&schema.scene, &self.values)
    }
}

fn check_values(Attributes { attributes }: &Attributes, values: &[Value]) -> Result<(), String> {
    if values.len() > attributes.len() {
        return Err(format!("has {} values for {} attributes", values.len(), attributes.len()));
    }
    for (attribute, value) in attributes.iter().zip(values).filter(|(_, value)| !value.is_missing()) {
        let number = value.as_f32();
        let is_position = number.fract() == 0.0 && (0.0..attribute.values.len() as f32).contains(&number);
        if !(is_position || (attribute.kind == Kind::Numeric && number.is_finite())) {
            return Err(format!("{number} is no value of `{}`", attribute.name));
        }
    }
    Ok(())
}
