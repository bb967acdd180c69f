//! Finding an image's annotations, though tools move, rename and re-encode images.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::draft::Entry;
use crate::files::folded;
use crate::image_file::IMAGE_EXTENSIONS;

/// Folders that part images from their annotations, and so say nothing about which image is meant.
const ROLE_FOLDERS: [&str; 7] =
    ["images", "labels", "annotations", "jpegimages", "obj_train_data", "image_2", "label_2"];
/// How many parts of a path, from its end, tell images of one name apart.
const DEPTH: usize = 6;

/// How well an image's path agrees with an entry's; greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Agreement {
    /// The number of shared parts; 0 if the names agree only once a tool's additions are removed.
    parts: usize,
    /// 2 if the file names are equal, 1 if they are but for letter case.
    name: u8,
}

pub(super) enum Match {
    None,
    One(usize, Agreement),
    Ambiguous(usize, usize),
}

#[derive(Debug, Default)]
pub(super) struct Index {
    /// From each ending of a path, such as `a` and `train/a`, to the entries that have it.
    endings: FxHashMap<String, Vec<usize>>,
    /// From other names that an entry's image may have.
    aliases: FxHashMap<String, Vec<usize>>,
}

impl Index {
    pub fn new(entries: &[Entry]) -> Self {
        let mut index = Self::default();
        let here = std::env::current_dir().unwrap_or_default();
        for (position, entry) in entries.iter().enumerate() {
            let endings = endings(&here.join(&entry.location));
            let written = stem(file_name(&entry.scene.id));
            let decoded = folded(&percent_decode_str(&written).decode_utf8_lossy());
            let mut aliases: Vec<_> = [&written, &decoded].into_iter().flat_map(|name| original(name)).collect();
            aliases.extend(endings.first().and_then(|name| original(name)));
            aliases.extend([written, decoded]);
            aliases.sort();
            aliases.dedup();
            for alias in aliases.into_iter().filter(|alias| endings.first() != Some(alias)) {
                index.aliases.entry(alias).or_default().push(position);
            }
            for ending in endings {
                index.endings.entry(ending).or_default().push(position);
            }
        }
        index
    }

    /// The entry for the image at the absolute path `image`. With `by_number`, `0042.jpg` may be the entry `42`.
    pub fn find(&self, entries: &[Entry], image: &Path, by_number: bool) -> Match {
        let endings = endings(image);
        let Some(name) = endings.first() else { return Match::None };
        let by_ending =
            (1..=endings.len()).rev().find_map(|parts| Some((self.endings.get(&endings[parts - 1])?, parts)));
        let found = by_ending.or_else(|| {
            // One side must be the plain name: two dated names such as `20240101-a` and `20240102-a` are two images.
            let plain = || self.endings.get(&original(name)?);
            let uploaded = || self.aliases.get(&as_uploaded(name));
            let number = || {
                let digits = name.rsplit(|letter: char| !letter.is_ascii_digit()).next().filter(|_| by_number)?;
                self.endings.get(&digits.parse::<u64>().ok()?.to_string())
            };
            Some((self.aliases.get(name).or_else(plain).or_else(uploaded).or_else(number)?, 0))
        });
        let Some((candidates, parts)) = found else { return Match::None };

        let path = image.to_string_lossy();
        let agreement = |&candidate: &usize| {
            let (ours, theirs) = (file_name(&path), file_name(&entries[candidate].scene.id));
            Agreement { parts, name: u8::from(ours == theirs) + u8::from(ours.eq_ignore_ascii_case(theirs)) }
        };
        // Of `a.jpg` and `val/a.jpg`, an image that is in no `val` is the first.
        let rank = |candidate: &usize| {
            let is_whole = entries[*candidate].scene.id.split(['/', '\\']).count() <= parts;
            (agreement(candidate), is_whole)
        };
        let best = candidates.iter().map(rank).max();
        let mut winners = candidates.iter().filter(|candidate| Some(rank(candidate)) == best);
        match (winners.next(), winners.next()) {
            (Some(&first), Some(&second)) => Match::Ambiguous(first, second),
            (Some(only), None) => Match::One(*only, agreement(only)),
            (None, _) => Match::None,
        }
    }
}

/// `path` made absolute, with each `..` taken out, without asking the disk.
pub(super) fn normalised(here: &Path, path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in here.join(path).components() {
        if part == std::path::Component::ParentDir {
            result.pop();
        } else {
            result.push(part);
        }
    }
    result
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A file name in lower case, less an image's or an annotation's extension. Other dots belong to the name.
fn stem(name: &str) -> String {
    let mut name = folded(name);
    for extensions in [&["txt", "xml", "json"][..], &IMAGE_EXTENSIONS] {
        if let Some(dot) = name.rfind('.').filter(|&dot| extensions.contains(&&name[dot + 1..])) {
            name.truncate(dot);
        }
    }
    name
}

/// The endings of a path, shortest first: `a`, `train/a`, `data/train/a`.
fn endings(path: &Path) -> Vec<String> {
    let path = folded(&normalised(Path::new(""), path).to_string_lossy());
    let mut parts = path.rsplit(['/', '\\']).filter(|part| !part.is_empty());
    let mut endings: Vec<_> = parts.next().map(stem).into_iter().collect();
    for folder in parts.filter(|part| !ROLE_FOLDERS.contains(part)).take(DEPTH - 1) {
        endings.push(format!("{folder}/{}", endings[endings.len() - 1]));
    }
    endings
}

/// A name as Label Studio stores it, by Django's rule.
fn as_uploaded(stem: &str) -> String {
    stem.trim().replace(' ', "_").replace(|it: char| !it.is_alphanumeric() && !"-_.".contains(it), "")
}

/// The name that an image had before Label Studio put `1a2b3c4d-` before it, or Roboflow `_jpg.rf.HASH` after it.
fn original(stem: &str) -> Option<String> {
    let is_upload_id = |prefix: &str| prefix.len() == 8 && prefix.bytes().all(|byte| byte.is_ascii_hexdigit());
    // An export puts a prefix of its own before the upload's.
    let uploaded = |name: &'_ str| {
        ["-", "__"]
            .iter()
            .find_map(|mark| name.split_once(mark).filter(|it| is_upload_id(it.0)).map(|it| it.1.to_owned()))
    };
    let exported = || {
        let (name, _) = stem.rsplit_once(".rf.")?;
        Some(name.rsplit_once('_').filter(|(_, last)| IMAGE_EXTENSIONS.contains(last)).map_or(name, |(name, _)| name))
    };
    let twice = |name: String| uploaded(&name).filter(|_| stem[8..].starts_with("__")).unwrap_or(name);
    exported().map(str::to_owned).or_else(|| uploaded(stem).map(twice))
}
