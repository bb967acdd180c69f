//! A checklist from good examples alone: what always holds of them, with room for how much they vary.

mod company;
mod counts;
mod layout;

use ostend_lang::relational::{Formula, Prepared};
use ostend_scene::{Scene, Schema};
use ostend_search::World;

use crate::photos::{Slopes, log_odds, probability};

/// The log odds that a layout holds, with each part dead in its place; and against it, for each place that is empty.
const LAYOUT_SLOPE: f64 = 6.0;
const VACANCY: f64 = 2.0;

/// Good scenes, and the attribute that names their parts.
struct Good<'a> {
    schema: &'a Schema,
    scenes: &'a [Scene],
    noun: usize,
}

impl Good<'_> {
    /// That the object at a level is of a kind.
    fn is(&self, kind: usize, object: u8) -> Formula {
        let attribute = &self.schema.attributes[self.noun];
        Formula::has(&attribute.name, object, &attribute.values[kind])
    }

    /// For each value of an attribute, how many objects have it in each scene.
    fn tallies(&self, attribute: usize) -> Vec<Vec<usize>> {
        let mut tallies = vec![Vec::new(); self.schema.attributes[attribute].values.len()];
        for (at, scene) in self.scenes.iter().enumerate() {
            for value in scene.objects.iter().filter_map(|it| it.value(attribute).position()) {
                tallies[value].resize(self.scenes.len(), 0);
                tallies[value][at] += 1;
            }
        }
        tallies
    }

    fn all_pass(&self, check: &Formula) -> bool {
        let check = Prepared::new(check, self.schema);
        self.scenes.iter().all(|scene| check.holds(scene) == Ok(true))
    }
}

/// The checks that all these scenes pass and that `allows` each word of: how many there are of each part, what lies in or
/// next to what, and where each part lies. With `is_closed`, no other kind of object can be found.
pub fn checklist(schema: &Schema, scenes: &[Scene], is_closed: bool, allows: &dyn Fn(&str) -> bool) -> Vec<Formula> {
    let Some(noun) = World::of(schema, scenes, allows).noun else {
        return Vec::from_iter(counts::total(scenes).into_iter().filter(|_| allows("count")));
    };
    let good = Good { schema, scenes, noun };
    let is_allowed = |check: &Formula| {
        let names = check.names();
        let values = names.values.iter().map(|(_, value)| value);
        names.attributes.iter().chain(&names.built_in).chain(values).all(|it| allows(it))
            && names.keywords.iter().all(|it| allows(it))
    };
    let layout = layout::learn(&good, allows);
    let placed = layout.as_ref().map(Formula::names).unwrap_or_default();
    let checks = counts::checks(&good).into_iter().chain(counts::known_kinds(&good).filter(|_| !is_closed));
    checks.chain(company::checks(&good, &placed)).chain(layout).filter(is_allowed).collect()
}

/// The probability that a scene is good, which is that of each check in turn. A check that only holds or fails is as sure
/// as its record on so many `examples` makes it.
pub fn pass_probability(rule: &Formula, schema: &Schema, scene: &Scene, slopes: &Slopes, examples: usize) -> f64 {
    let checks = if let Formula::And(checks) = rule { &checks[..] } else { std::slice::from_ref(rule) };
    let record = (examples as f64 + 1.0).ln();
    let odds = |check: &Formula| {
        let fit = if let Formula::Holds(feature, _) = check {
            feature.layout().map(|it| it.fit(schema, scene))
        } else {
            None
        };
        match fit.map(|it| (it.vacancies(), it.strain)) {
            Some((0, strain)) => record + LAYOUT_SLOPE * f64::from(1.0 - strain),
            Some((vacancies, _)) => -record - VACANCY * (vacancies as f64).ln_1p(),
            None => match log_odds(check, schema, scene, slopes) {
                // The doubt of a pass is shared between the checks, since a long list is no worse than a short one.
                f64::INFINITY => record + (checks.len() as f64).ln(),
                f64::NEG_INFINITY => -record,
                graded => graded,
            },
        }
    };
    let log_chance: f64 = checks.iter().map(|check| -(-odds(check)).exp().ln_1p()).sum();
    probability(log_chance - (-log_chance.exp_m1()).ln())
}
