//! Both engines through their public interface.

#![allow(clippy::unwrap_used)]

mod columnar;
mod features;
mod named;
#[path = "../../../ostend-lang/tests/lang/random.rs"]
mod random;
mod remix;
mod typed;
