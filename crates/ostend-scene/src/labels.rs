//! Deciding whether a file's labels are truths or class names, and whether one can learn from them.

use std::collections::BTreeMap;
use std::path::Path;

use crate::files::folded;
use crate::{Error, Label, Result};

/// Turns labels as written into truths if all of them are words for one. `place` locates the label at an index.
///
/// `pass`, `dent` and `scratch` are three classes, as are 0, 1 and 2; but a stray word among truths is a slip.
pub fn settle(path: &Path, labels: &mut [Option<Label>], place: impl Fn(usize) -> String) -> Result<()> {
    let parsed = |label: &Label| label.clone().as_truth_if_any();
    let is_stray = |label: &Option<Label>| matches!(label.as_ref().map(parsed), Some(Label::Class(_)));
    let Some(stray) = labels.iter().position(is_stray) else {
        labels.iter_mut().flatten().for_each(|label| *label = parsed(label));
        return Ok(());
    };
    let written = || labels.iter().flatten();
    let has = |truth| written().any(|label| parsed(label) == Label::Truth(truth));
    let all_numbers = written().all(|label| label.to_string().parse::<f64>().is_ok());
    if written().any(|label| is_true_or_false(&label.to_string())) || (has(true) && has(false) && !all_numbers) {
        let word = labels[stray].as_ref().map(Label::to_string).unwrap_or_default();
        return Err(Error::new(path, format_args!("the label `{word}` is neither true nor false, as the others are"))
            .at(place(stray))
            .cure("correct it; for several classes, give each a name that is no word for true or false"));
    }
    unify_spellings(labels);
    Ok(())
}

/// Gives the classes that differ only in letter case or Unicode form their commonest spelling. A lone letter keeps its case.
pub(crate) fn unify_spellings(labels: &mut [Option<Label>]) {
    let mut counts = BTreeMap::<Label, usize>::new();
    labels.iter().flatten().for_each(|label| *counts.entry(label.clone()).or_default() += 1);
    let key = |label: &Label| {
        Some(folded(&label.to_string())).filter(|it| it.chars().count() > 1).unwrap_or_else(|| label.to_string())
    };
    let mut usual = BTreeMap::new();
    for (label, count) in &counts {
        let best = usual.entry(key(label)).or_insert((count, label));
        *best = (count, label).max(*best);
    }
    if usual.len() < counts.len() {
        labels.iter_mut().flatten().for_each(|label| *label = usual[&key(label)].1.clone());
    }
}

/// Whether this is one of the two words that cannot name one class among several.
pub(crate) fn is_true_or_false(word: &str) -> bool {
    word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false")
}

/// Checks that every example has a label, and that there is a positive or there are two classes.
pub(crate) fn check_examples<'a>(
    path: &Path,
    examples: impl Iterator<Item = (&'a str, Option<&'a Label>)> + Clone,
) -> Result<()> {
    let mut labels = examples.clone().filter_map(|(_, label)| label);
    let Some(first) = labels.clone().next() else {
        return Err(Error::new(path, "holds no labelled examples").cure(
            "give a folder with `true/` and `false/`, a CSV of `image,label`, a task file, or a scene file with a \
             `label` on each line; boxes go in --annotations",
        ));
    };
    if let Some((id, _)) = examples.clone().find(|(_, label)| label.is_none()) {
        return Err(Error::new(path, "has no label").at(format_args!("example {id}")).cure("label it or remove it"));
    }
    match first {
        Label::Truth(_) if !labels.any(|label| *label == Label::Truth(true)) => {
            Err(Error::new(path, "the class `true` is empty").cure("add at least one positive example"))
        }
        Label::Class(name) if labels.all(|label| label == first) => {
            Err(Error::new(path, format_args!("every example is of the one class `{name}`"))
                .cure("add another class, or call this one `true` to learn from positives alone"))
        }
        _ => Ok(()),
    }
}
