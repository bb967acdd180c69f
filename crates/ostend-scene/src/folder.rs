//! Folders of images, and class folders.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use ostend_base::sort_by;

use crate::files::{is_hidden, name_of, visible_entries};
use crate::image_file::is_image;
use crate::labels::{is_true_or_false, unify_spellings};
use crate::{Error, ImageFile, Label, Result, Warnings};

/// The deepest that folders may nest below an input.
const MAX_FOLDER_DEPTH: usize = 64;

/// Every file under a folder that is not hidden, in bytewise path order.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub root: PathBuf,
    pub files: Vec<PathBuf>,
    pub warnings: Warnings,
}

impl Listing {
    pub fn of(root: &Path) -> Result<Self> {
        let mut listing = Self { root: root.to_owned(), ..Self::default() };
        listing.walk(root, &mut Vec::new(), &mut HashSet::new())?;
        sort_by(&mut listing.files, |a, b| a.as_os_str().cmp(b.as_os_str()));
        Ok(listing)
    }

    fn walk(&mut self, folder: &Path, above: &mut Vec<PathBuf>, seen: &mut HashSet<PathBuf>) -> Result<()> {
        let failed = |error| Error::reading(folder, &error);
        if above.len() > MAX_FOLDER_DEPTH {
            return Err(Error::new(folder, format_args!("folders nest more than {MAX_FOLDER_DEPTH} deep")));
        }
        let real = folder.canonicalize().map_err(failed)?;
        // Two classes may link to one folder; that is for the check on images in both classes to report.
        if above.len() == 1 {
            seen.clear();
        }
        if above.iter().any(|outer| outer.starts_with(&real)) || !seen.insert(real.clone()) {
            self.warnings.note("links back to a folder already read, skipped", folder.display());
            return Ok(());
        }
        above.push(real);
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(failed)?;
        let mut entries: Vec<_> = entries.into_iter().map(|entry| (entry.path(), entry)).collect();
        sort_by(&mut entries, |a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
        for (path, entry) in entries {
            if is_ostends(&path) {
                continue;
            } else if is_hidden(&name_of(&path)) {
                self.warnings.note("hidden files skipped", path.display());
            } else if entry.file_type().map_err(failed)?.is_file() || path.is_file() {
                self.files.push(path);
            } else if path.is_dir() {
                self.walk(&path, above, seen)?;
            } else if is_image(&path) && !path.exists() {
                // A broken link is an image that cannot be read.
                self.files.push(path);
            } else {
                self.warnings.note("broken links and special files skipped", path.display());
            }
        }
        above.pop();
        Ok(())
    }

    /// The images, labelled by the folder under the root that each is in, if those are class folders.
    ///
    /// As `examples`, images outside every class are left out, and an empty class is an error.
    pub fn into_images(self, examples: bool) -> Result<(Vec<ImageFile>, Warnings)> {
        let Self { root, files, mut warnings } = self;
        let mut images = Vec::new();
        for path in files {
            if is_image(&path) {
                images.push(ImageFile::found(path, None));
            } else {
                warnings.note("files that are not images, skipped", path.display());
            }
        }
        let top = |image: &ImageFile| {
            let mut parts = image.path.strip_prefix(&root).ok()?.iter();
            let first = parts.next()?.to_string_lossy().into_owned();
            parts.next().map(|_| first)
        };
        let filled: HashSet<String> = images.iter().filter_map(top).collect();
        let folders = subfolder_names(&root)?;
        let has_loose_images = images.iter().any(|image| top(image).is_none());
        let are_truths = are_truths(&folders);
        let are_classes = !are_truths && (examples || (filled.len() > 1 && !has_loose_images));
        let label = |name: &str| match Label::truth_of(name) {
            _ if are_classes => Some(Label::Class(name.into())),
            truth => truth.filter(|_| are_truths).map(Label::Truth),
        };
        let mut labels = Vec::from_iter(images.iter().map(|image| top(image).and_then(|name| label(&name))));
        unify_spellings(&mut labels);
        images.iter_mut().zip(labels).for_each(|(image, label)| image.label = label);
        let skipped = || warnings.iter().map(|warning| format!("; {warning}")).collect::<String>();
        if examples && let Some(empty) = folders.iter().find(|name| label(name).is_some() && !filled.contains(*name)) {
            let cure = match label(empty) {
                Some(Label::Truth(true)) => "add at least one image",
                Some(Label::Truth(false)) => "add images, or remove the folder to learn from positives alone",
                _ => "add images, or remove the folder",
            };
            return Err(Error::new(root.join(empty), format!("this class is empty: no images{}", skipped())).cure(cure));
        }
        if images.is_empty() {
            return Err(Error::new(&root, format_args!("holds no images and no annotations{}", skipped()))
                .cure("Ostend opens PNG, JPEG, HEIC, WebP, BMP, GIF and TIFF"));
        }
        if examples && !filled.is_empty() {
            check_other_folders(&root, &folders, &filled)?;
            for image in images.extract_if(.., |image| image.label.is_none()) {
                warnings.note("images outside the class folders, left out", image.id);
            }
        }
        Ok((images, warnings))
    }
}

/// Whether it is a file that Ostend keeps beside images: a studio's labels, notes or lock, or one that is being written.
fn is_ostends(path: &Path) -> bool {
    let name = name_of(path);
    match name.strip_prefix('.') {
        Some(rest) => rest.starts_with("ostend") || rest.ends_with(".studio") || rest.ends_with(".csv.lock"),
        None => name.ends_with(".csv") && path.with_file_name(format!(".{name}.studio")).exists(),
    }
}

pub(crate) fn subfolder_names(root: &Path) -> Result<Vec<String>> {
    Ok(visible_entries(root)?.iter().filter(|entry| entry.is_dir()).map(|entry| name_of(entry)).collect())
}

/// Whether folders of these names sort images into true and false. `pass`, `dent` and `scratch` do not.
pub(crate) fn are_truths(folders: &[String]) -> bool {
    let truths = || folders.iter().map(|name| Label::truth_of(name));
    let has = |truth| truths().any(|found| found == Some(truth));
    (has(true) && has(false))
        || folders.iter().any(|name| is_true_or_false(name))
        || (!folders.is_empty() && truths().all(|truth| truth.is_some()))
}

/// Beside `true/` alone, another folder of images is more likely a misspelt `false/` than one to leave out.
fn check_other_folders(root: &Path, folders: &[String], filled: &HashSet<String>) -> Result<()> {
    let has = |truth| folders.iter().any(|name| Label::truth_of(name) == Some(truth));
    match folders.iter().find(|name| Label::truth_of(name).is_none() && filled.contains(*name)) {
        Some(other) if are_truths(folders) && has(true) != has(false) => {
            Err(Error::new(root.join(other), "this folder's name is no word for true or false, as its neighbour's is")
                .cure(format_args!("rename it `{}`, or move it elsewhere", !has(true))))
        }
        _ => Ok(()),
    }
}
