//! `ostend classify`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use ostend::{Dataset, Label, Loader, OperatingPoint, Outputs, Prediction, Rule, UNSURE, Why, check_output};
use serde::Serialize;
use serde_json::Value;

use crate::console::Console;
use crate::exit::{Exit, all_read};
use crate::given::Given;
use crate::options::{InputArgs, input_path, score};
use crate::output::{cell, write_json};

const EXAMPLES: &str = "Examples:
  ostend classify rule.json photos/ --why
  ostend classify rule.json batch/ --fail-on false --report batch.html
  ostend classify rule.json photos/ --csv labels.csv --copy-to sorted/
  ostend classify rule.json photos/ --threshold 0.3 --unsure 0.8 --copy-to sorted/

Each line gives the label, the probability of `true` (or of that class) and the id.";

/// Label images or scenes with a rule
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A rule file
    rule: PathBuf,

    /// Images, folders of images, annotations, a CSV of images, a task file or a scene file; - is standard input
    #[arg(required = true, value_name = "INPUT", value_parser = input_path())]
    inputs: Vec<PathBuf>,

    /// Name the objects that make the rule true, or each that breaks it, or the one that comes nearest
    #[arg(long)]
    why: bool,

    /// Exit with 3 if any scene gets this label, or is set aside as unsure
    #[arg(long, value_name = "LABEL")]
    fail_on: Option<String>,

    /// Ignore a detector's boxes under this score [default: the rule's]
    #[arg(long, value_name = "SCORE", value_parser = score)]
    score_threshold: Option<f32>,

    #[command(flatten)]
    operating_point: Given<OperatingPoint>,

    #[command(flatten)]
    outputs: Given<Outputs>,

    /// Print a line of JSON for each scene
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: InputArgs,
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    label: Option<Value>,
    probability: f64,
    /// The label of a scene that is set aside.
    #[serde(skip_serializing_if = "Option::is_none")]
    leaning: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    near_misses: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<[i32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        let mut rule = Rule::load(&self.rule)?;
        self.score_threshold.map(|threshold| rule.set_score_threshold(threshold)).transpose()?;
        rule.set_operating_point(self.operating_point.options()?)?;
        let flag = |word: &str| match rule.operating_point().unsure.is_some() && word.eq_ignore_ascii_case(UNSURE) {
            true => Ok(Label::Class(UNSURE.into())),
            false => rule.label_named(word),
        };
        let flagged = self.fail_on.as_deref().map(flag).transpose()?;
        let outputs = self.outputs()?;
        let loader = Loader::for_rule(&rule, &self.source.given.options()?, &console.control()?)?;

        // A reader that has seen enough must not cost the files, nor turn a failed check into a pass.
        let has_more_to_do =
            flagged.is_some() || outputs.csv.is_some() || outputs.report.is_some() || outputs.copy_to.is_some();
        let tally = rule.classify_paths(&loader, &self.inputs, &outputs, |batch, predictions| {
            let lines = self.lines(&rule, batch, predictions)?;
            match console.suspend(|| io::stdout().write_all(&lines)) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe && has_more_to_do => Ok(()),
                written => Ok(written?),
            }
        })?;
        console.clear();
        if tally.labelled() > 0 || tally.failed() > 0 {
            console.say(&tally)
        } else {
            console.note(&tally)
        }

        if let Some(flagged) = flagged {
            // What is set aside has not passed.
            if tally.count(&flagged) > 0 || tally.unsure() > 0 {
                return Ok(Exit::Flagged);
            }
            ensure!(tally.failed() == 0, "the rule gave no answer on some scenes, so they may be `{flagged}`");
            ensure!(tally.left_out() == 0, "the annotations never mention some images, so they may be `{flagged}`");
        }
        all_read(tally.unreadable()).map(|()| Exit::Success)
    }

    fn outputs(&self) -> ostend::Result<Outputs> {
        let outputs = self.outputs.options()?;
        let inputs = || self.source.given.paths().chain([self.rule.clone()]);
        outputs.csv.iter().try_for_each(|csv| check_output(csv, inputs()))?;
        outputs.report.iter().try_for_each(|report| check_output(report, inputs().chain(outputs.csv.clone())))?;

        Ok(outputs)
    }

    fn lines(&self, rule: &Rule, batch: &Dataset, predictions: &[Prediction]) -> ostend::Result<Vec<u8>> {
        let mut out = Vec::new();
        for (position, (scene, prediction)) in batch.detailed_scenes().iter().zip(predictions).enumerate() {
            let asked = prediction.label.as_ref().filter(|_| self.why);
            let why = asked.map(|label| rule.why(batch, position, label)).transpose()?;
            if self.json {
                write_json(&mut out, &Line::new(&scene.id, prediction, why))?;
            } else {
                write_text(&mut out, &scene.id, prediction, why)?;
            }
        }
        Ok(out)
    }
}

impl<'a> Line<'a> {
    fn new(id: &'a str, prediction: &'a Prediction, why: Option<Why>) -> Self {
        let value = |label: Label| match label {
            Label::Truth(truth) => Value::Bool(truth),
            Label::Class(name) => Value::String(name.to_string()),
        };
        let (label, leaning) =
            (prediction.answer().map(value), prediction.label.clone().filter(|_| prediction.unsure).map(value));
        let (near_misses, places) =
            why.as_ref().map(|it| (it.near_misses.clone(), it.places.clone())).unwrap_or_default();
        let (why, objects) = why.map(|why| (why.text, why.objects)).unzip();
        let probability = (prediction.probability * 1e6).round() / 1e6;
        Self { id, label, probability, leaning, why, objects, near_misses, places, error: prediction.error.as_deref() }
    }
}

fn write_text(out: &mut Vec<u8>, id: &str, prediction: &Prediction, why: Option<Why>) -> io::Result<()> {
    let label = prediction.answer().map_or("error".to_owned(), |label| cell(&label.to_string()));
    write!(out, "{label}\t{:.2}\t{}", prediction.probability, cell(id))?;
    match prediction.error.clone().or(why.map(|why| why.text)) {
        Some(text) => writeln!(out, "\t{}", cell(&text)),
        None => writeln!(out),
    }
}
