//! Standard error: progress bars, notes and warnings.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ostend::{Control, Event, Progress};
use signal_hook::consts::SIGINT;

use crate::exit::Exit;
use crate::output::printable;

const BAR: &str = "{prefix} {wide_bar} {human_pos}/{human_len} ({eta} left)";
const DOWNLOAD: &str = "{prefix} {wide_bar} {decimal_bytes}/{decimal_total_bytes} ({eta} left)";
const SPINNER: &str = "{spinner} {prefix} ({elapsed})";

/// Talks to the user. Bars show only on a terminal.
#[derive(Clone)]
pub struct Console {
    quiet: bool,
    bar: Arc<Mutex<Option<ProgressBar>>>,
    said: Arc<Mutex<HashSet<String>>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, bar: Arc::default(), said: Arc::default() }
    }

    /// A control that shows its events here, for work with nothing to keep: Ctrl-C still ends the process.
    pub fn listener(&self) -> Control {
        let console = self.clone();
        Control::new().on_event(move |event| console.show(event))
    }

    /// A control that shows its events here. Ctrl-C cancels it, and a second Ctrl-C ends the process.
    pub fn control(&self) -> io::Result<Control> {
        let control = self.listener();
        signal_hook::flag::register_conditional_shutdown(SIGINT, Exit::Interrupted as i32, control.flag().clone())?;
        signal_hook::flag::register(SIGINT, control.flag().clone())?;
        Ok(control)
    }

    /// Prints a line, unless the user asked for quiet.
    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            self.say(text);
        }
    }

    /// Prints a line.
    pub fn say(&self, text: impl Display) {
        // A closed standard error is no reason to lose a result.
        drop(self.suspend(|| writeln!(io::stderr(), "{}", printable(&text.to_string()))));
    }

    /// Prints each warning, even if the user asked for quiet.
    pub fn warn(&self, warnings: impl IntoIterator<Item = impl Display>) {
        warnings.into_iter().for_each(|warning| self.say(format_args!("warning: {warning}")));
    }

    /// Runs `write` with the progress bar out of the way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &*self.bar() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Removes the progress bar.
    pub fn clear(&self) {
        if let Some(bar) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn bar(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn show(&self, event: Event<'_>) {
        match event {
            Event::Progress(progress) if !self.quiet => self.advance(progress),
            Event::Note(note) if self.is_new(note) => self.note(format_args!("note: {note}")),
            Event::Warning(warning) if self.is_new(warning) => self.warn([warning]),
            _ => {}
        }
    }

    /// Each batch or task may bring the same message again.
    fn is_new(&self, message: &str) -> bool {
        self.said.lock().unwrap_or_else(PoisonError::into_inner).insert(message.to_owned())
    }

    fn advance(&self, Progress { stage, done, total, .. }: Progress<'_>) {
        let mut bar = self.bar();
        let is_over = total == Some(done);
        if let Some(old) = bar.take_if(|bar| is_over || bar.prefix() != stage) {
            old.finish_and_clear();
        }
        if !is_over {
            bar.get_or_insert_with(|| start(stage, total)).set_position(done);
        }
    }
}

fn start(stage: &str, total: Option<u64>) -> ProgressBar {
    let counted = if stage == "downloading" { DOWNLOAD } else { BAR };
    let (bar, template) =
        total.map_or((ProgressBar::new_spinner(), SPINNER), |total| (ProgressBar::new(total), counted));
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_prefix(stage.to_owned());
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
