//! The labels that a person may give: yes and no, or classes.

use std::collections::HashSet;

use ostend::{Error, Label, Result};
use serde::{Deserialize, Serialize};

const MOST_CLASSES: usize = 1000;
const LONGEST_NAME: usize = 200;

/// A label as JSON has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a label is true, false or a class's name")]
pub enum Choice {
    Truth(bool),
    Class(String),
}

impl From<&Label> for Choice {
    fn from(label: &Label) -> Self {
        match label {
            Label::Truth(truth) => Self::Truth(*truth),
            class => Self::Class(class.to_string()),
        }
    }
}

impl From<Choice> for Label {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Truth(truth) => Self::Truth(truth),
            Choice::Class(name) => Self::Class(name.as_str().into()),
        }
    }
}

/// Those classes, or with none, yes and no.
pub fn choices(classes: &[String]) -> Vec<Label> {
    match classes {
        [] => vec![Label::Truth(true), Label::Truth(false)],
        _ => classes.iter().map(|name| Label::Class(name.as_str().into())).collect(),
    }
}

/// Fails unless a label file of any of these classes is read as it was written.
pub fn check_classes(classes: &[String]) -> Result<()> {
    let refuse = |message: String| Err(Error::setting(message));
    if classes.len() == 1 || classes.len() > MOST_CLASSES {
        return refuse(format!("give from 2 to {MOST_CLASSES} classes"));
    }
    let mut seen = HashSet::new();
    for name in classes {
        let is_plain =
            name.trim() == name && !name.contains(char::is_control) && !name.starts_with(['=', '+', '-', '@']);
        if !is_plain || !(1..=LONGEST_NAME).contains(&name.len()) {
            return refuse(format!("`{name}` cannot name a class; give a few words, which start with none of = + - @"));
        } else if ["true", "false"].contains(&&*name.to_lowercase()) || !seen.insert(name.to_lowercase()) {
            return refuse(format!("the name `{name}` is taken; give each class its own, and neither true nor false"));
        }
    }
    let truths = Vec::from_iter(classes.iter().filter(|name| matches!(Label::parse(name), Label::Truth(_))));
    match truths[..] {
        [one, other, ..] if classes.iter().any(|name| name.parse::<u32>().is_err()) => refuse(format!(
            "`{one}` and `{other}` are both words for yes or no, so a label file cannot hold them as classes; rename one"
        )),
        _ => Ok(()),
    }
}
