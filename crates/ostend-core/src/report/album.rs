//! Finding the images that a rule names. An id alone may mean another image, so a rule also holds each one's digest.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ostend_scene::is_image;
use ostend_vision::sight::Impression;
use rayon::prelude::*;

use super::figure;
use super::rules::MOST_RIVALS;
use crate::{Dataset, Rule, Separating, Sketch};

/// An id, and the digest of its file.
type Name = (String, Option<String>);

/// The pictures of a rule's examples and of its rivals' scenes, as addresses.
#[derive(Debug, Default)]
pub(super) struct Album(HashMap<Name, String>);

fn digest(path: &Path) -> Option<String> {
    Some(Impression::of(Some(path).filter(|it| is_image(it))?).ok()?.content().to_owned())
}

fn positions<'a>(dataset: &'a Dataset, id: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..dataset.len()).filter(move |&at| dataset.detailed_scenes()[at].id == id)
}

/// Where an image that only annotations name may lie: beside another.
fn beside(dataset: &Dataset, id: &str) -> Option<PathBuf> {
    Some(dataset.image(0)?.with_file_name(Path::new(id).file_name()?))
}

/// Gives the scenes that part a rule from its first rivals the digests of their images.
pub(crate) fn mark_pictures(rule: &mut Rule, examples: &Dataset, pool: Option<&Dataset>) {
    let rivals = rule.concepts.iter_mut().flat_map(|it| it.hypotheses.iter_mut().take(1 + MOST_RIVALS));
    for Separating { id, scene, digest: mark, .. } in rivals.filter_map(|it| it.separating.as_mut()) {
        let Some(id) = id.as_deref() else { continue };
        let within =
            |it: &Dataset| positions(it, id).find(|&at| scene.suits(&it.detailed_scenes()[at])).map(|at| it.digest(at));
        let annotated = || digest(&beside(examples, id).filter(|_| examples.source.is_some())?);
        *mark = within(examples).or_else(|| within(pool?)).unwrap_or_else(annotated);
    }
}

impl Album {
    /// Looks for those that it lacks among some scenes, beside them, and from the current folder.
    pub fn search(&mut self, rule: &Rule, dataset: &Dataset) {
        let rivals = rule.concepts.iter().flat_map(|it| it.hypotheses.iter().take(1 + MOST_RIVALS));
        let of_rivals = rivals.filter_map(|it| it.separating.as_ref());
        let of_rivals = of_rivals.filter_map(|it| Some(((it.id.clone()?, it.digest.clone()), Some(&it.scene))));
        let examples = rule.photos.memory.examples.iter().map(|it| ((it.id.clone(), it.digest.clone()), None));
        let lacking = Vec::from_iter(of_rivals.chain(examples).filter(|(name, _)| !self.0.contains_key(name)));
        let find = |((id, mark), sketch): (Name, Option<&Sketch>)| {
            let side = if sketch.is_some() { figure::SIDE } else { figure::SIDE / 2 };
            let is_it = |&at: &usize| match &mark {
                Some(_) => dataset.digest(at) == mark,
                None => sketch.map_or(dataset.image(at).is_none(), |it| it.suits(&dataset.detailed_scenes()[at])),
            };
            let among =
                positions(dataset, &id).find(is_it).and_then(|at| figure::picture(&dataset.select(&[at]), side));
            let mut files = [Some(PathBuf::from(&id)), beside(dataset, &id)].into_iter().flatten();
            let picture =
                among.or_else(|| figure::thumbnail(&files.find(|it| mark.is_some() && digest(it) == mark)?, side))?;
            Some(((id, mark), picture))
        };
        self.0.extend(lacking.into_par_iter().filter_map(find).collect::<Vec<_>>());
    }

    pub fn picture(&self, id: &str, digest: &Option<String>) -> Option<String> {
        self.0.get(&(id.to_owned(), digest.clone())).cloned()
    }
}
