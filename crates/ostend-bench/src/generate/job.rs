//! Making the papers' data sets.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ostend_base::options::{number, pair, parsed, path, switch, text};

use super::curi::{Curi, Split};
use super::{AnnotatedScenes, Generated, Recipe, Sizes, SuiteWriter, Tasks, USUAL_TASKS, World, relkp};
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
        found.ok_or_else(|| Error::setting(format!("`{name}` is none of {}", NAMES.map(|(_, name)| name).join(", "))))
    }
}

impl fmt::Display for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].1)
    }
}

ostend_base::options! {
    /// How to generate. Whatever is `None` is as in the papers; a setting that the data set has no use for is an error.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct GenerateOptions {
        /// The same seed gives the same files.
        pub seed: u64 = number("N"),
        /// The images' width [default: 240 for CLEVR, 640 for RelKP].
        pub width: Option<u32> = number::<u32>("PIXELS"),
        /// Draw the tasks' images too.
        pub images: bool = switch().under("Tasks"),
        /// The most training and test tasks [default: 100,100].
        pub tasks: Option<(usize, usize)> = pair("TRAIN,TEST").under("Tasks"),
        /// The size of a support set [default: 5,20].
        pub support: Option<(usize, usize)> = pair("POSITIVES,NEGATIVES").under("Tasks"),
        /// The size of a query set [default: 20,80; for curi-eg 100,100].
        pub query: Option<(usize, usize)> = pair("POSITIVES,NEGATIVES").under("Tasks"),
        /// Draw other support sets for the same concepts and queries [default: 0].
        pub support_draw: Option<usize> = number::<usize>("N").under("Tasks"),
        /// iid, boolean, counting, extrinsic, intrinsic, binding-color, compositional, binding-shape, complexity, or
        /// all [default: iid].
        pub split: Option<String> = text("NAME").under("CURI"),
        /// A list of concepts, one a line in CURI's postfix [default: sampled from its grammar].
        pub concepts: Option<PathBuf> = path("FILE").under("CURI"),
        /// A JSON file of the lines that each split trains and tests on [default: by the split's rule].
        pub splits: Option<PathBuf> = path("FILE").under("CURI"),
        /// How many images [default: 2000].
        pub count: Option<usize> = number::<usize>("N").under("Annotated images"),
        /// How many objects an image has [default: 2,10].
        pub objects: Option<RangeInclusive<usize>> = parsed("LEAST,MOST", RANGE, range).under("Annotated images"),
    }
}

const RANGE: &str = "two whole numbers with a comma between them, such as 2,10";

fn range(text: &str) -> Option<RangeInclusive<usize>> {
    text.split_once(',').and_then(|(least, most)| Some(least.parse().ok()?..=most.parse().ok()?))
}

/// Writes a data set into a new or empty folder, or one where the same data set was left unfinished.
pub fn generate(
    benchmark: Benchmark,
    folder: impl AsRef<Path>,
    options: &GenerateOptions,
    control: &Control,
) -> Result<Vec<Generated>> {
    options.check(benchmark)?;
    let (folder, job) = (folder.as_ref(), format!("{benchmark:?} {options:?}"));
    let generated = super::output::whole(folder, &job, || options.write(benchmark, folder, control));
    generated.map_err(|error| if control.is_cancelled() { Error::new(ErrorKind::Cancelled, error) } else { error })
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
            return Err(Error::setting(format!("`{benchmark}` has no use for --{name}; leave it out")));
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
        Err(Error::setting(fault))
    }

    fn recipe(&self, usual: Recipe) -> Recipe {
        let sizes = |(positives, negatives)| Sizes { positives, negatives };
        Recipe {
            support: self.support.map_or(usual.support, sizes),
            query: self.query.map_or(usual.query, sizes),
            support_draw: self.support_draw.unwrap_or_default(),
        }
    }

    fn write(&self, benchmark: Benchmark, folder: &Path, control: &Control) -> Result<Vec<Generated>> {
        let (counts, recipe) = (self.tasks.map_or(USUAL_TASKS, Into::into), self.recipe(Recipe::default()));
        let curi = || {
            control.progress("laying out scenes", 0, None);
            Curi::new(self.concepts.as_deref(), self.splits.as_deref(), self.seed)
        };
        let suites = |folder: &Path, suites: &[(&str, Tasks<'_>)]| -> Result<Vec<Generated>> {
            let width = self.images.then(|| self.width.unwrap_or(suites[0].1.world.size().0));
            let writer = SuiteWriter::new(folder, width)?;
            let wanted = suites.iter().filter(|(_, tasks)| tasks.count > 0);
            wanted.map(|(name, tasks)| Ok(writer.write(name, tasks, control)?)).collect()
        };
        let both = |folder: &Path, [train, test]: [Tasks<'_>; 2]| suites(folder, &[("train", train), ("test", test)]);
        match benchmark {
            Benchmark::ClevrScenes => self.scenes(World::Clevr, folder, control),
            Benchmark::RelkpScenes => self.scenes(World::Relkp, folder, control),
            Benchmark::Relkp => both(folder, relkp::tasks(self.seed, counts, recipe)),
            Benchmark::CuriHans => both(folder, curi()?.confounded(recipe)),
            Benchmark::CuriEg => suites(folder, &[("test", curi()?.enlarged(self.recipe(Recipe::enlarged())))]),
            Benchmark::Curi if self.split.as_deref() == Some("all") => {
                let curi = curi()?;
                let split = |split: Split| both(&folder.join(split.name()), curi.split(split, counts, recipe));
                Ok(Split::ALL.into_iter().map(split).collect::<Result<Vec<_>>>()?.concat())
            }
            Benchmark::Curi => {
                let name = self.split.as_deref().unwrap_or(Split::Iid.name());
                let names = Split::ALL.map(Split::name).join(", ");
                let unknown = || Error::setting(format!("`{name}` is no split; choose all, {names}"));
                let split = Split::named(name).ok_or_else(unknown)?;
                both(folder, curi()?.split(split, counts, recipe))
            }
        }
    }

    fn scenes(&self, world: World, folder: &Path, control: &Control) -> Result<Vec<Generated>> {
        let mut scenes = AnnotatedScenes::new(world, self.seed);
        scenes.width = self.width.unwrap_or(scenes.width);
        scenes.objects = self.objects.clone().unwrap_or(scenes.objects);
        let count = self.count.unwrap_or(2_000);
        scenes.write(folder, count, control)?;
        Ok(vec![Generated { folder: folder.to_owned(), tasks: 0, left_out: 0, images: count }])
    }
}
