//! A library as people read it.

use std::fmt::Write;

use ostend_base::Result;
use serde::Serialize;

use crate::Model;
use crate::frontier::is_solved;
use crate::grammar::Weighted;
use crate::library::body;

/// What a model has learnt and been told.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// `relational` or `pix2code`.
    pub vocabulary: String,
    /// How many tasks it was trained on.
    pub tasks: usize,
    /// How many of them have a program that fits.
    pub solved: usize,
    /// How many random negatives a task's own are worth.
    pub k: f32,
    /// Whether it has a recognition network.
    pub network: bool,
    /// The entries; each comes after those that it calls.
    pub entries: Vec<EntrySummary>,
    /// The primitives, attributes and values that no rule may use.
    pub removed: Vec<String>,
    /// Every choice that a rule may make.
    pub weights: Vec<WeightSummary>,
    /// The revisions that can be undone, oldest first.
    pub revisions: Vec<String>,
}

/// One entry of a library.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntrySummary {
    /// What rules call it.
    pub name: String,
    /// Its name, parameters and body, in the form that adding and editing take.
    pub definition: String,
    /// What it means.
    pub english: String,
    /// Its log weight.
    pub weight: f32,
    /// Whether a person wrote it.
    pub written: bool,
    /// The entries that it calls itself.
    pub calls: Vec<String>,
    /// The tasks whose best program uses it, even through another entry.
    pub tasks: Vec<String>,
}

/// The weight of one choice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WeightSummary {
    /// What a revision calls it.
    pub name: String,
    /// Its log weight.
    pub weight: f32,
    /// Whether a person set it.
    pub fixed: bool,
}

impl Model {
    /// Describes the library.
    pub fn summary(&self) -> Result<Summary> {
        let knowledge = self.knowledge()?;
        let (grammar, library) = (&knowledge.grammar, &self.state.library);
        let possible = grammar.weights().into_iter().filter(|each| each.weight.is_finite());
        let summary =
            |Weighted { name, weight, .. }| WeightSummary { fixed: library.fixed.contains_key(&name), name, weight };
        let weights: Vec<_> = possible.map(summary).collect();
        let best = self.experience.tasks.iter().zip(&knowledge.frontiers);
        let best: Vec<_> = best.filter_map(|(task, found)| Some((task, found.first()?.program.term()))).collect();
        let entries = library.entries.iter().enumerate().map(|(position, entry)| {
            let called =
                library.entries.iter().filter(|other| body(&entry.term).subterms().any(|at| *at == other.term));
            let users = best.iter().filter(|(_, term)| term.uses(&entry.term));
            EntrySummary {
                name: entry.name.clone(),
                definition: grammar.write_entry(position),
                english: grammar.english(position),
                weight: weights.iter().find(|each| each.name == entry.name).map_or(0.0, |each| each.weight),
                written: entry.written,
                calls: called.map(|other| other.name.clone()).collect(),
                tasks: users.map(|(task, _)| task.name.clone()).collect(),
            }
        });
        Ok(Summary {
            vocabulary: library.vocabulary.to_string(),
            tasks: knowledge.frontiers.len(),
            solved: knowledge.frontiers.iter().filter(|frontier| is_solved(frontier)).count(),
            k: knowledge.labelling.k,
            network: self.state.network.is_some(),
            entries: entries.collect(),
            removed: library.removed.iter().cloned().collect(),
            weights,
            revisions: self.undo.iter().map(|each| each.revision.clone()).collect(),
        })
    }
}

impl Summary {
    /// Which entry calls which, as a tree of text under each entry that none calls.
    pub fn graph(&self) -> String {
        let (mut text, mut drawn) = (String::new(), Vec::new());
        let is_called = |name| self.entries.iter().any(|other| other.calls.contains(name));
        for root in self.entries.iter().filter(|entry| !is_called(&entry.name)) {
            self.draw(&root.name, "", &mut drawn, &mut text);
        }
        text
    }

    fn draw<'a>(&'a self, name: &'a str, indent: &str, drawn: &mut Vec<&'a str>, text: &mut String) {
        let calls = self.entries.iter().find(|entry| entry.name == name).map_or(&[][..], |entry| &entry.calls);
        if !calls.is_empty() && drawn.contains(&name) {
            return text.push_str(&format!("{name} (as above)\n"));
        }
        drawn.push(name);
        writeln!(text, "{name}").ok();
        for (number, called) in (1..).zip(calls) {
            let (branch, rail) = if number == calls.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            write!(text, "{indent}{branch}").ok();
            self.draw(called, &format!("{indent}{rail}"), drawn, text);
        }
    }

    /// The same graph in Graphviz's DOT language.
    pub fn dot(&self) -> String {
        let quoted = |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
        let lines = self.entries.iter().flat_map(|entry| {
            let arrows = entry.calls.iter().map(|called| format!("  {} -> {};\n", quoted(&entry.name), quoted(called)));
            std::iter::once(format!("  {};\n", quoted(&entry.name))).chain(arrows)
        });
        format!("digraph library {{\n  node [shape=box];\n{}}}\n", lines.collect::<String>())
    }
}
