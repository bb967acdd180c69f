//! Running one rule on many scenes: names are looked up once, and the work on a scene is bounded.

use ostend_scene::{Scene, Schema};
use smallvec::SmallVec;

use super::interpreter::{constant, is_number};
use super::{Feature, Formula, MAX_STEPS, Quantifier, Quantity, Range, TooMuchWork, Variable, matching};

/// A rule made ready for scenes of one schema. It agrees with [`super::holds`].
pub struct Prepared<'a> {
    schema: &'a Schema,
    pub(super) root: Formula,
}

type Objects = SmallVec<[usize; 8]>;

impl<'a> Prepared<'a> {
    /// Looks up the rule's names in the schema.
    pub fn new(rule: &Formula, schema: &'a Schema) -> Self {
        Self { schema, root: resolved(rule, schema) }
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

/// The formula with each attribute found, and each named value replaced by its position.
fn resolved(formula: &Formula, schema: &Schema) -> Formula {
    let found = &mut |quantity: &Quantity, _| match quantity {
        _ if !is_number(quantity, schema) => Quantity::Number(f32::NAN),
        Quantity::Of(feature, objects) => Quantity::Of(feature.resolved(schema), *objects),
        _ => quantity.clone(),
    };
    let mut side = |side: &Quantity, opposite: &Quantity| match (constant(side, opposite, schema), side) {
        (Some(number), _) => Quantity::Number(number),
        (None, Quantity::Of(feature, objects)) => Quantity::Of(feature.resolved(schema), *objects),
        _ => side.mapped(0, found),
    };
    match formula.map_parts(&mut |part, _| resolved(part, schema)) {
        Formula::Compare(comparison, a, b) => Formula::Compare(comparison, side(&a, &b), side(&b, &a)),
        Formula::Holds(feature, objects) => Formula::Holds(
            feature.body().map_or(feature.clone(), |body| feature.with_body(resolved(body, schema))),
            objects,
        ),
        other => other,
    }
}

/// One evaluation on one scene. Past [`MAX_STEPS`] every loop stops, so it soon ends, and its answer is dropped.
pub(super) struct Run<'a> {
    pub schema: &'a Schema,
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

    fn positions(&self, levels: &[Variable]) -> Objects {
        levels.iter().map(|&level| self.position(level)).collect()
    }

    pub fn with<T>(&mut self, objects: &[usize], run: impl FnOnce(&mut Self) -> T) -> T {
        self.bound.extend_from_slice(objects);
        let answer = run(self);
        self.bound.truncate(self.bound.len() - objects.len());
        answer
    }

    /// Runs a definition's body, whose levels are the objects at these levels of the caller.
    pub fn calling<T>(&mut self, levels: &[Variable], run: impl FnOnce(&mut Self) -> T) -> T {
        let objects = self.positions(levels);
        let caller = std::mem::replace(&mut self.base, self.bound.len());
        let answer = self.with(&objects, run);
        self.base = caller;
        answer
    }

    /// The first object of the range, from position `from` on, for which the body has this truth.
    pub fn find(&mut self, range: Range, body: &Formula, truth: bool, from: usize) -> Option<usize> {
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

    pub fn satisfying(&mut self, range: Range, body: &Formula) -> impl Iterator<Item = usize> {
        let mut from = 0;
        std::iter::from_fn(move || self.find(range, body, true, from).inspect(|object| from = object + 1))
    }

    pub fn holds(&mut self, test: &Formula) -> bool {
        self.steps += 1;
        match test {
            Formula::Constant(truth) => *truth,
            Formula::Not(inner) => !self.holds(inner),
            Formula::And(parts) => parts.iter().all(|part| self.holds(part)),
            Formula::Or(parts) => parts.iter().any(|part| self.holds(part)),
            Formula::Implies(premise, conclusion) => !self.holds(premise) || self.holds(conclusion),
            Formula::Quantified(Quantifier::Some, range, body) => self.find(*range, body, true, 0).is_some(),
            Formula::Quantified(Quantifier::Every, range, body) => self.find(*range, body, false, 0).is_none(),
            Formula::Compare(comparison, a, b) => comparison.holds(self.amount(a), self.amount(b)),
            Formula::Holds(feature, objects) => match feature.body() {
                Some(body) => self.calling(objects, |run| run.holds(body)),
                None => self.value(feature, objects) == 1.0,
            },
            Formula::Pairs(bodies) => self.pairs(bodies).is_some(),
            Formula::Matched(premise, body) => self.matched(premise, body).iter().all(|(_, own)| own.is_some()),
            Formula::Card(cues, least) => {
                cues.iter().filter(|(_, cue)| self.holds(cue)).map(|(points, _)| points).sum::<i32>() >= *least
            }
        }
    }

    #[inline]
    fn value(&self, feature: &Feature, objects: &[Variable]) -> f32 {
        match *objects {
            [only] => feature.value(self.schema, self.scene, &[self.position(only)]),
            _ => feature.value(self.schema, self.scene, &self.positions(objects)),
        }
    }

    #[inline]
    pub fn amount(&mut self, quantity: &Quantity) -> f32 {
        match quantity {
            Quantity::Number(number) => *number,
            Quantity::Value(_) => f32::NAN,
            Quantity::Of(feature, objects) => self.value(feature, objects),
            Quantity::Count(range, body) => self.satisfying(*range, body).count() as f32,
            Quantity::Group(feature, body) => self.group(feature, body).len() as f32,
            Quantity::Aggregate(..) | Quantity::Arithmetic(..) => self.worked_out(quantity),
        }
    }

    fn worked_out(&mut self, quantity: &Quantity) -> f32 {
        self.steps += 1;
        match quantity {
            Quantity::Aggregate(statistic, range, body, measure) => {
                let objects: Vec<usize> = self.satisfying(*range, body).collect();
                statistic.of(objects.into_iter().map(|object| self.with(&[object], |run| run.amount(measure))))
            }
            Quantity::Arithmetic(operator, operands) => {
                let first = self.amount(&operands[0]);
                operator.of(first, operands.get(1).map_or(first, |last| self.amount(last)))
            }
            _ => self.amount(quantity),
        }
    }

    /// Each object that satisfies the premise, with the one that is its own if it gets one.
    pub fn matched(&mut self, premise: &Formula, body: &Formula) -> Vec<(usize, Option<usize>)> {
        let claimants: Vec<usize> = self.satisfying(Range::All, premise).collect();
        let choices =
            |&x: &usize| self.with(&[x], |run| run.satisfying(Range::All, body).filter(|&y| y != x).collect());
        let choices: Vec<Vec<usize>> = claimants.iter().map(choices).collect();
        claimants.into_iter().zip(matching(&choices)).collect()
    }

    /// The group that a feature picks, charged as if it tested each object against each two.
    pub fn group(&mut self, feature: &Feature, body: &Formula) -> Vec<usize> {
        let objects: Vec<usize> = self.satisfying(Range::All, body).collect();
        // Such a test is a few times cheaper than a step.
        self.steps = self.steps.saturating_add((objects.len() as u64).saturating_pow(3) / 8);
        if self.is_spent() { Vec::new() } else { feature.group(self.scene, &objects) }
    }

    /// Disjoint pairs for the bodies, in their order, if there are any.
    pub fn pairs(&mut self, bodies: &[Formula]) -> Option<Vec<[usize; 2]>> {
        let taken = Objects::from_slice(&self.bound[self.base..]);
        self.place(bodies, &taken, &[])
    }

    /// Takes the first pair that fits the first body. If the other bodies cannot then be placed, any solution gives
    /// them one of that pair's objects, so it is enough to try again with each in turn `reserved` for them. They need
    /// only so many objects, which bounds the tries however large the scene is.
    fn place(&mut self, bodies: &[Formula], taken: &[usize], reserved: &[usize]) -> Option<Vec<[usize; 2]>> {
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
