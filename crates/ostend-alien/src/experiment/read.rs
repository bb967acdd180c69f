//! Reading an experiment's CSV.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use csv::StringRecord;
use ostend_scene::table::Table;

use super::columns::{Columns, Field, LAYOUT};
use super::conditions::{Definition, published_trial, spelt_out};
use super::{DataOptions, Display, Experiment, Probe, Trial, canvas, cells, condition_named};
use crate::error::{excerpt, within};
use crate::geometry::Kit;
use crate::predict::MAX_EXAMPLES;
use crate::token::Stimulus;
use crate::{Error, Result};

/// The most distinct pairs of primitives and examples in a file. Each takes its own exact inference.
const MAX_DISPLAYS: usize = 100_000;

/// The cells that say what a person was shown.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Shown {
    condition: String,
    primitives: String,
    examples: String,
}

/// An experiment, part of the way through its file.
#[derive(Default)]
pub(super) struct Draft {
    drawn: bool,
    definitions: Vec<Definition>,
    count_from_one: Vec<String>,
    trials: Vec<Trial>,
    kits: HashMap<Vec<usize>, Arc<Kit>>,
    people: HashMap<String, usize>,
    /// Indices, each keyed by the indices of what holds it and then by the file's own words.
    trial_places: HashMap<(String, String), usize>,
    display_places: HashMap<(usize, Shown), usize>,
    item_places: HashMap<(usize, String), usize>,
    probe_places: HashMap<(usize, usize, usize, String), usize>,
    /// What each trial and seed showed, or `None` if that varied. A file of drawings may look it up.
    shown: HashMap<(String, String), Option<Shown>>,
    /// Each reason to leave rows out, with the first such line and their number.
    left_out: Vec<(&'static str, usize, usize)>,
}

pub(super) fn read(path: &Path, options: &DataOptions) -> Result<Draft> {
    let options = &spelt_out(path, options);
    let text = ostend_scene::read_text(path)?;
    let table = Table::find(path, &text, |row| Columns::new(row).is_header());
    let table = table.ok_or_else(|| ostend_scene::Error::new(path, "has no header row").cure(LAYOUT))?;
    let columns = Columns::new(&table.first);
    let mut draft = Draft::new(options, columns.has(Field::Drawing) || columns.has(Field::Canvas))?;
    let described = match options.trials.as_ref().filter(|_| draft.drawn && !columns.has(Field::Examples)) {
        Some(answers) => {
            columns.require(path, &[Field::Trial])?;
            // With no file of its own to look in, a second file of drawings ends the chain.
            Some(read(answers, &DataOptions { trials: None, published: false, ..options.clone() })?.shown)
        }
        None => columns.require(path, &[Field::Primitives, Field::Examples]).map(|()| None)?,
    };
    if !draft.drawn {
        columns.require(path, &[Field::Test, Field::Response])?;
    }
    if !draft.definitions.is_empty() {
        columns.require(path, &[Field::Trial])?;
    }
    table.for_each_row(true, |record, line| {
        let row = Row { columns: &columns, record, options, described: described.as_ref() };
        let reason = draft.add(&row).map_err(|error| ostend_scene::Error::new(path, error))?;
        match (reason, draft.left_out.iter_mut().find(|known| Some(known.0) == reason)) {
            (_, Some(known)) => known.2 += 1,
            (Some(reason), None) => draft.left_out.push((reason, line, 1)),
            (None, None) => {}
        }
        Ok(())
    })?;
    if draft.trials.is_empty() {
        let why =
            draft.left_out.first().map_or(String::new(), |(reason, ..)| format!(": rows were left out for {reason}"));
        return Err(ostend_scene::Error::new(path, format!("has no responses{why}"))
            .cure("give one row for each")
            .into());
    }
    let defined = draft.definitions.iter().map(|definition| definition.name.as_str());
    let mut known: Vec<&str> = defined.chain(draft.trials.iter().map(|trial| trial.condition.as_str())).collect();
    known.sort_unstable();
    known.dedup();
    draft.count_from_one.iter().try_for_each(|name| condition_named(name, &known).map(drop))?;
    Ok(draft)
}

struct Row<'a> {
    columns: &'a Columns,
    record: &'a StringRecord,
    options: &'a DataOptions,
    described: Option<&'a HashMap<(String, String), Option<Shown>>>,
}

impl Row<'_> {
    fn cell(&self, field: Field) -> &str {
        self.columns.cell(self.record, field)
    }

    fn identifier(&self, field: Field) -> &str {
        cells::identifier(self.cell(field))
    }

    fn trial(&self) -> String {
        match self.identifier(Field::Trial) {
            "" => cells::list(self.cell(Field::Examples)).collect::<Vec<_>>().join(" ").to_ascii_uppercase(),
            trial if self.options.published && self.described.is_some() => {
                published_trial(trial, self.identifier(Field::ExampleCount))
            }
            trial => trial.to_owned(),
        }
    }

    /// What the row's person saw; `None` if the trial is in none of the `definitions`.
    fn shown(&self, trial: &str, definitions: &[Definition]) -> Result<Option<Shown>> {
        let condition = match definitions.iter().find(|definition| definition.holds(trial)) {
            Some(definition) => &definition.name,
            None if !definitions.is_empty() => return Ok(None),
            None if self.cell(Field::Condition).is_empty() => "all",
            None => self.identifier(Field::Condition),
        };
        let Some(described) = self.described else {
            let (primitives, examples) = (self.cell(Field::Primitives).into(), self.cell(Field::Examples).into());
            return Ok(Some(Shown { condition: condition.into(), primitives, examples }));
        };
        let seed = self.identifier(Field::Seed);
        let shown = described.get(&(trial.to_owned(), seed.to_owned())).cloned().flatten();
        shown.map(Some).ok_or_else(|| {
            let (trial, seed) = (excerpt(trial), excerpt(seed));
            let cure = "give this file the columns primitives and examples";
            Error::Setting(format!(
                "the answers do not show trial `{trial}` with seed `{seed}` in exactly one way; {cure}"
            ))
        })
    }
}

impl Draft {
    fn new(options: &DataOptions, drawn: bool) -> Result<Self> {
        let definitions = options.conditions.iter().map(|text| Definition::parse(text)).collect::<Result<_>>()?;
        Ok(Self { drawn, definitions, count_from_one: options.count_from_one.clone(), ..Self::default() })
    }

    fn origin(&self, condition: &str) -> usize {
        usize::from(self.count_from_one.iter().any(|name| condition_named(name, &[condition]).is_ok()))
    }

    /// Adds one response, or says why the row is left out.
    fn add(&mut self, row: &Row) -> Result<Option<&'static str>> {
        let name = row.trial();
        let Some(shown) = row.shown(&name, &self.definitions)? else { return Ok(Some("a trial in no condition")) };
        let first =
            self.shown.entry((name.clone(), row.identifier(Field::Seed).into())).or_insert_with(|| Some(shown.clone()));
        first.take_if(|first| *first != shown);

        let (kit, origin) = (self.kit(&shown, row.options)?, self.origin(&shown.condition));
        let (text, yes) = match [Field::Canvas, Field::Drawing].into_iter().find(|&field| row.columns.has(field)) {
            None if cells::is_missing(row.cell(Field::Response)) => return Ok(Some("having no response")),
            None => (row.cell(Field::Test).to_ascii_uppercase(), cells::answer(row.cell(Field::Response))?),
            Some(field) if cells::is_missing(row.cell(field)) || row.cell(field).eq_ignore_ascii_case("invalid") => {
                return Ok(Some("having no drawing"));
            }
            Some(Field::Drawing) => (kit.name(kit.read(row.cell(Field::Drawing), origin)?.figure).to_string(), true),
            Some(_) => match canvas::figure(&kit, row.cell(Field::Canvas)) {
                Err(Error::Placement(_)) => return Ok(Some("a drawing that is not one to three attached parts")),
                figure => (kit.name(figure?).to_string(), true),
            },
        };
        let (trial, display) = self.display(name, shown, kit)?;
        let item = match row.identifier(Field::Item) {
            // Drawings of different primitives are different figures, so they are not pooled.
            _ if self.drawn => format!("{display} {text}"),
            "" => text.clone(),
            item => item.to_owned(),
        };
        let items = &mut self.trials[trial].items;
        let item = *self.item_places.entry((trial, item)).or_insert(*items);
        *items = (*items).max(item + 1);

        let Display { kit, probes, .. } = &mut self.trials[trial].displays[display];
        let probe = *self.probe_places.entry((trial, display, item, text.clone())).or_insert(probes.len());
        if probe == probes.len() {
            let stimulus = kit.read(&text, if self.drawn { 0 } else { origin })?;
            probes.push(Probe { stimulus, item, responses: Vec::new(), yes: 0 });
        }
        let people = self.people.len();
        let person = *self.people.entry(row.identifier(Field::Participant).into()).or_insert(people);
        probes[probe].responses.push((person, yes));
        probes[probe].yes += usize::from(yes);
        Ok(None)
    }

    fn kit(&mut self, shown: &Shown, options: &DataOptions) -> Result<Arc<Kit>> {
        let indices = cells::primitives(&shown.primitives)?;
        if !self.kits.contains_key(&indices) {
            self.kits.insert(indices.clone(), Arc::new(Kit::new(&options.catalogue, &indices)?));
        }
        Ok(self.kits[&indices].clone())
    }

    /// The indices of a trial and of one of its displays, which are added if they are new.
    fn display(&mut self, name: String, shown: Shown, kit: Arc<Kit>) -> Result<(usize, usize)> {
        let origin = self.origin(&shown.condition);
        let trial = *self.trial_places.entry((shown.condition.clone(), name.clone())).or_insert(self.trials.len());
        if trial == self.trials.len() {
            self.trials.push(Trial { condition: shown.condition.clone(), name, items: 0, displays: Vec::new() });
        }
        let displays = &mut self.trials[trial].displays;
        let display = *self.display_places.entry((trial, shown.clone())).or_insert(displays.len());
        if display == displays.len() {
            within("distinct displays", self.display_places.len(), MAX_DISPLAYS)?;
            let tokens: Vec<_> = cells::list(&shown.examples).collect();
            if tokens.is_empty() {
                return Err(Error::NoExamples);
            }
            within("examples", tokens.len(), MAX_EXAMPLES)?;
            let examples = tokens.iter().map(|token| kit.read(token, origin)).collect::<Result<_>>()?;
            displays.push(Display { kit, examples, probes: Vec::new(), case: OnceLock::new() });
        }
        Ok((trial, display))
    }

    pub fn finish(mut self) -> Experiment {
        let mut trials = std::mem::take(&mut self.trials);
        // Sorted, so that folds and plots do not depend on the order of the rows.
        trials.sort_by_cached_key(|trial| {
            let defined = self.definitions.iter().position(|definition| definition.name == trial.condition);
            (defined, trial.condition.clone(), trial.name.parse::<u64>().ok(), trial.name.clone())
        });
        let left_out = |&(reason, line, rows): &(&str, usize, usize)| match rows {
            1 => format!("line {line} is left out for {reason}"),
            _ => format!("{rows} rows are left out for {reason}, the first on line {line}"),
        };
        let mut warnings: Vec<String> = self.left_out.iter().map(left_out).collect();
        for condition in trials.chunk_by(|a, b| a.condition == b.condition) {
            let written = |trial| written(trial, self.drawn);
            let numbers: Vec<_> =
                condition.iter().flat_map(written).flat_map(|shown| &shown.token.attachments).collect();
            if self.origin(&condition[0].condition) == 0 && numbers.len() >= 20 && !numbers.contains(&&0) {
                let name = excerpt(&condition[0].condition);
                warnings
                    .push(format!("condition `{name}` never uses attachment 0; if its numbers count from 1, say so"));
            }
        }
        warnings.extend(Stimulus::warnings(trials.iter().flat_map(|trial| written(trial, self.drawn))));
        Experiment { drawn: self.drawn, trials: trials.into_iter().map(Arc::new).collect(), warnings }
    }
}

/// The stimuli of a trial whose tokens the experimenter wrote.
fn written(trial: &Trial, drawn: bool) -> impl Iterator<Item = &Stimulus> {
    let tests = trial.probes().filter(move |_| !drawn).map(|probe| &probe.stimulus);
    trial.displays.iter().flat_map(|display| &display.examples).chain(tests)
}
