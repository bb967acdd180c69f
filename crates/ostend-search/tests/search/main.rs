//! Both engines through their public interface.

mod columnar;
mod typed;
