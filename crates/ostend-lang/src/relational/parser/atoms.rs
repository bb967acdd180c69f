//! Comparisons, relations and calls.

use std::sync::Arc;

use ostend_base::words::counted;

use super::lexer::Kind;
use super::names::Side;

use super::{Parsed, Parser, Role};
use crate::relational::words::is_keyword;
use crate::relational::{
    Argument, Comparison, Definition, Feature, Formula, Name, Parameter, Quantity, Range, Values, Variable, Variables,
};

const SIGNS: &[&str] = &["=", "!=", "<", "<=", ">", ">=", "is"];

impl Parser<'_> {
    pub(super) fn atom(&mut self) -> Parsed<Formula> {
        self.offer_predicates();
        let is_compared = self.is(1, SIGNS);
        if self.at_layout() {
            self.layout()
        } else if (self.percept_word().is_some() && self.called().is_none())
            || self.statistic().is_some()
            || self.is(0, &["("])
        {
            self.comparison()
        } else if let Some(cue) = self.short_cue()? {
            Ok(cue)
        } else if !is_compared && self.is(0, &["true", "false"]) {
            let truth = self.is(0, &["true"]);
            self.at += 1;
            Ok(Formula::Constant(truth))
        } else if let Some((feature, swapped)) =
            self.built_in().filter(|(it, _)| it.values == Values::Truth && !is_compared)
        {
            let (feature, objects) = self.applied(feature)?;
            Ok(Formula::Holds(feature, if swapped { objects.iter().rev().copied().collect() } else { objects }))
        } else if let Some(definition) = self.called().filter(|_| !is_compared) {
            self.call(&definition)
        } else if let Some(shorthand) = self.shorthand()? {
            Ok(shorthand)
        } else {
            self.comparison()
        }
    }

    /// The definition named next, unless an attribute of that name is being compared.
    fn called(&self) -> Option<Arc<Definition>> {
        let is_built_in = self.word(0).is_some_and(crate::relational::is_reserved);
        self.definition_named(self.name(0)?).filter(|_| !is_built_in && !self.sign_follows_call()).cloned()
    }

    /// Whether `name(x)` and then a comparison come next.
    pub(super) fn sign_follows_call(&self) -> bool {
        self.is(1, &["("]) && self.word(2).is_some() && self.is(3, &[")"]) && self.is_sign(4)
    }

    /// Whether this token compares, or does arithmetic.
    pub(super) fn is_sign(&self, ahead: usize) -> bool {
        self.is(ahead, SIGNS) || self.operator(ahead).is_some() || self.is_membership(ahead)
    }

    fn is_membership(&self, ahead: usize) -> bool {
        let word = ahead + usize::from(self.is(ahead, &["not"]));
        self.is_in_line(ahead) && self.is(word, &["in"]) && self.is(word + 1, &["("])
    }

    /// Takes a built-in feature's word, its objects and any key points.
    fn applied(&mut self, feature: &Feature) -> Parsed<(Feature, Variables)> {
        self.at += 1;
        if feature.points_taken() == 0 {
            return Ok((feature.clone(), self.object_list(feature.objects)?));
        }
        self.expect("(")?;
        let object = self.object()?;
        let point = |_| {
            let wanted = format!("{} after the object", counted(feature.points_taken(), "key point"));
            let name = if self.take(&[","]) { self.name(0) } else { None };
            let name = name.map(Name::from).ok_or_else(|| self.unexpected(&wanted))?;
            self.at += 1;
            Ok(name)
        };
        let points = (0..feature.points_taken()).map(point).collect::<Parsed<_>>()?;
        self.expect(")")?;
        Ok((feature.with_points(points), [object].into_iter().collect()))
    }

    pub(super) fn object(&mut self) -> Parsed<Variable> {
        self.offer(Role::Object, |parser| parser.objects.iter().map(|name| (*name).to_owned()).collect());
        let name = self.word(0).ok_or_else(|| self.unexpected("an object, such as `x`"))?;
        let level = self.objects.iter().rposition(|bound| *bound == name).ok_or_else(|| {
            let cure = match self.objects.is_empty() {
                true => format!("start with `some {name}:` or `every {name}:`"),
                false => format!("the objects here are `{}`", self.objects.join("`, `")),
            };
            self.error(self.span(), format!("no quantifier binds `{name}`; {cure}"))
        })?;
        self.at += 1;
        Ok(level as Variable)
    }

    pub(super) fn object_list(&mut self, count: Variable) -> Parsed<Variables> {
        self.expect("(")?;
        let object =
            |position| if position == 0 { self.object() } else { self.expect(",").and_then(|()| self.object()) };
        let objects = (0..count).map(object).collect::<Parsed<_>>()?;
        self.expect(")")?;
        Ok(objects)
    }

    fn call(&mut self, definition: &Arc<Definition>) -> Parsed<Formula> {
        let first = self.at;
        self.at += 1;
        if definition.parameters().is_empty() && !self.is(1, &[")"]) {
            return Ok(Formula::call(definition, Vec::new()));
        }
        let arguments = self.arguments(definition).map_err(|mut error| {
            error.message += &format!("; the definition is `{}`", definition.head());
            error
        })?;
        let call = Formula::call(definition, arguments);
        if self.defining.is_none() {
            self.environment.check(&call).map_err(|message| self.error(self.span_from(first), message))?;
        }
        Ok(call)
    }

    fn arguments(&mut self, definition: &Definition) -> Parsed<Vec<Argument>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        for &parameter in definition.parameters() {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.argument(parameter)?);
        }
        self.expect(")")?;
        Ok(arguments)
    }

    fn argument(&mut self, parameter: Parameter) -> Parsed<Argument> {
        self.offer_arguments(parameter);
        let name = self.placeholder(&[parameter]).or_else(|| self.name(0).map(Into::into));
        let argument = match (parameter, name, &self.peek(0).kind) {
            (Parameter::Object, ..) => return self.object().map(Argument::Object),
            (Parameter::Attribute, Some(name), _) => Argument::Attribute(name),
            (Parameter::Value, Some(name), _) => Argument::Value(name),
            (Parameter::Value, None, Kind::Number(_)) => Argument::Value(self.text[self.span()].into()),
            (Parameter::Number, None, Kind::Number(number)) => Argument::Number(*number),
            (Parameter::Number, Some(name), _) if Parameter::position_of(&name).is_some() => Argument::Value(name),
            _ => return Err(self.unexpected(&format!("the {}", parameter.word()))),
        };
        self.at += 1;
        Ok(argument)
    }

    fn comparison(&mut self) -> Parsed<Formula> {
        let left = self.side("a statement, such as `some x: ...` or `left_of(x, y)`")?;
        if self.is_membership(0) {
            return self.membership(&left);
        }
        let sign = self.span();
        let (comparison, negated) = match self.sign() {
            None if left.quantity.is_percept() => return Ok(Formula::against(Comparison::Greater, left.quantity, 0.0)),
            found => found.ok_or_else(|| self.not_compared(&left))?,
        };
        self.offer_values(&left.quantity);
        let right = self.side("a value, a number or a measure")?;
        let formula = self.compared(comparison, sign, left, right)?;
        Ok(if negated { formula.negated() } else { formula })
    }

    /// `in (a, b)` or `not in (a, b)`.
    fn membership(&mut self, left: &Side) -> Parsed<Formula> {
        let (sign, negated, mut parts) = (self.span(), self.is(0, &["not"]), Vec::new());
        self.at += 2 + usize::from(negated);
        while parts.is_empty() || self.take(&[","]) {
            self.offer_values(&left.quantity);
            let right = self.side("a value")?;
            parts.push(self.compared(Comparison::Equal, sign.clone(), left.clone(), right)?);
        }
        self.expect(")")?;
        Ok(if negated { Formula::or(parts).negated() } else { Formula::or(parts) })
    }

    pub(super) fn sign(&mut self) -> Option<(Comparison, bool)> {
        if self.take(&["=", "is"]) {
            let negated = self.is(0, &["not"]);
            self.at += usize::from(negated);
            Some((Comparison::Equal, negated))
        } else if self.take(&["!="]) {
            Some((Comparison::Equal, true))
        } else {
            Comparison::ALL.into_iter().find(|comparison| self.take(&[comparison.symbol()])).map(|found| (found, false))
        }
    }

    pub(super) fn quantity(&mut self, wanted: &str) -> Parsed<Quantity> {
        self.offer_quantities();
        // A bracket on the next line starts the next statement.
        let is_applied = self.is(1, &["("]) && self.line_goes_on();
        if let Kind::Number(number) = self.peek(0).kind {
            self.at += 1;
            Ok(Quantity::Number(number))
        } else if let Some(word) = self.percept_word() {
            self.percept(word)
        } else if self.is(0, &["count"]) && is_applied {
            self.count(None)
        } else if let Some((feature, _)) = self.built_in().filter(|(it, _)| it.values != Values::Truth && is_applied) {
            if feature.tolerance().is_some() {
                return self.count(Some(feature));
            }
            self.applied(feature).map(|(feature, objects)| Quantity::Of(feature, objects))
        } else if let Some(attribute) = self.scene_attribute()? {
            Ok(Quantity::of(&attribute, &[]))
        } else if self.name(0).is_none() || self.is(0, &["and", "or", "implies"]) {
            Err(self.unexpected(wanted))
        } else if is_applied {
            let name = self.attribute_name()?;
            Ok(Quantity::attribute(&name, self.object_list(1)?[0]))
        } else {
            self.value_name().map(Quantity::Value)
        }
    }

    /// The size of a group, or with no feature a count.
    fn count(&mut self, group: Option<&Feature>) -> Parsed<Quantity> {
        self.at += 2;
        let range = if group.is_none() { self.binder()? } else { self.bind().map(|()| Range::All)? };
        let body = if self.is(0, &[")", ","]) {
            self.objects.pop();
            Formula::Constant(true)
        } else {
            self.body(1)?
        };
        let quantity = match group {
            None => Quantity::Count(range, Arc::new(body)),
            Some(feature) => Quantity::Group(self.with_tolerance(feature)?, Arc::new(body)),
        };
        self.expect(")")?;
        Ok(quantity)
    }

    fn with_tolerance(&mut self, feature: &Feature) -> Parsed<Feature> {
        if !self.take(&[","]) {
            return Ok(feature.clone());
        }
        self.constant("a tolerance, such as `0.02`", |it| it >= 0.0).map(|it| feature.with_tolerance(it))
    }

    fn value_name(&mut self) -> Parsed<Name> {
        let name = self.name(0).unwrap_or_default();
        // `pose(x) = x` may well mean a value; `x != y` cannot.
        if self.word(0).is_some_and(|word| self.objects.contains(&word)) && self.is(1, &["=", "!="]) {
            let message =
                "objects cannot be compared; for a different object write `some other y:` or `every other y:`";
            return Err(self.error(self.span(), message));
        }
        if let (Some(schema), Some(next)) = (self.environment.schema, self.word(1).filter(|next| !is_keyword(next))) {
            let start = format!("{name} {next}");
            if let Some(value) = schema.attributes.iter().flat_map(|a| &a.values).find(|v| v.starts_with(&start)) {
                let span = self.span().start..self.peek(1).span.end;
                return Err(self.error(span, format!("a name with a space goes in quotes: \"{value}\"")));
            }
        }
        let name = self.placeholder(&[Parameter::Value, Parameter::Number]).unwrap_or_else(|| name.into());
        self.at += 1;
        Ok(name)
    }
}
