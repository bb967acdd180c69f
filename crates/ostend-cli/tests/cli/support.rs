//! A scratch folder to run the command in, and made-up scenes.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

/// An empty working folder with a cache of its own.
pub struct Sandbox(tempfile::TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_lines(&self, name: &str, lines: &[Value]) {
        self.write(name, lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Spaces part the words of `line`, except between single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ostend"));
        for (index, part) in line.split('\'').enumerate() {
            if index % 2 == 1 {
                command.arg(part)
            } else {
                command.args(part.split_whitespace())
            };
        }
        command.current_dir(self.0.path()).env("OSTEND_CACHE_DIR", self.path(".cache"));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn succeeds(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(0), "{line}\n{}", ran.err);
        ran
    }

    /// Asserts exit code 1, with a message that holds each of `words`.
    #[track_caller]
    pub fn fails(&self, line: &str, words: &[&str]) {
        let ran = self.run(line);
        assert_eq!(ran.code, Some(1), "{line}\n{}", ran.err);
        assert!(ran.err.contains("error: ") && words.iter().all(|word| ran.err.contains(word)), "{line}\n{}", ran.err);
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Endless scenes of two to four objects, each with a `kind` and a `coat`.
pub fn scenes(seed: u64) -> impl Iterator<Item = Value> {
    let mut random = Pcg64::seed_from_u64(seed);
    (0..).map(move |index| {
        let count = random.random_range(2..=4_u32);
        let object = |_| {
            let [x, y] = [(); 2].map(|()| random.random_range(0..180_u32));
            let (kind, coat) = (["cat", "dog", "fox"].choose(&mut random), ["tan", "grey", "pied"].choose(&mut random));
            json!({"box": [x, y, x + 20, y + 20], "attributes": {"kind": kind, "coat": coat}})
        };
        let objects: Vec<_> = (0..count).map(object).collect();
        json!({"id": format!("s{seed}-{index}"), "width": 200, "height": 200, "objects": objects})
    })
}

/// `each` positive scenes, then as many negative ones.
pub fn examples(seed: u64, each: usize, concept: impl Fn(&Value) -> bool) -> Vec<Value> {
    let concept = &concept;
    let class =
        |label| scenes(seed).filter(move |it| concept(it) == label).take(each).map(move |it| labelled(it, label));
    class(true).chain(class(false)).collect()
}

/// An object of a class, by its centre and its sides.
pub fn thing(class: &str, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> Value {
    json!({"box": [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0], "attributes": {"class": class}})
}

/// A scene of 1000 by 1000.
pub fn scene(id: impl ToString, objects: Vec<Value>) -> Value {
    json!({"id": id.to_string(), "width": 1000, "height": 1000, "version": 2, "objects": objects})
}

pub fn labelled(mut scene: Value, label: impl Into<Value>) -> Value {
    scene["label"] = label.into();
    scene
}

pub fn objects(scene: &Value) -> &[Value] {
    scene["objects"].as_array().unwrap()
}

pub fn has_kind(scene: &Value, kind: &str) -> bool {
    objects(scene).iter().any(|object| object["attributes"]["kind"] == kind)
}

pub fn has_tan_dog(scene: &Value) -> bool {
    objects(scene).iter().any(|object| object["attributes"] == json!({"kind": "dog", "coat": "tan"}))
}

pub const TAN_DOG: &str = "some x: kind(x) = dog and coat(x) = tan";

/// The field of each line.
pub fn column(lines: &[Value], field: &str) -> Vec<Value> {
    lines.iter().map(|line| line[field].clone()).collect()
}
