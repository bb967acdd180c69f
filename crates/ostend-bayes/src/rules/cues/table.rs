//! The cues that a score card may use, and the scenes that have each.

use ostend_lang::relational::{Comparison, Feature, Formula, Quantity, Range, Values};
use ostend_scene::{Scene, Schema};
use ostend_search::columnar::{Costs, InUse, Panel, atoms};
use rustc_hash::FxHashSet;

/// The most cues; those in the fewest scenes are left out.
const MOST_CUES: usize = 512;
/// The share of all objects that count as large.
const LARGE: f64 = 0.2;
/// How far from 0 the weight of several or of a large one may be, against that of there being any.
const REFINED: f64 = 0.45;

pub(in crate::rules) struct Cue {
    pub formula: Formula,
    /// The same for the cues about one kind of thing.
    pub subject: usize,
    /// The deviation of its weight, against the usual.
    pub spread: f64,
}

pub(in crate::rules) struct CueTable {
    pub(super) cues: Vec<Cue>,
    /// For each cue, the scenes that have it, in order. None has all of them, or none.
    pub(super) columns: Vec<Vec<usize>>,
    pub(super) scenes: usize,
}

impl CueTable {
    /// For each named value: that some object has it, that several do, that many do, and that a large one does. Also
    /// what can be said of the whole scene.
    pub fn new(schema: &Schema, scenes: &[&Scene], costs: &Costs<'_>) -> Self {
        let (in_use, entries) =
            (InUse::new(schema, scenes.iter().copied()), costs.entries().cloned().collect::<Vec<_>>());
        let is_plain = |atom: &Formula| match atom {
            Formula::Compare(Comparison::Equal, left, _) => {
                left.feature().is_some_and(|it| it.values == Values::Attribute)
            }
            other => matches!(other, Formula::Holds(..)),
        };
        let about = |objects| atoms(schema, &entries, objects, &in_use).into_iter().filter(is_plain);
        let (mut all, large): (Vec<_>, _) = (about(0).map(|test| vec![test]).collect(), large(schema, scenes));
        for test in about(1) {
            let counted =
                |least| Formula::against(Comparison::AtLeast, Quantity::Count(Range::All, test.clone().into()), least);
            let large = large.clone().map(|large| Formula::some(Range::All, Formula::and([test.clone(), large])));
            all.push(
                [Formula::some(Range::All, test.clone()), counted(2.0), counted(4.0)]
                    .into_iter()
                    .chain(large)
                    .collect(),
            );
        }
        let mut cues = Vec::new();
        for (subject, formulas) in all.into_iter().enumerate() {
            let cue = |(at, formula)| Cue { formula, subject, spread: if at == 0 { 1.0 } else { REFINED } };
            cues.extend(formulas.into_iter().enumerate().map(cue).filter(|it| costs.of(&it.formula).is_finite()));
        }
        let panel = Panel::new(schema, scenes.iter().copied());
        let extensions = panel.extensions(&cues.iter().map(|cue| &cue.formula).collect::<Vec<_>>());
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = cues.into_iter().zip(extensions).collect();
        found.retain(|(cue, it)| {
            (1..scenes.len()).contains(&(it.size() as usize)) && seen.insert((cue.subject, it.clone()))
        });
        ostend_base::sort_by_key(&mut found, |(_, extension)| std::cmp::Reverse(extension.size()));
        let column = |(cue, extension)| {
            let mut column: Vec<usize> = panel.members(&extension).collect();
            column.sort_unstable();
            (cue, column)
        };
        let (cues, columns) = found.into_iter().take(MOST_CUES).map(column).unzip();
        Self { cues, columns, scenes: scenes.len() }
    }
}

/// That object 0 is among the largest, by the measure that people use most, with a threshold of one digit.
fn large(schema: &Schema, scenes: &[&Scene]) -> Option<Formula> {
    let measures = Feature::built_in().iter().filter(|it| it.objects == 1 && it.values == Values::Number);
    let measure = measures.max_by(|a, b| a.salience.total_cmp(&b.salience))?;
    let of_scene =
        |scene: &&Scene| Vec::from_iter((0..scene.objects.len()).map(|at| measure.value(schema, scene, &[at])));
    let mut values: Vec<f32> = scenes.iter().flat_map(of_scene).filter(|&value| value > 0.0).collect();
    let place = (values.len() as f64 * (1.0 - LARGE)) as usize;
    let (_, least, _) = (!values.is_empty()).then(|| values.select_nth_unstable_by(place, f32::total_cmp))?;
    Some(Formula::against(Comparison::Greater, Quantity::of(measure, &[0]), format!("{least:.0e}").parse().ok()?))
}
