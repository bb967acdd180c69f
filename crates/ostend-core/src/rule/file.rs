//! The RULE file.

use std::path::Path;
use std::sync::Arc;

use ostend_lang::Program;
use ostend_lang::relational::{Definition, Environment};
use ostend_scene::{Error as FileError, Schema, check_magnitudes, is_size, read_text, write_atomic};
use ostend_vision::Identity;
use ostend_vision::sight::{Checkpoints, Sight};
use serde::{Deserialize, Serialize};

use super::{Concept, Expected, Hypothesis, Inspection, OperatingPoint, Rule};

use crate::photos::{Memory, Photos};
use crate::{Cache, Definitions, Error, ErrorKind, Result, Vocabulary};

const FORMAT: &str = "ostend-rule";
const VERSION: u64 = 2;
const CURE: &str = "mend it, or learn the rule again";
/// Over the largest file that `learn` writes, and far under what would fill the memory.
const MOST_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u64,
    vocabulary: Vocabulary,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expected: Option<Expected>,
    concepts: Vec<Concept<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sharpness: Option<f32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    predicates: Vec<Signature>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    score_threshold: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inspection: Option<Inspection>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    operating_point: Option<OperatingPoint>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extractor: Option<Identity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    image_size: Option<(f32, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    schema: Option<Schema>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    photos: Option<Arc<Memory>>,
}

/// A predicate that the user's code computes.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Signature {
    name: String,
    objects: u8,
}

impl Rule {
    /// Writes the rule file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_atomic(path, self.to_json()?)?)
    }

    /// Reads a rule file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Definitions::default())
    }

    /// Reads a rule file that may use the computed predicates of `definitions`.
    pub fn load_with(path: impl AsRef<Path>, definitions: &Definitions) -> Result<Self> {
        let path = path.as_ref();
        if path.metadata().is_ok_and(|found| found.is_dir() || found.len() > MOST_BYTES) {
            return Err(not_a_rule(path).into());
        }
        parse(path, &read_text(path)?, definitions)
    }

    /// The text of the rule file.
    pub fn to_json(&self) -> Result<String> {
        let memory = &self.photos.memory;
        let has_photos =
            self.reads_photos() || !memory.thresholds.is_empty() || memory.checkpoints != Checkpoints::default();
        let mut predicates: Vec<_> = (self.formulas().flat_map(|formula| formula.definitions()))
            .filter(|definition| definition.predicate().is_some())
            .map(|definition| Signature { name: definition.name.to_string(), objects: definition.objects })
            .collect();
        predicates.sort();
        predicates.dedup();
        let concepts = self.concepts.iter().map(|concept| concept.clone().map(|program| Ok(program.source())));
        let file = File {
            format: FORMAT.to_owned(),
            version: VERSION,
            vocabulary: self.vocabulary(),
            expected: self.expected,
            sharpness: self.sharpness,
            concepts: concepts.collect::<Result<_>>()?,
            predicates,
            score_threshold: self.score_threshold,
            inspection: self.inspection,
            operating_point: Some(self.operating_point).filter(|it| *it != OperatingPoint::default()),
            extractor: self.extractor.clone(),
            image_size: self.image_size,
            schema: self.schema.clone(),
            photos: has_photos.then(|| memory.clone()),
        };
        Ok(serde_json::to_string_pretty(&file).map_err(|error| Error::new(ErrorKind::Rule, error))? + "\n")
    }

    /// Reads the text of a rule file, which may use the computed predicates of `definitions`.
    pub fn from_json(text: &str, definitions: &Definitions) -> Result<Self> {
        parse(Path::new("the rule"), text, definitions)
    }
}

impl<P> Concept<P> {
    fn map<Q>(self, convert: impl Fn(P) -> Result<Q>) -> Result<Concept<Q>> {
        let Self { class, score_threshold, hypotheses, diagnosis, hedge } = self;
        let each = |Hypothesis { program, probability, confusion, shortcut, separating }| {
            Ok(Hypothesis { program: convert(program)?, probability, confusion, shortcut, separating })
        };
        let hypotheses = hypotheses.into_iter().map(each).collect::<Result<_>>()?;
        Ok(Concept {
            class,
            score_threshold,
            hypotheses,
            diagnosis,
            hedge: hedge.map(|hedge| hedge.map(&convert)).transpose()?,
        })
    }
}

fn not_a_rule(path: &Path) -> FileError {
    FileError::new(path, "this is not a rule file").cure("give a file that `ostend learn` or `ostend rule` wrote")
}

fn parse(path: &Path, text: &str, definitions: &Definitions) -> Result<Rule> {
    let damaged = |error| FileError::json(path, &error).cure(CURE);
    let header = match serde_json::from_str::<Header>(text) {
        Ok(header) if header.format == FORMAT => header,
        Err(error) if text.contains(FORMAT) => return Err(damaged(error).into()),
        _ => return Err(not_a_rule(path).into()),
    };
    if header.version > VERSION {
        return Err(FileError::newer_version(path, header.version, VERSION).into());
    }
    let file: File = serde_json::from_str(text).map_err(damaged)?;
    let mut json: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    // The stages hold users' own JSON.
    json.pointer_mut("/extractor/stages").map(serde_json::Value::take);
    check_magnitudes(path, &json).map_err(|error| error.cure(CURE))?;
    file.check().map_err(|cause| FileError::new(path, cause).cure(CURE))?;

    let computed = file.predicates.iter().map(|signature| signature.find(path, definitions));
    let computed = computed.collect::<Result<Vec<_>>>()?;
    let vocabulary = file.vocabulary;
    let program = |source: String| {
        let parse = |schema| Program::parse(vocabulary, &source, Environment { schema, definitions: &computed });
        // A library entry may name values that the examples lacked. Classifying reports names that the input lacks.
        let on_trust = |error| if file.vocabulary == Vocabulary::Relational { parse(None) } else { Err(error) };
        parse(file.schema.as_ref()).or_else(on_trust).map_err(|error| {
            Error::new(ErrorKind::Rule, format!("{}: a program does not parse: {error}", path.display()))
        })
    };
    let concepts = file.concepts.into_iter().map(|concept| concept.map(program)).collect::<Result<_>>()?;
    let File {
        schema,
        image_size,
        extractor,
        score_threshold,
        expected,
        sharpness,
        photos,
        inspection,
        operating_point,
        ..
    } = file;
    let memory = photos.unwrap_or_default();
    let photos = Photos { sight: Sight::new(memory.checkpoints.clone(), Cache::open().ok()), memory };
    let definitions = definitions.clone();
    let mut rule = Rule {
        concepts,
        schema,
        image_size,
        extractor,
        definitions,
        score_threshold,
        expected,
        sharpness,
        photos,
        inspection,
        operating_point: OperatingPoint::default(),
    };
    rule.set_operating_point(operating_point.unwrap_or_default()).map_err(|cause| FileError::new(path, cause))?;
    let lacking = rule.percepts().iter().try_for_each(|(percept, _)| rule.photos.memory.check_for(percept));
    lacking.map_err(|cause| FileError::new(path, cause).cure(CURE))?;
    Ok(rule)
}

impl Signature {
    fn find(&self, path: &Path, definitions: &Definitions) -> Result<Arc<Definition>> {
        let Self { name, objects } = self;
        let found = definitions.computed(name).filter(|definition| definition.objects == *objects);
        found.cloned().ok_or_else(|| {
            let cause =
                format!("needs the predicate `{name}` on {}", ostend_base::words::counted((*objects).into(), "object"));
            let cure = "your own code computes it, so load the rule from Python or Rust and pass that predicate";
            Error::new(ErrorKind::Rule, FileError::new(path, cause).cure(cure))
        })
    }
}

impl File {
    fn check(&self) -> Result<(), String> {
        let ensure = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
        let is_share = |number: f64| (0.0..=1.0 + 1e-6).contains(&number);
        let mut classes: Vec<_> = self.concepts.iter().filter_map(|concept| concept.class.as_ref()).collect();
        classes.sort();
        classes.dedup();
        let expected = if self.concepts.len() == 1 { 0 } else { self.concepts.len() };
        ensure(!self.concepts.is_empty(), "`concepts` is empty")?;
        ensure(classes.len() == expected, "a lone concept has no `class`, and each of several has its own")?;
        for Concept { hypotheses, score_threshold, hedge, .. } in &self.concepts {
            let mut shares = hedge.iter().flat_map(|it| [it.missed, it.false_alarms, it.unexplained, it.no_rule()]);
            ensure(shares.all(is_share), "a number of `hedge` is not from 0 to 1")?;
            ensure(!hypotheses.is_empty(), "a concept has no `rules`")?;
            ensure(hypotheses.iter().all(|rule| is_share(rule.probability)), "a probability is not from 0 to 1")?;
            ensure(hypotheses.iter().any(|rule| rule.probability > 0.0) || hedge.is_some(), "every probability is 0")?;
            let mut counts = hypotheses.iter().filter_map(|rule| rule.confusion);
            ensure(counts.all(|it| it.is_in_range()), "a count of examples is too large")?;
            let mut scores = score_threshold.iter().chain(&self.score_threshold);
            ensure(scores.all(|&score| is_share(score.into())), "`score_threshold` is not from 0 to 1")?;
        }
        ensure(self.sharpness.is_none_or(|it| (0.01..=100.0).contains(&it)), "`sharpness` is not from 0.01 to 100")?;
        let is_checklist = self.vocabulary == Vocabulary::Relational && self.concepts.len() == 1;
        ensure(self.inspection.is_none() || is_checklist, "only a lone relational rule has `inspection`")?;
        let has_size = self.image_size.is_none_or(|(width, height)| is_size(width, height));
        ensure(has_size, "`image_size` is not a width and a height in pixels")?;
        if let Some(memory) = &self.photos {
            memory.check()?;
            ensure(
                self.vocabulary == Vocabulary::Relational || memory.slopes.is_empty(),
                "only a relational rule has `slopes`",
            )?;
        }
        self.schema.as_ref().map_or(Ok(()), Schema::check)
    }
}
