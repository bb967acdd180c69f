//! What stays in memory of a photo that will be asked about again and again.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::RgbImage;

use super::memo::Finding;
use crate::digest::digest;
use crate::error::reading;
use crate::{Result, decode_image};

/// A file's digest, and the small findings about it. With it, the file is read again only for something new.
#[derive(Debug)]
pub struct Impression {
    content: String,
    findings: Mutex<HashMap<String, Arc<Finding>>>,
}

impl Impression {
    /// That of a file as it is now.
    pub fn of(path: &Path) -> Result<Self> {
        Ok(Self { content: digest(&[&fs::read(path).map_err(reading(path))?]), findings: Mutex::default() })
    }

    /// A digest of the file.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// Other pixels must not be cached under this digest.
    pub(super) fn pixels(&self, path: &Path) -> Result<RgbImage> {
        let bytes = fs::read(path).map_err(reading(path))?;
        if digest(&[&bytes]) != self.content {
            return Err(ostend_scene::Error::new(path, "has changed since it was read").into());
        }
        decode_image(&bytes, path)
    }

    pub(super) fn findings(&self) -> MutexGuard<'_, HashMap<String, Arc<Finding>>> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
