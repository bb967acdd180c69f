//! Images with their true objects, to train or evaluate an extractor on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ostend_base::Control;
use ostend_scene::{Conformer, Content, ReadOptions, Reader, Scene, SceneSet, Schema, read_text};

use crate::Result;

/// Image files with their annotations.
#[derive(Clone, Debug, Default)]
pub struct AnnotatedImages {
    /// The attributes that the objects' values refer to.
    pub schema: Schema,
    /// Each file, with its scene.
    pub images: Vec<(PathBuf, Scene)>,
}

impl AnnotatedImages {
    /// Reads annotation files or folders, or folders of images that `annotations` describes. An input named twice
    /// counts twice. `only` is a text file of the image names to keep, one a line, with or without extensions.
    pub fn read(
        inputs: &[PathBuf],
        annotations: Option<&Path>,
        only: Option<&Path>,
        control: &Control,
    ) -> Result<Self> {
        let reader =
            Reader::new(&ReadOptions { annotations: annotations.map(Path::to_owned), ..ReadOptions::default() })?;
        reader.warnings().iter().for_each(|warning| control.warn(warning));
        let mut all = Self::default();
        let wanted = only.map(listed_names).transpose()?;
        let is_wanted = |scene: &Scene| wanted.as_ref().is_none_or(|names| is_listed(&scene.id, names));
        for path in inputs {
            let input = reader.read(path)?;
            input.warnings.iter().for_each(|warning| control.warn(warning));
            let Content::Scenes { set, images } = input.content else {
                let error = ostend_scene::Error::new(path, "these images have no boxes");
                return Err(error.cure("name their annotation file or folder with --annotations").into());
            };
            all.schema.widen(&set.schema);
            for loss in Conformer::losses(&set.schema, &all.schema) {
                control.warn(format_args!("{}: {}", path.display(), loss.warning("the earlier inputs'")));
            }
            let SceneSet { schema, mut scenes, .. } = set.conform(&all.schema);
            scenes.iter_mut().for_each(|scene| scene.objects.retain(|object| !object.bounds.is_none()));
            all.schema = schema;
            let (present, absent): (Vec<_>, Vec<_>) = images
                .into_iter()
                .zip(scenes)
                .filter(|(_, scene)| is_wanted(scene))
                .partition(|(image, _)| image.is_some());
            if let Some((_, first)) = absent.first() {
                let cause = format!("{} of its images are not on disk, such as {}", absent.len(), first.id);
                let error = ostend_scene::Error::new(path, cause);
                if present.is_empty() {
                    return Err(error
                        .cure("give the folder of images as the input, and this with --annotations")
                        .into());
                }
                control.warn(error.cure("they are left out"));
            }
            all.images.extend(present.into_iter().filter_map(|(image, scene)| Some((image?, scene))));
        }
        match only.or(inputs.first().map(PathBuf::as_path)) {
            Some(path) if all.images.is_empty() => {
                Err(ostend_scene::Error::new(path, "it names no annotated image").into())
            }
            _ => Ok(all),
        }
    }

    /// The images that a text file does not name, and those that it does.
    pub(crate) fn split(&self, list: &Path) -> Result<[Self; 2]> {
        let names = listed_names(list)?;
        let (listed, others): (Vec<_>, _) = self.images.iter().cloned().partition(|it| is_listed(&it.1.id, &names));
        if listed.iter().all(|(_, scene)| scene.objects.is_empty()) {
            let error = ostend_scene::Error::new(list, "it names no image that has boxes");
            return Err(error.cure("list some of the input's images; with --only, list them there too").into());
        }
        Ok([others, listed].map(|images| Self { schema: self.schema.clone(), images }))
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn listed_names(path: &Path) -> Result<HashSet<String>> {
    Ok(read_text(path)?.split(['\n', '\r']).map(|line| file_name(line.trim()).to_lowercase()).collect())
}

fn is_listed(id: &str, names: &HashSet<String>) -> bool {
    let name = file_name(id).to_lowercase();
    names.contains(&name) || name.rsplit_once('.').is_some_and(|(stem, _)| names.contains(stem))
}
