//! The posterior over rules, on a made-up world of dark and pale animals.

#![allow(clippy::unwrap_used)]

mod doubt;
mod photos;
mod posterior;
mod world;
