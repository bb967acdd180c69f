//! The generators and the tables.
#![allow(clippy::unwrap_used)]

mod baseline;
mod curi;
mod relkp;
mod suites;
mod tables;

fn cancelled() -> ostend_core::Control {
    let control = ostend_core::Control::new();
    control.cancel();
    control
}
