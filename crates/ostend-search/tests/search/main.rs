//! Both engines through their public interface.

#![allow(clippy::unwrap_used)]

mod columnar;
mod typed;
