//! Options that are each defined once, with [`options!`](crate::options!), and that every front end takes from there.

mod form;
mod setting;

use std::ffi::OsStr;

pub use form::{Field, Form, number, off, one_of, opened, pair, parsed, path, seconds, switch, text};
pub use setting::{About, Setting, Takes};

use crate::{Error, Result};

/// A struct whose fields can be listed, and set by name.
///
/// Whatever [`Self::set`] accepts passes [`Self::check`], which is for fields that were assigned directly.
///
/// ```
/// use ostend_base::options::{Options, number};
///
/// ostend_base::options! {
///     #[derive(Default)]
///     struct Oven {
///         /// How hot
///         top_heat: Option<u16> = number::<u16>("DEGREES").within(50..=250, "50 to 250"),
///     }
/// }
///
/// let mut oven = Oven::default();
/// oven.set("top_heat", "180")?;
/// assert_eq!((oven.top_heat, Oven::settings()[0].flag().as_str()), (Some(180), "top-heat"));
/// assert_eq!(oven.set("top_heat", "900").unwrap_err().to_string(), "`top_heat` is 900; give 50 to 250");
/// # Ok::<(), ostend_base::Error>(())
/// ```
pub trait Options: Default + 'static {
    /// The options that a user can give, in the order to list them.
    fn settings() -> Vec<Setting<Self>>;

    /// Gives an option its value, or one more of them. A switch takes `true` or `false`.
    fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> Result<()> {
        let setting = Self::settings().into_iter().find(|setting| setting.name == name);
        setting.ok_or_else(|| Error::setting(format!("there is no option `{name}`")))?.set(self, value.as_ref())
    }

    /// Fails if a field is out of its range.
    fn check(&self) -> Result<()> {
        let fault = Self::settings().into_iter().find(|setting| !(setting.is_sound)(self));
        fault.map_or(Ok(()), |it| Err(Error::setting(format!("`{}` is out of range; give {}", it.name, it.cure()))))
    }
}

/// Defines a struct that implements [`Options`]. A field with `= form` after its type is an option, and its comment is
/// its help; the fields in the second block, if there is one, are for programs alone.
#[macro_export]
macro_rules! options {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])+ $public:vis $field:ident: $type:ty = $form:expr,)*
        }
        $({ $($further:tt)* })?
    ) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[doc = $help])+ $public $field: $type,)*
            $($($further)*)?
        }

        impl $crate::options::Options for $name {
            fn settings() -> Vec<$crate::options::Setting<Self>> {
                vec![$(
                    $form.of(stringify!($field), concat!($($help),+), |it: &Self| &it.$field, |it| &mut it.$field)
                ),*]
            }
        }
    };
}
