//! Rules in English, made by grammar alone.
//!
//! A statement is first tried with no names for its objects ("every person overlaps a helmet"). Where a pronoun or a
//! clause could then be read two ways, the objects get letters and the clauses get brackets.

mod card;
mod clauses;
mod idioms;
mod nouns;
mod percepts;
pub(crate) mod phrase;
mod quantities;
mod verbs;

use ostend_scene::{Attribute, Kind, Object, Schema};

use super::Percept;
pub(super) use percepts::noun as percept_noun;
use phrase::listed;
pub(crate) use phrase::{list, sentence};

use super::words::CATEGORY;
use super::{Argument, Definition, Formula, Name, Parameter, Quantifier, Range, Variable, variable_name};

/// How rules are put into English.
#[derive(Clone, Copy, Debug, Default)]
pub struct English<'a> {
    /// If given, a value that two attributes share is always told with its attribute.
    pub schema: Option<&'a Schema>,
    /// The attributes besides `class` whose values are nouns: "a red cube" in place of "a red cube object".
    pub nouns: &'a [&'a str],
    /// Whether to name the definitions that a rule calls, in place of spelling them out.
    pub keep_definitions: bool,
}

impl<'a> English<'a> {
    /// English for rules about this schema, with definitions spelled out.
    pub fn of(schema: &'a Schema) -> Self {
        Self { schema: Some(schema), ..Self::default() }
    }

    /// A rule as a sentence. A definition that cannot be spelled out in its place gets a sentence of its own.
    pub fn rule(&self, rule: &Formula) -> String {
        let called = if self.keep_definitions { Vec::new() } else { rule.inlined(0).definitions() };
        let explained = called.iter().filter(|definition| definition.body().is_some());
        let glosses = explained.map(|known| format!("Here {} means: {}.", known.head(), self.meaning(known)));
        [sentence(&self.clause(rule))].into_iter().chain(glosses).collect::<Vec<_>>().join(" ")
    }

    /// A rule with no capital and no full stop.
    pub fn clause(&self, rule: &Formula) -> String {
        self.under(rule, 0)
    }

    /// What a definition says, in terms of the parameters of [`Definition::head`].
    pub fn meaning(&self, definition: &Definition) -> String {
        let Some(body) = definition.body() else { return format!("the user's own test {} passes", definition.head()) };
        let names = definition.parameters().iter().zip(definition.parameter_names());
        let arguments = names.map(|(parameter, name)| match parameter {
            Parameter::Attribute => Argument::Attribute(format!("<{name}>").into()),
            _ => Argument::Value(format!("<{name}>").into()),
        });
        self.under(&body.filled(&arguments.collect::<Vec<_>>()), definition.objects)
    }

    /// A formula that stands under `depth` binders, whose objects have letters.
    pub(crate) fn under(&self, formula: &Formula, depth: Variable) -> String {
        let formula = if self.keep_definitions { formula.clone() } else { formula.inlined(depth) };
        let objects = (0..depth.into()).map(|level| Bound { reference: Some(variable_name(level)), noun: None });
        Writer { style: *self, objects: objects.collect() }.clause(&narrowed(&formula, depth), false).text
    }

    /// What an object is not, where it fails a statement about it: "is not red".
    pub(crate) fn lack(&self, formula: &Formula) -> String {
        let formula = if self.keep_definitions { formula.clone() } else { formula.inlined(1) };
        let writer = Writer { style: *self, objects: vec![Bound { reference: Some("it".to_owned()), noun: None }] };
        let fluent = writer.predicate(&formula, 0, true, false).map(|phrase| phrase.text);
        fluent.unwrap_or_else(|| format!("fails `{}`", formula.display_under(1)))
    }

    /// The objects that a count's body describes, such as "red cube". It is not inflected, since parts have codes for names.
    pub(crate) fn kind(&self, body: &Formula) -> String {
        let writer = Writer { style: *self, objects: Vec::new() };
        let (noun, rest) = writer.noun(&conjuncts(body), 0);
        match nouns::fact(body, 0) {
            Some((attribute, value)) if &**attribute == CATEGORY => value.to_string(),
            _ if rest.is_empty() && noun.head.is_some() => noun.words(false),
            _ => writer.all(Range::All, body).text,
        }
    }

    /// An object of a scene, such as "the red cube at (40, 80)".
    pub fn object(&self, schema: &Schema, object: &Object) -> String {
        // A value that every object has tells nothing, unless it is all that there is to say.
        let is_telling = |at: usize, a: &Attribute| at == 0 || a.values.len() > 1 || a.name == CATEGORY;
        let facts =
            schema.attributes.iter().enumerate().filter(|(at, a)| a.kind != Kind::Numeric && is_telling(*at, a));
        let facts = facts.filter_map(|(position, attribute)| {
            let value = attribute.values.get(object.value(position).position()?)?;
            (value != "false").then(|| Formula::has(&attribute.name, 0, value))
        });
        let facts: Vec<Formula> = facts.collect();
        let (noun, unsaid) = Writer { style: *self, objects: Vec::new() }.noun(&facts.iter().collect::<Vec<_>>(), 0);
        let code = unsaid.iter().filter_map(|it| nouns::fact(it, 0)).find(|(attribute, _)| &***attribute == CATEGORY);
        let (x, y) = object.bounds.centre();
        let place = if object.bounds.is_none() { String::new() } else { format!(" at ({x:.0}, {y:.0})") };
        let mut known = schema.attributes.iter().zip(&object.values).filter(|(_, value)| !value.is_missing());
        let words = match known.find_map(|(attribute, _)| Percept::named(&attribute.name).filter(Percept::is_of_spots))
        {
            Some(Percept::Missing(_)) => "gap".to_owned(),
            Some(_) => "odd spot".to_owned(),
            None => noun.words(false) + &code.map(|(_, code)| format!(" of class {code}")).unwrap_or_default(),
        };
        format!("the {words}{place}")
    }
}

/// An object that a binder holds.
#[derive(Clone)]
struct Bound {
    /// "it" or a letter; none if it cannot be spoken of but as the subject.
    reference: Option<String>,
    /// Its attribute and value, if a noun says what it is.
    noun: Option<(Name, Name)>,
}

/// A place in a formula.
#[derive(Clone)]
struct Writer<'a> {
    style: English<'a>,
    objects: Vec<Bound>,
}

impl Writer<'_> {
    /// The level that the next binder binds.
    fn next(&self) -> Variable {
        self.objects.len() as Variable
    }

    fn reference(&self, level: Variable) -> Option<&str> {
        self.objects.get(usize::from(level))?.reference.as_deref()
    }

    fn inside(&self, reference: Option<String>, noun: &nouns::Noun) -> Self {
        let mut inner = self.clone();
        inner.objects.push(Bound { reference, noun: noun.head.clone() });
        inner
    }

    /// The place inside a binder whose object has no letter. Only the outermost such object is "it".
    fn inside_unnamed(&self, noun: &nouns::Noun, plural: bool) -> Self {
        self.inside((self.objects.is_empty() && !plural).then(|| "it".to_owned()), noun)
    }

    fn inside_named(&self, noun: &nouns::Noun) -> Self {
        self.inside(Some(variable_name(self.objects.len())), noun)
    }
}

/// The same statement with each `some` reaching only over what is about its object, so that "there is a person such
/// that there is a dog" becomes "there is a person and a dog".
fn narrowed(formula: &Formula, depth: Variable) -> Formula {
    let formula = formula.map_parts(&mut |part, bound| narrowed(part, depth + bound));
    let Formula::Quantified(Quantifier::Some, range, body) = &formula else { return formula };
    let parts = conjuncts(body);
    let kind = parts.iter().find_map(|part| nouns::fact(part, depth));
    let freed = |part: &Formula| {
        let part = kind.map_or_else(|| part.clone(), |kind| among_all(part, kind, depth));
        (!part.mentions(depth) && !part.ranges_over_others() && !part.parts().is_empty())
            .then(|| part.map_variables(&|level| level - Variable::from(level > depth)))
    };
    let (free, own): (Vec<_>, Vec<_>) = parts.iter().map(|&part| (part, freed(part))).partition(|it| it.1.is_some());
    if free.is_empty() {
        return formula;
    }
    let own = Formula::some(*range, Formula::and(own.into_iter().map(|(part, _)| part.clone())));
    Formula::and([own].into_iter().chain(free.into_iter().filter_map(|(_, part)| part)))
}

/// A statement about the other objects as one about all, if they are of another `kind` than the only object bound.
fn among_all(formula: &Formula, kind: (&Name, &Name), depth: Variable) -> Formula {
    let differs = |part: &&Formula| nouns::fact(part, 1).is_some_and(|it| it.0 == kind.0 && it.1 != kind.1);
    match formula {
        Formula::Not(inner) => Formula::Not(among_all(inner, kind, depth).into()),
        Formula::Quantified(Quantifier::Some, _, body) if depth == 0 && conjuncts(body).iter().any(differs) => {
            Formula::Quantified(Quantifier::Some, Range::All, body.clone())
        }
        _ => formula.clone(),
    }
}

/// The parts of a conjunction; none for `true`.
fn conjuncts(formula: &Formula) -> Vec<&Formula> {
    match formula {
        Formula::And(parts) => parts.iter().collect(),
        Formula::Constant(true) => Vec::new(),
        _ => vec![formula],
    }
}

fn conjunction(parts: &[&Formula]) -> Formula {
    Formula::and(parts.iter().copied().cloned())
}

/// The body of an `every` as the objects that it concerns and what it says of them.
fn restricted(body: &Formula) -> (Formula, Formula) {
    match body {
        Formula::Implies(premise, conclusion) => ((**premise).clone(), (**conclusion).clone()),
        Formula::Or(parts) => {
            let is_exemption = |part: &&Formula| matches!(part, Formula::Not(inner) if inner.parts().is_empty());
            match parts.iter().partition::<Vec<_>, _>(is_exemption) {
                (exempt, rest) if rest.is_empty() || exempt.is_empty() => (Formula::Constant(true), body.clone()),
                (exempt, rest) => (
                    Formula::and(exempt.into_iter().map(|part| part.clone().negated())),
                    Formula::or(rest.into_iter().cloned()),
                ),
            }
        }
        _ => (Formula::Constant(true), body.clone()),
    }
}
