//! The routes, over a real socket on loopback.

#![allow(clippy::unwrap_used)]

mod alien;
mod exports;
mod keeping;
mod library;
mod released;
mod safety;
mod support;
mod teaching;
mod uploads;
