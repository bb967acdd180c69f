//! What the first stage of perception makes of an image.

use std::collections::BTreeMap;

use ostend_scene::Object;

use crate::{Error, Result};

/// What an [`Encoder`](crate::Encoder) found in one image, as the cache keeps it: raw detections, named arrays such as
/// embeddings or patches, and any text.
///
/// An array always has as many numbers as its shape says, and they come back from the cache bit for bit.
///
/// ```
/// # use ostend_vision::Features;
/// let features = Features::new(640, 480).with_array("patches", &[2, 3], vec![0.5; 6])?;
/// assert_eq!(features.array("patches").map(|(shape, values)| (shape[0], values.len())), Some((2, 6)));
/// assert!(features.with_array("embedding", &[4], vec![0.5; 3]).is_err());
/// # Ok::<(), ostend_base::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// The image's width in pixels.
    pub width: f32,
    /// The image's height in pixels.
    pub height: f32,
    /// Boxes with scores and values, however doubtful. Their outlines are not kept.
    pub detections: Vec<Object>,
    /// Anything else, such as JSON.
    pub text: String,
    arrays: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

impl Features {
    /// Nothing yet, of an image of this size.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width: width as f32, height: height as f32, ..Self::default() }
    }

    /// These features with one more array, whose last axis changes fastest.
    pub fn with_array(mut self, name: &str, shape: &[usize], values: Vec<f32>) -> Result<Self> {
        if shape.iter().try_fold(1_usize, |size, &length| size.checked_mul(length)) != Some(values.len()) {
            return Err(Error::input(format!(
                "the array `{name}` has {} numbers, and the shape {shape:?}",
                values.len()
            )));
        }
        self.arrays.insert(name.to_owned(), (shape.to_vec(), values));
        Ok(self)
    }

    /// The shape and the numbers of the array of this name.
    pub fn array(&self, name: &str) -> Option<(&[usize], &[f32])> {
        self.arrays.get(name).map(|(shape, values)| (&shape[..], &values[..]))
    }

    /// Each array's name, shape and numbers, in order of name.
    pub fn arrays(&self) -> impl Iterator<Item = (&str, &[usize], &[f32])> {
        self.arrays.iter().map(|(name, (shape, values))| (&name[..], &shape[..], &values[..]))
    }
}
