//! Scenes as the machine sees them.

use ostend_lang::{Term, pix2code};
use ostend_scene::{Scene, Schema};
use rand::SeedableRng;
use rand::seq::index;
use rand_pcg::Pcg64;

use super::code::{Routine, compile};
use super::dialect::{Ground, INTEGER, OBJECT, TRUTH, TRUTHS};
use super::machine::{Machine, Value};

/// How many ways of binding a scope's variables are tried, unless the task has more scenes or objects than this.
const PROBES: usize = 320;
/// The same where a variable is neither a scene nor an object, and trying every way is out of the question.
const FEW_PROBES: usize = 96;
/// The longest list of truth values that is tried.
const MAX_TRUTHS: usize = 3;

/// Scenes laid out for running many `pix2code` programs on them.
#[derive(Clone, Debug)]
pub struct Scenes {
    /// The items of every list.
    items: Vec<Value>,
    pub(super) scenes: Vec<Value>,
    /// The same with every object in another place.
    pub(super) reordered: Vec<Value>,
    most_objects: usize,
    truths: Vec<Value>,
}

impl Scenes {
    /// Lays out scenes whose values refer to this schema.
    pub fn new<'s>(schema: &Schema, scenes: impl IntoIterator<Item = &'s Scene>) -> Self {
        let (mut items, mut most_objects) = (Vec::new(), 0);
        let mut list = |values: Vec<Value>| {
            items.extend(&values);
            Value::list(items.len() - values.len()..items.len())
        };
        let mut scene = |scene: &Scene| {
            most_objects = most_objects.max(scene.objects.len());
            let rows = pix2code::rows(schema, scene).into_iter();
            let objects: Vec<_> = rows.map(|row| list(row.into_iter().map(Value::integer).collect())).collect();
            let turned = objects.iter().copied().cycle().skip(1).take(objects.len()).collect();
            (list(objects), list(turned))
        };
        let (scenes, reordered) = scenes.into_iter().map(&mut scene).unzip();
        // Each number's digits after its leading one spell a different list.
        let spelled = |number: u32| (0..number.ilog2()).map(|bit| Value::truth(number >> bit & 1 == 1)).collect();
        let truths = (1..2 << MAX_TRUTHS).map(|number| list(spelled(number))).collect();
        Self { items, scenes, reordered, most_objects, truths }
    }

    /// A program's answer on each scene; `None` if it fails on any, or is none that a grammar could build.
    pub fn answers(&self, program: &Term) -> Option<Vec<bool>> {
        self.with_answers(program, |answers| answers.collect())?
    }

    /// Like [`Self::answers`], but a failure is `None` for its own scene only.
    pub fn each_answer(&self, program: &Term) -> Option<Vec<Option<bool>>> {
        self.with_answers(program, |answers| answers.collect())
    }

    fn with_answers<T>(&self, program: &Term, gather: fn(&mut dyn Iterator<Item = Option<bool>>) -> T) -> Option<T> {
        pix2code::vocabulary().check(program).ok()?;
        let code = compile(program, &[0])?;
        let mut machine = self.machine(&[]);
        Some(gather(&mut self.scenes.iter().map(|&scene| machine.run(&code, &[scene]).map(Value::as_truth))))
    }

    pub(super) fn machine<'a>(&'a self, routines: &'a [Routine]) -> Machine<'a> {
        Machine::new(&self.items, self.most_objects, routines)
    }

    /// Values for the variables of a scope, end to end: all that the task offers, or a sample if those are too many.
    pub(super) fn probes(&self, scope: &[Ground]) -> Vec<Value> {
        let offered = |scene| scope.iter().map(|&ty| self.values(ty, scene)).collect::<Vec<_>>();
        let ways = |values: &[Vec<Value>]| values.iter().map(Vec::len).product::<usize>();
        let total = self.scenes.iter().map(|&scene| ways(&offered(scene))).sum();
        let objects = self.scenes.iter().map(|scene| scene.items().len().max(1)).sum();
        let most = if scope.iter().all(|&ty| ty >= OBJECT) { PROBES.max(objects) } else { FEW_PROBES };
        let mut chosen = index::sample(&mut Pcg64::seed_from_u64(0), total, most.min(total)).into_vec();
        chosen.sort_unstable();
        let (mut chosen, mut probes, mut before) = (chosen.into_iter().peekable(), Vec::new(), 0);
        for values in self.scenes.iter().map(|&scene| offered(scene)) {
            while let Some(number) = chosen.next_if(|&number| number < before + ways(&values)) {
                let mut digits = number - before;
                for options in &values {
                    probes.push(options[digits % options.len()]);
                    digits /= options.len();
                }
            }
            before += ways(&values);
        }
        probes
    }

    /// The values that a variable of this type is likely to take on a scene.
    fn values(&self, ty: Ground, scene: Value) -> Vec<Value> {
        let objects = &self.items[scene.items()];
        match ty {
            TRUTH => vec![Value::truth(false), Value::truth(true)],
            TRUTHS => self.truths.clone(),
            INTEGER => {
                let held = objects.iter().flat_map(|object| &self.items[object.items()]).copied();
                held.chain((0..10).map(Value::integer)).collect()
            }
            OBJECT => objects.to_vec(),
            _ => vec![scene],
        }
    }
}
