//! What Ostend knows of a format, and how it tells formats apart by their content.

use std::fmt;
use std::path::Path;

use super::draft::Draft;
use super::xml;
use crate::Result;
use crate::json::first_keys;

/// A file to read.
pub(crate) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// Another file that names the images and classes, for a format that has only their ids.
    pub names: Option<&'a Path>,
}

type Add = fn(&mut Draft, &Source<'_>) -> Result<()>;

type HasKey<'a> = &'a dyn Fn(&str) -> bool;

/// What gives a format away.
#[derive(Debug)]
pub(crate) enum Mark {
    /// A JSON object with one of these keys. The first key that marks any format decides.
    Key(&'static [&'static str]),
    /// The same for the first object of a JSON list.
    ElementKey(&'static [&'static str]),
    /// A JSON object that no key marks, whose keys pass this test.
    Keys(fn(HasKey<'_>) -> bool),
    /// The same for the first object of a JSON list.
    ElementKeys(fn(HasKey<'_>) -> bool),
    /// The same for the value of an object's first key.
    ValueKeys(fn(HasKey<'_>) -> bool),
    /// XML with this root.
    Root(&'static str),
    /// Any other text that passes this test.
    Text(fn(&str) -> bool),
}

/// A kind of file that holds scenes. Formats are equal if their names are.
#[derive(Debug)]
pub(crate) struct Format {
    pub name: &'static str,
    pub mark: Mark,
    /// Adds a file's images and objects to a draft; `None` unless the format is one of annotations.
    pub add: Option<Add>,
    /// Whether nothing is written for an image with no objects.
    pub omits_empty_images: bool,
    /// Whether an image may be known only by the number in its name.
    pub ids_are_numbers: bool,
    /// Whether it may only list images and their labels, leaving their objects to an extractor.
    pub may_list_images: bool,
}

impl Format {
    pub const TASK: Self = Self::plain("task file", Mark::ElementKey(&["input", "output"]));
    pub const SCENE_FILE: Self =
        Self::plain("scene file", Mark::Keys(|has| has("objects") || (has("id") && has("version"))));

    pub const SCENE_LIST: Self = Self::plain("list of scenes", Mark::ElementKeys(|has| has("objects")));

    const fn plain(name: &'static str, mark: Mark) -> Self {
        Self { name, mark, add: None, omits_empty_images: false, ids_are_numbers: false, may_list_images: false }
    }

    /// A format of annotations.
    pub const fn new(name: &'static str, mark: Mark, add: Add) -> Self {
        Self { add: Some(add), ..Self::plain(name, mark) }
    }

    pub fn among(formats: &[&'static Self], text: &str) -> Option<&'static Self> {
        let marked = |test: &dyn Fn(&Mark) -> bool| formats.iter().copied().find(|format| test(&format.mark));
        let text = text.trim_start();
        match text.as_bytes().first()? {
            b'{' => {
                let decisive = |key: &str| marked(&|mark| matches!(mark, Mark::Key(keys) if keys.contains(&key)));
                let keys = first_keys(text, &|key| decisive(key).is_some());
                let has = |name: &str| keys.iter().any(|key| key == name);
                let inner = || {
                    let keys = first_keys(text.split_once(':')?.1, &|_| false);
                    marked(
                        &|mark| matches!(mark, Mark::ValueKeys(test) if test(&|name| keys.iter().any(|key| key == name))),
                    )
                };
                decisive(keys.last()?)
                    .or_else(|| marked(&|mark| matches!(mark, Mark::Keys(test) if test(&has))))
                    .or_else(inner)
            }
            b'[' => {
                let keys = first_keys(&text[1..], &|_| false);
                let has = |name: &str| keys.iter().any(|key| key == name);
                let decisive =
                    |key: &String| marked(&|mark| matches!(mark, Mark::ElementKey(keys) if keys.contains(&&**key)));
                marked(&|mark| matches!(mark, Mark::ElementKeys(test) if test(&has)))
                    .or_else(|| keys.iter().find_map(decisive))
            }
            b'<' => xml::root_name(text).and_then(|root| marked(&|mark| matches!(mark, Mark::Root(it) if *it == root))),
            _ => marked(&|mark| matches!(mark, Mark::Text(test) if test(text))),
        }
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
