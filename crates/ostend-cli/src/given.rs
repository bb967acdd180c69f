//! The flags of a struct of options, made from its table.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use ostend::options::{About, Options, Setting, Takes};

/// What the command line says about the options `O`. No file is opened until [`Self::options`].
pub struct Given<O>(Vec<(Setting<O>, Vec<OsString>)>);

impl<O: Options> Given<O> {
    pub fn options(&self) -> ostend::Result<O> {
        self.options_but(&[])
    }

    /// The options, with those that are named left at their defaults.
    pub fn options_but(&self, names: &[&str]) -> ostend::Result<O> {
        let mut options = O::default();
        for (setting, values) in self.0.iter().filter(|(setting, _)| !names.contains(&setting.name)) {
            values.iter().try_for_each(|value| setting.set(&mut options, value))?;
        }
        Ok(options)
    }

    /// The value of a flag, as it was typed.
    pub fn get(&self, name: &str) -> Option<&OsString> {
        self.0.iter().find(|(setting, _)| setting.name == name)?.1.first()
    }

    /// The files that the flags name, which no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.0.iter().filter(|(setting, _)| setting.about.takes == Takes::Path);
        paths.flat_map(|(_, values)| values).map(PathBuf::from).filter(|path| path.exists())
    }
}

impl<O: Options> clap::FromArgMatches for Given<O> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: Setting<O>| {
            let values = matches.get_many(setting.name).unwrap_or_default().cloned().collect();
            (setting, values)
        };
        Ok(Self(O::settings().into_iter().map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl<O: Options> clap::Args for Given<O> {
    fn augment_args(command: Command) -> Command {
        command.args(O::settings().into_iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

fn flag<O: Options>(setting: Setting<O>) -> Arg {
    let about = setting.about;
    let mut help = setting.help.to_owned();
    help.extend((setting.repeats && !about.has_commas).then_some("; may be repeated"));
    help.extend((!setting.choices.is_empty()).then(|| format!(" [possible values: {}]", setting.choices.join(", "))));
    help.extend(setting.usual.as_ref().map(|usual| format!(" [default: {usual}]")));
    let mut flag = Arg::new(setting.name).long(setting.flag()).help(help).conflicts_with_all(about.excludes);
    flag = flag.action(if setting.repeats { ArgAction::Append } else { ArgAction::Set });
    let check = move |value: OsString| match about.takes {
        Takes::Path => Ok(value),
        _ => setting.set(&mut O::default(), &value).map(|()| value).map_err(|_| format!("give {}", setting.cure())),
    };
    taking(flag, about, Arc::new(check))
}

/// Not generic, so that `clap`'s value parser is compiled once for all structs of options.
fn taking(flag: Arg, about: About, check: Arc<dyn Fn(OsString) -> Result<OsString, String> + Send + Sync>) -> Arg {
    let flag = about.needs.into_iter().fold(flag, Arg::requires);
    let flag = about.heading.into_iter().fold(flag, Arg::help_heading);
    let flag = flag.value_parser(OsStringValueParser::new().try_map(move |value| check(value)));
    match about.takes {
        Takes::Switch => flag.num_args(0).default_missing_value("true"),
        Takes::Path => flag.value_name(about.placeholder).value_hint(clap::ValueHint::AnyPath),
        _ => flag.value_name(about.placeholder).value_delimiter(about.has_commas.then_some(',')),
    }
}
