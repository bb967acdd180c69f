//! What a data set's YAML file, or its list of names, says of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_yaml_ng::Value as Yaml;

use super::line::Points;
use crate::annotations::matching::normalised;
use crate::annotations::shapes::point_name;
use crate::files::{has_extension, visible_entries};
use crate::scene::person_point;
use crate::{Error, Result, Warnings, read_text};

pub(super) const NAME_LISTS: [&str; 4] = ["classes.txt", "obj.names", "classes.names", "_darknet.labels"];
/// How many folders are searched for names: the labels' own and those above it. A YAML of any name counts in the first few.
const LEVELS: [usize; 2] = [5, 4];
/// The largest description that is parsed; one of 20,000 classes is under a tenth of this.
const MAX_BYTES: usize = 8 << 20;
const MAX_CLASSES: u64 = 1 << 20;
/// The mirror image of each key point of COCO's person.
const PERSON_FLIPS: [usize; 17] = [0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15];

#[derive(Default, Deserialize)]
#[serde(default, expecting = "lines of `key: value`")]
struct File {
    names: Yaml,
    nc: Yaml,
    path: Yaml,
    train: Yaml,
    #[serde(alias = "validation")]
    val: Yaml,
    test: Yaml,
    kpt_shape: Option<Yaml>,
    kpt_names: Yaml,
    flip_idx: Yaml,
}

#[derive(Default)]
pub(super) struct Description {
    pub file: PathBuf,
    /// By class number. A blank one is empty.
    pub names: BTreeMap<u64, String>,
    /// Its `path`, and what `train`, `val` and `test` list.
    pub root: Option<String>,
    pub splits: Vec<String>,
    pub points: Option<Points>,
    point_names: BTreeMap<u64, Vec<String>>,
    is_of_people: bool,
}

pub(crate) fn is_description(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
}

fn word(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) => Some(text.trim().to_owned()),
        Yaml::Number(number) => Some(number.to_string()),
        Yaml::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// One word, or each of a list.
fn words(value: &Yaml) -> Vec<String> {
    value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(word).collect()
}

impl Description {
    pub fn read(path: &Path) -> Result<Self> {
        let invalid =
            |cause: &dyn std::fmt::Display| Error::new(path, cause).cure("list the classes as `names: [cat, dog]`");
        let text = read_text(path)?;
        if text.len() > MAX_BYTES {
            return Err(invalid(&format_args!("larger than {} MiB", MAX_BYTES >> 20)));
        }
        let file: File = serde_yaml_ng::from_str(&text).map_err(|error| invalid(&error))?;
        let number = |value: &Yaml| word(value)?.parse::<u64>().ok();
        let names = match &file.names {
            Yaml::Sequence(names) => (0..).zip(names).map(|(number, name)| Some((number, word(name)?))).collect(),
            Yaml::Mapping(names) => names.iter().map(|(key, name)| Some((number(key)?, word(name)?))).collect(),
            Yaml::Null => number(&file.nc)
                .filter(|&it| it <= MAX_CLASSES)
                .map(|all| (0..all).map(|it| (it, it.to_string())).collect()),
            _ => None,
        };
        let points = |shape: Yaml| {
            let shape = serde_yaml_ng::from_value(shape)
                .ok()
                .filter(|it: &[usize; 2]| it[0] < 1 << 16 && matches!(it[1], 2 | 3));
            shape.map(|[count, width]| Points { count, width }).ok_or_else(|| {
                Error::new(path, "`kpt_shape` is no count of key points and of their numbers")
                    .cure("write it as [17, 3]")
            })
        };
        let point_names = file.kpt_names.as_mapping().into_iter().flatten();
        Ok(Self {
            file: path.to_owned(),
            names: names
                .ok_or_else(|| invalid(&"`names` is neither a list of names nor a map from numbers to names"))?,
            root: word(&file.path),
            splits: [&file.train, &file.val, &file.test].into_iter().flat_map(words).collect(),
            points: file.kpt_shape.map(points).transpose()?,
            point_names: point_names.filter_map(|(class, names)| Some((number(class)?, words(names)))).collect(),
            is_of_people: serde_yaml_ng::from_value(file.flip_idx).ok() == Some(PERSON_FLIPS),
        })
    }

    /// A name a line. A blank one keeps its number, as it does in Darknet and Label Studio.
    fn listed(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let lines = text.trim_end().split(if text.contains('\n') { '\n' } else { '\r' });
        Ok(Self { names: (0..).zip(lines.map(|line| line.trim().to_owned())).collect(), ..Self::default() })
    }

    /// The one in the nearest folder to some labels that has any: a YAML that is about them, `data.yaml`, another YAML, or a list.
    pub fn nearest(labels: &Path) -> Result<Self> {
        let labels = normalised(&std::env::current_dir().unwrap_or_default(), labels);
        for (at, level) in labels.ancestors().take(LEVELS[0]).enumerate() {
            let entries = Vec::from_iter(visible_entries(level).into_iter().flatten());
            let is_named = |path: &Path, name: &str| {
                path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)) && path.is_file()
            };
            let named = |names: &[&str]| {
                names.iter().find_map(|name| entries.iter().find(|path| is_named(path, name)).cloned())
            };
            let usual = named(&["data.yaml", "data.yml"]).map(|path| Self::read(&path)).transpose()?;
            let others = entries.iter().filter(|it| at < LEVELS[1] && is_description(it));
            let mut all = Vec::from_iter(usual.into_iter().chain(others.filter_map(|path| Self::read(path).ok())));
            // One that describes other labels is of no use.
            let covers = |it: &Self| {
                let folders = super::splits::label_folders(it, &mut Warnings::default());
                (!folders.is_empty())
                    .then(|| folders.iter().any(|folder| labels.starts_with(folder) || folder.starts_with(&labels)))
            };
            let ranks = Vec::from_iter(all.iter().map(covers));
            let best = [Some(true), None].iter().find_map(|wanted| ranks.iter().position(|rank| rank == wanted));
            match (best, named(&NAME_LISTS)) {
                (Some(best), _) => return Ok(all.swap_remove(best)),
                (None, Some(list)) => return Self::listed(&list),
                (None, None) if all.len() == 1 || named(&["data.yaml", "data.yml"]).is_some() => {
                    return Ok(all.swap_remove(0));
                }
                (None, None) => {}
            }
        }
        Ok(Self::default())
    }

    /// Ultralytics' pose models find COCO's person, and seldom name its points.
    pub fn point_name(&self, class: u64, position: usize, found: Option<Points>) -> String {
        let is_person =
            (self.is_of_people || self.points.is_none()) && found.is_some_and(|it| it.count == PERSON_FLIPS.len());
        match self.point_names.get(&class) {
            None if is_person => person_point(position),
            names => point_name(names.map_or(&[], Vec::as_slice), position),
        }
    }
}
