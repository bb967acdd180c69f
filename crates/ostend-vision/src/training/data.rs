//! Annotated images, checked and scaled for training.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use image::RgbImage;
use ostend_base::Control;
use ostend_neural::detector::Backbone;
use ostend_scene::{Attribute, Kind, Object, Scene, Schema, Value};

use super::settings::Settings;
use crate::batch::in_order;
use crate::digest::digest;
use crate::error::refused;
use crate::extractors::network::{fitted, resized};
use crate::extractors::trained::SIZES;
use crate::{AnnotatedImages, Result, load_image};

const FEWEST_IMAGES: usize = 8;
/// Below this many images, a backbone that starts from nothing seldom learns much.
const FEW_IMAGES: usize = 50;
const THRESHOLD_SAMPLE: usize = 100;
const FEW_BOXES: usize = 5;
const LARGEST_DEFAULT_SIZE: u32 = 320;
/// A box with a side under this many pixels, once scaled, is hard to find.
const TINY: f32 = 4.0;
/// Images past this many bytes are read again in each epoch.
const MEMORY: usize = 2 << 30;

pub struct TrainingData {
    /// The attributes to learn.
    pub schema: Schema,
    /// The longer side of every image.
    pub size: u32,
    /// The width and height of a batch.
    pub canvas: (u32, u32),
    /// Those to train on, then those that are held out.
    items: Vec<Item>,
    held_out: usize,
}

struct Item {
    path: PathBuf,
    dimensions: (u32, u32),
    pixels: Option<RgbImage>,
    objects: Vec<Object>,
    /// Whether the annotation gives other proportions than the file has.
    misshapen: bool,
}

impl TrainingData {
    /// Reads every image once, so that whatever is wrong shows before training starts.
    pub fn check(annotated: &AnnotatedImages, settings: &Settings, control: &Control) -> Result<Self> {
        let warn = |text: String| control.warn(text);
        let parts = settings.hold_out.as_deref().map(|list| annotated.split(list)).transpose()?;
        let (annotated, held_out) = parts.as_ref().map_or((annotated, &[][..]), |[kept, out]| (kept, &out.images));
        let all: Vec<_> = annotated.images.iter().chain(held_out).collect();
        let total = all.len();
        let with_boxes = annotated.images.iter().filter(|(_, scene)| !scene.objects.is_empty()).count();
        if with_boxes < FEWEST_IMAGES {
            return Err(refused(format!(
                "too few images to train on: {with_boxes} have boxes, and at least {FEWEST_IMAGES} must; annotate more"
            )));
        }
        if with_boxes < FEW_IMAGES && settings.backbone == Backbone::Small {
            warn(format!("only {with_boxes} images have boxes; --backbone resnet18 learns more from so few"));
        }
        let learnt = choose_attributes(annotated, &settings.attributes, &warn)?;
        let longer_sides = annotated.images.iter().map(|(_, scene)| scene.width.max(scene.height) as u32);
        let size = settings.size.unwrap_or_else(|| own_size(median(longer_sides)));

        let (done, bytes) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let items = in_order(&all, rayon::current_num_threads(), control, |(path, scene)| {
            let image = load_image(path)?;
            let dimensions = fitted(image.dimensions(), size);
            let held = bytes.fetch_add(3 * (dimensions.0 * dimensions.1) as usize, Relaxed) < MEMORY;
            let stretch = scene.width * image.height() as f32 / (scene.height * image.width() as f32);
            control.progress("reading", done.fetch_add(1, Relaxed) as u64 + 1, Some(total as u64));
            Ok(Item {
                path: path.clone(),
                dimensions,
                pixels: held.then(|| resized(&image, dimensions)),
                objects: scaled_objects(scene, dimensions, &learnt),
                misshapen: scene.width > 1.0 && (stretch - 1.0).abs() > 0.05,
            })
        })?;
        review(&items, size, &warn);
        let canvas =
            (median(items.iter().map(|item| item.dimensions.0)), median(items.iter().map(|item| item.dimensions.1)));
        let schema = Schema::new(learnt.into_iter().map(|learnt| learnt.attribute).collect());
        Ok(Self { schema, size, canvas, items, held_out: held_out.len() })
    }

    /// How many images there are to train on.
    pub fn len(&self) -> usize {
        self.items.len() - self.held_out
    }

    /// The positions of the images to choose a threshold on: those held out, or else a sample of the others.
    pub fn for_threshold(&self) -> Vec<usize> {
        match self.held_out {
            0 => (0..self.len()).step_by(self.len().div_ceil(THRESHOLD_SAMPLE)).collect(),
            _ => (self.len()..self.items.len()).collect(),
        }
    }

    /// An image at the training size, with its objects.
    pub fn example(&self, position: usize) -> Result<(Cow<'_, RgbImage>, &[Object])> {
        let item = &self.items[position];
        let image = match &item.pixels {
            Some(pixels) => Cow::Borrowed(pixels),
            None => Cow::Owned(resized(&load_image(&item.path)?, item.dimensions)),
        };
        Ok((image, &item.objects))
    }

    /// Changes with the annotations, but not when the files move.
    pub fn digest(&self) -> String {
        let objects = self.items[..self.len()].iter().flat_map(|item| &item.objects);
        let numbers = objects.flat_map(|Object { bounds, values, .. }| {
            bounds.edges().into_iter().chain(values.iter().map(|value| value.as_f32()))
        });
        let names =
            self.schema.attributes.iter().flat_map(|attribute| attribute.values.iter().chain([&attribute.name]));
        let names: Vec<u8> = names.flat_map(|name| name.bytes()).collect();
        digest(&[&names, &(self.len() as u64).to_le_bytes(), &numbers.flat_map(f32::to_le_bytes).collect::<Vec<u8>>()])
    }
}

/// Annotations in shares of the image, such as YOLO's, may not know its size.
fn own_size(longer_side: u32) -> u32 {
    if longer_side <= 1 { LARGEST_DEFAULT_SIZE } else { longer_side.clamp(*SIZES.start(), LARGEST_DEFAULT_SIZE) }
}

fn median(numbers: impl Iterator<Item = u32>) -> u32 {
    let mut numbers: Vec<u32> = numbers.collect();
    numbers.sort_unstable();
    numbers[numbers.len() / 2]
}

fn review(items: &[Item], size: u32, warn: &dyn Fn(String)) {
    let misshapen: Vec<&Item> = items.iter().filter(|item| item.misshapen).collect();
    if let Some(first) = misshapen.first() {
        warn(format!(
            "{} images, such as {}, have other proportions than their annotations say; were they turned or cropped since?",
            misshapen.len(),
            first.path.display()
        ));
    }
    let boxes = || items.iter().flat_map(|item| &item.objects).map(|object| object.bounds);
    let tiny = boxes().filter(|bounds| bounds.width().min(bounds.height()) < TINY).count();
    if 10 * tiny > boxes().count() {
        warn(format!(
            "{tiny} boxes are under {TINY} pixels across at --size {size}; a larger size will find more of them"
        ));
    }
}

/// An attribute to learn, cut down to the values that occur.
struct Learnt {
    attribute: Attribute,
    /// Its position in the annotations' schema.
    source: usize,
    /// The new position of each of the annotations' values.
    positions: Vec<Option<usize>>,
}

fn choose_attributes(annotated: &AnnotatedImages, wanted: &[String], warn: &dyn Fn(String)) -> Result<Vec<Learnt>> {
    let all = &annotated.schema.attributes;
    if let Some(name) = wanted.iter().find(|&name| annotated.schema.attribute(name).is_none()) {
        let known: Vec<&str> = all.iter().map(|attribute| attribute.name.as_str()).collect();
        return Err(refused(format!("the annotations have no attribute `{name}`; they have: {}", known.join(", "))));
    }
    let mut learnt = Vec::new();
    for (source, attribute) in all.iter().enumerate().filter(|(_, a)| wanted.is_empty() || wanted.contains(&a.name)) {
        let name = &attribute.name;
        if attribute.kind == Kind::Numeric {
            warn(format!("`{name}` is a number, and is not learnt: an extractor gives named values"));
            continue;
        }
        let mut counts = vec![0_usize; attribute.values.len()];
        let objects = annotated.images.iter().flat_map(|(_, scene)| &scene.objects);
        objects.filter_map(|object| object.value(source).position()).for_each(|value| counts[value] += 1);
        let with = |wanted: std::ops::Range<usize>| -> Vec<String> {
            let counted = attribute.values.iter().zip(&counts);
            counted.filter(|(_, count)| wanted.contains(count)).map(|(value, _)| value.clone()).collect()
        };
        let values = with(1..usize::MAX);
        // A lone class still names the objects; any other constant says nothing.
        if values.is_empty() || (values.len() == 1 && (name != "class" || attribute.kind == Kind::Flag)) {
            warn(format!("`{name}` never varies, and is not learnt"));
            continue;
        }
        for (rare, fate) in [(with(0..1), "no boxes, so left out"), (with(1..FEW_BOXES), "too few boxes to learn well")]
        {
            if !rare.is_empty() {
                warn(format!("{name} with {fate}: {}", rare.join(", ")));
            }
        }
        let mut kept = 0..;
        let positions = counts.iter().map(|&count| if count > 0 { kept.next() } else { None }).collect();
        learnt.push(Learnt { attribute: Attribute { values, ..attribute.clone() }, source, positions });
    }
    Ok(learnt)
}

fn scaled_objects(scene: &Scene, (width, height): (u32, u32), learnt: &[Learnt]) -> Vec<Object> {
    let (across, down) = (width as f32 / scene.width, height as f32 / scene.height);
    let objects = scene.objects.iter().map(|object| {
        let value = |learnt: &Learnt| object.value(learnt.source).position().and_then(|value| learnt.positions[value]);
        let values = learnt.iter().map(|learnt| value(learnt).map_or(Value::MISSING, Value::named));
        Object::new(object.bounds.scaled(across, down), values)
    });
    objects.collect()
}
