//! The images behind a dataset's scenes, for rules that look at them.

use std::sync::Arc;

use ostend_vision::Input;
use ostend_vision::sight::{Photo, Sight};

use crate::{Control, Dataset, Image, Result};

/// What is known of a scene's image besides its file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    /// The image, if it was given in memory.
    pub held: Option<Arc<Image>>,
    /// Why it could not be read.
    pub fault: Option<Arc<str>>,
}

impl Dataset {
    /// These scenes with the image of each in memory, for rules that look at photos.
    pub fn with_pixels(mut self, images: Vec<Image>) -> Result<Self> {
        let images = self.one_for_each("images", images)?;
        self.pictures.resize(images.len(), Picture::default());
        self.pictures.iter_mut().zip(images).for_each(|(it, image)| it.held = Some(Arc::new(image)));
        Ok(self)
    }

    /// Why the photo at this position could not be read. Its scene is then empty: learning leaves it out, and a rule
    /// gives it no label.
    pub fn fault(&self, position: usize) -> Option<&str> {
        self.pictures.get(position)?.fault.as_deref()
    }

    /// The positions of the scenes that have no [`Self::fault`].
    pub fn readable(&self) -> Vec<usize> {
        (0..self.len()).filter(|&at| self.fault(at).is_none()).collect()
    }

    /// The models that its loader was told to use.
    pub(crate) fn sight(&self) -> Sight {
        self.sight.clone().unwrap_or_default()
    }

    /// Does some work on the scenes' images: for each, the one in memory, else its file, else why there is none.
    pub(crate) fn on_images<T>(&self, work: impl FnOnce(Vec<Result<Input<'_>, String>>) -> T) -> T {
        let files: Vec<_> = (0..self.len()).map(|at| self.image(at)).collect();
        let input = |at: usize| {
            let held = self.pictures.get(at).and_then(|it| it.held.as_deref());
            match (self.fault(at), held, &files[at]) {
                (Some(fault), ..) => Err(fault.to_owned()),
                (_, Some(image), _) => Ok(Input::Memory(image)),
                (.., Some(file)) => Ok(Input::File(file)),
                _ => Err(format!(
                    "{} has no image to look at; give the photos themselves",
                    self.detailed_scenes()[at].id
                )),
            }
        };
        work((0..self.len()).map(input).collect())
    }

    /// Does some work on each scene's photo, or says why it cannot be done for that one.
    pub(crate) fn look<T: Send + Sync>(
        &self,
        sight: &Sight,
        control: &Control,
        work: &(dyn Fn(usize, &Photo<'_>) -> Result<T> + Sync),
    ) -> Result<Vec<Result<T, String>>> {
        self.on_images(|inputs| {
            let (positions, present): (Vec<usize>, Vec<_>) =
                inputs.iter().enumerate().filter_map(|(at, it)| Some((at, *it.as_ref().ok()?))).unzip();
            let mut found = sight.each(&present, control, &|at, photo| work(positions[at], photo))?.into_iter();
            let outcome = |input: Result<_, String>| match input {
                Ok(_) => found.next().map(|it| it.map_err(|fault| fault.to_string())),
                Err(fault) => Some(Err(fault)),
            };
            Ok(inputs.into_iter().filter_map(outcome).collect())
        })
    }
}
