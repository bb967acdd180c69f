//! The images behind a dataset's scenes, for rules that look at them.

use std::sync::Arc;

use ostend_scene::Scene;
use ostend_vision::Input;
use ostend_vision::sight::{Impression, Photo, Sight, dot};

use crate::photos::Comparisons;
use crate::{Control, Dataset, Error, Image, Result};

/// What is known of a scene's image besides its file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    /// The image, if it was given in memory.
    pub held: Option<Arc<Image>>,
    /// Why it could not be read.
    pub fault: Option<Arc<str>>,
    pub kept: Option<Arc<Kept>>,
}

/// What a gallery's scenes keep of their photos, so that learning and classifying them again are quick.
#[derive(Debug)]
pub(crate) struct Kept {
    pub impression: Impression,
    pub comparisons: Option<Comparisons>,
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

    /// Adds a scene for an image that could not be read, so that tables and reports list it.
    pub fn push_fault(&mut self, id: &str, fault: &str) {
        let mut one = self.select(&[]);
        one.set_mut().scenes.push(Scene::new(id, 1.0, 1.0, Vec::new()));
        one.set_mut().labels.push(None);
        one.images = super::dataset::Images::Listed(vec![None]);
        one.pictures = vec![Picture { fault: Some(fault.into()), ..Picture::default() }];
        self.append(one);
    }

    /// A digest of the image file at this position, if it has one. For a gallery's scene, it is of the file as it was read.
    pub fn digest(&self, position: usize) -> Option<String> {
        match self.kept(position) {
            Some(kept) => Some(kept.impression.content().to_owned()),
            None => Some(Impression::of(&self.image(position)?).ok()?.content().to_owned()),
        }
    }

    /// Whether these are photos in which no object is named, so that rules are about the whole of each.
    pub fn are_whole_photos(&self) -> bool {
        self.extractor().and_then(|it| it.named_objects()).is_some_and(|it| it.is_empty())
    }

    /// For each photo, what `shows` makes of a phrase: over 0 if it fits. `None` where the photo cannot be read.
    pub fn shows(&self, phrase: &str, control: &Control) -> Result<Vec<Option<f32>>> {
        let row = self.sight().phrase(phrase, control)?.rows();
        let score = |_, photo: &Photo<'_>| photo.gist().map(|gist| gist.score(dot(gist.subject(), &row)));
        Ok(self.look(&self.sight(), control, &score)?.into_iter().map(Result::ok).collect())
    }

    /// The positions of the other photos, with those whose subject is most like this one's first.
    ///
    /// # Panics
    /// If the position is past the end.
    pub fn by_likeness_to(&self, position: usize, control: &Control) -> Result<Vec<usize>> {
        let gists = self.look(&self.sight(), control, &|_, photo| photo.gist())?;
        let own = gists[position].as_ref().map_err(Error::input)?.subject();
        let others = gists.iter().enumerate().filter(|(at, _)| *at != position);
        let mut ranked =
            Vec::from_iter(others.filter_map(|(at, it)| Some((dot(own, it.as_ref().ok()?.subject()), at))));
        ostend_base::sort_by(&mut ranked, |a, b| b.0.total_cmp(&a.0));
        Ok(ranked.into_iter().map(|it| it.1).collect())
    }

    pub(crate) fn kept(&self, position: usize) -> Option<&Kept> {
        self.pictures.get(position)?.kept.as_deref()
    }

    pub(crate) fn comparisons(&self, position: usize) -> Option<&Comparisons> {
        self.kept(position)?.comparisons.as_ref()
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
            let known = |at: usize, input| (at, (input, self.kept(at).map(|it| &it.impression)));
            let (positions, present): (Vec<usize>, Vec<_>) =
                inputs.iter().enumerate().filter_map(|(at, it)| Some(known(at, *it.as_ref().ok()?))).unzip();
            let mut found = sight.each_known(&present, control, &|at, photo| work(positions[at], photo))?.into_iter();
            let outcome = |input: Result<_, String>| match input {
                Ok(_) => found.next().map(|it| it.map_err(|fault| fault.to_string())),
                Err(fault) => Some(Err(fault)),
            };
            Ok(inputs.into_iter().filter_map(outcome).collect())
        })
    }
}
