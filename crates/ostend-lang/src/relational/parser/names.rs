//! Finding the names in a rule among the parameters, the definitions and the schema.

use std::ops::Range;
use std::sync::Arc;

use ostend_base::words::some_of;
use ostend_scene::{Attribute, Kind};

use super::{Parsed, Parser, Role};
use crate::relational::words::{KEYWORDS, is_keyword, is_reserved, spelled};
use crate::relational::{Comparison, Definition, Feature, Formula, Name, Parameter, Quantity, Swapped, Values};
use crate::{ParseError, text};

/// One side of a comparison, and where it is written.
#[derive(Clone)]
pub(super) struct Side {
    pub quantity: Quantity,
    pub span: Range<usize>,
}

/// How many names an error lists.
const LISTED: usize = 12;

/// The known name that is `name`, or else the only one that differs from it in letter case alone.
fn matching<'a>(name: &str, known: impl Iterator<Item = &'a String> + Clone) -> Option<&'a String> {
    let lower = name.to_lowercase();
    let mut alike = known.clone().filter(|known| known.to_lowercase() == lower);
    known.clone().find(|known| *known == name).or_else(|| alike.next().filter(|_| alike.next().is_none()))
}

fn converse(feature: &Feature) -> Option<&'static str> {
    if let Swapped::Converse(word, _) = feature.swapped { Some(word) } else { None }
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    if names.len() == 0 { "none".to_owned() } else { some_of(names.map(|name| spelled(name, false)), LISTED) }
}

impl<'a> Parser<'a> {
    pub(super) fn all_definitions(&self) -> impl Iterator<Item = &Arc<Definition>> + Clone {
        self.defined.iter().chain(self.environment.definitions)
    }

    pub(super) fn definition_named(&self, name: &str) -> Option<&Arc<Definition>> {
        self.all_definitions().find(|definition| *definition.name == *name)
    }

    pub(super) fn attributes(&self) -> &'a [Attribute] {
        self.environment.schema.map_or(&[], |schema| &schema.attributes)
    }

    /// The schema's attribute that a quantity reads.
    pub(super) fn attribute_of(&self, quantity: &Quantity) -> Option<&'a Attribute> {
        Some(quantity.feature()?.listed(self.environment.schema?)?.1)
    }

    /// The built-in feature that the next word names, and whether it takes its objects the other way round.
    pub(super) fn built_in(&self) -> Option<(&'static Feature, bool)> {
        let word = self.word(0)?;
        let is_converse = |it: &&Feature| converse(it).is_some_and(|name| name.eq_ignore_ascii_case(word));
        let swapped = || Feature::built_in().iter().find(is_converse).map(|feature| (feature, true));
        let is_users = || {
            let is_value = self.attributes().iter().any(|it| it.position(word).is_some()) && !self.sign_follows_call();
            let is_attribute = match self.environment.schema {
                Some(schema) => schema.attributes.iter().any(|it| it.name.eq_ignore_ascii_case(word)),
                // What takes two objects and is given one can only be the user's.
                None => {
                    Feature::stand_in(word).is_some()
                        || (self.is(1, &["("])
                            && self.is(3, &[")"])
                            && Feature::named(word).is_some_and(|it| it.objects == 2))
                }
            };
            let is_called = self.definition_named(word).is_some() && !self.sign_follows_call();
            is_attribute
                || is_called
                || (is_value && self.is(3, &[")"]))
                || self.placeholder(&[Parameter::Attribute]).is_some()
        };
        let found = Feature::named(word).map(|feature| (feature, false)).or_else(swapped);
        // Only key points follow the object with a comma, so an attribute may share the word.
        let has_points = || self.is(3, &[","]) && self.definition_named(word).is_none();
        found.filter(|(it, _)| if it.points_taken() > 0 { has_points() } else { is_reserved(word) || !is_users() })
    }

    /// Takes `scene name`, if that comes next.
    pub(super) fn scene_attribute(&mut self) -> Parsed<Option<Feature>> {
        let known = self.environment.schema.map(|schema| schema.scene.attributes.iter().map(|it| &it.name));
        if !self.is(0, &["scene"]) || !self.line_goes_on() || self.word(1).is_some_and(is_keyword) {
            return Ok(None);
        }
        self.at += 1;
        self.offer(Role::Attribute, |_| {
            known.clone().into_iter().flatten().map(|it| spelled(it, is_keyword(it))).collect()
        });
        let Some(name) = self.name(0) else {
            self.at -= 1;
            return Ok(None);
        };
        let lacking = |known| {
            self.error(self.span(), format!("scenes have no attribute `{name}`; theirs are: {}", listed(known)))
        };
        let name = known.map_or(Ok(name), |known| {
            matching(name, known.clone()).map(String::as_str).ok_or_else(|| lacking(known))
        })?;
        let attribute = Feature::attribute(name, 0);
        self.at += 1;
        Ok(Some(attribute))
    }

    /// The placeholder for the next word, if that is a parameter of one of these kinds.
    pub(super) fn placeholder(&self, kinds: &[Parameter]) -> Option<Name> {
        let word = self.word(0)?;
        let position = self.parameters.iter().position(|(name, kind)| *name == word && kinds.contains(kind));
        position.map(Parameter::placeholder)
    }

    /// Takes the name in `name(x)`.
    pub(super) fn attribute_name(&mut self) -> Parsed<Name> {
        let name = self.name(0).unwrap_or_default();
        let known = match self.environment.schema {
            Some(schema) => matching(name, schema.attributes.iter().map(|a| &a.name)).map(|name| name.as_str().into()),
            None => (!self.is(3, &[",", ":"]) && !self.is(2, &[")"])).then(|| name.into()),
        };
        let found =
            self.placeholder(&[Parameter::Attribute]).or(known).ok_or_else(|| self.unknown(name, self.span()))?;
        self.at += 1;
        Ok(found)
    }

    fn unknown(&self, name: &str, span: Range<usize>) -> ParseError {
        if self.defining.as_deref() == Some(name) {
            return self.error(span, format!("`{name}` cannot call itself"));
        }
        let own = self.attributes().iter().map(|a| a.name.as_str()).chain(self.all_definitions().map(|d| &*d.name));
        let built_in =
            Feature::built_in().iter().flat_map(|it| [Some(&*it.name), converse(it)]).flatten().chain(KEYWORDS);
        let built_in = built_in.map(|word| -> &str { word });
        let hint = match text::nearest(name, own.clone().chain(built_in)) {
            Some(near) => {
                format!("; did you mean `{}`?", spelled(near, is_reserved(near) && { own }.any(|n| n == near)))
            }
            None if self.environment.schema.is_none() => String::new(),
            None => format!("; the attributes are: {}", listed(self.attributes().iter().map(|a| &a.name))),
        };
        self.error(span, format!("unknown name `{name}`{hint}"))
    }

    /// `occluded(x)` for a yes/no attribute, or `red(x)` for a value that only one attribute has.
    pub(super) fn shorthand(&mut self) -> Parsed<Option<Formula>> {
        let is_free = !self.word(0).is_some_and(is_reserved) && self.placeholder(&Parameter::ALL).is_none();
        let is_alone = self.is(1, &["("]) && self.is(3, &[")"]) && !self.sign_follows_call();
        let Some(name) = self.name(0).filter(|_| is_free && is_alone).map(str::to_owned) else { return Ok(None) };
        let mut owners = self.attributes().iter().filter(|attribute| attribute.position(&name).is_some());
        let (attribute, value) = match (self.attributes().iter().find(|a| a.name == name), owners.next(), owners.next())
        {
            (Some(flag), ..) if flag.kind == Kind::Flag => (flag, "true"),
            (None, Some(owner), None) => (owner, name.as_str()),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(Formula::has(&attribute.name, self.object_list(1)?[0], value)))
    }

    /// The error for a quantity that stands alone.
    pub(super) fn not_compared(&self, side: &Side) -> ParseError {
        match &side.quantity {
            Quantity::Value(_) => self.unknown(&self.text[side.span.clone()], side.span.clone()),
            Quantity::Of(feature, _) if self.defining.as_deref() == Some(&feature.name) => {
                self.unknown(&feature.name, side.span.clone())
            }
            _ => self.unexpected("a comparison, such as `=` or `<`"),
        }
    }

    /// The comparison, with any named value on the right and spelled as the schema has it.
    pub(super) fn compared(
        &self,
        comparison: Comparison,
        sign: Range<usize>,
        left: Side,
        right: Side,
    ) -> Parsed<Formula> {
        let has_names = |side: &Side| self.attribute_of(&side.quantity).filter(|a| a.kind != Kind::Numeric);
        let is_number_parameter = |name: &Name| {
            Parameter::position_of(name).is_some_and(|position| self.parameters[position].1 == Parameter::Number)
        };
        let is_value = |side: &Side, other: &Side| match &side.quantity {
            Quantity::Value(name) => !is_number_parameter(name),
            Quantity::Number(_) => has_names(other).is_some(),
            _ => false,
        };
        let (comparison, left, mut right) = match is_value(&left, &right) && !is_value(&right, &left) {
            true => (comparison.mirrored(), right, left),
            false => (comparison, left, right),
        };
        let is_open = |side: &Side| match &side.quantity {
            Quantity::Value(name) => Parameter::position_of(name).is_some(),
            other => other.feature().is_some_and(|it| Parameter::position_of(&it.name).is_some()),
        };
        if is_value(&right, &left) {
            right.quantity = Quantity::Value(self.value_of(&left, &right)?);
        } else if has_names(&left) != has_names(&right) && !is_open(&left) && !is_open(&right) {
            let (a, b) = (&self.text[left.span.clone()], &self.text[right.span.clone()]);
            let message = format!("`{a}` and `{b}` do not compare: named values compare within one attribute");
            return Err(self.error(left.span.start.min(right.span.start)..left.span.end.max(right.span.end), message));
        }
        match has_names(&left).filter(|a| comparison != Comparison::Equal && a.kind == Kind::Categorical) {
            Some(a) => Err(self.error(sign, format!("the values of `{}` have no order; use `=` or `!=`", a.name))),
            None => Ok(Formula::Compare(comparison, left.quantity, right.quantity)),
        }
    }

    pub(super) fn value_of(&self, owner: &Side, value: &Side) -> Parsed<Name> {
        let name: Name = match &value.quantity {
            Quantity::Value(name) => name.clone(),
            _ => self.text[value.span.clone()].into(),
        };
        let (written, shown) = (&self.text[owner.span.clone()], &self.text[value.span.clone()]);
        let not_a_number = |cure: &str| {
            Err(self.error(value.span.clone(), format!("`{written}` is a number, and `{shown}` is not{cure}")))
        };
        let attribute = match (&owner.quantity, self.attribute_of(&owner.quantity)) {
            (percept, _) if percept.is_percept() => return not_a_number(""),
            (_, Some(attribute)) if attribute.kind == Kind::Numeric => return not_a_number(""),
            (_, Some(attribute)) if Parameter::position_of(&name).is_none() => attribute,
            (Quantity::Of(feature, _), _) if feature.values == Values::Attribute => return Ok(name),
            (Quantity::Of(feature, _), _) if feature.objects == 1 => {
                return not_a_number(&format!("; an attribute of that name goes in quotes: \"{}\"", feature.name));
            }
            (Quantity::Value(_), _) => {
                let message = format!("an attribute needs an object, as in `some x: {written}(x) = {shown}`");
                return Err(self.error(owner.span.clone(), message));
            }
            _ => return not_a_number(""),
        };
        let flag = match name.to_lowercase().as_str() {
            "yes" | "1" if attribute.kind == Kind::Flag => "true",
            "no" | "0" if attribute.kind == Kind::Flag => "false",
            _ => &name,
        };
        matching(flag, attribute.values.iter()).map(|known| known.as_str().into()).ok_or_else(|| {
            let owner = self.attributes().iter().find(|other| other.position(&name).is_some());
            let hint = match (owner, text::nearest(&name, attribute.values.iter().map(String::as_str))) {
                (Some(owner), _) => format!("that is a value of `{}`", owner.name),
                (_, Some(near)) => format!("did you mean `{}`?", spelled(near, false)),
                _ => format!("its values are: {}", listed(attribute.values.iter())),
            };
            self.error(value.span.clone(), format!("`{}` has no value `{name}`; {hint}", attribute.name))
        })
    }
}
