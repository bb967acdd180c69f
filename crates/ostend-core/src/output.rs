//! Checks on a path that is about to be written.

use std::io;
use std::path::{Path, PathBuf};

use ostend_scene::Error as FileError;

use crate::Result;

/// Fails if the file `output` plainly cannot be written, or is one of `inputs`. Call it before long work.
pub fn check_output(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    if output.is_dir() {
        return Err(FileError::new(output, "cannot write it: it is a folder").cure("name a file").into());
    }
    if output.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(FileError::writing(output, &io::ErrorKind::NotFound.into()).into());
    }
    let is_device = output.exists() && !output.is_file();
    if !is_device && inputs.into_iter().any(|input| resolved(input.as_ref()) == resolved(output)) {
        let cause = "this command also reads it or writes something else to it";
        return Err(FileError::new(output, cause).cure("choose another path").into());
    }
    if output.is_file() && ostend_scene::is_image(output) {
        return Err(FileError::new(output, "this would overwrite an image").cure("choose another path").into());
    }
    Ok(())
}

/// Replaces the file at `path` with `contents`, or leaves it as it was.
pub fn write_atomic(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    Ok(ostend_scene::write_atomic(path, contents)?)
}

/// The path with no links and no `..`, as far as it exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |base: &Path| Some(base.canonicalize().ok()?.join(path.strip_prefix(base).ok()?));
    path.ancestors().find_map(through).unwrap_or_else(|| path.clone())
}
