//! Examples that bring along how they were learnt from, so that `learn` finds the same rule again.
//!
//! They are a scene file whose first line has a further field, `lesson`.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ostend_scene::{Error as FileError, SceneReader, Schema, is_image};
use ostend_vision::Identity;
use ostend_vision::sight::{Checkpoints, Sight};
use serde::{Deserialize, Serialize};

use super::dataset::Images;
use crate::{Control, Dataset, Extractor, LearnOptions, Loader, Model, Negatives, Result, Vocabulary};

const VERSION: u64 = 1;
const FIELD: &str = r#","lesson":"#;
/// A line of a scene file may have 64 MiB.
const MOST_BYTES: usize = 56 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    version: u64,
    schema: Schema,
    /// Where the ids start from.
    folder: PathBuf,
    extractor: Option<Identity>,
    checkpoints: Checkpoints,
    model: Option<PathBuf>,
    inspect: bool,
    words: Vec<String>,
    forbid: Vec<String>,
    define: Vec<String>,
    vocabulary: Option<String>,
    negatives_are_random: Option<bool>,
    noise: Option<f64>,
    score_threshold: Option<f32>,
    cheapest: bool,
    budget: Option<u64>,
    seed: u64,
    /// As a scene file.
    pool: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Lesson {
    path: PathBuf,
    stored: Stored,
    pool: Option<Dataset>,
}

impl Dataset {
    /// Writes these examples as a scene file that also holds `options`, for [`learn`](crate::learn) to take where it is given
    /// none. Ids are paths from `folder`, and `model` is where the options' model lies.
    pub fn write_lesson(
        &self,
        options: &LearnOptions,
        (folder, model): (&Path, Option<&Path>),
        mut out: impl Write,
    ) -> Result<()> {
        let text = |scenes: &Self| {
            let mut bytes = Vec::new();
            scenes.write_scenes(&mut bytes).map(|()| String::from_utf8_lossy(&bytes).into_owned())
        };
        let mut stored = Stored {
            version: VERSION,
            schema: self.detailed_schema().clone(),
            folder: folder.to_owned(),
            extractor: self.extractor().and_then(Extractor::identity).cloned(),
            checkpoints: self.sight().checkpoints().clone(),
            model: model.filter(|_| options.model.is_some()).map(std::path::absolute).transpose()?,
            inspect: options.inspect,
            words: options.words.clone(),
            forbid: options.forbid.clone(),
            define: options.definitions.written.clone(),
            vocabulary: Some(options.vocabulary.to_string()),
            negatives_are_random: options.negatives.map(|it| it == Negatives::Random),
            noise: options.noise,
            score_threshold: options.score_threshold,
            cheapest: options.cheapest,
            budget: options.budget,
            seed: options.seed,
            pool: options.pool.as_ref().map(text).transpose()?,
        };
        // Its quotation marks are escaped.
        stored.pool.take_if(|it| it.len() > MOST_BYTES / 2);
        let (scenes, lesson) = (text(self)?, serde_json::to_string(&stored).map_err(std::io::Error::from)?);
        Ok(scenes.split_once("}\n").map_or(Ok(()), |(first, rest)| write!(out, "{first}{FIELD}{lesson}}}\n{rest}"))?)
    }
}

impl Loader {
    /// Gives examples the schema, images, extractor and options of any lesson in their file.
    pub(super) fn take_lesson(&self, path: &Path, examples: &mut Dataset) -> Result<()> {
        let Some(mut stored) = read(path)? else { return Ok(()) };
        if *self.sight.checkpoints() == Checkpoints::default() && stored.checkpoints != Checkpoints::default() {
            examples.sight = Some(Sight::new(stored.checkpoints.clone(), self.sight.cache().cloned()));
        }
        if let Some(identity) = stored.extractor.as_ref().filter(|_| examples.extractor.is_none()) {
            let opened = ostend_vision::reopen(identity, &self.control).inspect_err(|error| self.control.warn(error));
            let seeing =
                |it: Extractor| it.named_objects().map_or(it, |names| Extractor::photos(&names, &examples.sight()));
            examples.extractor = opened.ok().map(seeing);
        }
        let image = |at: usize| {
            let own = stored.folder.join(&examples.detailed_scenes()[at].id);
            Some(own).filter(|it| is_image(it) && it.is_file()).or_else(|| examples.image(at))
        };
        examples.images = Images::Listed((0..examples.len()).map(image).collect());
        if self.reader.schema().is_none() {
            examples.conform(&stored.schema);
        }
        let pool = |text: String| {
            let (set, _) = SceneReader::new(path, Cursor::new(text), examples.detailed_schema()).read_all()?;
            Ok::<_, FileError>(Dataset::of(set, Images::ById(stored.folder.clone()), examples.extractor(), Some(path)))
        };
        let pool = stored.pool.take().map(pool).transpose()?;
        examples.lesson = Some(Arc::new(Lesson { path: path.to_owned(), stored, pool }));
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<Stored>> {
    #[derive(Deserialize)]
    struct Line {
        lesson: Option<Stored>,
    }
    let mut line = String::new();
    let file = File::open(path).ok().filter(|_| path.is_file() && path.extension().is_some_and(|it| it == "jsonl"));
    if file.is_none_or(|it| BufReader::new(it.take(MOST_BYTES as u64)).read_line(&mut line).is_err())
        || !line.contains(FIELD)
    {
        return Ok(None);
    }
    let refuse = |error| FileError::json(path, &error).cure("export it again, or remove its `lesson`");
    let Some(stored) = serde_json::from_str::<Line>(line.trim_start_matches('\u{feff}')).map_err(refuse)?.lesson else {
        return Ok(None);
    };
    if stored.version > VERSION {
        return Err(FileError::newer_version(path, stored.version, VERSION).into());
    }
    stored.schema.check().map_err(|cause| FileError::new(path, cause).at("the schema of its `lesson`"))?;
    Ok(Some(stored))
}

impl Lesson {
    /// The options, with the lesson's where they give none.
    pub fn under(&self, given: &LearnOptions, control: &Control) -> Result<LearnOptions> {
        let (stored, mut options) = (&self.stored, given.clone());
        control
            .note(format_args!("{} brings the studio's pool and settings; a flag replaces one", self.path.display()));
        options.pool = options.pool.or_else(|| self.pool.clone().filter(|_| !given.no_pool));
        options.model = options.model.map(Ok).or_else(|| stored.model.as_ref().map(Model::load)).transpose()?;
        for (list, taught) in [
            (&mut options.words, &stored.words),
            (&mut options.forbid, &stored.forbid),
            (&mut options.definitions.written, &stored.define),
        ] {
            if list.is_empty() {
                list.clone_from(taught);
            }
        }
        if let Some(name) = stored.vocabulary.as_ref().filter(|_| given.vocabulary == Vocabulary::default()) {
            options.vocabulary = name.parse().map_err(|cause| FileError::new(&self.path, cause))?;
        }
        let negatives =
            stored.negatives_are_random.map(|it| if it { Negatives::Random } else { Negatives::NearMisses });
        options.negatives = given.negatives.or(negatives);
        (options.inspect, options.cheapest) = (given.inspect || stored.inspect, given.cheapest || stored.cheapest);
        (options.noise, options.budget) = (given.noise.or(stored.noise), given.budget.or(stored.budget));
        options.score_threshold = given.score_threshold.or(stored.score_threshold);
        options.seed = if given.seed == 0 { stored.seed } else { given.seed };
        ostend_base::options::Options::check(&options).map(|()| options)
    }
}
