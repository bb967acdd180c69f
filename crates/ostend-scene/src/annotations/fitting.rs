//! Fitting boxes to their images: settling each image's size and which way up it is, and mending what does not fit.

use std::path::PathBuf;
use std::sync::Arc;

use super::draft::{Entry, Size};
use crate::image_file::Header;
use crate::{BoundingBox, Object, Outline, Scene, Warnings};

/// The width and height taken for an absent image whose boxes are fractions.
const NOMINAL_SIDE: f32 = 1000.0;
/// Tools round edges outward; up to this many pixels over the border are not worth a warning.
const OVERHANG: f32 = 1.5;
/// A scaled copy of an image has its proportions to within this share.
const PROPORTION: f32 = 0.05;

/// The scenes of some entries, given the image of each that is on disk. `fallback` is the size of one that nothing gives.
pub(super) fn scenes(
    entries: Vec<Entry>,
    images: &[Option<PathBuf>],
    fallback: (f32, f32),
    warnings: &mut Warnings,
) -> Vec<Scene> {
    let headers = Vec::from_iter(images.iter().map(|image| Header::of(image.as_deref()?)));
    let stated = || {
        entries
            .iter()
            .zip(&headers)
            .filter_map(|(it, header)| Some((&it.scene, header.filter(|_| it.size == Size::Given)?)))
    };
    // A tool that ignores EXIF draws on the pixels as they are stored. Another states their size, yet draws on the photo upright.
    let sideways = || stated().filter(|(_, header)| header.shown() != header.stored);
    let is_stored = |(scene, header): &(&Scene, Header)| (scene.width, scene.height) == header.stored;
    let is_upright =
        sideways().filter(is_stored).any(|(scene, it)| holds(it.shown(), scene) && !holds(it.stored, scene));
    let ignores_exif = !is_upright && sideways().next().is_some() && sideways().all(|it| is_stored(&it));

    let scene = |(mut entry, header): (Entry, Option<Header>)| {
        let (scene, is_given) = (&mut entry.scene, entry.size == Size::Given);
        match header.filter(|_| is_given) {
            Some(it)
                if is_stored(&(scene, it)) && (it.shown() != it.stored || (ignores_exif && it.orientation > 1)) =>
            {
                if is_upright && holds(it.shown(), scene) {
                    warnings.note(
                        "photos whose stated size ignores their EXIF rotation, though their boxes do not",
                        &scene.id,
                    );
                } else {
                    warnings.note(
                        "photos that were labelled without their EXIF rotation, whose boxes are turned upright",
                        &scene.id,
                    );
                    scene.objects.iter_mut().for_each(|object| moved(object, &|place| it.show(place)));
                }
                (scene.width, scene.height) = it.shown();
            }
            Some(it) if (it.shown().0 / it.shown().1 * scene.height / scene.width).ln().abs() > PROPORTION => {
                let place = format_args!(
                    "{}: {} x {}, not {} x {}",
                    scene.id,
                    it.shown().0,
                    it.shown().1,
                    scene.width,
                    scene.height
                );
                warnings.note(
                    "images of another shape than the annotations state, so that their boxes may be out of place",
                    place,
                );
            }
            _ => {}
        }
        fit(entry, header, fallback, warnings)
    };
    entries.into_iter().zip(headers).map(scene).collect()
}

fn holds((width, height): (f32, f32), scene: &Scene) -> bool {
    !scene.objects.iter().any(|it| it.bounds.x1 > width + OVERHANG || it.bounds.y1 > height + OVERHANG)
}

fn moved(object: &mut Object, to: &dyn Fn((f32, f32)) -> (f32, f32)) {
    let BoundingBox { x0, y0, x1, y1 } = object.bounds;
    if let Some(bounds) = BoundingBox::around([to((x0, y0)), to((x1, y1))]).filter(|_| !object.bounds.is_none()) {
        object.bounds = bounds;
    }
    move_outline(object, to);
}

fn move_outline(object: &mut Object, to: &dyn Fn((f32, f32)) -> (f32, f32)) {
    if let Some(Outline { polygon, points }) = object.outline.as_mut().map(Arc::make_mut) {
        polygon.iter_mut().chain(points.iter_mut().map(|(_, place)| place)).for_each(|place| *place = to(*place));
    }
}

/// The least size that holds the boxes of every image whose size is unknown.
pub(super) fn extent(entries: &[Entry]) -> (f32, f32) {
    let objects = entries.iter().filter(|entry| entry.size == Size::Unknown).flat_map(|entry| &entry.scene.objects);
    // Any two of these edges make a finite area.
    let is_near = |bounds: &BoundingBox| bounds.edges().iter().all(|edge| edge.abs() < f32::MAX.sqrt() / 2.0);
    objects.map(|object| object.bounds).filter(is_near).fold((1.0, 1.0), |size, bounds| {
        (size.0.max(bounds.x0).max(bounds.x1).ceil(), size.1.max(bounds.y0).max(bounds.y1).ceil())
    })
}

/// Hundredths of a pixel keep sums such as 452.1 + 244.7 from printing as 696.80005.
fn rounded(pixels: f32) -> f32 {
    ((f64::from(pixels) * 100.0).round() / 100.0) as f32
}

/// Settles an entry's size, and mends or drops the boxes that do not fit it.
fn fit(entry: Entry, header: Option<Header>, fallback: (f32, f32), warnings: &mut Warnings) -> Scene {
    let Entry { mut scene, size, .. } = entry;
    if matches!(size, Size::Unknown | Size::Fractions) {
        (scene.width, scene.height) = header.map(Header::shown).unwrap_or_else(|| {
            let (what, size) = if size == Size::Fractions {
                ("images whose size is neither given nor on disk, taken as 1000 x 1000", (NOMINAL_SIDE, NOMINAL_SIDE))
            } else {
                ("images whose size is neither given nor on disk, taken as the extent of all boxes", fallback)
            };
            if scene.objects.is_empty() || scene.objects.iter().any(|it| !it.bounds.is_none()) {
                warnings.note(what, &scene.id);
            }
            size
        });
    }
    let Scene { id, width, height, objects, .. } = &mut scene;
    let (across, down) = if size == Size::Fractions { (*width, *height) } else { (1.0, 1.0) };
    objects.retain_mut(|object| {
        if object.bounds.edges().iter().all(|edge| edge.is_nan()) {
            return true;
        }
        if size == Size::Fractions {
            move_outline(object, &|(x, y)| (rounded(x * across), rounded(y * down)));
        }
        let is_thin = object.outline.as_ref().is_some_and(|it| it.polygon.is_empty());
        object.outline.take_if(|it| it.places().next().is_none());
        if object.outline.take_if(|it| it.places().any(|(x, y)| !(x + y).is_finite())).is_some() {
            warnings.note("polygons and key points that are not finite, dropped", &id);
        }
        let BoundingBox { x0, y0, x1, y1 } = object.bounds;
        let [x0, y0, x1, y1] = [x0 * across, y0 * down, x1 * across, y1 * down].map(rounded);
        let mut note = |what| warnings.note(what, format_args!("{id}: [{x0}, {y0}, {x1}, {y1}]"));
        let upright = BoundingBox::new(x0.min(x1), y0.min(y1), x0.max(x1), y0.max(y1));
        object.bounds = upright.clipped(*width, *height);
        if !((upright.area() > 0.0 || is_thin) && upright.area().is_finite()) {
            note("empty boxes dropped");
            return false;
        }
        let is_off = upright.x0 > *width || upright.y0 > *height || upright.x1 < 0.0 || upright.y1 < 0.0;
        if is_off || (object.bounds.area() == 0.0 && upright.area() > 0.0) {
            note("boxes wholly off the image, dropped");
            return false;
        }
        if x1 < x0 || y1 < y0 {
            note("inverted boxes turned round");
        }
        if upright.width() - object.bounds.width() > OVERHANG || upright.height() - object.bounds.height() > OVERHANG {
            note("boxes partly off the image, clipped");
        }
        true
    });
    objects.shrink_to_fit();
    scene
}
