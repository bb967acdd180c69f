//! Making the papers' data sets.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ostend_bench::generate::curi::{Curi, Split};
use ostend_bench::generate::{AnnotatedScenes, Recipe, Sizes, SuiteWriter, Tasks, World, relkp};
use serde::Serialize;

use crate::{Control, Error, ErrorKind, Result};

/// The most positives, and the most negatives, of a support or query set.
const MAX_EXAMPLES: usize = 2_000;
const MAX_SCENES: usize = 1_000_000;

/// What [`generate`] can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Benchmark {
    /// Relational concepts about Kandinsky figures.
    Relkp,
    /// Concepts about CLEVR scenes, in one or all of nine splits.
    Curi,
    /// Two concepts learnt on 2 to 5 objects and tested on 5, 8 and 10.
    CuriEg,
    /// A concept whose support positives are all cyan, and eight to train on.
    CuriHans,
    /// Annotated CLEVR images, for training an extractor.
    ClevrScenes,
    /// Annotated Kandinsky figures, for training an extractor.
    RelkpScenes,
}

const NAMES: [(Benchmark, &str); 6] = [
    (Benchmark::Relkp, "relkp"),
    (Benchmark::Curi, "curi"),
    (Benchmark::CuriEg, "curi-eg"),
    (Benchmark::CuriHans, "curi-hans"),
    (Benchmark::ClevrScenes, "clevr-scenes"),
    (Benchmark::RelkpScenes, "relkp-scenes"),
];

impl FromStr for Benchmark {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|(_, known)| *known == name).map(|(benchmark, _)| *benchmark);
        found.ok_or_else(|| setting(format!("`{name}` is none of {}", NAMES.map(|(_, name)| name).join(", "))))
    }
}

impl fmt::Display for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

/// How to generate. Whatever is `None` is as in the papers; a setting that the data set has no use for is an error.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// The same seed gives the same files.
    pub seed: u64,
    /// Draw the tasks' images too.
    pub images: bool,
    /// The images' width in pixels.
    pub width: Option<u32>,
    /// One of CURI's splits by name, or `all`; `iid` by default.
    pub split: Option<String>,
    /// A list of CURI's concepts; else they are sampled from its grammar.
    pub concepts: Option<PathBuf>,
    /// A file of the concepts that each split trains and tests on; else the split's rule picks them.
    pub splits: Option<PathBuf>,
    /// The most training and test tasks; 100 of each by default.
    pub tasks: Option<(usize, usize)>,
    /// The positives and negatives of a support set.
    pub support: Option<(usize, usize)>,
    /// The positives and negatives of a query set.
    pub query: Option<(usize, usize)>,
    /// Another number gives other support sets for the same concepts and queries.
    pub support_draw: Option<usize>,
    /// How many annotated scenes; 2,000 by default.
    pub count: Option<usize>,
    /// How many objects an annotated scene has.
    pub objects: Option<RangeInclusive<usize>>,
}

/// One suite, or one folder of annotated scenes, that was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Generated {
    /// Where it is.
    pub folder: PathBuf,
    /// Its tasks.
    pub tasks: usize,
    /// The concepts that held, or failed, too rarely to make a task of.
    pub left_out: usize,
    /// The images drawn for it.
    pub images: usize,
}

/// Writes a data set into a new or empty folder.
pub fn generate(
    benchmark: Benchmark,
    folder: impl AsRef<Path>,
    options: &GenerateOptions,
    control: &Control,
) -> Result<Vec<Generated>> {
    options.check(benchmark)?;
    let generated = Job { options, control }.run(benchmark, folder.as_ref());
    generated.map_err(|error| if control.is_cancelled() { Error::new(ErrorKind::Cancelled, error) } else { error })
}

fn setting(message: String) -> Error {
    Error::new(ErrorKind::Setting, message)
}

impl GenerateOptions {
    fn check(&self, benchmark: Benchmark) -> Result<()> {
        use Benchmark::{ClevrScenes, Curi, Relkp, RelkpScenes};
        let is_scenes = matches!(benchmark, ClevrScenes | RelkpScenes);
        let settings = [
            ("split", self.split.is_some(), benchmark == Curi),
            ("splits", self.splits.is_some(), benchmark == Curi),
            ("concepts", self.concepts.is_some(), !is_scenes && benchmark != Relkp),
            ("tasks", self.tasks.is_some(), matches!(benchmark, Curi | Relkp)),
            ("support", self.support.is_some(), !is_scenes),
            ("query", self.query.is_some(), !is_scenes),
            ("support-draw", self.support_draw.is_some(), !is_scenes),
            ("count", self.count.is_some(), is_scenes),
            ("objects", self.objects.is_some(), is_scenes),
        ];
        if let Some((name, ..)) = settings.iter().find(|(_, is_given, applies)| *is_given && !applies) {
            return Err(setting(format!("`{benchmark}` has no use for --{name}; leave it out")));
        }
        let is_sound = |(positives, negatives)| (1..=MAX_EXAMPLES).contains(&positives) && negatives <= MAX_EXAMPLES;
        let fault = if self.width.is_some() && !self.images && !is_scenes {
            "--width is that of images; add --images".to_owned()
        } else if self.splits.is_some() && self.concepts.is_none() {
            "--splits names lines of a concept list; give that with --concepts".to_owned()
        } else if !self.support.into_iter().chain(self.query).all(is_sound) {
            format!("a support or query set has 1 to {MAX_EXAMPLES} positives and up to {MAX_EXAMPLES} negatives")
        } else if self.tasks == Some((0, 0)) {
            "--tasks 0,0 asks for nothing; give at least one training or test task".to_owned()
        } else if self.count.is_some_and(|count| !(1..=MAX_SCENES).contains(&count)) {
            format!("--count is from 1 to {MAX_SCENES}")
        } else {
            return Ok(());
        };
        Err(setting(fault))
    }

    fn recipe(&self, usual: Recipe) -> Recipe {
        let sizes = |(positives, negatives)| Sizes { positives, negatives };
        Recipe {
            support: self.support.map_or(usual.support, sizes),
            query: self.query.map_or(usual.query, sizes),
            support_draw: self.support_draw.unwrap_or_default(),
        }
    }
}

struct Job<'a> {
    options: &'a GenerateOptions,
    control: &'a Control,
}

impl Job<'_> {
    fn run(&self, benchmark: Benchmark, folder: &Path) -> Result<Vec<Generated>> {
        let options = self.options;
        let (counts, recipe) = (options.tasks.unwrap_or((100, 100)).into(), options.recipe(Recipe::default()));
        let both =
            |folder: &Path, [train, test]: [Tasks<'_>; 2]| self.suites(folder, &[("train", &train), ("test", &test)]);
        match benchmark {
            Benchmark::ClevrScenes => self.scenes(World::Clevr, folder),
            Benchmark::RelkpScenes => self.scenes(World::Relkp, folder),
            Benchmark::Relkp => both(folder, relkp::tasks(options.seed, counts, recipe)),
            Benchmark::CuriHans => both(folder, self.curi()?.confounded(recipe)),
            Benchmark::CuriEg => {
                self.suites(folder, &[("test", &self.curi()?.enlarged(options.recipe(Recipe::enlarged())))])
            }
            Benchmark::Curi if options.split.as_deref() == Some("all") => {
                let curi = self.curi()?;
                let split = |split: Split| both(&folder.join(split.name()), curi.split(split, counts, recipe));
                Ok(Split::ALL.into_iter().map(split).collect::<Result<Vec<_>>>()?.concat())
            }
            Benchmark::Curi => {
                let name = options.split.as_deref().unwrap_or(Split::Iid.name());
                let split = Split::named(name).ok_or_else(|| {
                    setting(format!("`{name}` is no split; choose all, {}", Split::ALL.map(Split::name).join(", ")))
                })?;
                both(folder, self.curi()?.split(split, counts, recipe))
            }
        }
    }

    fn curi(&self) -> Result<Curi> {
        self.control.progress("laying out scenes", 0, None);
        let GenerateOptions { concepts, splits, seed, .. } = self.options;
        Ok(match concepts {
            Some(concepts) => Curi::read(concepts, splits.as_deref(), *seed)?,
            None => Curi::sampled(*seed),
        })
    }

    fn suites(&self, folder: &Path, suites: &[(&str, &Tasks<'_>)]) -> Result<Vec<Generated>> {
        let width = self.options.images.then(|| self.options.width.unwrap_or(suites[0].1.world.size().0));
        let writer = SuiteWriter::new(folder, width)?;
        let write = |&(name, tasks): &(&str, &Tasks<'_>)| {
            let folder = folder.join(name);
            let written = writer.write(name, tasks, &|done, total| self.advance(&folder, done, total))?;
            Ok(Generated { folder, tasks: written.tasks, left_out: written.left_out, images: written.images })
        };
        suites.iter().filter(|(_, tasks)| tasks.count > 0).map(write).collect()
    }

    fn scenes(&self, world: World, folder: &Path) -> Result<Vec<Generated>> {
        let mut scenes = AnnotatedScenes::new(world, self.options.seed);
        scenes.width = self.options.width.unwrap_or(scenes.width);
        scenes.objects = self.options.objects.clone().unwrap_or(scenes.objects);
        let count = self.options.count.unwrap_or(2_000);
        scenes.write(folder, count, &|done, total| self.advance(folder, done, total))?;
        Ok(vec![Generated { folder: folder.to_owned(), tasks: 0, left_out: 0, images: count }])
    }

    fn advance(&self, folder: &Path, done: usize, total: usize) -> bool {
        self.control.progress(&format!("generating {}", folder.display()), done as u64, Some(total as u64));
        !self.control.is_cancelled()
    }
}
