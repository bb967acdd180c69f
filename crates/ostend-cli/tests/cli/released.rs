//! What release 1 stored still opens and gives its answers, and its commands and flags are still there.
//!
//! `tests/released/README.md` describes the data. Later releases may add fields, commands and flags.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::support::Sandbox;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");
const GOLDEN_MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ostend-library/tests/golden/model-v1");
const TOLERANCE: f64 = 1e-4;
/// A network's boxes are rounded to hundredths of a pixel, and another processor may round the other way.
const BOX_TOLERANCE: f64 = 0.011;
/// Names that were the user's own in release 1. Once the language has such a word, a rule may show it in quotes.
const LATER_WORDS: [&str; 4] = ["aspect", "score", "iou", "scene"];

/// English that has been mended since, as release 1 had it and as it is now.
const REWORDED: [(&str, &str); 5] = [
    (
        "an object that has an aspect of 9, and there is a scene object",
        "a scene object and an object that has an aspect of 9",
    ),
    (" object, and there is a", " object and a"),
    ("Every object does not have the coat pied", "There is no pied object"),
    ("every object is not in row 6", "there is no object that is in row 6"),
    ("has an area less than 0.03", "covers less than 3% of the image"),
];

/// A command line, which must succeed, and what release 1 printed for it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    run: String,
    values: Option<Value>,
    #[serde(default)]
    fields: BTreeSet<String>,
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    copy(Path::new(RELEASED), &sandbox.path(""));
    sandbox
}

fn unquoted(text: &str) -> String {
    LATER_WORDS.iter().fold(text.to_owned(), |text, word| text.replace(&format!("\"{word}\""), word))
}

fn reworded(text: &str) -> String {
    REWORDED.iter().fold(unquoted(text), |text, (old, new)| text.replace(old, new))
}

fn is_same_box(old: &Value, new: &Value) -> bool {
    let edges = |bounds| <[f64; 4]>::deserialize(bounds).ok();
    edges(old).zip(edges(new)).is_some_and(|(old, new)| (0..4).all(|at| (old[at] - new[at]).abs() <= BOX_TOLERANCE))
}

/// Release 1 gave the first object that broke a rule. The others and the nearest miss may stand beside what it gave.
fn says_more(field: &str, old: &Value, new: &Value) -> bool {
    let parts = |value: &Value| match value {
        Value::String(text) => Vec::from_iter(
            reworded(text).split([' ', ',', ';']).map(str::to_owned).filter(|it| !it.is_empty() && it != "and"),
        ),
        other => other.as_array().into_iter().flatten().map(Value::to_string).collect(),
    };
    let mut new = parts(new).into_iter();
    matches!(field, "why" | "objects") && parts(old).iter().all(|old| new.any(|new| new == *old))
}

/// Whether it is a library's weight or an alien model's parameter, of which later releases may list more.
fn is_setting(item: &Value) -> bool {
    item["fixed"].is_boolean() || item["free"].is_boolean()
}

/// The first thing in `old` that `new` lacks or gives otherwise.
fn loss(old: &Value, new: &Value) -> Option<String> {
    let is_kept = match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let is_explanation = old.contains_key("why") && old["label"] != true;
            return old.iter().find_map(|(key, old)| match new.get(key) {
                Some(new) if key == "box" && is_same_box(old, new) => None,
                Some(new) if is_explanation && says_more(key, old, new) => None,
                Some(new) => loss(old, new).map(|loss| format!(".{key}{loss}")),
                None => Some(format!(".{key} is gone")),
            });
        }
        (Value::Array(old), Value::Array(new)) if old.first().is_some_and(is_setting) => {
            let by_name = |list: &[Value]| list.iter().map(|it| (it["name"].to_string(), it.clone())).collect();
            return loss(&by_name(old), &by_name(new));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let mut pairs = old.iter().zip(new).enumerate();
            return pairs.find_map(|(at, (old, new))| loss(old, new).map(|loss| format!("[{at}]{loss}")));
        }
        (Value::Array(old), Value::Array(new)) => return Some(format!(" had {} items, now {}", old.len(), new.len())),
        (Value::Number(old), Value::Number(new)) if old.is_f64() => {
            let [old, new] = [old, new].map(|number| number.as_f64().unwrap());
            (old - new).abs() <= TOLERANCE * old.abs().max(1.0)
        }
        (Value::String(old), Value::String(new)) => unquoted(old) == unquoted(new) || reworded(old) == unquoted(new),
        _ => old == new,
    };
    (!is_kept).then(|| format!(" was {old}, now {new}"))
}

/// The path of every field, such as `.concepts.rule`, through lists.
fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    let inner = match value {
        Value::Object(object) => object.iter().flat_map(|(key, it)| fields(it, &format!("{path}.{key}"))).collect(),
        Value::Array(items) => items.iter().flat_map(|item| fields(item, path)).collect(),
        _ => Vec::new(),
    };
    inner.into_iter().chain([path.to_owned()]).collect()
}

impl Step {
    fn fault(&self, sandbox: &Sandbox) -> Option<String> {
        let ran = sandbox.run(&self.run);
        if ran.code != Some(0) {
            return Some(ran.err);
        }
        if self.values.is_none() && self.fields.is_empty() {
            return None;
        }
        let printed: Value =
            serde_json::Deserializer::from_str(&ran.out).into_iter::<Value>().map(Result::unwrap).collect();
        let lost = self.fields.difference(&fields(&printed, "")).next().map(|field| format!("{field} is gone"));
        lost.or_else(|| loss(self.values.as_ref()?, &printed))
    }
}

#[track_caller]
fn assert_answers(sandbox: &Sandbox, group: &str) {
    let steps = sandbox.read(&format!("answers/{group}.jsonl"));
    assert!(!steps.is_empty());
    let steps = steps.lines().map(|line| serde_json::from_str::<Step>(line).unwrap());
    let faults: Vec<_> = steps.filter_map(|step| Some(format!("{}\n    {}", step.run, step.fault(sandbox)?))).collect();
    assert!(faults.is_empty(), "release 1 answered otherwise:\n{}", faults.join("\n"));
}

#[test]
fn rule_files_give_their_answers() {
    assert_answers(&sandbox(), "rules");
}

#[test]
fn stored_names_stay_the_users_when_the_language_gains_words() {
    assert_answers(&sandbox(), "words");
}

#[test]
fn typed_rules_keep_their_meaning() {
    assert_answers(&sandbox(), "typed");
}

#[test]
fn models_keep_their_entries_weights_and_revisions_and_serve_learning() {
    let sandbox = sandbox();
    copy(Path::new(GOLDEN_MODEL), &sandbox.path("models/golden"));
    assert_answers(&sandbox, "models");
}

#[test]
fn scene_files_and_task_files_hold_the_same_scenes() {
    assert_answers(&sandbox(), "scenes");
}

#[test]
fn a_trained_extractor_finds_the_same_objects_and_its_rule_knows_it() {
    assert_answers(&sandbox(), "extractor");
}

#[test]
fn alien_models_predict_the_same() {
    assert_answers(&sandbox(), "alien");
}

#[test]
fn json_output_keeps_its_field_names() {
    assert_answers(&sandbox(), "fields");
}

/// An entry's key holds the version of Ostend, so a later one need not use it.
#[test]
fn an_old_cache_is_counted_changes_no_answer_and_is_cleared() {
    let sandbox = sandbox();
    copy(&sandbox.path("cache"), &sandbox.path(".cache"));
    let entries = || sandbox.succeeds("cache --json").json()["entries"].take();
    assert_eq!(entries(), 8);
    assert_answers(&sandbox, "extractor");
    sandbox.succeeds("cache clear");
    assert_eq!(entries(), 0);
}

#[test]
fn only_added_fields_and_rounding_pass_for_the_same_answer() {
    let parse = |text| serde_json::from_str::<Value>(text).unwrap();
    let old = parse(r#"{"a": [0.5, "b", null]}"#);
    assert_eq!(loss(&old, &parse(r#"{"a": [0.50001, "b", null], "new": 1}"#)), None);
    for new in [r#"{"a": [0.501, "b", null]}"#, r#"{"a": [0.5, "c", null]}"#, r#"{"a": [0.5, "b"]}"#, "{}"] {
        assert!(loss(&old, &parse(new)).is_some(), "{new}");
    }
}

/// What the help says that a command and those under it accept, in the words of `commands.txt`.
fn facts(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let help = sandbox.succeeds(&format!("{} -h", command.trim_start_matches("ostend"))).out;
    let (mut found, mut section, mut position) = (vec![command.to_owned()], "", 0);
    // Deeper lines go on with the entry above them.
    let help = help.replace("\n       ", "  ");
    for entry in help.lines() {
        if !entry.starts_with(' ') {
            section = entry;
            continue;
        }
        let (head, about) = entry.trim().split_once("  ").unwrap_or((entry.trim(), ""));
        let (subject, mut said) = match section {
            "Commands:" if head != "help" => {
                found.extend(facts(sandbox, &format!("{command} {head}")));
                continue;
            }
            "Arguments:" => {
                position += 1;
                let said = [(true, String::new()), (head.starts_with('['), " may be left out".into())];
                (format!("argument {position}"), said.to_vec())
            }
            _ if head.starts_with('-') => {
                let long = head.split([' ', '[', '=', '.']).find(|word| word.starts_with("--")).unwrap_or(head);
                let said = [
                    (!head.starts_with("--"), format!(" is also {}", &head[..2])),
                    (head.contains('<'), " takes a value".into()),
                    (!head.contains('<') || head.contains('['), " stands alone".into()),
                ];
                (long.to_owned(), said.to_vec())
            }
            _ => continue,
        };
        said.push((head.contains("..."), " takes several".into()));
        let about = about.split_whitespace().collect::<Vec<_>>().join(" ");
        let choices = about.split_once("[possible values: ").and_then(|(_, rest)| rest.split(']').next());
        said.extend(choices.iter().flat_map(|list| list.split(", ")).map(|choice| (true, format!(" may be {choice}"))));
        found
            .extend(said.into_iter().filter(|(holds, _)| *holds).map(|(_, fact)| format!("{command} {subject}{fact}")));
    }
    found
}

#[test]
fn every_command_argument_and_flag_is_still_there() {
    let now = facts(&Sandbox::new(), "ostend");
    let released = include_str!("../released/commands.txt").lines();
    let lost: Vec<_> = released.filter(|fact| !now.iter().any(|kept| kept == fact)).collect();
    assert!(lost.is_empty(), "no longer so: {lost:#?}");
}

#[test]
fn the_command_runs_as_a_function() {
    let _: fn(std::env::ArgsOs) -> u8 = ostend_cli::run;
    let _: fn(Vec<OsString>) -> u8 = ostend_cli::run;
    assert_eq!(ostend_cli::run(["ostend", "--no-such-flag"]), 2);
}
