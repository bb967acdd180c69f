//! Plain annotated images, with no concept behind them, for training and testing extractors.

use std::ops::RangeInclusive;
use std::path::Path;

use image::RgbImage;
use ostend_scene::{Error, Result, Scene, SceneSet, write_scene_file};
use rand::Rng;
use rayon::prelude::*;

use super::output::{self, Steps};
use super::{Picture, World, clevr, random_for, relkp};
use crate::Control;

/// An endless, seeded series of random pictures.
#[derive(Clone, Debug)]
pub struct AnnotatedScenes {
    /// The kind of picture.
    pub world: World,
    /// The images' width; the height follows.
    pub width: u32,
    /// How many objects a picture has; at most [`World::MAX_OBJECTS`].
    pub objects: RangeInclusive<usize>,
    /// The seed.
    pub seed: u64,
}

impl AnnotatedScenes {
    /// Pictures of 2 to 10 objects at the papers' size.
    pub fn new(world: World, seed: u64) -> Self {
        Self { world, width: world.size().0, objects: 2..=World::MAX_OBJECTS, seed }
    }

    /// The scene and image at `index`.
    pub fn get(&self, index: usize) -> (Scene, RgbImage) {
        let mut random = random_for(self.seed, "annotated", index);
        let most = (*self.objects.end()).min(World::MAX_OBJECTS);
        // Drawn as `u32`, which gives the same number on every platform.
        let count = random.random_range((*self.objects.start()).min(most) as u32..=most as u32) as usize;
        let picture = match self.world {
            World::Clevr => {
                let looks: Vec<_> = (0..count).map(|_| clevr::Look::random(&mut random)).collect();
                let cubes = clevr::Cubes::random(&mut random);
                Picture::Clevr(clevr::Layout::arrange(&looks, cubes, &mut random))
            }
            World::Relkp => {
                let looks: Vec<_> = (0..count).map(|_| relkp::Look::random(&mut random)).collect();
                Picture::Relkp(relkp::Figure::arrange(&looks, &mut random))
            }
        };
        (picture.scene(format!("images/{index:06}.png"), self.width), picture.render(self.width, &mut random))
    }

    /// Writes the first `count` into a new folder: `images/`, their scenes as `scenes.jsonl`, and `schema.json`.
    pub fn write(&self, folder: &Path, count: usize, control: &Control) -> Result<()> {
        if self.objects.is_empty() || *self.objects.end() > World::MAX_OBJECTS {
            let cause = format!("cannot draw {} to {} objects", self.objects.start(), self.objects.end());
            return Err(Error::new(folder, cause).cure(format_args!("ask for 0 to {}", World::MAX_OBJECTS)));
        }
        output::start(folder, Some(self.width))?;
        output::create_folder(&folder.join("images"))?;
        let steps = Steps::new(folder, count, control);
        let write = |index| {
            let (scene, image) = self.get(index);
            output::write_png(&folder.join(&scene.id), &image)?;
            steps.step()?;
            Ok(scene)
        };
        let scenes = (0..count).into_par_iter().map(write).collect::<Result<_>>()?;
        let mut file = self.world.schema();
        file.size = Some((self.width as f32, self.world.height_for(self.width) as f32));
        file.write(&folder.join("schema.json"))?;
        let set = SceneSet { schema: file.schema, scenes, labels: vec![None; count] };
        write_scene_file(&folder.join("scenes.jsonl"), &set)
    }
}
