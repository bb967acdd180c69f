//! Running one rule on many scenes: names are looked up once, and the work on a scene is bounded.

use std::sync::Arc;

use ostend_scene::{Object, Scene, Schema};
use smallvec::SmallVec;

use super::interpreter::constant;
use super::{
    Comparison, Formula, MAX_STEPS, Meaning, Measure, Predicate, Quantifier, Quantity, Range, Relation, TooMuchWork,
    Variable, distance, most_on_a_line,
};

/// A rule made ready for scenes of one schema. It agrees with [`super::holds`].
pub struct Prepared<'a> {
    schema: &'a Schema,
    pub(super) root: Test,
}

type Objects = SmallVec<[usize; 8]>;

/// A formula with its names resolved.
pub(super) enum Test {
    Constant(bool),
    Not(Box<Test>),
    And(Vec<Test>),
    Or(Vec<Test>),
    Implies(Box<[Test; 2]>),
    Quantified(Quantifier, Range, Box<Test>),
    Compare(Comparison, [Amount; 2]),
    Relation(Relation, Variable, Variable),
    Pairs(Vec<Test>),
    Call(Vec<Variable>, Box<Test>),
    External(Vec<Variable>, Arc<dyn Predicate>),
}

/// A quantity with its names resolved.
pub(super) enum Amount {
    Constant(f32),
    Attribute(usize, Variable),
    Measure(Measure, Variable),
    Distance(Variable, Variable),
    Count(Range, Box<Test>),
    Line(f32, Box<Test>),
}

impl<'a> Prepared<'a> {
    /// Looks up the rule's names in the schema.
    pub fn new(rule: &Formula, schema: &'a Schema) -> Self {
        Self { schema, root: Test::new(rule, schema) }
    }

    /// Whether the rule holds on a scene.
    pub fn holds(&self, scene: &Scene) -> Result<bool, TooMuchWork> {
        let mut run = self.run(scene);
        let truth = run.holds(&self.root);
        run.finish(truth)
    }

    pub(super) fn run<'s>(&'s self, scene: &'s Scene) -> Run<'s> {
        Run { schema: self.schema, scene, bound: SmallVec::new(), base: 0, steps: 0 }
    }
}

impl Test {
    fn new(formula: &Formula, schema: &Schema) -> Self {
        let one = |formula: &Formula| Self::new(formula, schema);
        let each = |parts: &[Formula]| parts.iter().map(one).collect();
        match formula {
            Formula::Constant(truth) => Self::Constant(*truth),
            Formula::Not(inner) => Self::Not(one(inner).into()),
            Formula::And(parts) => Self::And(each(parts)),
            Formula::Or(parts) => Self::Or(each(parts)),
            Formula::Implies(premise, conclusion) => Self::Implies([one(premise), one(conclusion)].into()),
            Formula::Quantified(quantifier, range, body) => Self::Quantified(*quantifier, *range, one(body).into()),
            Formula::Compare(comparison, a, b) => {
                Self::Compare(*comparison, [Amount::new(a, b, schema), Amount::new(b, a, schema)])
            }
            Formula::Relation(relation, a, b) => Self::Relation(*relation, *a, *b),
            Formula::Pairs(bodies) => Self::Pairs(each(bodies)),
            Formula::Call(call) => match (call.definition.predicate(), call.meaning()) {
                (Some(predicate), _) => Self::External(call.objects().collect(), predicate.clone()),
                (None, Meaning::Formula(body)) => Self::Call(call.objects().collect(), one(&body).into()),
                (None, Meaning::External(_)) => unreachable!("an external meaning has a predicate"),
            },
        }
    }
}

impl Amount {
    fn new(quantity: &Quantity, opposite: &Quantity, schema: &Schema) -> Self {
        match (constant(quantity, opposite, schema), quantity) {
            (Some(number), _) => Self::Constant(number),
            (None, Quantity::Number(_) | Quantity::Value(_)) => Self::Constant(f32::NAN),
            (None, Quantity::Attribute(name, object)) => {
                schema.position(name).map_or(Self::Constant(f32::NAN), |position| Self::Attribute(position, *object))
            }
            (None, Quantity::Measure(measure, object)) => Self::Measure(*measure, *object),
            (None, Quantity::Distance(a, b)) => Self::Distance(*a, *b),
            (None, Quantity::Count(range, body)) => Self::Count(*range, Test::new(body, schema).into()),
            (None, Quantity::Line(tolerance, body)) => Self::Line(*tolerance, Test::new(body, schema).into()),
        }
    }
}

/// One evaluation on one scene. Past [`MAX_STEPS`] every loop stops, so it soon ends, and its answer is dropped.
pub(super) struct Run<'a> {
    schema: &'a Schema,
    pub scene: &'a Scene,
    bound: Objects,
    /// Where the levels of the definition being run start in `bound`.
    base: usize,
    steps: u64,
}

impl Run<'_> {
    pub fn finish<T>(self, answer: T) -> Result<T, TooMuchWork> {
        match self.is_spent() {
            true => Err(TooMuchWork { scene: self.scene.id.clone(), objects: self.scene.objects.len() }),
            false => Ok(answer),
        }
    }

    fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    fn position(&self, level: Variable) -> usize {
        self.bound[self.base + usize::from(level)]
    }

    fn object(&self, level: Variable) -> &Object {
        &self.scene.objects[self.position(level)]
    }

    pub fn with<T>(&mut self, objects: &[usize], run: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.extend_from_slice(objects);
        let answer = run(self);
        self.bound.truncate(self.bound.len() - objects.len());
        answer
    }

    /// Runs a definition's body, whose levels are the objects at these levels of the caller.
    pub fn calling<T>(&mut self, levels: &[Variable], run: impl FnOnce(&mut Self) -> T) -> T {
        let objects: Objects = levels.iter().map(|&level| self.position(level)).collect();
        let caller = std::mem::replace(&mut self.base, self.bound.len());
        let answer = self.with(&objects, run);
        self.base = caller;
        answer
    }

    /// The first object of the range, from position `from` on, for which the body has this truth.
    pub fn find(&mut self, range: Range, body: &Test, truth: bool, from: usize) -> Option<usize> {
        for object in from..self.scene.objects.len() {
            if self.is_spent() {
                break;
            }
            let is_in_range = range == Range::All || !self.bound[self.base..].contains(&object);
            if is_in_range && self.with(&[object], |run| run.holds(body)) == truth {
                return Some(object);
            }
        }
        None
    }

    pub fn satisfying(&mut self, range: Range, body: &Test) -> impl Iterator<Item = usize> {
        let mut from = 0;
        std::iter::from_fn(move || self.find(range, body, true, from).inspect(|object| from = object + 1))
    }

    pub fn holds(&mut self, test: &Test) -> bool {
        self.steps += 1;
        match test {
            Test::Constant(truth) => *truth,
            Test::Not(inner) => !self.holds(inner),
            Test::And(parts) => parts.iter().all(|part| self.holds(part)),
            Test::Or(parts) => parts.iter().any(|part| self.holds(part)),
            Test::Implies(sides) => !self.holds(&sides[0]) || self.holds(&sides[1]),
            Test::Quantified(Quantifier::Some, range, body) => self.find(*range, body, true, 0).is_some(),
            Test::Quantified(Quantifier::Every, range, body) => self.find(*range, body, false, 0).is_none(),
            Test::Compare(comparison, [a, b]) => comparison.holds(self.amount(a), self.amount(b)),
            Test::Relation(relation, a, b) => {
                relation.holds(&self.object(*a).bounds, &self.object(*b).bounds, self.scene)
            }
            Test::Pairs(bodies) => self.pairs(bodies).is_some(),
            Test::Call(levels, body) => self.calling(levels, |run| run.holds(body)),
            Test::External(levels, predicate) => {
                self.calling(levels, |run| predicate.holds(run.schema, run.scene, &run.bound[run.base..]))
            }
        }
    }

    fn amount(&mut self, amount: &Amount) -> f32 {
        match amount {
            Amount::Constant(number) => *number,
            Amount::Attribute(position, object) => self.object(*object).value(*position).as_f32(),
            Amount::Measure(measure, object) => measure.of(&self.object(*object).bounds, self.scene),
            Amount::Distance(a, b) => distance(&self.object(*a).bounds, &self.object(*b).bounds, self.scene),
            Amount::Count(range, body) => self.satisfying(*range, body).count() as f32,
            Amount::Line(tolerance, body) => most_on_a_line(&self.centres(body).1, *tolerance, self.scene) as f32,
        }
    }

    /// The objects that satisfy a line's body and their centres, charged for trying the line through each two.
    pub fn centres(&mut self, body: &Test) -> (Vec<usize>, Vec<(f32, f32)>) {
        let mut objects: Vec<usize> = self.satisfying(Range::All, body).collect();
        // Testing a centre is a few times cheaper than a step.
        self.steps = self.steps.saturating_add((objects.len() as u64).saturating_pow(3) / 8);
        if self.is_spent() {
            objects.clear();
        }
        let centres = objects.iter().map(|&object| self.scene.objects[object].bounds.centre()).collect();
        (objects, centres)
    }

    /// Disjoint pairs for the bodies, in their order, if there are any.
    pub fn pairs(&mut self, bodies: &[Test]) -> Option<Vec<[usize; 2]>> {
        let taken = Objects::from_slice(&self.bound[self.base..]);
        self.place(bodies, &taken, &[])
    }

    /// Takes the first pair that fits the first body. If the other bodies cannot then be placed, any solution gives
    /// them one of that pair's objects, so it is enough to try again with each in turn `reserved` for them. They need
    /// only so many objects, which bounds the tries however large the scene is.
    fn place(&mut self, bodies: &[Test], taken: &[usize], reserved: &[usize]) -> Option<Vec<[usize; 2]>> {
        let Some((body, rest)) = bodies.split_first() else { return Some(Vec::new()) };
        let free = (0..self.scene.objects.len()).filter(|object| !taken.contains(object) && !reserved.contains(object));
        let pairs = free.clone().flat_map(|a| free.clone().filter(move |&b| a != b).map(move |b| [a, b]));
        let pair = { pairs }.find(|pair| self.is_spent() || self.with(pair, |run| run.holds(body)))?;
        let plus = |objects: &[usize], more: &[usize]| objects.iter().chain(more).copied().collect::<Objects>();
        match self.place(rest, &plus(taken, &pair), &[]) {
            Some(mut found) => {
                found.insert(0, pair);
                Some(found)
            }
            None if reserved.len() == 2 * rest.len() => None,
            None => pair.iter().find_map(|&object| self.place(bodies, taken, &plus(reserved, &[object]))),
        }
    }
}
