//! A library at work: its grammar, and the solutions as programs of that grammar.

use ostend_base::Result;
use ostend_lang::VocabularyName;
use ostend_search::Confusion;

use crate::experience::{Experience, Task};
use crate::frontier::{Frontier, Labelling, Scores, Solution, best};
use crate::grammar::Grammar;
use crate::library::Library;
use crate::relational::Relational;
use crate::typed::Typed;

/// Checks a library's entries, and gives the grammar of its vocabulary.
pub(crate) fn grammar_of(library: Library) -> Result<Box<dyn Grammar>> {
    Ok(match library.vocabulary {
        VocabularyName::Pix2Code => Box::new(Typed::new(library)?),
        _ => Box::new(Relational::new(library)?),
    })
}

/// A library with fitted weights, and the solutions as they are written with it.
pub(crate) struct Knowledge {
    pub grammar: Box<dyn Grammar>,
    pub frontiers: Vec<Frontier>,
    pub labelling: Labelling,
}

impl Knowledge {
    pub fn entry_names(&self) -> impl Iterator<Item = String> {
        self.grammar.library().entries.iter().map(|entry| entry.name.clone())
    }

    fn scores(&self) -> impl Iterator<Item = Scores> {
        self.frontiers.iter().map(|frontier| Scores::of(frontier, self.labelling, &|it| self.grammar.cost(it)))
    }

    pub fn posteriors(&self) -> Vec<Vec<f64>> {
        self.scores().map(|scores| scores.posterior()).collect()
    }

    fn library_cost(&self) -> f64 {
        (0..self.grammar.library().entries.len()).map(|at| f64::from(self.grammar.entry_cost(at))).sum()
    }

    /// The log probability of the library and of all tasks given it, up to a constant.
    pub fn score(&self) -> f64 {
        self.scores().map(|scores| scores.evidence()).sum::<f64>() - self.library_cost()
    }

    /// The nats that it takes to state the library and each task's best solution.
    pub fn description_length(&self) -> f64 {
        let solutions = self.frontiers.iter().filter_map(|frontier| frontier.first());
        self.library_cost() + solutions.map(|each| f64::from(self.grammar.cost(&each.program))).sum::<f64>()
    }

    /// One step of expectation-maximisation on the weights.
    pub fn refit(&mut self) {
        let posteriors = self.posteriors();
        let programs = self.frontiers.iter().flatten().map(|each| &each.program);
        let weighted: Vec<_> = programs.zip(posteriors.iter().flatten().map(|&share| share as f32)).collect();
        let library = Library { weights: self.grammar.refit(&weighted), ..self.grammar.library().clone() };
        if let Ok(grammar) = grammar_of(library) {
            self.grammar = grammar;
        }
    }

    /// Ranks each task's solutions again, and keeps the best.
    pub fn tidy(&mut self) {
        let most = self.grammar.pace().frontier;
        for frontier in &mut self.frontiers {
            *frontier = best(std::mem::take(frontier), most, self.labelling, &|it| self.grammar.cost(it));
        }
    }

    /// What is known of the tasks of `new`, from the solutions of those of the same names in `old`.
    pub fn for_tasks(mut self, old: &Experience, new: &Experience) -> Self {
        let frontier = |task: &Task| {
            let known = old.tasks.iter().position(|known| known.name == task.name);
            known.map_or(Vec::new(), |at| self.checked(&self.frontiers[at], task))
        };
        self.frontiers = new.tasks.iter().map(frontier).collect();
        self.tidy();
        self
    }

    /// The solutions that run on a task's examples, with their answers counted anew.
    pub fn checked(&self, frontier: &[Solution], task: &Task) -> Frontier {
        let answers = self.grammar.run(&frontier.iter().map(|each| &each.program).collect::<Vec<_>>(), &task.scenes);
        let checked = |(solution, answers): (&Solution, Option<Vec<bool>>)| {
            let confusion = Confusion::of(answers?.into_iter().zip(task.labels.iter().copied()));
            Some(Solution { confusion, ..solution.clone() })
        };
        frontier.iter().zip(answers).filter_map(checked).collect()
    }
}
