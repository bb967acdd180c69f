//! Where an exported model's class names are found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ostend_neural::hub::CONFIG;
use ostend_scene::read_text;
use rten::ModelMetadata;

use crate::Result;
use crate::error::unfit;
use crate::extractors::network::{configured_classes, listed_by_id};

const LISTS: [&str; 2] = ["classes.txt", "obj.names"];

/// A file that belongs to a model: beside it, or above it if it lies in `onnx/` as on the Hugging Face hub.
pub fn companion(model: &Path, name: &str) -> Option<PathBuf> {
    let above = model.parent().filter(|folder| folder.ends_with("onnx")).map(|folder| folder.with_file_name(name));
    [model.with_file_name(name)].into_iter().chain(above).find(|path| path.is_file())
}

/// The name of each class id: from the model itself, else from a list or a `config.json` beside it.
pub fn by_id(model: &Path, metadata: &ModelMetadata) -> Result<Vec<String>> {
    let names = if let Some(names) = metadata.get("names") {
        // Ultralytics writes a Python dictionary, which reads as YAML.
        let names: BTreeMap<u16, String> = serde_yaml_ng::from_str(names)
            .map_err(|cause| unfit(model)(format!("its class names do not read ({cause}); export it again")))?;
        listed_by_id(names)
    } else if let Some(list) = LISTS.iter().find_map(|name| companion(model, name)) {
        read_text(&list)?.trim().replace("\r\n", "\n").split(['\n', '\r']).map(|line| line.trim().into()).collect()
    } else {
        companion(model, CONFIG).map(|config| configured_classes(&config)).transpose()?.unwrap_or_default()
    };
    if names.iter().all(String::is_empty) {
        let cure = format!("put a {} beside it with one name a line, in the order of the model's ids", LISTS[0]);
        return Err(ostend_scene::Error::new(model, "it does not name its classes").cure(cure).into());
    }
    Ok(names)
}
