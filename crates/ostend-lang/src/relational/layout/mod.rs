//! Where each part lies once the whole is aligned.

mod alignment;
mod pose;

use ostend_scene::{Scene, Schema};

use super::{Name, matching};
use alignment::Aligner;
use pose::squared_distance;
pub use pose::{Point, Pose};

/// Places for parts, in units of its own. A scene has it if, once the layout is shifted, scaled and turned to fit, each
/// place has a part of its own whose centre is within the tolerance. Further objects do no harm.
///
/// ```
/// use ostend_lang::relational::{Layout, Places};
/// use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
///
/// let centres = vec![[0.0, 0.0], [10.0, 0.0], [0.0, 20.0]];
/// let layout = Layout { parts: vec![Places { attribute: "class".into(), value: "pin".into(), tolerance: 1.0, centres }] };
/// let schema = Schema::new(vec![Attribute::categorical("class", ["pin"])]);
/// let pin = |at| Object::new(BoundingBox::centred(at, 2.0, 2.0), [Value::named(0)]);
/// let has = |pins: [(f32, f32); 3]| layout.fit(&schema, &Scene::new("", 99.0, 99.0, pins.map(pin).into())).is_whole();
///
/// assert!(has([(50.0, 50.0), (50.0, 70.0), (10.0, 50.0)]), "turned and doubled");
/// assert!(!has([(50.0, 50.0), (50.0, 70.0), (90.0, 50.0)]), "mirrored");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The places of each kind of part. There is at least one.
    pub parts: Vec<Places>,
}

/// The places of one kind of part.
#[derive(Clone, Debug, PartialEq)]
pub struct Places {
    /// The attribute that tells the kind.
    pub attribute: Name,
    /// Its value.
    pub value: Name,
    /// How far a part's centre may be from its place; over 0.
    pub tolerance: f32,
    /// At least one.
    pub centres: Vec<Point>,
}

/// How a scene stands to a layout.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// Where the layout lies; `None` if the scene has none of its parts.
    pub pose: Option<Pose>,
    /// For each kind and each of its places, the position of the object that fills it.
    pub filled: Vec<Vec<Option<usize>>>,
    /// The objects of those kinds that fill no place.
    pub strays: Vec<usize>,
    /// The furthest that a part is from the place that it fills, as a share of its tolerance.
    pub strain: f32,
}

impl Fit {
    /// Whether each place is filled.
    pub fn is_whole(&self) -> bool {
        self.vacancies() == 0
    }

    /// How many places are not.
    pub fn vacancies(&self) -> usize {
        self.filled.iter().flatten().filter(|it| it.is_none()).count()
    }
}

impl Layout {
    /// Its word in a rule.
    pub const WORD: &str = "layout";

    /// How many places it has.
    pub fn places(&self) -> usize {
        self.parts.iter().map(|it| it.centres.len()).sum()
    }

    /// Adds places, beside any others of their kind.
    pub(super) fn add(&mut self, places: Places) -> Result<(), String> {
        match self.parts.iter_mut().find(|it| it.attribute == places.attribute && it.value == places.value) {
            Some(known) if known.tolerance == places.tolerance => known.centres.extend(places.centres),
            Some(known) => return Err(format!("`{}` has two tolerances in one layout; give it one", known.value)),
            None => self.parts.push(places),
        }
        Ok(())
    }

    /// Aligns it with a scene. Whether it is whole does not depend on the order of the objects.
    pub fn fit(&self, schema: &Schema, scene: &Scene) -> Fit {
        let (centres, objects): (Vec<Vec<Point>>, Vec<Vec<usize>>) =
            self.parts.iter().map(|places| places.found(schema, scene).into_iter().unzip()).unzip();
        let pose = Aligner { parts: &self.parts, found: &centres }.best();
        let mut fit = Fit { pose, filled: Vec::new(), strays: Vec::new(), strain: 0.0 };
        for ((places, centres), objects) in self.parts.iter().zip(&centres).zip(&objects) {
            let strain = |place: Point, found: usize| {
                let strain = |it: Pose| squared_distance(it.place(place), centres[found]).sqrt() / it.scale();
                pose.map_or(f32::INFINITY, strain) / places.tolerance
            };
            let choices = |&place: &Point| {
                let mut near: Vec<usize> = (0..centres.len()).filter(|&found| strain(place, found) <= 1.0).collect();
                ostend_base::sort_by(&mut near, |&a, &b| strain(place, a).total_cmp(&strain(place, b)));
                near
            };
            let filled = matching(&Vec::from_iter(places.centres.iter().map(choices)));
            let strains =
                places.centres.iter().zip(&filled).filter_map(|(&place, found)| Some(strain(place, (*found)?)));
            fit.strain = strains.fold(fit.strain, f32::max);
            fit.strays.extend((0..objects.len()).filter(|&it| !filled.contains(&Some(it))).map(|it| objects[it]));
            fit.filled.push(filled.into_iter().map(|found| Some(objects[found?])).collect());
        }
        fit
    }
}

impl Places {
    /// The centres and positions of a scene's objects of this kind, in the order of the centres.
    pub fn found(&self, schema: &Schema, scene: &Scene) -> Vec<(Point, usize)> {
        let Some(attribute) = schema.position(&self.attribute) else { return Vec::new() };
        let Some(value) = schema.attributes[attribute].position(&self.value) else { return Vec::new() };
        let objects = scene.objects.iter().zip(0..);
        let own = objects.filter(|(it, _)| it.value(attribute).position() == Some(value) && !it.bounds.is_none());
        let mut found: Vec<(Point, usize)> = own.map(|(it, at)| (it.bounds.centre().into(), at)).collect();
        ostend_base::sort_by(&mut found, |(a, _), (b, _)| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        found
    }
}
