//! The readable face of a formula.

use std::fmt;

use super::words::{CATEGORY, is_keyword, is_reserved, is_variable, spelled, variable_name};
use super::{
    Argument, Comparison, Cue, Definition, Feature, Formula, Layout, Name, Operator, Parameter, Percept, Places,
    Quantifier, Quantity, Range, Values, Variable,
};

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.display_under(self.free_levels()))
    }
}

impl Formula {
    /// The readable face of a formula that stands under `depth` binders.
    pub fn display_under(&self, depth: Variable) -> String {
        Printer::new(self, &[]).operand(self, depth.into(), Precedence::Card, true)
    }

    /// A rule as it stands before `and`, in brackets if it needs them.
    pub fn display_as_conjunct(&self) -> String {
        Printer::new(self, &[]).operand(self, 0, Precedence::Atom, false)
    }

    /// The definitions that a rule uses, one on each line, and then the rule: a text that parses with nothing else.
    pub fn with_definitions(&self) -> String {
        let written = self.definitions().into_iter().filter(|definition| definition.body().is_some());
        written.map(|definition| format!("{definition};\n")).chain([self.to_string()]).collect()
    }
}

impl Definition {
    /// The name and the parameters, as in `has(x, attribute a, value v)`.
    pub fn head(&self) -> String {
        let names = self.printer().parameters;
        let declared = self.parameters().iter().zip(names).map(|(parameter, name)| match parameter {
            Parameter::Object => name,
            _ => format!("{} {name}", parameter.word()),
        });
        format!("{}({})", spelled(&self.name, is_reserved(&self.name)), declared.collect::<Vec<_>>().join(", "))
    }

    /// The names that [`Self::head`] gives the parameters.
    pub fn parameter_names(&self) -> Vec<String> {
        self.printer().parameters
    }

    fn printer(&self) -> Printer {
        Printer::new(self.body().unwrap_or(&Formula::Constant(true)), self.parameters())
    }
}

/// `name(x, y) = body`, or only the head for a user's own code.
impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.head())?;
        self.body().map_or(Ok(()), |body| write!(f, " = {}", self.printer().formula(body, self.objects.into())))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |Places { attribute, value, tolerance, centres }: &Places| {
            let owner =
                if &**attribute == CATEGORY { String::new() } else { format!("{} = ", spelled(attribute, false)) };
            let centres = Vec::from_iter(centres.iter().map(|[x, y]| format!("({x}, {y})")));
            format!("{owner}{} within {tolerance} of {}", spelled(value, false), centres.join(", "))
        };
        write!(f, "{}({})", Self::WORD, Vec::from_iter(self.parts.iter().map(part)).join("; "))
    }
}

/// How tightly a formula's top binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Card,
    Implies,
    Or,
    And,
    Atom,
}

/// Whether the formula's text would swallow whatever follows it.
fn is_binder(formula: &Formula) -> bool {
    match formula {
        Formula::Not(inner) => is_binder(inner),
        _ => matches!(formula, Formula::Quantified(..) | Formula::Matched(..)),
    }
}

/// A percept that is over 0 stands alone.
fn is_bare(formula: &Formula) -> bool {
    matches!(formula, Formula::Compare(Comparison::Greater, left, Quantity::Number(0.0)) if left.is_percept())
}

struct Printer {
    /// The names of the enclosing definition's parameters.
    parameters: Vec<String>,
    /// The names of the definitions that the formula calls.
    called: Vec<Name>,
}

impl Printer {
    fn new(formula: &Formula, parameters: &[Parameter]) -> Self {
        let called: Vec<Name> = formula.definitions().iter().map(|definition| definition.name.clone()).collect();
        let name = |(position, parameter): (usize, &Parameter)| {
            let earlier = parameters[..position].iter().filter(|other| *other == parameter).count();
            let mut name = match (parameter, earlier) {
                (Parameter::Object, _) => return variable_name(earlier),
                (_, 0) => parameter.word()[..1].to_owned(),
                _ => format!("{}{}", &parameter.word()[..1], earlier + 1),
            };
            while called.iter().any(|taken| **taken == name) {
                name.push('_');
            }
            name
        };
        Self { parameters: parameters.iter().enumerate().map(name).collect(), called }
    }

    fn name(&self, name: &str, claimed: bool) -> String {
        match Parameter::position_of(name).and_then(|position| self.parameters.get(position)) {
            Some(parameter) => parameter.clone(),
            None => spelled(name, claimed || self.parameters.iter().any(|parameter| parameter == name)),
        }
    }

    fn value(&self, name: &str, depth: usize) -> String {
        let is_variable = (0..depth).any(|level| variable_name(level) == name);
        self.name(name, is_variable || (is_keyword(name) && !matches!(name, "true" | "false")))
    }

    fn formula(&self, formula: &Formula, depth: usize) -> String {
        self.operand(formula, depth, Precedence::Implies, true)
    }

    /// `last` tells that nothing follows before the next closing bracket.
    fn operand(&self, formula: &Formula, depth: usize, least: Precedence, last: bool) -> String {
        if let Some(text) = self.membership(formula, depth) {
            return text;
        }
        let precedence = match formula {
            Formula::Card(..) => Precedence::Card,
            Formula::Implies(..) => Precedence::Implies,
            Formula::Or(_) => Precedence::Or,
            Formula::And(_) => Precedence::And,
            _ => Precedence::Atom,
        };
        if precedence < least || (is_binder(formula) && !last) {
            return format!("({})", self.operand(formula, depth, Precedence::Card, true));
        }
        let joined = |parts: &[Formula], word: &str| {
            // Binders side by side all get brackets, so that they look alike.
            let last = last && parts.iter().filter(|part| is_binder(part)).count() < 2;
            let part = |(at, part)| self.operand(part, depth, Precedence::Atom, last && at + 1 == parts.len());
            parts.iter().enumerate().map(part).collect::<Vec<_>>().join(word)
        };
        match formula {
            Formula::Constant(truth) => truth.to_string(),
            Formula::Not(inner) => match &**inner {
                Formula::Quantified(Quantifier::Some, range, body) => {
                    format!("no {}", self.binder(*range, body, depth))
                }
                Formula::Compare(Comparison::Equal, left, right) => self.comparison(left, "!=", right, depth),
                Formula::Compare(..) if !is_bare(inner) => format!("not ({})", self.formula(inner, depth)),
                _ => format!("not {}", self.operand(inner, depth, Precedence::Atom, last)),
            },
            Formula::And(parts) => joined(parts, " and "),
            Formula::Or(parts) => joined(parts, " or "),
            Formula::Implies(premise, conclusion) => {
                let last = last && !is_binder(premise);
                let premise = self.operand(premise, depth, Precedence::Or, false);
                format!("{premise} -> {}", self.operand(conclusion, depth, Precedence::Or, last))
            }
            Formula::Quantified(Quantifier::Some, range, body) => format!("some {}", self.binder(*range, body, depth)),
            Formula::Quantified(Quantifier::Every, range, body) => {
                format!("every {}", self.binder(*range, body, depth))
            }
            Formula::Compare(_, left, _) if is_bare(formula) => self.quantity(left, depth),
            Formula::Compare(comparison, left, right) => self.comparison(left, comparison.symbol(), right, depth),
            Formula::Holds(feature, objects) => self.applied(feature, objects, depth),
            Formula::Pairs(bodies) => {
                let (a, b) = (variable_name(depth), variable_name(depth + 1));
                let pair = |body| format!("{a}, {b}: {}", self.formula(body, depth + 2));
                format!("pairs({})", bodies.iter().map(pair).collect::<Vec<_>>().join("; "))
            }
            Formula::Matched(premise, body) => {
                let concerned = match &**premise {
                    Formula::Constant(true) => String::new(),
                    _ => format!("{} -> ", self.operand(premise, depth + 1, Precedence::Or, false)),
                };
                format!("every {}: {concerned}own {}", variable_name(depth), self.binder(Range::All, body, depth + 1))
            }
            Formula::Card(cues, least) => self.card(cues, *least, depth),
        }
    }

    fn membership(&self, formula: &Formula, depth: usize) -> Option<String> {
        let (word, (attribute, values)) = match formula {
            Formula::Not(inner) => ("not in", inner.as_membership()?),
            _ => ("in", formula.as_membership()?),
        };
        let values = Vec::from_iter(values.into_iter().map(|value| self.value(value, depth)));
        Some(format!("{} {word} ({})", self.quantity(attribute, depth), values.join(", ")))
    }

    fn card(&self, cues: &[Cue], least: i32, depth: usize) -> String {
        let text = |(_, cue): &Cue| {
            self.short(cue, depth).unwrap_or_else(|| self.operand(cue, depth, Precedence::Atom, false))
        };
        let clause = |cues: &[Cue]| match cues {
            [only] => format!("{} if {}", only.0, text(only)),
            _ => format!("{} for each of ({})", cues[0].0, cues.iter().map(text).collect::<Vec<_>>().join(", ")),
        };
        format!("{}: at least {least}", cues.chunk_by(|a, b| a.0 == b.0).map(clause).collect::<Vec<_>>().join(", "))
    }

    /// A cue in the form that only a card takes, where a class stands for some object of that class.
    fn short(&self, cue: &Formula, depth: usize) -> Option<String> {
        let class = |test: &Formula| match test {
            Formula::Compare(Comparison::Equal, left, Quantity::Value(name))
                if Parameter::position_of(name).is_none() =>
            {
                let is_claimed = is_reserved(name) || is_variable(name) || self.called.contains(name);
                let (attribute, object) = left.as_attribute()?;
                (&**attribute == CATEGORY && usize::from(object) == depth).then(|| self.name(name, is_claimed))
            }
            _ => None,
        };
        match cue {
            Formula::Or(parts) => {
                Some(parts.iter().map(|part| self.short(part, depth)).collect::<Option<Vec<_>>>()?.join(" or "))
            }
            Formula::Compare(comparison, Quantity::Count(Range::All, body), Quantity::Number(number)) => {
                Some(format!("count({}) {} {number}", class(body)?, comparison.symbol()))
            }
            Formula::Quantified(Quantifier::Some, Range::All, body) => match &**body {
                Formula::And(parts) => match &parts[..] {
                    [kind, Formula::Compare(comparison, Quantity::Of(measure, of), Quantity::Number(number))]
                        if measure.is_built_in() && is_reserved(&measure.name) && **of == [depth as Variable] =>
                    {
                        Some(format!("{}({}) {} {number}", measure.name, class(kind)?, comparison.symbol()))
                    }
                    _ => None,
                },
                kind => class(kind),
            },
            _ => None,
        }
    }

    fn binder(&self, range: Range, body: &Formula, depth: usize) -> String {
        let other = if range == Range::Others { "other " } else { "" };
        format!("{other}{}: {}", variable_name(depth), self.formula(body, depth + 1))
    }

    fn comparison(&self, left: &Quantity, symbol: &str, right: &Quantity, depth: usize) -> String {
        format!("{} {symbol} {}", self.quantity(left, depth), self.quantity(right, depth))
    }

    fn quantity(&self, quantity: &Quantity, depth: usize) -> String {
        match quantity {
            Quantity::Number(number) => number.to_string(),
            Quantity::Value(name) => self.value(name, depth),
            Quantity::Of(feature, objects) => self.applied(feature, objects, depth),
            Quantity::Count(range, body) => format!("count({})", self.binder(*range, body, depth)),
            Quantity::Group(feature, body) => {
                let tolerance = feature.unusual_tolerance().map(|it| format!(", {it}")).unwrap_or_default();
                format!("{}({}{tolerance})", feature.name, self.binder(Range::All, body, depth))
            }
            Quantity::Aggregate(statistic, range, body, measure) => {
                let (objects, measure) = (self.binder(*range, body, depth), self.quantity(measure, depth + 1));
                format!("{}({objects}, {measure})", statistic.word())
            }
            Quantity::Arithmetic(operator, operands) => match &operands[..] {
                [left, right] => {
                    let least = operator.precedence();
                    format!(
                        "{} {} {}",
                        self.term(left, least, depth),
                        operator.symbol(),
                        self.term(right, least + 1, depth)
                    )
                }
                _ => format!("{}({})", Operator::Absolute.symbol(), self.quantity(&operands[0], depth)),
            },
        }
    }

    /// An operand of arithmetic, in brackets if it binds less tightly than `least`.
    fn term(&self, quantity: &Quantity, least: u8, depth: usize) -> String {
        match quantity {
            Quantity::Arithmetic(operator, _) if operator.precedence() < least => {
                format!("({})", self.quantity(quantity, depth))
            }
            _ => self.quantity(quantity, depth),
        }
    }

    fn applied(&self, feature: &Feature, objects: &[Variable], depth: usize) -> String {
        if let Some(layout) = feature.layout() {
            return layout.to_string();
        }
        let argument = |argument| match argument {
            Argument::Object(level) => variable_name(level.into()),
            Argument::Attribute(name) | Argument::Value(name) => self.value(&name, depth),
            Argument::Number(number) => number.to_string(),
        };
        let (name, plain) = (&feature.name, objects.iter().map(|&level| argument(Argument::Object(level))));
        if let Some(percept) = Percept::named(name).filter(|_| feature.values == Values::Attribute) {
            return format!("{}({})", percept.word(), Vec::from_iter(plain.chain([percept.arguments()])).join(", "));
        }
        let (word, arguments): (_, Vec<_>) = match (feature.call(), feature.values) {
            (Some(call), _) => (spelled(name, is_reserved(name)), call.arguments(objects).map(argument).collect()),
            (_, Values::Attribute) if objects.is_empty() => {
                return format!("scene {}", spelled(name, is_keyword(name)));
            }
            (_, Values::Attribute) => (self.name(name, is_reserved(name)), plain.collect()),
            _ => (name.to_string(), plain.chain(feature.points.iter().map(|it| spelled(it, false))).collect()),
        };
        format!("{word}({})", arguments.join(", "))
    }
}
