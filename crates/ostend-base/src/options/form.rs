//! How the value of an option is written, checked and stored.

use std::ffi::OsStr;
use std::ops::RangeBounds;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::setting::{About, Setting, Takes, Test};
use crate::Result;

type Reader<T> = Box<dyn Fn(&OsStr) -> Option<Result<T>> + Send + Sync>;
type Writer<T> = Box<dyn Fn(&T) -> Option<String>>;

/// A field that holds values of the type `T`.
pub trait Field<T> {
    /// Whether it holds any number of them.
    const REPEATS: bool = false;

    /// Takes a value.
    fn put(&mut self, value: T);

    /// The values to check.
    fn values(&self) -> &[T] {
        &[]
    }
}

impl<T> Field<T> for T {
    fn put(&mut self, value: T) {
        *self = value;
    }

    fn values(&self) -> &[T] {
        std::slice::from_ref(self)
    }
}

impl<T> Field<T> for Option<T> {
    fn put(&mut self, value: T) {
        *self = Some(value);
    }

    fn values(&self) -> &[T] {
        self.as_slice()
    }
}

impl<T> Field<T> for Vec<T> {
    const REPEATS: bool = true;

    fn put(&mut self, value: T) {
        self.push(value);
    }
}

/// How an option's value is written. `read` gives nothing for a value of the wrong form.
pub struct Form<T> {
    about: About,
    read: Reader<T>,
    write: Writer<T>,
    choices: Vec<&'static str>,
    is_sound: Test<T>,
}

/// A value that `read` makes of a text.
pub fn parsed<T: 'static>(placeholder: &'static str, cure: &'static str, read: fn(&str) -> Option<T>) -> Form<T> {
    Form::new(Takes::Text, placeholder, cure, Box::new(move |text| read(text.to_str()?).map(Ok)))
}

/// Any text.
pub fn text(placeholder: &'static str) -> Form<String> {
    parsed(placeholder, "text", |text| Some(text.to_owned()))
}

/// On or off.
pub fn switch() -> Form<bool> {
    parsed("", "true or false", |text| text.parse().ok()).taking(Takes::Switch)
}

/// A number; a whole one may be written as 5e6.
pub fn number<T: FromStr + ToString + 'static>(placeholder: &'static str) -> Form<T> {
    let read = |text: &str| text.parse().ok().or_else(|| text.parse::<f64>().ok()?.to_string().parse().ok());
    let cure = if read("0.5").is_some() { "a number" } else { "a whole number from 0" };
    Form { write: Box::new(|it: &T| Some(it.to_string())), ..parsed(placeholder, cure, read).taking(Takes::Number) }
}

/// A switch that turns its field off.
pub fn off(name: &'static str) -> Form<bool> {
    parsed("", "true or false", |text| text.parse().ok().map(|is_off: bool| !is_off)).taking(Takes::Switch).named(name)
}

/// One of a few words, in any letter case.
pub fn one_of<T: Copy + PartialEq + Sync>(placeholder: &'static str, words: &'static [(&str, T)]) -> Form<T> {
    let read = |text: &OsStr| words.iter().find(|(word, _)| text.eq_ignore_ascii_case(word)).map(|&(_, it)| Ok(it));
    let write = Box::new(|value: &T| words.iter().find(|(_, it)| it == value).map(|(word, _)| (*word).to_owned()));
    let choices = words.iter().map(|(word, _)| *word).collect();
    Form { write, choices, ..Form::new(Takes::Text, placeholder, "", Box::new(read)) }
}

/// A time above 0.
pub fn seconds() -> Form<Duration> {
    let read = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok().filter(|time| !time.is_zero());
    parsed("SECONDS", "a number of seconds above 0", read).taking(Takes::Number)
}

/// Two whole numbers.
pub fn pair(placeholder: &'static str) -> Form<(usize, usize)> {
    let read =
        |text: &str| text.split_once(',').and_then(|(first, second)| first.parse().ok().zip(second.parse().ok()));
    parsed(placeholder, "two whole numbers with a comma between them, such as 5,20", read)
}

/// What `open` makes of a file or folder.
pub fn opened<T: 'static>(placeholder: &'static str, open: fn(&Path) -> Result<T>) -> Form<T> {
    Form::new(Takes::Path, placeholder, "a path", Box::new(move |path| Some(open(path.as_ref()))))
}

/// A file or folder.
pub fn path(placeholder: &'static str) -> Form<std::path::PathBuf> {
    opened(placeholder, |path| Ok(path.to_owned()))
}

impl<T: 'static> Form<T> {
    fn new(takes: Takes, placeholder: &'static str, cure: &'static str, read: Reader<T>) -> Self {
        let about = About { takes, placeholder, cure, ..About::default() };
        Self { about, read, write: Box::new(|_| None), choices: Vec::new(), is_sound: Arc::new(|_| true) }
    }

    fn taking(self, takes: Takes) -> Self {
        Self { about: About { takes, ..self.about }, ..self }
    }

    /// Only these values are allowed, as `cure` says.
    #[must_use]
    pub fn within(self, range: impl RangeBounds<T> + Send + Sync + 'static, cure: &'static str) -> Self
    where
        T: PartialOrd,
    {
        Self { about: About { cure, ..self.about }, is_sound: Arc::new(move |it| range.contains(it)), ..self }
    }

    /// Users must give a whole number above 0, though a program may assign 0.
    #[must_use]
    pub fn at_least_one(self) -> Self
    where
        T: Default + PartialEq,
    {
        let read = Box::new(move |text: &OsStr| (self.read)(text).filter(|it| it.as_ref().ok() != Some(&T::default())));
        Self { read, about: About { cure: "a whole number above 0, such as 5000000 or 5e6", ..self.about }, ..self }
    }

    /// Users know it by this name, and not by its field's.
    #[must_use]
    pub fn named(self, name: &'static str) -> Self {
        Self { about: About { name: Some(name), ..self.about }, ..self }
    }

    /// See [`About::heading`].
    #[must_use]
    pub fn under(self, heading: &'static str) -> Self {
        Self { about: About { heading: Some(heading), ..self.about }, ..self }
    }

    /// See [`About::has_commas`].
    #[must_use]
    pub fn with_commas(self) -> Self {
        Self { about: About { has_commas: true, ..self.about }, ..self }
    }

    /// See [`About::needs`].
    #[must_use]
    pub fn needs(self, switch: &'static str) -> Self {
        Self { about: About { needs: Some(switch), ..self.about }, ..self }
    }

    /// See [`About::excludes`].
    #[must_use]
    pub fn excludes(self, excludes: &'static [&'static str]) -> Self {
        Self { about: About { excludes, ..self.about }, ..self }
    }

    #[doc(hidden)]
    pub fn of<O: Default + 'static, F: Field<T> + 'static>(
        self,
        name: &'static str,
        help: &'static str,
        get: fn(&O) -> &F,
        change: fn(&mut O) -> &mut F,
    ) -> Setting<O> {
        let Self { about, read, write, choices, is_sound } = self;
        let usual = get(&O::default()).values().first().and_then(write);
        let all_sound = is_sound.clone();
        let set = move |options: &mut O, text: &OsStr| {
            let value = read(text).filter(|value| value.as_ref().ok().is_none_or(&*is_sound))?;
            Some(value.map(|value| change(options).put(value)))
        };
        let is_sound = Arc::new(move |options: &O| get(options).values().iter().all(&*all_sound));
        let (name, help) = (about.name.unwrap_or(name), help.trim().trim_end_matches('.'));
        Setting { name, help, repeats: F::REPEATS, about, usual, choices, set: Arc::new(set), is_sound }
    }
}
