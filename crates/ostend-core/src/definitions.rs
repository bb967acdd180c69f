//! Words that users add to the rule language.

use std::fmt;
use std::sync::Arc;

use ostend_lang::relational::{Definition, Environment, Predicate as _, is_reserved};
use ostend_scene::{Scene, Schema};

use crate::predicate::Memoised;
use crate::{Error, ErrorKind, Predicate, Result};

/// On how many scenes a computed predicate is tried before a search.
const TRIED: usize = 100;

/// Predicates of the user's own, written in the rule language or computed by their code.
///
/// ```
/// use ostend::{Definitions, ObjectView};
///
/// let mut definitions = Definitions::default();
/// definitions.add_predicate("tall", 1, |objects: &[ObjectView<'_>]| {
///     Ok(objects[0].bounds().height() > 2.0 * objects[0].bounds().width())
/// })?;
/// definitions.define("rests_on(x, y) = above(x, y) and overlaps(x, y) and tall(y)");
/// # Ok::<(), ostend::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Definitions {
    computed: Vec<(Arc<Definition>, Arc<Memoised>)>,
    pub(crate) written: Vec<String>,
}

impl Definitions {
    /// Adds `name(x, y) = ...`, which may call any computed predicate and the definitions before it. It is parsed when
    /// the schema is known.
    pub fn define(&mut self, text: impl Into<String>) {
        self.written.push(text.into());
    }

    /// Adds a predicate on one object or two. A saved rule records only its name.
    pub fn add_predicate(&mut self, name: &str, objects: usize, predicate: impl Predicate + 'static) -> Result<()> {
        let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|character| character.is_alphanumeric() || character == '_');
        let fault = if !is_word {
            "needs a name of letters, digits and underscores".to_owned()
        } else if is_reserved(name) || self.computed(name).is_some() {
            "has a name that is taken; choose another".to_owned()
        } else if !(1..=2).contains(&objects) {
            format!("takes {objects} objects; it may take one or two")
        } else {
            let memoised = Arc::new(Memoised::new(predicate));
            self.computed.push((Arc::new(Definition::external(name, objects as u8, memoised.clone())), memoised));
            return Ok(());
        };
        Err(Error::setting(format!("the predicate `{name}` {fault}")))
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.computed.is_empty() && self.written.is_empty()
    }

    pub(crate) fn computed(&self, name: &str) -> Option<&Arc<Definition>> {
        self.computed.iter().map(|(definition, _)| definition).find(|definition| &*definition.name == name)
    }

    /// Every definition, with its names checked against the schema if there is one.
    pub(crate) fn resolve(&self, schema: Option<&Schema>) -> Result<Vec<Arc<Definition>>> {
        let mut definitions: Vec<_> = self.computed.iter().map(|(definition, _)| definition.clone()).collect();
        if let Some(clash) = definitions.iter().find(|each| schema.is_some_and(|it| it.position(&each.name).is_some()))
        {
            let message = format!("the predicate `{}` has the name of an attribute; choose another", clash.name);
            return Err(Error::setting(message));
        }
        for (index, text) in self.written.iter().enumerate() {
            let parsed = Environment { schema, definitions: &definitions }.parse_definitions(text);
            let located = |error| Error::new(ErrorKind::Rule, format!("definition {}, {error}", index + 1));
            definitions.extend(parsed.map_err(located)?);
        }
        Ok(definitions)
    }

    /// Asks each computed predicate about the first few objects, so that one that fails does so before a long search.
    pub(crate) fn try_on(&self, schema: &Schema, scenes: &[Scene]) -> Result<()> {
        for (definition, memoised) in &self.computed {
            for scene in scenes.iter().filter(|scene| scene.objects.len() >= definition.objects.into()).take(TRIED) {
                memoised.holds(schema, scene, &[0, 1][..definition.objects.into()]);
            }
        }
        self.check()
    }

    /// Fails if a computed predicate has failed since the last check. Call it after running any rule.
    pub(crate) fn check(&self) -> Result<()> {
        let checks: Vec<_> = self.computed.iter().map(|(_, memoised)| memoised.check()).collect();
        checks.into_iter().collect()
    }
}

impl fmt::Debug for Definitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.computed.iter().map(|(definition, _)| definition)).entries(&self.written).finish()
    }
}

impl ostend_base::options::Field<String> for Definitions {
    const REPEATS: bool = true;

    fn put(&mut self, text: String) {
        self.define(text);
    }
}
