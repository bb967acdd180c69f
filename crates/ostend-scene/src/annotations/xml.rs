//! XML, one child of the root at a time. No entity but XML's own five is ever expanded.

use std::fmt;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::{Error, Result, Value};

const MAX_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Element {
    /// In lower case.
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    text: String,
    offset: usize,
}

/// What is wrong with an element; [`for_each_child`] adds the file and line.
pub(super) struct Fault {
    offset: usize,
    cause: String,
}

impl Element {
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The XML attribute of this name, else the text of the child of this name.
    pub fn field(&self, name: &str) -> Option<&str> {
        let attribute = self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim());
        attribute.or_else(|| self.child(name).map(Self::text)).filter(|text| !text.is_empty())
    }

    pub fn required(&self, name: &str) -> Result<&str, Fault> {
        self.field(name).ok_or_else(|| self.fault(format_args!("<{}> has no `{name}`", self.name)))
    }

    pub fn number(&self, name: &str) -> Result<f32, Fault> {
        let text = self.required(name)?;
        let not_a_number =
            || self.child(name).unwrap_or(self).fault(format_args!("`{name}` is `{text}`, not a number such as 12.5"));
        Value::parse_number(text).map(Value::as_f32).ok_or_else(not_a_number)
    }

    pub fn optional_number(&self, name: &str) -> Result<Option<f32>, Fault> {
        self.field(name).map(|_| self.number(name)).transpose()
    }

    pub fn fault(&self, cause: impl fmt::Display) -> Fault {
        Fault { offset: self.offset, cause: cause.to_string() }
    }

    fn open(start: &BytesStart<'_>, offset: usize) -> Result<Self, quick_xml::Error> {
        let mut element = Self { name: lower_case(start.local_name().as_ref()), offset, ..Self::default() };
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            element.attributes.push((lower_case(attribute.key.as_ref()), attribute.unescape_value()?.into_owned()));
        }
        Ok(element)
    }
}

fn lower_case(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

/// The name of the root element, in lower case.
pub(crate) fn root_name(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => return Some(lower_case(start.local_name().as_ref())),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The encoding that a file declares, if it is XML and does.
pub(crate) fn declared_encoding(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let mut buffer = Vec::new();
    let Event::Decl(declaration) = Reader::from_reader(bytes).read_event_into(&mut buffer).ok()? else { return None };
    encoding_rs::Encoding::for_label(&declaration.encoding()?.ok()?).filter(|it| *it != encoding_rs::UTF_8)
}

type Visit<'a> = &'a mut dyn FnMut(Element) -> Result<(), Fault>;

pub(super) fn for_each_child(path: &Path, text: &str, visit: Visit<'_>) -> Result<()> {
    parse(text, visit).map_err(|Fault { offset, cause }| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::new(path, cause).at_line(line).cure("correct it, or export the file again")
    })
}

fn parse(text: &str, visit: Visit<'_>) -> Result<(), Fault> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut roots = 0;
    loop {
        let offset = reader.buffer_position() as usize;
        let malformed = |cause: &dyn fmt::Display| Fault { offset, cause: format!("malformed XML: {cause}") };
        let content = match reader.read_event().map_err(|error| malformed(&error))? {
            Event::Start(start) => {
                roots += usize::from(open.is_empty());
                if roots > 1 {
                    return Err(malformed(&"a second root element"));
                }
                if open.len() == MAX_DEPTH {
                    return Err(malformed(&format_args!("elements nest more than {MAX_DEPTH} deep")));
                }
                open.push(Element::open(&start, offset).map_err(|error| malformed(&error))?);
                continue;
            }
            Event::End(_) => {
                match (open.pop(), open.as_mut_slice()) {
                    (Some(closed), [_]) => visit(closed)?,
                    (Some(closed), [.., parent]) => parent.children.push(closed),
                    _ => {}
                }
                continue;
            }
            Event::Eof => {
                let unclosed = |element: &Element| malformed(&format_args!("the file ends inside <{}>", element.name));
                return open.last().map_or(Ok(()), |element| Err(unclosed(element)));
            }
            Event::Text(text) => text.decode().map_err(|error| malformed(&error))?,
            Event::CData(text) => text.decode().map_err(|error| malformed(&error))?,
            Event::GeneralRef(reference) => resolve(&reference).map_err(|cause| Fault { offset, cause })?.into(),
            _ => continue,
        };
        if let [_, .., element] = open.as_mut_slice() {
            element.text.push_str(&content);
        }
    }
}

fn resolve(reference: &BytesRef<'_>) -> Result<String, String> {
    let name = String::from_utf8_lossy(reference);
    let letter = reference.resolve_char_ref().ok().flatten().map(String::from);
    let known = letter.or_else(|| resolve_predefined_entity(&name).map(str::to_owned));
    known.ok_or_else(|| format!("the entity `&{name};` is not one of XML's own, and no other is expanded"))
}
