//! Programs in English.

use super::{Program, members};
use crate::geometry::{Census, Kit, ShapeId};

impl Program {
    pub fn english(&self, kit: &Kit, census: &Census) -> String {
        let name = |shape: ShapeId| kit.name(census.figure(shape)).shape_name();
        let names = |items: &[ShapeId]| items.iter().map(|&shape| name(shape)).collect::<Vec<_>>();
        match self {
            Self::Oriented(figure) => format!("exactly {}, never turned", kit.name(census.figures[*figure as usize])),
            Self::Any(items) if items.len() == 1 => format!("{}, turned any way", name(items[0])),
            Self::Any(items) => format!("{}, attached any way", series(&names(items), "and")),
            Self::Map { variables, fixed, set } => {
                let allowed: Vec<String> = members(*set).map(name).collect();
                let every = allowed.len() == usize::from(kit.slots());
                let one =
                    if every { "any one primitive".into() } else { format!("one of {}", series(&allowed, "and")) };
                let varying = match variables {
                    1 => one,
                    2 => format!("two copies of {one}"),
                    _ => format!("three copies of {one}"),
                };
                match (fixed.is_empty(), variables) {
                    (true, 1) => format!("{varying}, turned any way"),
                    (true, _) => format!("{varying}, attached any way"),
                    (false, _) => format!("{} with {varying}, attached any way", series(&names(fixed), "and")),
                }
            }
            Self::Has(items) => format!("any figure that contains {}", series(&names(items), "or")),
            Self::Only(items) => format!("any figure built only from {}", series(&names(items), "and")),
        }
    }
}

/// `a, b and c`
fn series(words: &[String], conjunction: &str) -> String {
    match words {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} {conjunction} {last}", earlier.join(", ")),
        _ => words.concat(),
    }
}
