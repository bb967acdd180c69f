//! The units of work. A trial's text is its name in the journal, so it tells apart all that can differ.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use ostend_core::Vocabulary;

use super::Suite;
use crate::baseline::Pooling;
use crate::generate::World;

/// What a trial measured, by name.
pub type Figures = BTreeMap<String, f64>;

/// The names of figures. One task's balanced accuracy goes by the task's name.
pub mod measure {
    /// The balanced accuracy of the best rule, fitting or not.
    pub const ACCURACY: &str = "balanced accuracy";
    /// The same with chance for an unsolved task.
    pub const ACC_ALL: &str = "Acc@all";
    /// The same over the solved tasks.
    pub const ACC_SOLVED: &str = "Acc@solved";
    /// The share of tasks solved.
    pub const SOLVED: &str = "solved";
    /// The CPU time of training.
    pub const TRAINING_SECONDS: &str = "training seconds";
    /// The mean CPU time of a test task.
    pub const TASK_MILLISECONDS: &str = "task milliseconds";
    /// COCO's average precisions.
    pub const AP: [&str; 6] = ["AP", "AP50", "AP75", "AP small", "AP medium", "AP large"];

    /// The mean over a condition's trials of the correlation with people's answers.
    pub fn trial_r(condition: &str) -> String {
        format!("{condition} r")
    }

    /// The mean log likelihood of a condition's responses.
    pub fn log_likelihood(condition: &str) -> String {
        format!("{condition} ln P")
    }
}

/// How much wake-sleep may learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learning {
    /// The weights of the primitives.
    Weights,
    /// Library entries too.
    Library,
    /// A recognition network too.
    Network,
}

/// What a person does to a trained model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Removes this attribute.
    Remove(&'static str),
    /// Trains one more round: the control for [`Self::AddCounts`].
    Round,
    /// Adds "how many objects have this value" for each attribute, and trains one more round.
    AddCounts,
}

/// A model made by wake-sleep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Training {
    /// Its vocabulary.
    pub words: Vocabulary,
    /// Its tasks.
    pub suite: Suite,
    /// What it learns.
    pub learning: Learning,
    /// What is done to it afterwards.
    pub change: Option<Change>,
}

impl fmt::Display for Training {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.words, self.suite, ["weights", "library", "network"][self.learning as usize])?;
        match self.change {
            Some(Change::Remove(name)) => write!(f, "-without-{name}"),
            Some(Change::Round) => f.write_str("-another-round"),
            Some(Change::AddCounts) => f.write_str("-with-counts"),
            None => Ok(()),
        }
    }
}

/// An extractor for one kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detector {
    /// The one that Ostend comes with.
    Bundled(World),
    /// Trained with the dense head.
    Dense(World),
    /// Trained with the Pix2Seq head.
    Pix2Seq(World),
}

impl Detector {
    /// The pictures that it reads.
    pub fn world(self) -> World {
        let (Self::Bundled(world) | Self::Dense(world) | Self::Pix2Seq(world)) = self;
        world
    }
}

impl fmt::Display for Detector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bundled(World::Clevr) => f.write_str("clevr"),
            Self::Bundled(World::Relkp) => f.write_str("shapes"),
            Self::Dense(world) => write!(f, "{world}-dense"),
            Self::Pix2Seq(world) => write!(f, "{world}-pix2seq"),
        }
    }
}

/// One measurement, which is repeated for each seed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trial {
    /// Learns a rule for each test task.
    Rules {
        /// The vocabulary.
        words: Vocabulary,
        /// The model, if any.
        model: Option<Training>,
        /// The tasks.
        test: Suite,
        /// What reads them, if they are images.
        detector: Option<Detector>,
    },
    /// Trains and scores CURI-B.
    Baseline {
        /// Its training tasks.
        train: Suite,
        /// Its test tasks.
        test: Suite,
        /// How it pools a scene.
        pooling: Pooling,
        /// An attribute that it does not see.
        hidden: Option<&'static str>,
    },
    /// Scores an extractor.
    Extractor(Detector),
    /// Learns the concepts about photos.
    Coco {
        /// The suite.
        tasks: PathBuf,
        /// The true boxes; with none, DETR finds them.
        annotations: Option<PathBuf>,
    },
    /// Scores a model of alien figures against people.
    Alien {
        /// People's answers or drawings, as published.
        responses: PathBuf,
        /// A bundled model.
        model: &'static str,
        /// Fit it to the first experiment, and hold out the second.
        fitted: bool,
    },
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules { words, model, test, detector } => {
                let learner = model.as_ref().map_or_else(|| words.to_string(), Training::to_string);
                write!(f, "{learner} on {test}")?;
                detector.map_or(Ok(()), |detector| write!(f, " through {detector}"))
            }
            Self::Baseline { train, test, pooling, hidden } => {
                write!(f, "CURI-B ({}) from {train} on {test}", pooling_name(*pooling))?;
                hidden.map_or(Ok(()), |hidden| write!(f, " without {hidden}"))
            }
            Self::Extractor(detector) => write!(f, "extractor {detector}"),
            Self::Coco { annotations: Some(_), .. } => f.write_str("COCO from annotations"),
            Self::Coco { annotations: None, .. } => f.write_str("COCO from pixels"),
            Self::Alien { responses, model, fitted } => {
                let file = responses.file_stem().unwrap_or_default().display();
                write!(f, "alien {model}{} on {file}", if *fitted { ", fitted," } else { "" })
            }
        }
    }
}

pub(super) fn pooling_name(pooling: Pooling) -> &'static str {
    ["concatenation", "average", "relation", "transformer"][pooling as usize]
}
