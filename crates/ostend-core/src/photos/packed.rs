//! Long lists of numbers as Base64, which is a fraction of their size as JSON.

use base64::prelude::{BASE64_STANDARD, Engine};
use ostend_vision::sight::Directions;
use serde::{Deserialize, Serialize};

/// One or more directions, stored as their width and their bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub(crate) struct Packed(pub Directions);

#[derive(Serialize, Deserialize)]
struct Rows {
    width: usize,
    bytes: String,
}

impl From<Packed> for Rows {
    fn from(Packed(directions): Packed) -> Self {
        Self { width: directions.width(), bytes: BASE64_STANDARD.encode(directions.bytes()) }
    }
}

impl TryFrom<Rows> for Packed {
    type Error = &'static str;

    fn try_from(Rows { width, bytes }: Rows) -> Result<Self, Self::Error> {
        /// Far over a photo's patches.
        const MOST_ROWS: usize = 4096;
        let bytes =
            BASE64_STANDARD.decode(bytes).ok().filter(|it| (1..=width.saturating_mul(MOST_ROWS)).contains(&it.len()));
        bytes
            .and_then(|it| Directions::from_bytes(width, it))
            .map(Self)
            .ok_or("these are not whole rows of bytes in Base64")
    }
}

/// Stored as little-endian singles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Numbers(pub Vec<f32>);

impl From<Numbers> for String {
    fn from(Numbers(numbers): Numbers) -> Self {
        BASE64_STANDARD.encode(Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())))
    }
}

impl TryFrom<String> for Numbers {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let bytes = BASE64_STANDARD.decode(text).ok().filter(|it| it.len() % 4 == 0);
        let numbers = bytes.map(|it| Vec::from_iter(it.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it))));
        numbers.filter(|all| all.iter().all(|it| it.is_finite())).map(Self).ok_or("these are not numbers in Base64")
    }
}
