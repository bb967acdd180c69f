//! What the posterior needs of a vocabulary.

use std::collections::BTreeSet;

use ostend_base::evenly;
use ostend_lang::Term;
use ostend_lang::relational::{Formula, Name, holds};
use ostend_search::columnar::{Extension, Panel};
use ostend_search::{Examples, typed};

/// On how many examples the reference interpreter checks a rule.
const CHECKED: usize = 64;
/// The interpreter has no bound on its work, so it checks only scenes with up to this many objects.
const UNCROWDED: usize = 24;

/// What a program says of the scenes of a panel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Answers {
    /// Where it holds.
    pub holds: Extension,
    /// Where it fails to run, if it can.
    pub fails: Option<Extension>,
}

impl Answers {
    /// From the answer for each scene, if it has one.
    pub(super) fn of(panel: &Panel<'_>, each: &[Option<bool>]) -> Self {
        Self { holds: panel.select(|at| each[at] == Some(true)), fails: Some(panel.select(|at| each[at].is_none())) }
    }
}

/// A rule in some vocabulary.
pub trait Program: Clone + PartialEq + Send + Sync {
    /// Whether its search keeps the rules that nearly fit. If not, a sum over those found says nothing of wrong labels.
    const FINDS_NEAR_FITS: bool;

    /// Runs many at once.
    fn answers(panel: &Panel<'_>, programs: &[&Self]) -> Vec<Answers>;

    /// A score card as one of these, if the vocabulary has them.
    fn card(_card: &Formula) -> Option<Self> {
        None
    }

    /// The first whose quick answers the reference interpreter does not confirm.
    fn refuted<'p>(_examples: &Examples<'_>, _programs: &[&'p Self]) -> Option<&'p Self> {
        None
    }

    /// The attributes and built-in features that it reads, as far as it names them.
    fn features(&self) -> BTreeSet<Name> {
        BTreeSet::new()
    }
}

impl Program for Formula {
    const FINDS_NEAR_FITS: bool = true;

    fn answers(panel: &Panel<'_>, rules: &[&Self]) -> Vec<Answers> {
        panel.extensions(rules).into_iter().map(|holds| Answers { holds, fails: None }).collect()
    }

    fn card(card: &Formula) -> Option<Self> {
        Some(card.clone())
    }

    fn refuted<'p>(examples: &Examples<'_>, rules: &[&'p Self]) -> Option<&'p Self> {
        let scenes = evenly(examples.scenes, CHECKED).filter(|scene| scene.objects.len() <= UNCROWDED);
        let panel = Panel::new(examples.schema, scenes);
        let expected = |rule| panel.select(|at| holds(rule, examples.schema, panel.scenes[at]));
        rules.iter().zip(panel.extensions(rules)).find(|(rule, found)| *found != expected(rule)).map(|(rule, _)| *rule)
    }

    fn features(&self) -> BTreeSet<Name> {
        let names = self.names();
        [names.attributes, names.scene_attributes, names.built_in].into_iter().flatten().collect()
    }
}

/// A `pix2code` program.
impl Program for Term {
    const FINDS_NEAR_FITS: bool = false;

    fn answers(panel: &Panel<'_>, programs: &[&Self]) -> Vec<Answers> {
        let scenes = typed::Scenes::new(panel.schema, panel.scenes.iter().copied());
        let each = |program| scenes.each_answer(program).unwrap_or_else(|| vec![None; panel.size()]);
        programs.iter().map(|program| Answers::of(panel, &each(program))).collect()
    }
}
