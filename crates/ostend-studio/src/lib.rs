//! The page on which one teaches Ostend a concept by clicking, and the server behind it.
//!
//! It keeps a person's work and schedules calls to the `ostend` crate, which does all the reading and learning.
//!
//! ```no_run
//! use ostend::{Control, LearnOptions, LoadOptions, Loader};
//! use ostend_studio::{Project, Server, ServerOptions, Studio};
//!
//! let control = Control::new();
//! let loader = Loader::new(&LoadOptions::default(), &control)?;
//! let studio = Studio::open(Project::new("drawings", loader, LearnOptions::default()))?;
//! let server = Server::bind(&ServerOptions::default())?;
//! println!("{}", server.url());
//! server.run(studio, &control)?;
//! # Ok::<(), ostend::Error>(())
//! ```

mod choice;
mod guard;
mod learner;
mod lesson;
mod library;
mod notebook;
mod notes;
mod reader;
mod refusal;
mod routes;
mod server;
mod session;
mod shared;
mod studio;
mod verdict;
mod watcher;

pub use server::{Server, ServerOptions};
pub use studio::{Project, Studio};
