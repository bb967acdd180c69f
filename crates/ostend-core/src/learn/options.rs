//! What learning assumes, and what may stop it.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use ostend_base::options::{Form, number, one_of, opened, parsed, seconds, switch, text};

use crate::{Control, Dataset, Definitions, Error, LoadOptions, Loader, Model, Result, Vocabulary};

/// The words for how negatives were picked.
const NEGATIVES: &[(&str, Negatives)] = &[("near", Negatives::NearMisses), ("random", Negatives::Random)];

ostend_base::options! {
    /// How [`learn`](crate::learn) works. Start from the default and set fields.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct LearnOptions {
        /// Take the examples as good ones, and write a checklist of what always holds of them.
        pub inspect: bool = switch(),
        /// Unlabelled images or scenes like those that the rule will meet [default: the annotations' other images, the model's, or made up].
        pub pool: Option<Dataset> = opened("P", read_pool),
        /// Do not take the annotations' other images as the pool.
        pub no_pool: bool = switch(),
        /// What `train` learnt from other tasks.
        pub model: Option<Model> = opened("DIR", |folder| Model::load(folder)),
        /// Words or phrases that photos or their objects may show, as in "rust, leaf miner".
        pub words: Vec<String> = text("PHRASES").with_commas(),
        /// An attribute, value, definition or word that no rule or rival may use; for photos, a phrase, shows, likeness, odd or objects.
        pub forbid: Vec<String> = text("NAME"),
        /// How the negatives were picked: near the positives, or at random [default: a relational model's, or estimated].
        pub negatives: Option<Negatives> = one_of("HOW", NEGATIVES),
        /// The share of wrong labels, from 0 to under 0.5 [default: estimated].
        pub noise: Option<f64> = number::<f64>("RATE").within(0.0..0.5, "a share from 0 to under 0.5"),
        /// Ignore a detector's boxes under this score [default: inferred].
        pub score_threshold: Option<f32> = number::<f32>("SCORE").within(0.0..=1.0, "a score from 0 to 1"),
        /// Give the cheapest rule that fits, with no size principle: quicker, and less accurate.
        pub cheapest: bool = switch(),
        /// The work allowed for each task, in candidates, such as 1e9; the result repeats exactly.
        pub budget: Option<u64> = number::<u64>("N").at_least_one(),
        /// Stop each task's search after this long, and keep the best rule so far.
        pub time_limit: Option<Duration> = seconds(),
        /// The seed of everything random.
        pub seed: u64 = number("N"),
        /// The words of rules: relational, or the paper's pix2code [default: the model's, or relational].
        pub vocabulary: Vocabulary = vocabulary(),
        /// Add a predicate, as in 'on(x, y) = above(x, y) and overlaps(x, y)'.
        pub definitions: Definitions = definition(),
    }
    {
        /// Compare photos only as wholes, not patch by patch. The rule is less accurate, and runs on a gallery's photos at once.
        pub hasty: bool,
    }
}

pub(crate) fn vocabulary() -> Form<Vocabulary> {
    parsed("V", "relational or pix2code", |it| it.parse().ok()).under("Language")
}

pub(crate) fn definition() -> Form<String> {
    text("TEXT").named("define").under("Language")
}

fn read_pool(path: &Path) -> Result<Dataset> {
    Loader::new(&LoadOptions::default(), &Control::new())?.read_pool(path)
}

/// How the negative examples were picked, which decides how much they say about a rule's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Negatives {
    /// To be close to the positives, as people pick them.
    NearMisses,
    /// At random from all scenes that are not examples.
    Random,
}

impl FromStr for Negatives {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        let known = NEGATIVES.iter().find(|(name, _)| *name == word).map(|&(_, negatives)| negatives);
        known.ok_or_else(|| Error::setting(format!("negatives are `near` or `random`, not `{word}`")))
    }
}

impl Negatives {
    /// How many random negatives these are worth.
    pub(crate) fn k(self) -> f32 {
        match self {
            Self::NearMisses => ostend_library::DEFAULT_K,
            Self::Random => ostend_library::RANDOM_K,
        }
    }
}

impl LearnOptions {
    /// The vocabulary in force: a model's takes the place of the default.
    pub(crate) fn vocabulary_with(&self, model: Option<&Model>) -> Result<Vocabulary> {
        let Some(model) = model else { return Ok(self.vocabulary) };
        if self.vocabulary != Vocabulary::default() {
            model.check_vocabulary(self.vocabulary)?;
        }
        Ok(model.vocabulary())
    }
}
