//! Seeded random rules and scenes, for property tests here and in other crates.
#![allow(dead_code, reason = "each crate that includes it uses a part")]

use std::sync::Arc;

use ostend_scene::{Attribute, BoundingBox, Kind, Object, Outline, Scene, Schema, Value};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use ostend_lang::relational::{
    Argument, Comparison, Definition, Feature, Formula, Operator, Parameter, Quantifier, Quantity, Range, Statistic,
    Values, Variable,
};

const POINTS: [&str; 3] = ["nose", "left hip", "tail"];

/// A schema with an attribute of each kind, and with names that need quotes.
pub fn schema() -> Schema {
    Schema::new(vec![
        Attribute::categorical("class", ["dog", "teddy bear", "and", "x", "7"]),
        Attribute::categorical("tint", ["dark", "pale"]),
        Attribute::ordered("width", ["thin", "a", "wide"]),
        Attribute::numeric("net weight"),
        Attribute::flag("occluded"),
    ])
}

/// A source of rules and scenes for one schema.
pub struct Generator<'a> {
    schema: &'a Schema,
    rng: Pcg64Mcg,
    /// The most objects that a rule binds at once; 3 at first.
    pub levels: Variable,
    /// Whether a fifth of the objects have no box; not at first.
    pub has_tags: bool,
    /// Whether objects have scores, and most of them polygons and key points; not at first.
    pub has_outlines: bool,
    /// What rules may call; [`Self::define`] adds to it.
    pub definitions: Vec<Arc<Definition>>,
}

impl<'a> Generator<'a> {
    /// A generator that repeats exactly for a seed.
    pub fn new(schema: &'a Schema, seed: u64) -> Self {
        Self {
            schema,
            rng: Pcg64Mcg::seed_from_u64(seed),
            levels: 3,
            has_tags: false,
            has_outlines: false,
            definitions: Vec::new(),
        }
    }

    fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// A scene of up to `most` objects. Boxes lie on a coarse grid, so that ties and lines are common, and a tenth of
    /// the values are missing.
    pub fn scene(&mut self, most: usize) -> Scene {
        let objects = (0..self.below(most + 1)).map(|_| self.object()).collect();
        let mut scene = Scene::new(self.below(1_000_000).to_string(), 120.0, 100.0, objects);
        scene.values = self.values(&self.schema.scene.attributes);
        scene
    }

    fn object(&mut self) -> Object {
        let [x, y, width, height] = [8, 6, 4, 4].map(|cells| 10.0 * self.below(cells) as f32);
        let bounds = BoundingBox::new(x, y, x + width + 10.0, y + height + 10.0);
        let is_tag = self.has_tags && self.below(5) == 0;
        let object = Object::new(if is_tag { BoundingBox::NONE } else { bounds }, self.values(&self.schema.attributes));
        if !self.has_outlines || is_tag || self.below(5) == 0 {
            return object;
        }
        let places = [(); 3].map(|()| (x + 5.0 * self.below(5) as f32, y + 5.0 * self.below(5) as f32));
        let points = POINTS.map(str::to_owned).into_iter().zip(places).skip(self.below(4) / 3).collect();
        let score = self.pick(&[0.2, 0.6, 1.0]);
        object.with_score(score).with_outline(Outline::new(places.into(), points))
    }

    fn values(&mut self, attributes: &[Attribute]) -> Vec<Value> {
        let values = attributes.iter().map(|attribute| match attribute.kind {
            _ if self.below(10) == 0 => Value::MISSING,
            Kind::Numeric => Value::number(self.below(5) as f32 / 2.0),
            _ if attribute.values.is_empty() => Value::MISSING,
            _ => Value::named(self.below(attribute.values.len())),
        });
        values.collect()
    }

    /// A rule nested about `depth` deep.
    pub fn rule(&mut self, depth: usize) -> Formula {
        self.formula(0, depth)
    }

    /// Makes up a definition, perhaps a template, that later rules may call.
    pub fn define(&mut self) -> Arc<Definition> {
        let objects = self.below(3) as Variable;
        let (mut parameters, mut body) = (vec![Parameter::Object; objects.into()], self.formula(objects, 2));
        if self.below(2) == 0 && !self.named_attributes().is_empty() {
            let [attribute, value, number] = [0, 1, 2].map(|after| Parameter::placeholder(parameters.len() + after));
            let counted = Quantity::Count(self.range(objects), Arc::new(Formula::has(&attribute, objects, &value)));
            body = Formula::or([Formula::Compare(self.pick(&Comparison::ALL), counted, Quantity::Value(number)), body]);
            parameters.extend([Parameter::Attribute, Parameter::Value, Parameter::Number]);
        }
        let definition = Arc::new(Definition::template(&format!("f{}", self.definitions.len()), parameters, body));
        self.definitions.push(definition.clone());
        definition
    }

    fn range(&mut self, bound: Variable) -> Range {
        if bound == 0 { Range::All } else { self.pick(&[Range::All, Range::Others]) }
    }

    /// A formula that stands under `bound` binders.
    pub fn formula(&mut self, bound: Variable, depth: usize) -> Formula {
        let Some(below) = depth.checked_sub(1) else { return self.atom(bound) };
        match self.below(15) {
            14 if bound + 2 <= self.levels => Formula::Matched(
                self.formula(bound + 1, below.min(1)).into(),
                self.formula(bound + 2, below.min(1)).into(),
            ),
            13 => {
                let cues = (0..=self.below(4)).map(|_| (self.pick(&[-1, 1, 1, 2]), self.formula(bound, below)));
                Formula::Card(cues.collect(), self.below(3) as i32)
            }
            0 => Formula::Not(Arc::new(self.formula(bound, below))),
            1 | 2 => Formula::and([self.formula(bound, below), self.formula(bound, below)]),
            3 => Formula::or([self.formula(bound, below), self.formula(bound, below)]),
            4 => Formula::implies(self.formula(bound, below), self.formula(bound, below)),
            5 if bound + 2 <= self.levels => {
                Formula::Pairs((0..=self.below(3)).map(|_| self.formula(bound + 2, below.min(1))).collect())
            }
            6 | 7 if bound < self.levels => {
                let left = self.aggregate(bound, below);
                let right =
                    if self.below(3) == 0 { self.aggregate(bound, 0) } else { Quantity::Number(self.below(4) as f32) };
                Formula::Compare(self.pick(&Comparison::ALL), left, right)
            }
            _ if bound < self.levels => {
                let quantifier = self.pick(&[Quantifier::Some, Quantifier::Every]);
                Formula::Quantified(quantifier, self.range(bound), Arc::new(self.formula(bound + 1, below)))
            }
            _ => self.atom(bound),
        }
    }

    fn aggregate(&mut self, bound: Variable, depth: usize) -> Quantity {
        let body = Arc::new(self.formula(bound + 1, depth));
        match self.below(8) {
            1 => {
                let measure = self.built_in(|feature| feature.values == Values::Number && feature.objects == 1);
                Quantity::Aggregate(
                    self.pick(&Statistic::ALL),
                    self.range(bound),
                    body,
                    Quantity::of(&measure, &[bound]).into(),
                )
            }
            2 => {
                let (operator, count) = (self.pick(&Operator::ALL), Quantity::Count(self.range(bound), body));
                let other = if self.below(2) == 0 {
                    self.aggregate(bound, 0)
                } else {
                    Quantity::Number(self.pick(&[-1.0, 0.5, 2.0]))
                };
                Quantity::Arithmetic(operator, [count, other].into_iter().take(operator.operands()).collect())
            }
            0 => {
                let group = self.built_in(|feature| feature.tolerance().is_some());
                Quantity::Group(self.pick(&[group.with_tolerance(0.05), group]), body)
            }
            _ => Quantity::Count(self.range(bound), body),
        }
    }

    fn built_in(&mut self, fits: fn(&Feature) -> bool) -> Feature {
        let feature = self.pick(&Feature::built_in().iter().filter(|it| fits(it)).cloned().collect::<Vec<_>>());
        let points = POINTS.into_iter().cycle().skip(self.below(3)).take(feature.points_taken());
        if feature.points_taken() == 0 { feature } else { feature.with_points(points.map(Into::into).collect()) }
    }

    fn named_attributes(&self) -> Vec<&'a Attribute> {
        self.schema.attributes.iter().filter(|attribute| !attribute.values.is_empty()).collect()
    }

    fn call(&mut self, bound: Variable) -> Option<Formula> {
        let callable: Vec<_> =
            self.definitions.iter().filter(|known| bound > 0 || known.objects == 0).cloned().collect();
        let definition = (!callable.is_empty() && self.below(4) == 0).then(|| self.pick(&callable))?;
        let named = self.named_attributes();
        let attribute = (!named.is_empty()).then(|| self.pick(&named));
        let arguments = definition.parameters().iter().map(|parameter| match parameter {
            Parameter::Object => Some(Argument::Object(self.below(bound.into()) as Variable)),
            Parameter::Attribute => Some(Argument::Attribute(attribute?.name.as_str().into())),
            Parameter::Value => Some(Argument::Value(self.pick(&attribute?.values).into())),
            Parameter::Number => Some(Argument::Number(self.below(3) as f32)),
        });
        arguments.collect::<Option<_>>().map(|arguments| Formula::call(&definition, arguments))
    }

    fn atom(&mut self, bound: Variable) -> Formula {
        if let Some(call) = self.call(bound) {
            return call;
        } else if !self.schema.scene.attributes.is_empty() && self.below(6) == 0 {
            let comparison = self.pick(&Comparison::ALL);
            return self.attribute_test(&self.schema.scene.attributes, comparison, [&[], &[]]);
        } else if bound == 0 {
            return Formula::Constant(self.below(2) == 0);
        }
        let (a, b) = (self.below(bound.into()) as Variable, bound - 1);
        let (a, b) = self.pick(&[(a, b), (b, a)]);
        let (comparison, share) = (self.pick(&Comparison::ALL), Quantity::Number(self.pick(&[0.1, 0.25, 0.5])));
        match self.below(8) {
            0..4 if !self.schema.attributes.is_empty() => {
                self.attribute_test(&self.schema.attributes, comparison, [&[a], &[b]])
            }
            4 => {
                let [first, second] = [(); 2].map(|()| self.built_in(|feature| feature.values == Values::Cell));
                let other = self.pick(&[Quantity::Number(3.0), Quantity::of(&second, &[b])]);
                Formula::Compare(comparison, Quantity::of(&first, &[a]), other)
            }
            5 => {
                let measure = self.built_in(|feature| feature.values != Values::Truth && feature.objects > 0);
                Formula::Compare(comparison, Quantity::of(&measure, &[a, b][..measure.objects.into()]), share)
            }
            _ => {
                let relation = self.built_in(|feature| feature.values == Values::Truth);
                Formula::holds(&relation, &[a, b][..relation.objects.into()])
            }
        }
    }

    fn attribute_test(&mut self, among: &[Attribute], comparison: Comparison, [a, b]: [&[Variable]; 2]) -> Formula {
        let attribute = &among[self.below(among.len())];
        let of =
            |objects: &[Variable]| Quantity::of(&Feature::attribute(&attribute.name, objects.len() as u8), objects);
        let right = match attribute.kind {
            _ if self.below(3) == 0 => of(b),
            Kind::Numeric => Quantity::Number(self.below(5) as f32 / 2.0),
            _ if attribute.values.is_empty() => of(b),
            _ => Quantity::Value(self.pick(&attribute.values).into()),
        };
        let has_order = matches!(attribute.kind, Kind::Ordered | Kind::Numeric);
        Formula::Compare(if has_order { comparison } else { Comparison::Equal }, of(a), right)
    }
}
