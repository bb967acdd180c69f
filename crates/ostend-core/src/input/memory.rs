//! Data as programs hold it: tables, scenes of unknown size, and labels as people write them.

use std::path::Path;

use ostend_scene::{BoundingBox, Column, Label, Scene, SceneSet, Schema};

use crate::{Control, Dataset, Result, scene};

/// The width and height of an image whose boxes are fractions, if nothing gives them.
const NOMINAL_SIDE: f32 = 1000.0;
/// Boxes whose edges are all under this are fractions of their image.
const FRACTION: f32 = 1.5;

impl Dataset {
    /// The scenes of a table with one object a row, whose columns are headed as an object CSV's are.
    ///
    /// `size` serves as in [`Self::with_size_where_unknown`].
    pub fn from_columns(table: &[(String, Column)], size: Option<(f32, f32)>, control: &Control) -> Result<Self> {
        let SceneSet { schema, mut scenes, labels } = ostend_scene::read_columns(table)?;
        let are_fractions = boxes(&scenes).all(|it| it.edges().iter().all(|it| it.abs() < FRACTION));
        if are_fractions {
            fill_sizes(&mut scenes, size.unwrap_or((NOMINAL_SIDE, NOMINAL_SIDE)));
            for Scene { width, height, objects, .. } in &mut scenes {
                for it in objects.iter_mut().map(|object| &mut object.bounds) {
                    *it = it.scaled(*width, *height);
                }
            }
        }
        Self::detailed_with_size(schema, scenes, size, control)?.with_labels(labels)
    }

    /// Like [`Self::new`], but a width or height of NaN is unknown, and is taken from `size`.
    ///
    /// With no `size`, it is that of the smallest image that holds every box, and `control` hears a warning.
    pub fn with_size_where_unknown(
        schema: scene::Schema,
        scenes: Vec<scene::Scene>,
        size: Option<(f32, f32)>,
        control: &Control,
    ) -> Result<Self> {
        Self::detailed_with_size(schema.into(), scenes.into_iter().map(Scene::from).collect(), size, control)
    }

    /// The same for [`Self::detailed`].
    pub fn detailed_with_size(
        schema: Schema,
        mut scenes: Vec<Scene>,
        size: Option<(f32, f32)>,
        control: &Control,
    ) -> Result<Self> {
        let is_guessed = size.is_none() && scenes.iter().any(|scene| scene.width.is_nan() || scene.height.is_nan());
        let extent = || {
            let finite = boxes(&scenes).filter(|it| it.area().is_finite());
            finite.fold((1.0, 1.0), |(width, height), it| (it.x1.ceil().max(width), it.y1.ceil().max(height)))
        };
        let (width, height) = size.unwrap_or_else(extent);
        fill_sizes(&mut scenes, (width, height));
        let dataset = Self::detailed(schema, scenes)?;
        if is_guessed {
            control.warn(format_args!(
                "the images' size is not given, so it is taken to be {width} by {height}, which holds every box; \
                 give `image_size` if positions matter"
            ));
        }
        Ok(dataset)
    }

    /// Like [`Self::with_labels`], but classes that are all words for true and false, or 1 and 0, become truths.
    pub fn with_written_labels(self, labels: impl IntoIterator<Item = Option<Label>>) -> Result<Self> {
        let mut labels: Vec<_> = labels.into_iter().collect();
        ostend_scene::settle_labels(Path::new("the labels"), &mut labels, |at| format!("position {at}"))?;
        self.with_labels(labels)
    }
}

fn boxes(scenes: &[Scene]) -> impl Iterator<Item = BoundingBox> {
    scenes.iter().flat_map(|scene| &scene.objects).map(|object| object.bounds)
}

fn fill_sizes(scenes: &mut [Scene], (width, height): (f32, f32)) {
    for scene in scenes {
        scene.width = if scene.width.is_nan() { width } else { scene.width };
        scene.height = if scene.height.is_nan() { height } else { scene.height };
    }
}
