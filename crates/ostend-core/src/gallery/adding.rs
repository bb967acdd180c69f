//! Adding an image to a gallery's folder.

use std::fs;
use std::path::Path;

use ostend_scene::{Error as FileError, ImageFile, is_image};

use super::{Gallery, Source, labels};
use crate::{Result, write_atomic};

/// File systems allow 255, and a number may follow.
const MOST_NAME_BYTES: usize = 240;

impl Gallery {
    /// Whether it is a folder of images with no annotations, which can take more.
    pub fn takes_images(&self) -> bool {
        self.is_folder && self.needs_extraction()
    }

    /// Writes an image file into the folder, and gives its position. It replaces nothing: if another file has the name, this
    /// one gets a number, and if the same image has, that is all.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<usize> {
        let refuse = |cause: &str, cure: &str| Err(FileError::new(Path::new(name), cause).cure(cure).into());
        let (Source::Images(images), true) = (&mut self.source, self.is_folder) else {
            return refuse("cannot be added, since nothing says what its objects are", "open a folder of images alone");
        };
        let is_plain = !name.starts_with('.') && !name.contains(|it: char| it.is_control() || "/:".contains(it));
        let parts = name.rsplit_once('.').filter(|_| is_image(Path::new(name)) && name.len() <= MOST_NAME_BYTES);
        let Some((stem, ending)) = parts.filter(|_| is_plain && labels::can_hold(name)) else {
            return refuse("is not the plain name of an image file", "name it as in `photo.jpg`");
        };
        ostend_vision::decode_image(bytes, Path::new(name))?;
        let (mut id, mut number) = (name.to_owned(), 1);
        loop {
            let (path, known) = (self.folder.join(&id), self.ids.iter().position(|it| *it == id));
            match (known, path.symlink_metadata()) {
                (Some(position), Ok(file)) if file.is_file() && fs::read(&path).is_ok_and(|it| it == bytes) => {
                    return Ok(position);
                }
                (None, Err(_)) => {
                    write_atomic(&path, bytes)?;
                    images.push(ImageFile { id: id.clone(), path, label: None });
                    self.ids.push(id);
                    return Ok(self.ids.len() - 1);
                }
                _ => number += 1,
            }
            id = format!("{stem}-{number}.{ending}");
        }
    }
}
