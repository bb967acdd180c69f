//! The two kinds of picture, behind one face.

use std::fmt;

use image::RgbImage;
use ostend_scene::{Scene, SchemaFile};

use super::{Random, clevr, relkp};

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum World {
    /// Cubes, spheres and cylinders on a floor, as in CLEVR and CURI.
    Clevr,
    /// Flat triangles, squares and circles, as in RelKP.
    Relkp,
}

impl World {
    /// The most objects that a picture has room for.
    pub const MAX_OBJECTS: usize = 10;

    /// The attributes, in the order of the papers' task files, and the papers' image size.
    pub fn schema(self) -> SchemaFile {
        let (width, height) = self.size();
        let schema = match self {
            Self::Clevr => clevr::schema(),
            Self::Relkp => relkp::schema(),
        };
        SchemaFile { schema, size: Some((width as f32, height as f32)) }
    }

    /// The papers' image size.
    pub fn size(self) -> (u32, u32) {
        match self {
            Self::Clevr => (240, 160),
            Self::Relkp => (640, 640),
        }
    }

    /// The height of an image of this width.
    pub fn height_for(self, width: u32) -> u32 {
        let (usual_width, usual_height) = self.size();
        (width * usual_height).div_ceil(usual_width)
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["clevr", "relkp"][*self as usize])
    }
}

/// All that decides a picture's objects, at any resolution.
#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    /// Solids and a camera.
    Clevr(clevr::Layout),
    /// Flat shapes.
    Relkp(relkp::Figure),
}

impl Picture {
    /// The objects, with boxes for an image of this width. A box covers hidden parts too.
    pub fn scene(&self, id: String, width: u32) -> Scene {
        let (world, objects) = match self {
            Self::Clevr(layout) => (World::Clevr, layout.objects(width)),
            Self::Relkp(figure) => (World::Relkp, figure.objects(width)),
        };
        Scene::new(id, width as f32, world.height_for(width) as f32, objects)
    }

    /// The image at this width. `random` sets the light and the noise.
    pub fn render(&self, width: u32, random: &mut Random) -> RgbImage {
        match self {
            Self::Clevr(layout) => clevr::render(layout, width, World::Clevr.height_for(width), random),
            Self::Relkp(figure) => figure.draw(width),
        }
    }
}
