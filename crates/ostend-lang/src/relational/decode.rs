//! λ-terms as formulas.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::encode::EXTERNAL;
use super::{
    Argument, Comparison, Cue, Definition, Feature, Formula, Layout, MAX_LEVELS, MAX_PLACES, Name, Operator, Parameter,
    Places, Quantifier, Quantity, Range, Statistic, Values, Variable, Variables, limits, vocabulary,
};
use crate::{Literal, Node, Term, TermError, Type, Vocabulary};

type Decoded<T> = Result<T, TermError>;

pub(super) fn rule(term: &Term, known: &[Arc<Definition>]) -> Decoded<Formula> {
    let mut decoder = Decoder::new(known);
    decoder.vocabulary.check(term)?;
    decoder.scope.push(Binding::Scene);
    let rule = decoder.formula(&opened(term, 1)?)?;
    limits::check(&rule).map_err(TermError::Unsupported)?;
    Ok(rule)
}

pub(super) fn definition(name: &str, entry: &Term, known: &[Arc<Definition>]) -> Decoded<Definition> {
    let body = if let Node::Entry(body) = entry.node() { body } else { entry };
    Decoder::new(known).definition(name, body, &[]).map(|(definition, _)| definition)
}

fn unsupported<T>(term: &Term, why: &str) -> Decoded<T> {
    Err(TermError::Unsupported(format!("`{}` {why}", term.to_string().chars().take(120).collect::<String>())))
}

fn number(term: &Term) -> Decoded<f32> {
    match term.node() {
        Node::Literal(Literal::Number(number)) => Ok(*number),
        _ => unsupported(term, "is no constant"),
    }
}

fn points(term: &Term) -> Decoded<i32> {
    limits::points(number(term)?).map_err(TermError::Unsupported)
}

fn literal_name(term: &Term) -> Decoded<Name> {
    match term.node() {
        Node::Literal(Literal::Attribute(name) | Literal::Value(name)) => Ok(name.clone()),
        _ => unsupported(term, "is no constant name"),
    }
}

fn add_places(term: &Term, layout: &mut Layout) -> Decoded<()> {
    let (head, arguments) = term.spine();
    match arguments[..] {
        [left, right] if *head == Term::primitive("places") => {
            add_places(left, layout).and_then(|()| add_places(right, layout))
        }
        [attribute, value, tolerance, x, y] if *head == Term::primitive("place") => {
            let (attribute, value, tolerance) = (literal_name(attribute)?, literal_name(value)?, number(tolerance)?);
            if tolerance <= 0.0 || layout.places() == MAX_PLACES {
                return unsupported(
                    term,
                    &format!("needs a tolerance over 0, in a layout of at most {MAX_PLACES} places"),
                );
            }
            layout
                .add(Places { attribute, value, tolerance, centres: vec![[number(x)?, number(y)?]] })
                .map_err(TermError::Unsupported)
        }
        _ => unsupported(term, "is no list of places"),
    }
}

/// The body of a function of `count` variables, whether or not it is written with that many lambdas.
fn opened(function: &Term, count: usize) -> Decoded<Term> {
    let applied = Term::apply(function.shifted(count), (0..count).rev().map(Term::index));
    applied.reduced().map_or_else(|| unsupported(function, "is too large, or nested too deeply"), Ok)
}

/// What a lambda binds.
#[derive(Clone)]
enum Binding {
    Scene,
    Object(Variable),
    Placeholder(Name),
}

struct Decoder<'a> {
    known: &'a [Arc<Definition>],
    vocabulary: Vocabulary,
    /// Each entry met so far, with its definition and which of its arguments are the scene.
    entries: Vec<(Term, Arc<Definition>, Vec<bool>)>,
    scope: Vec<Binding>,
    levels: Variable,
    /// How many entries enclose the term being read.
    calls: usize,
}

impl<'a> Decoder<'a> {
    fn new(known: &'a [Arc<Definition>]) -> Self {
        Self { known, vocabulary: vocabulary(known), entries: Vec::new(), scope: Vec::new(), levels: 0, calls: 0 }
    }

    /// `given` are a call's arguments, which tell the kind of a parameter that the body never uses.
    fn definition(&mut self, name: &str, entry: &Term, given: &[&Term]) -> Decoded<(Definition, Vec<bool>)> {
        let ty = self.vocabulary.infer(entry)?;
        let (arguments, result) = ty.split();
        if *result != Type::base("bool") || arguments.len() > MAX_LEVELS + 1 || self.calls > limits::MAX_DEPTH {
            return unsupported(entry, "is no predicate within the limits, so it cannot be a definition");
        }
        let (mut scope, mut parameters, mut levels) = (Vec::new(), Vec::new(), 0);
        for (position, &ty) in arguments.iter().enumerate() {
            let parameter = match ty {
                Type::Variable(_) => given.get(position).map_or(Some(Parameter::Object), |term| self.kind(term)),
                _ if *ty == Type::base("scene") => None,
                _ => match Parameter::ALL.into_iter().find(|parameter| *ty == Type::base(parameter.word())) {
                    None => return unsupported(entry, &format!("takes {ty}, which a definition cannot")),
                    known => known,
                },
            };
            scope.push(match parameter {
                None => Binding::Scene,
                Some(Parameter::Object) => Binding::Object(levels),
                Some(_) => Binding::Placeholder(Parameter::placeholder(parameters.len())),
            });
            levels += Variable::from(parameter == Some(Parameter::Object));
            parameters.extend(parameter);
        }
        let is_scene = scope.iter().map(|binding| matches!(binding, Binding::Scene)).collect();
        let outer = (std::mem::replace(&mut self.scope, scope), std::mem::replace(&mut self.levels, levels));
        self.calls += 1;
        let body = self.formula(&opened(entry, arguments.len())?)?;
        self.calls -= 1;
        (self.scope, self.levels) = outer;
        limits::check(&body).map_err(TermError::Unsupported)?;
        Ok((Definition::template(name, parameters, body), is_scene))
    }

    /// The kind of parameter that takes this argument; `None` for the scene.
    fn kind(&self, argument: &Term) -> Option<Parameter> {
        match (argument.node(), self.binding(argument)) {
            (_, Some(Binding::Scene)) => None,
            (_, Some(Binding::Object(_))) => Some(Parameter::Object),
            (Node::Literal(Literal::Attribute(_)), _) => Some(Parameter::Attribute),
            (Node::Literal(Literal::Number(_)), _) => Some(Parameter::Number),
            _ => Some(Parameter::Value),
        }
    }

    fn binding(&self, term: &Term) -> Option<&Binding> {
        let Node::Index(index) = term.node() else { return None };
        self.scope.iter().rev().nth(*index)
    }

    fn object(&self, term: &Term) -> Decoded<Variable> {
        match self.binding(term) {
            Some(Binding::Object(level)) => Ok(*level),
            _ => unsupported(term, "is no bound object"),
        }
    }

    fn objects(&self, terms: &[&Term]) -> Decoded<Variables> {
        terms.iter().map(|term| self.object(term)).collect()
    }

    fn name(&self, term: &Term) -> Decoded<Name> {
        match (term.node(), self.binding(term)) {
            (Node::Literal(Literal::Attribute(name) | Literal::Value(name)), _) => Ok(name.clone()),
            (_, Some(Binding::Placeholder(name))) => Ok(name.clone()),
            _ => unsupported(term, "is no name"),
        }
    }

    /// The levels that a set of objects leaves out.
    fn excluded(&self, term: &Term) -> Decoded<BTreeSet<Variable>> {
        match term.spine() {
            (head, arguments) if *head == Term::primitive("without") && arguments.len() == 2 => {
                let mut excluded = self.excluded(arguments[1])?;
                excluded.insert(self.object(arguments[0])?);
                Ok(excluded)
            }
            (head, _) if *head == Term::primitive("all") => Ok(BTreeSet::new()),
            _ => unsupported(term, "is no set of objects"),
        }
    }

    fn range(&self, term: &Term) -> Decoded<Range> {
        match self.excluded(term)?.len() {
            0 => Ok(Range::All),
            count if count == usize::from(self.levels) => Ok(Range::Others),
            _ => unsupported(term, "must leave out every bound object, or none"),
        }
    }

    /// A built-in feature with its key points, and its objects.
    fn applied(&self, feature: &Feature, arguments: &[&Term]) -> Decoded<(Feature, Variables)> {
        let (points, objects) = arguments.split_at(feature.points_taken().min(arguments.len()));
        let points: Vec<Name> = points.iter().map(|term| literal_name(term)).collect::<Decoded<_>>()?;
        Ok((if points.is_empty() { feature.clone() } else { feature.with_points(points) }, self.objects(objects)?))
    }

    fn body(&mut self, function: &Term, count: Variable) -> Decoded<Formula> {
        self.under(function, count, Self::formula)
    }

    fn under<T>(&mut self, function: &Term, count: Variable, read: fn(&mut Self, &Term) -> Decoded<T>) -> Decoded<T> {
        if usize::from(self.levels + count) > MAX_LEVELS {
            return Err(TermError::Unsupported(limits::too_many_levels()));
        }
        self.scope.extend((self.levels..self.levels + count).map(Binding::Object));
        self.levels += count;
        let body = read(self, &opened(function, count.into())?)?;
        self.levels -= count;
        self.scope.truncate(self.scope.len() - usize::from(count));
        Ok(body)
    }

    fn formula(&mut self, term: &Term) -> Decoded<Formula> {
        let (head, arguments) = term.spine();
        let name = match head.node() {
            Node::Primitive(name) => &**name,
            Node::Entry(body) => return self.call(body, &arguments),
            _ => return unsupported(term, "is no statement"),
        };
        Ok(match (name, &arguments[..]) {
            ("true" | "false", []) => Formula::Constant(name == "true"),
            ("not", [inner]) => Formula::Not(Arc::new(self.formula(inner)?)),
            ("and", [a, b]) => Formula::and([self.formula(a)?, self.formula(b)?]),
            ("or", [a, b]) => Formula::or([self.formula(a)?, self.formula(b)?]),
            ("implies", [a, b]) => Formula::implies(self.formula(a)?, self.formula(b)?),
            ("some" | "every", [objects, body]) => {
                let quantifier = if name == "some" { Quantifier::Some } else { Quantifier::Every };
                Formula::Quantified(quantifier, self.range(objects)?, Arc::new(self.body(body, 1)?))
            }
            ("is", [name, value, object]) => Formula::has(&self.name(name)?, self.object(object)?, &self.name(value)?),
            ("matched", [_, premise, body]) => {
                Formula::Matched(self.body(premise, 1)?.into(), self.body(body, 2)?.into())
            }
            (Layout::WORD, [places, _]) => {
                let mut layout = Layout { parts: Vec::new() };
                add_places(places, &mut layout)?;
                Formula::holds(&Feature::of_layout(layout), &[])
            }
            ("card", [least, cues]) => Formula::Card(self.cues(cues)?, points(least)?),
            (_, [objects, bodies @ ..]) if name.starts_with("pairs") => {
                if self.excluded(objects)?.len() != usize::from(self.levels) {
                    return unsupported(objects, "must leave out every bound object");
                }
                Formula::Pairs(bodies.iter().map(|body| self.body(body, 2)).collect::<Decoded<_>>()?)
            }
            _ => return self.atom(term, name, &arguments),
        })
    }

    fn cues(&mut self, term: &Term) -> Decoded<Vec<Cue>> {
        let (head, arguments) = term.spine();
        match arguments[..] {
            [worth, cue] if *head == Term::primitive("cue") => Ok(vec![(points(worth)?, self.formula(cue)?)]),
            [left, right] if *head == Term::primitive("plus") => Ok([self.cues(left)?, self.cues(right)?].concat()),
            _ => unsupported(term, "is no list of cues"),
        }
    }

    fn atom(&mut self, term: &Term, name: &str, arguments: &[&Term]) -> Decoded<Formula> {
        let comparison = Comparison::ALL.into_iter().find(|comparison| comparison.symbol() == name);
        let external = self.known.iter().find(|known| Some(&*known.name) == name.strip_prefix(EXTERNAL));
        match (comparison, Feature::named(name), external, arguments) {
            (Some(comparison), .., [a, b]) => Ok(match (self.quantity(a)?, self.quantity(b)?) {
                (value @ Quantity::Value(_), owner @ Quantity::Of(..))
                    if owner.feature().is_some_and(|it| it.values == Values::Attribute)
                        && *a.spine().0 == Term::primitive("value") =>
                {
                    Formula::Compare(comparison.mirrored(), owner, value)
                }
                (a, b) => Formula::Compare(comparison, a, b),
            }),
            (_, Some(feature), ..) => self.applied(feature, arguments).map(|(it, objects)| Formula::Holds(it, objects)),
            (_, _, Some(external), _) => {
                let objects = arguments.iter().map(|object| self.object(object).map(Argument::Object));
                Ok(Formula::call(external, objects.collect::<Decoded<_>>()?))
            }
            _ => unsupported(term, "is no statement"),
        }
    }

    fn quantity(&mut self, term: &Term) -> Decoded<Quantity> {
        let (head, arguments) = term.spine();
        let Node::Primitive(name) = head.node() else { return unsupported(term, "is no built-in quantity") };
        let statistic = Statistic::ALL.into_iter().find(|it| it.word() == &**name);
        if let (Some(statistic), &[objects, body, measure]) = (statistic, &arguments[..]) {
            let (range, body) = (self.range(objects)?, self.body(body, 1)?);
            return Ok(Quantity::Aggregate(
                statistic,
                range,
                body.into(),
                self.under(measure, 1, Self::quantity)?.into(),
            ));
        } else if let Some(operator) = Operator::ALL.into_iter().find(|it| it.symbol() == &**name) {
            return Ok(Quantity::Arithmetic(
                operator,
                arguments.iter().map(|it| self.quantity(it)).collect::<Decoded<_>>()?,
            ));
        }
        Ok(match (&**name, &arguments[..], arguments.first().map(|first| first.node())) {
            ("number", _, Some(Node::Literal(Literal::Number(number)))) => Quantity::Number(*number),
            ("number" | "value", [name], _) => Quantity::Value(self.name(name)?),
            ("get", [name, object], _) => Quantity::attribute(&self.name(name)?, self.object(object)?),
            ("own", _, Some(Node::Literal(Literal::Attribute(name)))) => {
                Quantity::of(&Feature::attribute(name, 0), &[])
            }
            ("count", [objects, body], _) => Quantity::Count(self.range(objects)?, Arc::new(self.body(body, 1)?)),
            (name, arguments, first) => match (Feature::named(name), arguments, first) {
                (Some(feature), ..) if feature.tolerance().is_none() => {
                    self.applied(feature, arguments).map(|(it, objects)| Quantity::Of(it, objects))?
                }
                (Some(feature), [_, objects, body], Some(Node::Literal(Literal::Number(tolerance))))
                    if self.range(objects)? == Range::All =>
                {
                    Quantity::Group(feature.with_tolerance(*tolerance), Arc::new(self.body(body, 1)?))
                }
                _ => return unsupported(term, "needs a constant name or tolerance, and all the objects"),
            },
        })
    }

    fn call(&mut self, entry: &Term, arguments: &[&Term]) -> Decoded<Formula> {
        let (definition, is_scene) = match self.entries.iter().find(|(met, ..)| met == entry) {
            Some((_, definition, is_scene)) => (definition.clone(), is_scene.clone()),
            None => {
                let (definition, is_scene) = self.definition("", entry, arguments)?;
                let definition = self.named(definition);
                self.entries.push((entry.clone(), definition.clone(), is_scene.clone()));
                (definition, is_scene)
            }
        };
        let passed = arguments.iter().zip(is_scene).filter(|(_, is_scene)| !is_scene).zip(definition.parameters());
        let passed = passed.map(|((term, _), parameter)| match (parameter, term.node()) {
            (Parameter::Object, _) => self.object(term).map(Argument::Object),
            (Parameter::Attribute, _) => self.name(term).map(Argument::Attribute),
            (Parameter::Number, Node::Literal(Literal::Number(number))) => Ok(Argument::Number(*number)),
            _ => self.name(term).map(Argument::Value),
        });
        Ok(Formula::call(&definition, passed.collect::<Decoded<_>>()?))
    }

    /// The known definition that says the same, or else this one under a name that is free.
    fn named(&self, mut definition: Definition) -> Arc<Definition> {
        let taken = || self.known.iter().chain(self.entries.iter().map(|(_, definition, _)| definition));
        let alike =
            taken().find(|known| known.parameters() == definition.parameters() && known.body() == definition.body());
        alike.cloned().unwrap_or_else(|| {
            let mut names = (1..).map(|number| Name::from(format!("entry{number}")));
            definition.name = names.find(|name| taken().all(|known| known.name != *name)).unwrap_or_default();
            Arc::new(definition)
        })
    }
}
