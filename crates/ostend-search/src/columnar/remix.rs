//! Making new scenes from the objects of examples.
//!
//! A rule looks narrow if new scenes break it. So they must keep what holds of the whole domain and says nothing of the
//! concept: that objects do not overlap, or that a `size` goes with the size of the box.

use ostend_scene::{Attribute, BoundingBox, Kind, Object, Scene, Schema, Value};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::in_use::{FEW_VALUES, InUse};

/// The share of the variance of log areas that an attribute must explain to be tied to the box.
const TIED: f32 = 0.5;
/// How often a new object is put anywhere, since the places of the examples' objects may follow from the concept.
const ANYWHERE: f64 = 0.6;
/// The same for an object that is moved, which is how a rule about places is told from one that always holds.
const ASTRAY: f64 = 0.9;
/// How many places are tried for an object that should overlap no other.
const ATTEMPTS: usize = 12;
/// How often a value must have been expected for its absence to tell.
const EXPECTED: usize = 3;

/// The objects of some scenes, to draw on.
pub struct Remix {
    /// With boxes as shares of their scenes.
    donors: Vec<Object>,
    /// For each attribute, the named values to draw from.
    values: Vec<Vec<Value>>,
    /// The attribute that goes with the size of a box, and the donors with each of its values.
    tied: Option<(usize, Vec<Vec<usize>>)>,
    /// The numbers of objects that the scenes have, each once.
    counts: Vec<usize>,
}

impl Remix {
    /// The result depends on the order of the scenes' objects.
    pub fn new(schema: &Schema, scenes: &[Scene], has_negatives: bool) -> Self {
        let unit = |scene: &Scene, object: &Object| scaled(object, 1.0 / scene.width, 1.0 / scene.height);
        let donors: Vec<Object> =
            scenes.iter().flat_map(|scene| scene.objects.iter().map(move |object| unit(scene, object))).collect();
        let in_use = InUse::new(schema, scenes);
        // An extractor names all that it can see. If even the negatives lack most of that, so does the domain.
        let is_foreign = |at: usize, count: usize| {
            has_negatives
                && donors.len() >= EXPECTED * count
                && (2..=count / 2).contains(&in_use.positions(1, at).count())
        };
        // That no example has one of a few values may be the concept itself; of many values, most are always absent.
        let named = |(at, attribute): (usize, &Attribute)| match attribute.values.len() {
            // A flag marks the exceptions, such as hidden objects, so it stays as rare as it is among the donors.
            _ if attribute.kind == Kind::Flag => Vec::new(),
            count @ ..=FEW_VALUES if !is_foreign(at, count) => (0..count).map(Value::named).collect(),
            _ => in_use.positions(1, at).map(Value::named).collect(),
        };
        let values: Vec<Vec<Value>> = schema.attributes.iter().enumerate().map(named).collect();
        let groups = |at: usize| {
            let mut groups = vec![Vec::new(); schema.attributes[at].values.len()];
            for (position, donor) in donors.iter().enumerate() {
                if let Some(group) = donor.value(at).position().and_then(|value| groups.get_mut(value)) {
                    group.push(position);
                }
            }
            groups.retain(|group| !group.is_empty());
            (at, groups)
        };
        let candidates = (0..values.len()).filter(|&at| schema.attributes[at].kind != Kind::Numeric).map(groups);
        let explaining = candidates.map(|(at, groups)| (explained(&donors, &groups), (at, groups)));
        let tied =
            explaining.filter(|(share, _)| *share > TIED).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tied)| tied);
        let mut counts: Vec<usize> = scenes.iter().map(|scene| scene.objects.len()).collect();
        counts.sort_unstable();
        counts.dedup();
        Self { donors, values, tied, counts }
    }

    /// A scene with the size and the own values of `frame`, whose boxes are resampled and whose named values are drawn evenly.
    pub fn scene(&self, frame: &Scene, random: &mut impl Rng) -> Scene {
        let mut scene = frame.with_objects(Vec::with_capacity(frame.objects.len()));
        let apart = is_apart(frame);
        let count = self.counts.choose(random).copied().unwrap_or(0);
        (0..count).for_each(|_| self.add(&mut scene, apart, random));
        scene
    }

    /// Adds an object, clear of the others if they are to stay `apart`.
    pub(super) fn add(&self, scene: &mut Scene, apart: bool, random: &mut impl Rng) {
        let Some(donor) = self.donor(random) else { return };
        let mut object = scaled(donor, scene.width, scene.height);
        for at in (0..self.values.len()).filter(|&at| !self.is_tied(at)) {
            self.redraw(&mut object, at, random);
        }
        if random.random_bool(ANYWHERE) {
            put_anywhere(&mut object, (scene.width, scene.height), random);
        }
        scene.objects.push(object);
        self.settle(scene, scene.objects.len() - 1, apart, random);
    }

    /// Gives one object another value of an attribute.
    pub(super) fn change(
        &self,
        scene: &mut Scene,
        target: usize,
        attribute: usize,
        apart: bool,
        random: &mut impl Rng,
    ) {
        let Some(donor) = self.donor(random) else { return };
        let object = &mut scene.objects[target];
        object.set(attribute, donor.value(attribute));
        if self.is_tied(attribute) {
            let size = donor.bounds.scaled(scene.width, scene.height);
            object.place(BoundingBox::centred(object.bounds.centre(), size.width(), size.height()));
            self.settle(scene, target, apart, random);
        } else {
            self.redraw(object, attribute, random);
        }
    }

    /// Moves one object, and gives it some donor's size unless that would belie a tied attribute.
    pub(super) fn shift(&self, scene: &mut Scene, target: usize, apart: bool, random: &mut impl Rng) {
        if let (None, Some(donor)) = (&self.tied, self.donors.choose(random)) {
            scene.objects[target].place(donor.bounds.scaled(scene.width, scene.height));
        } else {
            self.recentre(scene, target, random);
        }
        if random.random_bool(ASTRAY) {
            put_anywhere(&mut scene.objects[target], (scene.width, scene.height), random);
        }
        self.settle(scene, target, apart, random);
    }
    fn settle(&self, scene: &mut Scene, target: usize, apart: bool, random: &mut impl Rng) {
        for _ in 0..ATTEMPTS {
            let own = &scene.objects[target];
            let hits = |(at, other): (usize, &Object)| at != target && overlap(other, own);
            if !apart || !scene.objects.iter().enumerate().any(hits) {
                return;
            }
            self.recentre(scene, target, random);
        }
    }

    fn recentre(&self, scene: &mut Scene, target: usize, random: &mut impl Rng) {
        let Some((x, y)) = self.donors.choose(random).map(|donor| donor.bounds.centre()) else { return };
        let (object, centre) = (&mut scene.objects[target], (x * scene.width, y * scene.height));
        object.place(BoundingBox::centred(centre, object.bounds.width(), object.bounds.height()));
    }

    /// What an object lacks stays missing, and a number has no list to draw from.
    fn redraw(&self, object: &mut Object, attribute: usize, random: &mut impl Rng) {
        if let Some(&value) = self.values[attribute].choose(random).filter(|_| !object.value(attribute).is_missing()) {
            object.set(attribute, value);
        }
    }

    fn donor(&self, random: &mut impl Rng) -> Option<&Object> {
        match &self.tied {
            Some((_, groups)) => Some(&self.donors[*groups.choose(random)?.choose(random)?]),
            None => self.donors.choose(random),
        }
    }

    fn is_tied(&self, attribute: usize) -> bool {
        self.tied.as_ref().is_some_and(|(tied, _)| *tied == attribute)
    }
}

fn put_anywhere(object: &mut Object, (across, down): (f32, f32), random: &mut impl Rng) {
    let (width, height) = (object.bounds.width(), object.bounds.height());
    let mut along = |side: f32, own: f32| own / 2.0 + random.random::<f32>() * (side - own);
    object.place(BoundingBox::centred((along(across, width), along(down, height)), width, height));
}

/// Whether no two objects overlap.
pub(super) fn is_apart(scene: &Scene) -> bool {
    let clear = |(at, object): (usize, &Object)| scene.objects[..at].iter().all(|other| !overlap(other, object));
    scene.objects.iter().enumerate().all(clear)
}

/// The share of the variance of the donors' log areas that lies between the groups, less what chance would give.
fn explained(donors: &[Object], groups: &[Vec<usize>]) -> f32 {
    let squares = |members: &[usize]| {
        let logs = members.iter().map(|&at| donors[at].bounds.area().max(1e-9).ln());
        let mean = logs.clone().sum::<f32>() / members.len() as f32;
        logs.map(|log| (log - mean).powi(2)).sum::<f32>()
    };
    let all = groups.concat();
    let (within, total) = (groups.iter().map(|group| squares(group)).sum::<f32>(), squares(&all));
    if all.len() < 2 * groups.len().max(2) || total < 1e-3 {
        return 0.0;
    }
    1.0 - (within / (all.len() - groups.len()) as f32) / (total / (all.len() - 1) as f32)
}

fn overlap(a: &Object, b: &Object) -> bool {
    a.bounds.intersection(&b.bounds) > 0.0 && !a.bounds.is_none() && !b.bounds.is_none()
}

fn scaled(object: &Object, across: f32, down: f32) -> Object {
    let mut object = object.clone();
    object.place(object.bounds.scaled(across, down));
    object
}
