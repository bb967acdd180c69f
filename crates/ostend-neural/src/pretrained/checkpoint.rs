//! A model's folder. Tensors are read one at a time, so half of a model needs only that half's memory.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use safetensors::tensor::Metadata;
use serde_json::Value;

use crate::error::{Error, Result, bad_download, in_file};
use crate::hub::{CONFIG, WEIGHTS};
use crate::weights::widened;

/// The format's own limit on a header.
const LONGEST_HEADER: u64 = 100_000_000;

pub(super) struct Checkpoint {
    path: PathBuf,
    config: Value,
    tensors: Metadata,
    /// Where the tensors' bytes start.
    start: u64,
}

/// The `model_type` of the model in a folder, such as `siglip`.
pub fn family(folder: &Path) -> Result<String> {
    Ok(config(folder)?["model_type"].as_str().unwrap_or_default().to_owned())
}

fn config(folder: &Path) -> Result<Value> {
    let path = folder.join(CONFIG);
    serde_json::from_slice(&fs::read(&path).map_err(in_file(&path))?).map_err(|error| bad_download(&path, error))
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(WEIGHTS);
        let (mut file, mut length) = (File::open(&path).map_err(in_file(&path))?, [0; 8]);
        let size = file.metadata().map_err(in_file(&path))?.len();
        let broken = || bad_download(&path, "not a whole safetensors file");
        file.read_exact(&mut length).map_err(|_| broken())?;
        let (length, mut header) = (u64::from_le_bytes(length).min(LONGEST_HEADER), Vec::new());
        file.take(length).read_to_end(&mut header).map_err(in_file(&path))?;
        let tensors: Metadata = serde_json::from_slice(&header).map_err(|_| broken())?;
        if 8 + length + tensors.data_len() as u64 != size {
            return Err(broken());
        }
        Ok(Self { config: config(folder)?, tensors, start: 8 + length, path })
    }

    /// A number of `config.json`, by its JSON pointer. The file leaves out those that are the family's default.
    pub fn setting(&self, pointer: &str, default: f64) -> f64 {
        self.config.pointer(pointer).and_then(Value::as_f64).unwrap_or(default)
    }

    pub fn unfit(&self, reason: impl std::fmt::Display) -> Error {
        bad_download(&self.path, format_args!("not the expected model: {reason}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.info(name).is_some()
    }

    /// A tensor as one or more rows of `width` numbers.
    pub fn rows(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        let info = self.tensors.info(name).ok_or_else(|| self.unfit(format_args!("it lacks {name}")))?;
        let ((from, to), count) = (info.data_offsets, info.shape.iter().product::<usize>());
        if count == 0 || !count.is_multiple_of(width) {
            return Err(self.unfit(format_args!("{name} has the shape {:?}", info.shape)));
        }
        let (mut file, mut bytes) = (File::open(&self.path).map_err(in_file(&self.path))?, vec![0; to - from]);
        let read = file.seek(SeekFrom::Start(self.start + from as u64)).and_then(|_| file.read_exact(&mut bytes));
        read.map_err(in_file(&self.path))?;
        widened(info.dtype, &bytes).map_err(|fault| self.unfit(format_args!("{name} {fault}")))
    }

    /// A tensor of just so many numbers.
    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        let values = self.rows(name, length)?;
        if values.len() == length { Ok(values) } else { Err(self.unfit(format_args!("{name} is too large"))) }
    }
}
