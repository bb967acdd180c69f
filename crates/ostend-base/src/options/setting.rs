//! One row of a table of options.

use std::ffi::OsStr;
use std::sync::Arc;

use crate::{Error, Result};

/// What an option takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Takes {
    /// Nothing: it is on or off.
    #[default]
    Switch,
    /// A number.
    Number,
    /// A word or a text.
    Text,
    /// A file or folder, which setting the option may open.
    Path,
}

/// How an option is shown.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct About {
    /// What it takes.
    pub takes: Takes,
    /// What stands for its value in help, such as `N`.
    pub placeholder: &'static str,

    /// The heading to list it under, if not that of its struct.
    pub heading: Option<&'static str>,
    /// Whether several values may be given in one, with commas between them.
    pub has_commas: bool,
    /// The switch that must come with it.
    pub needs: Option<&'static str>,
    /// The options that must not come with it.
    pub excludes: &'static [&'static str],
    pub(super) name: Option<&'static str>,
    pub(super) cure: &'static str,
}

type Setter<O> = Arc<dyn Fn(&mut O, &OsStr) -> Option<Result<()>> + Send + Sync>;
pub(super) type Test<T> = Arc<dyn Fn(&T) -> bool + Send + Sync>;

/// One option of the struct `O`.
pub struct Setting<O> {
    /// Its name, as Python spells it.
    pub name: &'static str,
    /// One line about it.
    pub help: &'static str,
    /// Whether it may be given more than once.
    pub repeats: bool,
    /// How it is shown.
    pub about: About,
    /// Its value unless one is given, if that can be written.
    pub usual: Option<String>,
    /// The words that it takes, if there are only a few.
    pub choices: Vec<&'static str>,
    pub(super) set: Setter<O>,
    pub(super) is_sound: Test<O>,
}

impl<O> Setting<O> {
    /// Its name, as the command line spells it after `--`.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// What to give in place of a bad value, such as "a number above 0".
    pub fn cure(&self) -> String {
        if self.choices.is_empty() { self.about.cure.to_owned() } else { format!("`{}`", self.choices.join("` or `")) }
    }

    /// See [`super::Options::set`].
    pub fn set(&self, options: &mut O, value: &OsStr) -> Result<()> {
        let refuse = || Error::setting(format!("`{}` is {}; give {}", self.name, value.display(), self.cure()));
        (self.set)(options, value).ok_or_else(refuse)?
    }
}
