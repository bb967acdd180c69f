//! Where an exported model's class names are found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ostend_neural::hub::CONFIG;
use ostend_scene::{point_names, read_text};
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
        // Ultralytics writes a Python dictionary, and earlier a list. Both read as YAML.
        let listed = serde_yaml_ng::from_str(names).map(listed_by_id).or_else(|_| serde_yaml_ng::from_str(names));
        listed.map_err(|cause| unfit(model)(format!("its class names do not read ({cause}); export it again")))?
    } else if let Some(list) = LISTS.iter().find_map(|name| companion(model, name)) {
        read_text(&list)?.trim_end().replace("\r\n", "\n").split(['\n', '\r']).map(|line| line.trim().into()).collect()
    } else {
        companion(model, CONFIG).map(|config| configured_classes(&config)).transpose()?.unwrap_or_default()
    };
    if names.iter().all(String::is_empty) {
        let cure = format!("put a {} beside it with one name a line, in the order of the model's ids", LISTS[0]);
        return Err(ostend_scene::Error::new(model, "it does not name its classes").cure(cure).into());
    }
    Ok(names)
}

/// The names of a pose model's key points, and how many numbers each has.
pub fn of_points(metadata: &ModelMetadata) -> (Vec<String>, usize) {
    let shape = metadata
        .get("kpt_shape")
        .and_then(|it| serde_yaml_ng::from_str::<[u8; 2]>(&it.replace('(', "[").replace(')', "]")).ok());
    let [count, width] = shape.filter(|it| matches!(it[1], 2 | 3)).unwrap_or([0, 2]).map(usize::from);
    let named = metadata.get("kpt_names").and_then(|it| serde_yaml_ng::from_str::<BTreeMap<u16, Vec<String>>>(it).ok());
    // Ultralytics numbers the points that it is given no names for.
    let named = named
        .and_then(|it| it.into_values().next())
        .filter(|it| it.len() == count && it.iter().all(|it| it.parse::<u8>().is_err()));
    (named.unwrap_or_else(|| point_names(count)), width)
}
