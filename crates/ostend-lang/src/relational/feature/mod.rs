//! The one table of features: all that a rule can mention, but for its connectives and quantifiers.

mod belonging;
mod built_in;
mod key_points;
mod measures;
mod row;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

pub use built_in::GRID;
use ostend_scene::{Attribute, Attributes, Object, Scene, Schema};
use row::Source;
pub use row::{Family, Row, Swapped, Values};

use smallvec::SmallVec;

use super::definition::{Call, Definition, Parameter};
use super::english::percept_noun;
use super::formula::Formula;
use super::layout::Layout;
use super::percept::Percept;
use super::variables::Variable;
use super::words::is_reserved;
use crate::Name;

/// What attributes cost depends on the schema, so the search prices them.
const ATTRIBUTE: Family = Family::new("attribute", 0.0).adding_up();

static BUILT_IN: LazyLock<Vec<Feature>> = LazyLock::new(|| {
    let specialised = [belonging::rows(), measures::rows(), key_points::rows()].into_iter().flatten();
    built_in::rows()
        .into_iter()
        .chain(specialised.map(|row| Row { is_specialised: true, ..row }))
        .map(Feature::from)
        .collect()
});

/// A [`Row`] of the table: built-in geometry, an attribute, or a definition with its constants filled in.
///
/// It is cheap to clone, and belongs to no schema: an attribute is found by its name when it is read. Its value depends
/// only on the scene and the objects given, and is NaN where it is missing.
///
/// ```
/// use ostend_lang::relational::Feature;
/// use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
///
/// let schema = Schema::new(vec![Attribute::numeric("weight")]);
/// let boxed = Object::new(BoundingBox::new(0.0, 0.0, 25.0, 10.0), [Value::number(3.0)]);
/// let scene = Scene::new("", 100.0, 100.0, vec![boxed, Object::new(BoundingBox::NONE, [])]);
///
/// let table = Feature::table(&schema);
/// let value = |name, object| table.iter().find(|it| &*it.name == name).unwrap().value(&schema, &scene, &[object]);
/// assert_eq!([value("weight", 0), value("width", 0)], [3.0, 0.25]);
/// assert!(value("weight", 1).is_nan() && value("width", 1).is_nan());
/// ```
#[derive(Clone)]
pub struct Feature(Arc<Row>);

impl Feature {
    /// The family of definitions: library entries, and predicates that users write or compute.
    pub const DEFINED: Family = Family::new("definition", 3.0).binding();

    /// The features that Ostend computes itself.
    pub fn built_in() -> &'static [Self] {
        &BUILT_IN
    }

    /// The built-in feature that a word names, in any letter case.
    pub fn named(word: &str) -> Option<&'static Self> {
        let word = word.to_ascii_lowercase().replace("centre", "center");
        BUILT_IN.iter().find(|feature| *feature.name == word)
    }

    /// The attribute of this name: an object's if `objects` is 1, and a scene's if it is 0.
    pub fn attribute(name: &str, objects: Variable) -> Self {
        let row = Row::new(name, objects, Values::Attribute, ATTRIBUTE, Source::Attribute);
        match Percept::named(name) {
            Some(percept) => row.said(&percept_noun(&percept)).into(),
            None => row.into(),
        }
    }

    /// The attributes of a schema, then the built-in features that none of them hides and that need no key points.
    pub fn table(schema: &Schema) -> Vec<Self> {
        let lists = [(&schema.objects, 1), (&schema.scene, 0)].into_iter();
        let attributes = lists.flat_map(|(list, n)| list.attributes.iter().map(move |it| Self::attribute(&it.name, n)));
        attributes
            .chain(BUILT_IN.iter().filter(|it| !it.is_hidden(schema) && it.points_taken() == 0).cloned())
            .collect()
    }

    pub(super) fn calling(call: Call) -> Self {
        let Definition { name, objects, .. } = &*call.definition.clone();
        let english = match call.definition.parameters() {
            [Parameter::Object] => format!("satisfy {name}"),
            [Parameter::Object, Parameter::Object] => format!("be in the relation {name} to"),
            _ => String::new(),
        };
        Row::new(name, *objects, Values::Truth, Self::DEFINED, Source::Call(call)).said(&english).into()
    }

    /// Whether Ostend computes it itself.
    pub fn is_built_in(&self) -> bool {
        matches!(self.source, Source::Computed(_) | Source::Group(..) | Source::Points(..) | Source::Layout(_))
    }

    /// How many key points it names.
    pub fn points_taken(&self) -> usize {
        if let Source::Points(count, _) = self.source { count } else { 0 }
    }

    /// A built-in feature for as many key points as it takes.
    #[must_use]
    pub fn with_points(&self, points: Vec<Name>) -> Self {
        let (mut english, mut rest) = (String::new(), &*self.english);
        while let Some((before, after)) = rest.split_once('{') {
            let point = after.bytes().next().and_then(|letter| points.get(usize::from(letter - b'a')));
            english += &format!("{before}{}", point.map_or(String::new(), |it| it.replace('_', " ")));
            rest = &after["a}".len()..];
        }
        Row { points, english: (english + rest).into(), ..Row::clone(self) }.into()
    }

    /// That a scene has this layout.
    pub fn of_layout(layout: Layout) -> Self {
        Row::new(Layout::WORD, 0, Values::Truth, built_in::ARRANGEMENT, Source::Layout(layout.into())).into()
    }

    /// The layout that it asks for, if it does.
    pub fn layout(&self) -> Option<&Layout> {
        if let Source::Layout(layout) = &self.source { Some(layout) } else { None }
    }

    /// Whether it is built in and an attribute has its name. Only a word that is not [reserved](is_reserved) gives way.
    pub fn is_hidden(&self, schema: &Schema) -> bool {
        let has_name = |attribute: &Attribute| attribute.name.eq_ignore_ascii_case(&self.name);
        self.is_built_in()
            && self.points_taken() == 0
            && schema.attributes.iter().any(has_name)
            && !is_reserved(&self.name)
    }

    /// The call, if a definition computes it.
    pub fn call(&self) -> Option<&Call> {
        if let Source::Call(call) = &self.source { Some(call) } else { None }
    }

    /// The formula that computes it, if one does: see [`Call::body`].
    pub fn body(&self) -> Option<&Formula> {
        self.call()?.body()
    }

    /// The tolerance, if it is the size of a group of objects.
    pub fn tolerance(&self) -> Option<f32> {
        if let Source::Group(_, tolerance) = self.source { Some(tolerance) } else { None }
    }

    /// The same with another tolerance, if it has one.
    #[must_use]
    pub fn with_tolerance(&self, tolerance: f32) -> Self {
        let Source::Group(pick, _) = self.source else { return self.clone() };
        self.computed_by(Source::Group(pick, tolerance))
    }

    /// Its tolerance, unless that is the one that a rule need not state.
    pub(super) fn unusual_tolerance(&self) -> Option<f32> {
        self.tolerance().filter(|_| Self::named(&self.name) != Some(self))
    }

    /// The group that it picks from some objects; none unless it has a [tolerance](Self::tolerance).
    pub fn group(&self, scene: &Scene, objects: &[usize]) -> Vec<usize> {
        if let Source::Group(pick, tolerance) = self.source { pick(scene, objects, tolerance) } else { Vec::new() }
    }

    /// The schema's entry for it, and where that stands in its list, if it is an attribute that the schema has.
    pub fn listed<'s>(&self, schema: &'s Schema) -> Option<(usize, &'s Attribute)> {
        let list: &Attributes = if self.objects == 0 { &schema.scene } else { schema };
        list.attributes.iter().enumerate().find(|(_, it)| self.values == Values::Attribute && it.name == *self.name)
    }

    /// The built-in measure that an attribute of this name stands for where the schema has none. A rule that is typed
    /// with no schema cannot tell the two apart.
    pub fn stand_in(name: &str) -> Option<&'static Self> {
        Self::named(name)
            .filter(|it| it.objects == 1 && it.values != Values::Truth && it.points_taken() == 0 && !is_reserved(name))
    }

    /// The feature with its name looked up, so that [`Self::value`] is quick. It serves only this schema.
    #[must_use]
    pub fn resolved(&self, schema: &Schema) -> Self {
        match (&self.source, self.listed(schema)) {
            (Source::Attribute, Some((at, _))) => self.computed_by(Source::Slot(at)),
            (Source::Attribute, None) => match Self::stand_in(&self.name).filter(|_| self.objects == 1) {
                Some(built_in) => built_in.clone(),
                None => self.computed_by(Source::Slot(usize::MAX)),
            },
            _ => self.clone(),
        }
    }

    /// The same call with another body.
    pub(super) fn with_body(&self, body: Formula) -> Self {
        self.call().map_or_else(|| self.clone(), |call| self.computed_by(Source::Call(call.with_body(body))))
    }

    fn computed_by(&self, source: Source) -> Self {
        Row { source, ..Row::clone(self) }.into()
    }

    /// Its value for the objects at these positions, unless it has a [body](Self::body), which is an interpreter's to
    /// run. A truth is 1 where it holds, a named value is its position, and a group is picked from all the objects.
    #[inline(always)]
    pub fn value(&self, schema: &Schema, scene: &Scene, objects: &[usize]) -> f32 {
        let stored = |at| objects.first().map_or_else(|| scene.value(at), |&object| scene.objects[object].value(at));
        match &self.source {
            Source::Slot(at) => stored(*at).as_f32(),
            Source::Computed(compute) => compute.one(scene, objects),
            Source::Group(..) => self.group(scene, &Vec::from_iter(0..scene.objects.len())).len() as f32,
            Source::Points(_, compute) => {
                let Object { bounds, outline, .. } = &scene.objects[objects[0]];
                let places = self.points.iter().map(|name| outline.as_ref()?.point(name));
                compute(&places.collect::<SmallVec<[_; 3]>>(), bounds.width().max(bounds.height()))
            }
            Source::Layout(layout) => layout.fit(schema, scene).is_whole().into(),
            Source::Attribute => self.looked_up(schema, scene, objects),
            Source::Call(call) => {
                call.definition.predicate().map_or(f32::NAN, |it| it.holds(schema, scene, objects).into())
            }
        }
    }

    /// Replaces `values` with its value for each choice of a scene's objects, the first changing fastest.
    pub fn each_value(&self, schema: &Schema, scene: &Scene, values: &mut Vec<f32>) {
        let count = scene.objects.len();
        values.clear();
        match (&self.source, self.objects) {
            (Source::Computed(compute), 2) => compute.pairs(scene, values),
            (_, 1) => values.extend((0..count).map(|object| self.value(schema, scene, &[object]))),
            (_, objects) => values.extend((0..count.pow(objects.into())).map(|choice| {
                let chosen = (0..objects).map(|level| choice / count.pow(level.into()) % count);
                self.value(schema, scene, &chosen.collect::<SmallVec<[usize; 2]>>())
            })),
        }
    }

    fn looked_up(&self, schema: &Schema, scene: &Scene, objects: &[usize]) -> f32 {
        match (self.listed(schema), objects) {
            (Some((at, _)), []) => scene.value(at).as_f32(),
            (Some((at, _)), [object, ..]) => scene.objects[*object].value(at).as_f32(),
            (None, _) => self.resolved(schema).value(schema, scene, objects),
        }
    }

    fn key(&self) -> (&str, Variable, bool, Option<u32>, &[Name]) {
        (&self.name, self.objects, self.is_built_in(), self.tolerance().map(f32::to_bits), &self.points)
    }
}

impl From<Row> for Feature {
    fn from(row: Row) -> Self {
        Self(Arc::new(row))
    }
}

impl Deref for Feature {
    type Target = Row;

    fn deref(&self) -> &Row {
        &self.0
    }
}

impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.key() == other.key() && self.call() == other.call() && self.layout() == other.layout())
    }
}

impl Eq for Feature {}

impl Hash for Feature {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.points.iter().for_each(|name| name.hash(state));
        self.call().into_iter().flat_map(Call::names).for_each(|name| name.hash(state));
    }
}

impl Ord for Feature {
    fn cmp(&self, other: &Self) -> Ordering {
        let text =
            |it: &Self| (it.call().map(|call| format!("{call:?}")), it.layout().map(|layout| format!("{layout:?}")));
        self.key().cmp(&other.key()).then_with(|| text(self).cmp(&text(other)))
    }
}

impl PartialOrd for Feature {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// It differs between any two features that one rule can have.
impl fmt::Debug for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}{:?}{:?}", self.key(), self.call(), self.layout())
    }
}
