//! Running Rust's work without the GIL, while the calling thread hears Ctrl-C and passes on events.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use ostend::{Control, Error, ErrorKind, Event};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::error::{exception, raise};

/// How often the calling thread looks for a signal.
const PATIENCE: Duration = Duration::from_millis(20);
/// As much as the command line's main thread has.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static CONTROL: OnceCell<(Control, Sender<Message>)> = const { OnceCell::new() };
}

/// Fails if the work that this thread does was interrupted.
pub fn check() -> ostend::Result<()> {
    CONTROL.with(|control| control.get().map_or(Ok(()), |(control, _)| control.check()))
}

/// Calls Python on the thread that asked for the work, where a user's thread-local settings and Ctrl-C apply.
pub fn on_caller<T: Send + 'static>(
    kind: ErrorKind,
    call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
) -> ostend::Result<T> {
    let (reply, answer) = mpsc::channel();
    let call = move |py: Python<'_>| {
        let kind = |error: &PyErr| if error.is_instance_of::<PyException>(py) { kind } else { ErrorKind::Cancelled };
        drop(reply.send(call(py).map_err(|error| Error::new(kind(&error), error))));
    };
    CONTROL.with(|own| own.get().map(|(_, messages)| messages.send(Message::Call(Box::new(call))).ok()));
    answer.recv().unwrap_or_else(|_| Err(Error::new(ErrorKind::Cancelled, "cancelled")))
}

enum Message {
    /// The arguments of the listener: kind, text, steps done and steps in all.
    Event((&'static str, String, u64, Option<u64>)),
    Call(Box<dyn FnOnce(Python<'_>) + Send>),
    Over,
}

/// Does `work` on the threads that `ostend._events` asks for.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce(&Control) -> ostend::Result<T> + Send) -> PyResult<T> {
    attempt(py, work).map_err(|(error, _)| error)
}

/// The same, but the exception that interrupts it holds the result so far as `best`.
pub fn run_keeping<T: Send + for<'py> IntoPyObject<'py>>(
    py: Python<'_>,
    work: impl FnOnce(&Control) -> ostend::Result<T> + Send,
) -> PyResult<T> {
    attempt(py, work)
        .map_err(|(error, best)| best.and_then(|best| error.value(py).setattr("best", best).err()).unwrap_or(error))
}

fn attempt<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Control) -> ostend::Result<T> + Send,
) -> Result<T, (PyErr, Option<T>)> {
    let mut result = None;
    match supervise(py, Box::new(|control: &Control| work(control).map(|value| result = Some(value)))) {
        Ok(()) => Ok(result.expect("work that succeeds leaves its result")),
        Err(error) => Err((error, result)),
    }
}

/// Boxed, so that the pool and its loop are compiled once, and not for each method.
type Work<'a> = Box<dyn FnOnce(&Control) -> ostend::Result<()> + Send + 'a>;

fn supervise(py: Python<'_>, work: Work<'_>) -> PyResult<()> {
    let (threads, listener): (usize, Py<PyAny>) = py.import("ostend._events")?.call_method0("listen")?.extract()?;
    let (mut outcome, mut interruption) = (None, None);
    let started = py.detach(|| {
        let (sender, messages) = mpsc::channel();
        let events = sender.clone();
        let control = Control::new().on_event(move |event| drop(message(event).map(|it| events.send(it))));
        let shared = (control.clone(), sender.clone());
        // A pool for each call, because the threads of a lasting one would be missing from a forked child.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        let pool = pool.start_handler(move |_| CONTROL.with(|own| drop(own.set(shared.clone())))).build()?;
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                outcome = Some(catch_unwind(AssertUnwindSafe(|| work(&control))));
                sender.send(Message::Over).ok();
            });
            loop {
                let event = match messages.recv_timeout(PATIENCE) {
                    Ok(Message::Event(event)) => Some(event),
                    Ok(Message::Call(call)) => {
                        interruption.is_none().then(|| Python::attach(call));
                        None
                    }
                    Err(RecvTimeoutError::Timeout) => None,
                    Ok(Message::Over) | Err(RecvTimeoutError::Disconnected) => break,
                };
                if interruption.is_none() {
                    let hear = |py: Python<'_>| {
                        event.map(|event| listener.call1(py, event)).transpose()?;
                        py.check_signals()
                    };
                    interruption = Python::attach(hear).err().inspect(|_| control.cancel());
                }
            }
        });
        Ok::<_, rayon::ThreadPoolBuildError>(())
    });
    match (interruption, outcome) {
        (Some(interruption), _) => Err(interruption),
        (None, Some(Ok(result))) => result.map_err(|error| raise(py, &error)),
        (None, Some(Err(panic))) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(exception(py, "InternalError", format!("a fault in Ostend: {}", text.unwrap_or("a panic"))))
        }
        (None, None) => {
            let cause = started.err().map(|error| error.to_string()).unwrap_or_default();
            Err(exception(py, "SettingError", format!("cannot start threads: {cause}; ask for fewer")))
        }
    }
}

fn message(event: Event<'_>) -> Option<Message> {
    Some(Message::Event(match event {
        Event::Progress(at) => ("progress", at.stage.to_owned(), at.done, at.total),
        Event::Note(note) => ("note", note.to_owned(), 0, None),
        Event::Warning(warning) => ("warning", warning.to_owned(), 0, None),
        _ => return None,
    }))
}
