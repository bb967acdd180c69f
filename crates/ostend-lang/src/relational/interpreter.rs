//! The reference interpreter: what a formula means. It is plain on purpose, and every faster way to run a formula is
//! tested against it.

use ostend_scene::{Attribute, Kind, Scene, Schema};
use smallvec::SmallVec;

use super::{Formula, Quantifier, Quantity, Range, Variable, matching};

/// Whether a rule holds on a scene. Attributes and values are found in `schema` by name.
pub fn holds(rule: &Formula, schema: &Schema, scene: &Scene) -> bool {
    holds_of(rule, schema, scene, &[])
}

/// Whether a formula holds where its free level `i` is the scene's object at position `bound[i]`.
pub fn holds_of(formula: &Formula, schema: &Schema, scene: &Scene, bound: &[usize]) -> bool {
    Interpreter { schema, scene, bound: bound.to_vec() }.holds(formula)
}

/// The attribute whose named values a quantity takes, if it is one with named values.
fn named_attribute<'s>(quantity: &Quantity, schema: &'s Schema) -> Option<&'s Attribute> {
    Some(quantity.feature()?.listed(schema)?.1).filter(|attribute| attribute.kind != Kind::Numeric)
}

/// Whether a quantity may stand in arithmetic or in an aggregate, where named values are missing.
pub fn is_number(quantity: &Quantity, schema: &Schema) -> bool {
    !matches!(quantity, Quantity::Value(_)) && named_attribute(quantity, schema).is_none()
}

/// What `quantity` stands for opposite `other`, if that is the same in every scene; NaN where they do not compare.
pub fn constant(quantity: &Quantity, other: &Quantity, schema: &Schema) -> Option<f32> {
    let position = |attribute: &Attribute, name: &str| attribute.position(name).map_or(f32::NAN, |at| at as f32);
    match (quantity, named_attribute(other, schema)) {
        (Quantity::Value(name), Some(attribute)) => Some(position(attribute, name)),
        (Quantity::Value(_), None) => Some(f32::NAN),
        (Quantity::Number(number), Some(attribute)) => Some(position(attribute, &number.to_string())),
        (Quantity::Number(number), None) => Some(*number),
        (_, Some(attribute)) if !named_attribute(quantity, schema).is_some_and(|own| std::ptr::eq(own, attribute)) => {
            Some(f32::NAN)
        }
        _ => None,
    }
}

struct Interpreter<'a> {
    schema: &'a Schema,
    scene: &'a Scene,
    bound: Vec<usize>,
}

impl Interpreter<'_> {
    fn holds(&mut self, formula: &Formula) -> bool {
        match formula {
            Formula::Constant(truth) => *truth,
            Formula::Not(inner) => !self.holds(inner),
            Formula::And(parts) => parts.iter().all(|part| self.holds(part)),
            Formula::Or(parts) => parts.iter().any(|part| self.holds(part)),
            Formula::Implies(premise, conclusion) => !self.holds(premise) || self.holds(conclusion),
            Formula::Quantified(Quantifier::Some, range, body) => {
                self.objects(*range).into_iter().any(|object| self.holds_with(&[object], body))
            }
            Formula::Quantified(Quantifier::Every, range, body) => {
                self.objects(*range).into_iter().all(|object| self.holds_with(&[object], body))
            }
            Formula::Compare(comparison, left, right) => {
                let a = constant(left, right, self.schema).unwrap_or_else(|| self.value(left));
                let b = constant(right, left, self.schema).unwrap_or_else(|| self.value(right));
                comparison.holds(a, b)
            }
            Formula::Holds(feature, objects) => match feature.body() {
                Some(body) => holds_of(body, self.schema, self.scene, &self.positions(objects)),
                None => feature.value(self.schema, self.scene, &self.positions(objects)) == 1.0,
            },
            Formula::Pairs(bodies) => self.pairs(bodies, &self.objects(Range::Others)),
            Formula::Matched(premise, body) => {
                let (claimants, all) = (self.satisfying(Range::All, premise), self.objects(Range::All));
                let choices = |x| all.iter().copied().filter(|&y| y != x && self.holds_with(&[x, y], body)).collect();
                !matching(&claimants.into_iter().map(choices).collect::<Vec<_>>()).contains(&None)
            }
            Formula::Card(cues, least) => {
                cues.iter().filter(|(_, cue)| self.holds(cue)).map(|(points, _)| points).sum::<i32>() >= *least
            }
        }
    }

    fn with<T>(&mut self, objects: &[usize], run: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.extend(objects);
        let answer = run(self);
        self.bound.truncate(self.bound.len() - objects.len());
        answer
    }

    fn holds_with(&mut self, objects: &[usize], body: &Formula) -> bool {
        self.with(objects, |it| it.holds(body))
    }

    fn positions(&self, objects: &[Variable]) -> SmallVec<[usize; 2]> {
        objects.iter().map(|&level| self.bound[usize::from(level)]).collect()
    }

    fn objects(&self, range: Range) -> Vec<usize> {
        (0..self.scene.objects.len()).filter(|object| range == Range::All || !self.bound.contains(object)).collect()
    }

    fn satisfying(&mut self, range: Range, body: &Formula) -> Vec<usize> {
        self.objects(range).into_iter().filter(|&object| self.holds_with(&[object], body)).collect()
    }

    fn pairs(&mut self, bodies: &[Formula], free: &[usize]) -> bool {
        let Some((body, rest)) = bodies.split_first() else { return true };
        let left_by = |a, b| free.iter().copied().filter(|&object| object != a && object != b).collect::<Vec<_>>();
        free.iter().any(|&a| {
            free.iter().any(|&b| a != b && self.holds_with(&[a, b], body) && self.pairs(rest, &left_by(a, b)))
        })
    }

    fn value(&mut self, quantity: &Quantity) -> f32 {
        match quantity {
            Quantity::Number(number) => *number,
            Quantity::Value(_) => f32::NAN,
            Quantity::Of(feature, objects) => feature.value(self.schema, self.scene, &self.positions(objects)),
            Quantity::Count(range, body) => self.satisfying(*range, body).len() as f32,
            Quantity::Group(feature, body) => {
                feature.group(self.scene, &self.satisfying(Range::All, body)).len() as f32
            }
            Quantity::Aggregate(statistic, range, body, measure) => {
                let objects = self.satisfying(*range, body);
                statistic.of(objects.into_iter().map(|object| self.with(&[object], |it| it.number(measure))))
            }
            Quantity::Arithmetic(operator, operands) => {
                let numbers: Vec<f32> = operands.iter().map(|operand| self.number(operand)).collect();
                operator.of(numbers[0], numbers[numbers.len() - 1])
            }
        }
    }

    fn number(&mut self, quantity: &Quantity) -> f32 {
        if is_number(quantity, self.schema) { self.value(quantity) } else { f32::NAN }
    }
}
