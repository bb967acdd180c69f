//! Listing folders and writing files whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use ostend_base::sort_by;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// Replaces the file at `path` with `contents`, or leaves it as it was.
pub fn write_atomic(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    write_atomic_with(path, |out| out.write_all(contents.as_ref()))
}

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
///
/// A link is followed, so that it stays a link. A device or pipe is written to directly.
pub fn write_atomic_with(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let path = path.as_ref();
    replace(path, Box::new(write)).map_err(|error| Error::writing(path, &error))
}

/// Boxed, so that `replace` is compiled once.
type Contents<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

fn replace(path: &Path, write: Contents<'_>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(metadata) if !metadata.is_file() => return fill(&File::create(path)?),
        Some(metadata) if metadata.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let target = if existing.is_some() { fs::canonicalize(path)? } else { path.to_owned() };
    // Created like any file, so that it gets the user's usual permissions and not a temporary file's.
    let temporary =
        tempfile::Builder::new().prefix(".ostend").make_in(folder_of(&target), |at| File::create_new(at))?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    fill(temporary.as_file())?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    Ok(())
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The last part of `path`.
pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether `path` ends in one of these extensions, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// A name as it is compared: in lower case, and with accents composed, which macOS stores apart.
pub(crate) fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
}

/// The file that a table calls `name`, in whichever Unicode form the disk has it.
pub(crate) fn named_in(folder: &Path, name: &str) -> PathBuf {
    let name = name.replace('\\', "/");
    let forms = (!name.is_ascii()).then(|| [name.clone(), name.nfc().collect(), name.nfd().collect()]);
    forms
        .into_iter()
        .flatten()
        .map(|form| folder.join(form))
        .find(|it| it.is_file())
        .unwrap_or_else(|| folder.join(name))
}

/// Whether a system or tool, not a person, made the file or folder of this name.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
        || ["__MACOSX", "Thumbs.db", "desktop.ini", "@eaDir"].iter().any(|junk| junk.eq_ignore_ascii_case(name))
}

/// What `folder` holds that is not hidden, in bytewise order.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|error| Error::reading(folder, &error))?;
    entries.retain(|entry| !is_hidden(&name_of(entry)));
    sort_by(&mut entries, |a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(entries)
}
