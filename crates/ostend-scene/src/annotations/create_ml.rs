//! Create ML: a JSON list of images, each box a centre and sides.

use serde::Deserialize;

use super::draft::Draft;
use super::format::{Format, Mark, Source};
use crate::json::{Scalar, for_each_element};
use crate::{BoundingBox, Error, Result};

pub(super) const FORMAT: Format = Format::new(
    "Create ML",
    Mark::ElementKeys(|has| (has("image") || has("imagefilename")) && (has("annotations") || has("annotation"))),
    add,
);

#[derive(Deserialize)]
#[serde(expecting = "an `image` with its `annotations`")]
struct Image<'a> {
    #[serde(alias = "imagefilename")]
    image: String,
    #[serde(borrow, alias = "annotation")]
    annotations: Vec<Annotation<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a `label` with its `coordinates`")]
struct Annotation<'a> {
    #[serde(borrow)]
    label: Scalar<'a>,
    #[serde(borrow)]
    coordinates: Coordinates<'a>,
}

#[derive(Deserialize)]
struct Coordinates<'a> {
    #[serde(borrow)]
    x: Scalar<'a>,
    y: Scalar<'a>,
    width: Scalar<'a>,
    height: Scalar<'a>,
}

fn add(draft: &mut Draft, &Source { path, text, .. }: &Source<'_>) -> Result<()> {
    let add = |Image { image, annotations }: Image<'_>| {
        let image = draft.add_image(path, &image, None, None);
        for Annotation { label, coordinates: Coordinates { x, y, width, height } } in annotations {
            let [Some(x), Some(y), Some(width), Some(height)] = [x, y, width, height].map(|it| it.number()) else {
                return Err("`coordinates` holds something that is not a number".to_owned());
            };
            let object =
                draft.object(BoundingBox::centred((x, y), width, height), &label.text().unwrap_or_default())?;
            draft.add_object(image, object);
        }
        Ok(())
    };
    for_each_element(text, "images", add).map_err(|error| Error::json(path, &error))
}
