//! Both engines through their public interface.

mod typed;
