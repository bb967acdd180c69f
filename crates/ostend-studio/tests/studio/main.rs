//! The routes, over a real socket on loopback.

#![allow(clippy::unwrap_used)]

mod alien;
mod keeping;
mod library;
mod released;
mod safety;
mod support;
mod teaching;
