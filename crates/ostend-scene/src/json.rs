//! Pieces for reading JSON without copying or holding more of it than is needed.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use serde::de::{
    self, Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde_json::Value;
use smallvec::SmallVec;

use crate::error::Error;

/// A JSON value that is neither a list nor an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Scalar<'a> {
    #[default]
    Null,
    Flag(bool),
    Integer(i64),
    Number(f64),
    Text(Cow<'a, str>),
}

impl Scalar<'_> {
    /// The value as it would be typed; `None` for null.
    #[inline]
    pub fn text(&self) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Null => return None,
            Self::Flag(flag) => Cow::Borrowed(if *flag { "true" } else { "false" }),
            Self::Integer(integer) => integer.to_string().into(),
            Self::Number(number) => number.to_string().into(),
            Self::Text(text) => Cow::Borrowed(text),
        })
    }

    /// The finite number that this is or spells.
    #[inline]
    pub fn number(&self) -> Option<f32> {
        let number = match self {
            Self::Null => return None,
            Self::Flag(flag) => f32::from(*flag),
            Self::Integer(integer) => *integer as f32,
            Self::Number(number) => *number as f32,
            Self::Text(text) => text.trim().parse().ok()?,
        };
        number.is_finite().then_some(number)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Scalar<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor)
    }
}

struct ScalarVisitor;

impl<'de> Visitor<'de> for ScalarVisitor {
    type Value = Scalar<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a number, true, false or null")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Scalar::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Scalar::Flag(flag))
    }

    fn visit_i64<E>(self, integer: i64) -> Result<Self::Value, E> {
        Ok(Scalar::Integer(integer))
    }

    fn visit_u64<E>(self, integer: u64) -> Result<Self::Value, E> {
        Ok(integer.try_into().map_or_else(|_| Scalar::Text(integer.to_string().into()), Scalar::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Scalar::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Scalar::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Scalar::Text(text.to_owned().into()))
    }
}

/// Reads a field of numbers, any of which may be written as text.
pub(crate) fn spelt<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    fn unquote(value: &mut Value) {
        match value {
            Value::Array(values) => values.iter_mut().for_each(unquote),
            Value::String(text) => {
                text.trim().parse().into_iter().for_each(|it: serde_json::Number| *value = it.into())
            }
            _ => {}
        }
    }
    let mut value = Value::deserialize(deserializer)?;
    unquote(&mut value);
    T::deserialize(value).map_err(de::Error::custom)
}

/// A file's version alone, which is read first because a newer file may differ in anything else.
#[derive(serde::Deserialize)]
#[serde(expecting = "a JSON object")]
pub(crate) struct Versioned {
    pub version: Option<u64>,
}

/// Parses the JSON of the file at `path`, unless its version is past `supported`. `fault` adds to what is said of bad JSON.
pub fn parse_versioned<T: DeserializeOwned>(
    path: &Path,
    json: &[u8],
    supported: u64,
    fault: fn(Error) -> Error,
) -> Result<T, Error> {
    let invalid = |error| fault(Error::json(path, &error));
    match serde_json::from_slice(json).map_err(invalid)? {
        Versioned { version: Some(version) } if version > supported => {
            Err(Error::newer_version(path, version, supported))
        }
        _ => serde_json::from_slice(json).map_err(invalid),
    }
}

/// Refuses a number that `f32` cannot hold, which would be read as infinity and written back as `null`.
pub fn check_magnitudes(path: &Path, json: &Value) -> Result<(), Error> {
    fn place(value: &Value) -> Option<String> {
        match value {
            Value::Array(list) => list.iter().enumerate().find_map(|(at, it)| Some(format!("/{at}{}", place(it)?))),
            Value::Object(fields) => fields.iter().find_map(|(key, it)| Some(format!("/{key}{}", place(it)?))),
            _ => value.as_f64().filter(|&number| (number as f32).is_infinite()).map(|_| String::new()),
        }
    }
    place(json).map_or(Ok(()), |place| Err(Error::new(path, "the number is too large").at(place)))
}

/// An object's key, borrowed unless it has escapes.
#[derive(Debug, serde::Deserialize)]
pub(crate) struct Key<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// An object's fields, in the order written.
#[derive(Debug)]
pub(crate) struct Fields<'a, T>(pub SmallVec<[(Key<'a>, T); 4]>);

impl<T> Default for Fields<'_, T> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Fields<'a, T> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Visitor<'de> for Fields<'a, T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of names and values")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// Calls `visit` on each element of a list, one at a time: the document itself, or its field `key`.
/// A refusal from `visit` comes back with its line and column.
pub(crate) fn for_each_element<'a, T: Deserialize<'a>>(
    text: &'a str,
    key: &str,
    visit: impl FnMut(T) -> Result<(), String>,
) -> serde_json::Result<()> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    (&mut Elements { key, visit, element: PhantomData }).deserialize(&mut deserializer)?;
    deserializer.end()
}

struct Elements<'k, T, F> {
    key: &'k str,
    visit: F,
    element: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> DeserializeSeed<'de> for &mut Elements<'_, T, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> Visitor<'de> for &mut Elements<'_, T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of {}", self.key)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Element(&mut self.visit, self.element))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut found = false;
        while let Some(Key(key)) = map.next_key()? {
            if key == self.key {
                found = true;
                map.next_value_seed(&mut *self)?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        if found { Ok(()) } else { Err(de::Error::custom(format_args!("no list of `{}`", self.key))) }
    }
}

/// Visits one element before the parser moves on, so that a refusal is placed at that element and not at the next.
struct Element<'v, T, F>(&'v mut F, PhantomData<T>);

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> DeserializeSeed<'de> for Element<'_, T, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> Visitor<'de> for Element<'_, T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object in braces")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        self.0(T::deserialize(de::value::MapAccessDeserializer::new(map))?).map_err(de::Error::custom)
    }
}

/// The keys of the first object in `text`, which may be cut off or broken, up to the first that satisfies `enough`.
pub(crate) fn first_keys(text: &str, enough: &dyn Fn(&str) -> bool) -> Vec<String> {
    struct Keys<'a>(&'a mut Vec<String>, &'a dyn Fn(&str) -> bool);

    impl<'de> Visitor<'de> for Keys<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
            while let Some(key) = map.next_key::<String>()? {
                let done = self.1(&key);
                self.0.push(key);
                if done {
                    break;
                }
                map.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut keys = Vec::new();
    // Whatever stops the scan is for the format's own reader to report.
    let _ = serde_json::Deserializer::from_str(text).deserialize_map(Keys(&mut keys, enough));
    keys
}
