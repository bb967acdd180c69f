//! The files that a description's `path`, `train`, `val` and `test` lead to.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::description::Description;
use super::filled_lines;
use crate::annotations::matching::normalised;
use crate::files::folder_of;
use crate::folder::Listing;
use crate::{Result, Warnings, is_image, read_text};

/// The path with its last part of one name changed to the other, which is how images and their labels are paired.
pub(super) fn mirrored(path: &Path, [from, to]: [&str; 2]) -> Option<PathBuf> {
    let path = absolute(path);
    let part = path.ancestors().find(|it| it.ends_with(from))?;
    Some(part.with_file_name(to).join(path.strip_prefix(part).ok()?))
}

fn absolute(path: &Path) -> PathBuf {
    normalised(&std::env::current_dir().unwrap_or_default(), path)
}

fn labels_of(images: &Path) -> PathBuf {
    mirrored(images, ["images", "labels"]).unwrap_or_else(|| images.to_owned())
}

/// The folders and lists of images that are there, or whose labels are.
fn found(description: &Description, warnings: &mut Warnings) -> BTreeSet<PathBuf> {
    let (folder, root) = (folder_of(&description.file), description.root.as_deref().unwrap_or("").replace('\\', "/"));
    // Ultralytics keeps data sets in `datasets`, and a `path` from another machine leads nowhere.
    let roots = [
        folder.join(&root),
        root.clone().into(),
        folder.join("datasets").join(&root),
        folder.join("../datasets").join(&root),
        folder.to_owned(),
    ];
    let roots = Vec::from_iter(roots.into_iter().filter(|it| it.is_dir()));
    let mut found = BTreeSet::new();
    for split in description.splits.iter().map(|it| it.replace('\\', "/")) {
        // Roboflow writes `../train/images` for a folder beside the file.
        let places =
            roots.iter().flat_map(|root| [root.join(&split), root.join(split.strip_prefix("../").unwrap_or(&split))]);
        match places.map(|it| absolute(&it)).find(|it| it.exists() || labels_of(it).is_dir()) {
            Some(place) => drop(found.insert(place)),
            None => warnings.note(
                "splits of the description that are not there",
                format_args!("{}: {split}", description.file.display()),
            ),
        }
    }
    found
}

/// The folders of labels of those splits that are folders.
pub(super) fn label_folders(description: &Description, warnings: &mut Warnings) -> Vec<PathBuf> {
    found(description, warnings).iter().filter(|it| !it.is_file()).map(|it| labels_of(it)).collect()
}

/// The images that are on disk, and the label files; `None` if there are no label files.
pub(super) fn files(
    description: &Description,
    warnings: &mut Warnings,
) -> Result<Option<(Vec<PathBuf>, Vec<PathBuf>)>> {
    let (mut images, mut labels) = (BTreeSet::new(), BTreeSet::new());
    let under = |folder: &Path| if folder.is_dir() { Listing::of(folder).map(|it| it.files) } else { Ok(Vec::new()) };
    for split in found(description, warnings) {
        if split.is_file() {
            for (_, line) in filled_lines(&read_text(&split)?) {
                let image = absolute(&folder_of(&split).join(line.replace('\\', "/")));
                labels.extend(Some(labels_of(&image).with_extension("txt")).filter(|it| it.is_file()));
                images.extend(Some(image).filter(|it| it.is_file()));
            }
        } else {
            images.extend(under(&split)?.into_iter().filter(|it| is_image(it)));
            labels.extend(under(&labels_of(&split))?.into_iter().filter(|it| !is_image(it)));
        }
    }
    Ok((!labels.is_empty()).then(|| (images.into_iter().collect(), labels.into_iter().collect())))
}
