//! Reading a number back as it was written.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// `serde_json` may miss a double's last bit, and a rule must give the same probabilities after it is saved.
pub(super) fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let text = Box::<RawValue>::deserialize(deserializer)?;
    let number = text.get().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| D::Error::custom("expected a number"))
}
