//! Conditions that the user defines by their trials.

use std::path::Path;

use super::DataOptions;
use crate::error::excerpt;
use crate::{Error, Result};

/// `NAME=TRIALS`, where the trials are names or ranges of numbers: `E1=20-30,practice`.
#[derive(Debug)]
pub(super) struct Definition {
    pub name: String,
    trials: Vec<String>,
}

impl Definition {
    pub fn parse(text: &str) -> Result<Self> {
        let parts = text.split_once('=').filter(|(name, trials)| !name.trim().is_empty() && !trials.trim().is_empty());
        let fault =
            || Error::Setting(format!("the condition `{}` names no trials; write one like E1=20-30", excerpt(text)));
        let (name, trials) = parts.ok_or_else(fault)?;
        Ok(Self { name: name.trim().into(), trials: trials.split(',').map(|trial| trial.trim().into()).collect() })
    }

    pub fn holds(&self, trial: &str) -> bool {
        let number = |text: &str| text.trim().parse::<u64>().ok();
        let within = |range: &str| {
            let (first, last) = range.split_once('-')?;
            Some((number(first)?..=number(last)?).contains(&number(trial)?))
        };
        self.trials.iter().any(|entry| entry == trial || within(entry) == Some(true))
    }
}

/// The options for the file at `path`, with those that `published` stands for filled in.
pub(super) fn spelt_out(path: &Path, options: &DataOptions) -> DataOptions {
    let mut options = options.clone();
    if options.published {
        options.conditions = ["E1=20-30", "E2-3=0-9", "E2-6=10-19"].map(String::from).to_vec();
        options.count_from_one = vec!["E1".into()];
        options.trials.get_or_insert_with(|| path.with_file_name("categorization.csv"));
    }
    options
}

/// The published drawings number their trials otherwise than the published answers do.
pub(super) fn published_trial(drawing_trial: &str, examples: &str) -> String {
    match drawing_trial.parse::<u32>() {
        Ok(trial) if trial >= 10 || examples == "6" => trial.saturating_add(10).to_string(),
        _ => drawing_trial.to_owned(),
    }
}
