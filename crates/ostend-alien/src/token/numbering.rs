//! What each attachment number means.
//!
//! A list starts with the published entries, whose order follows no rule. The shapes that they omit come next, most
//! shared edges first, so that every figure has a token.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Stimulus, Token, fault};
use crate::Result;
use crate::geometry::{Figure, Kit, Part, letter};

static PUBLISHED: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../data/attachments.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(':')).collect()
});

/// A shape being built in a token's order.
#[derive(Clone)]
struct Assembly {
    parts: Vec<Part>,
    attachments: Vec<usize>,
    /// Whether every attachment so far is a published one.
    published: bool,
}

impl Assembly {
    fn new(slot: u8) -> Self {
        Self { parts: vec![Part { slot, ..Part::default() }], attachments: Vec::new(), published: true }
    }

    fn figure(&self) -> Figure {
        Figure::new(self.parts.iter().copied())
    }

    fn token(&self, turns: u8) -> Token {
        Token { slots: self.parts.iter().map(|part| part.slot).collect(), attachments: self.attachments.clone(), turns }
    }
}

impl Kit {
    /// The figure that `text` names, where attachment numbers count from `origin`.
    pub fn read(&self, text: &str, origin: usize) -> Result<Stimulus> {
        let token = Token::parse(text, origin)?;
        if let Some(&slot) = token.slots.iter().find(|&&slot| slot >= self.slots()) {
            let (unknown, last) = (letter(slot), letter(self.slots() - 1));
            return Err(fault(text, format!("uses the primitive {unknown}, but this trial has only A to {last}")));
        }
        let mut assembly = Assembly::new(token.slots[0]);
        for (&slot, &number) in token.slots[1..].iter().zip(&token.attachments) {
            let list = self.attachments(&assembly, slot);
            let (added, last) = (letter(slot), (list.len() + origin).saturating_sub(1));
            let past = || {
                fault(
                    text,
                    format!("has an attachment number past the list: {added} attaches there by {origin} to {last}"),
                )
            };
            assembly = list.into_iter().nth(number).ok_or_else(past)?;
        }
        let standard = token.slots.iter().all(|&slot| self.standard_numbers[usize::from(slot)].is_some());
        let figure = self.turns(assembly.figure())[usize::from(token.turns)];
        Ok(Stimulus { token, figure, unpublished: standard && !assembly.published })
    }

    /// The first token of a sound `figure`, in published numbers if there is one.
    pub fn name(&self, figure: Figure) -> Token {
        let pieces: Vec<Figure> =
            figure.pairs().map(Figure::new).chain([figure]).map(|piece| self.shape(piece)).collect();
        let mut kinds: Vec<u8> = figure.slots().collect();
        kinds.dedup();
        let mut assemblies: Vec<Assembly> = kinds.iter().map(|&slot| Assembly::new(slot)).collect();
        for _ in 1..figure.parts().len() {
            let grown = assemblies.iter().flat_map(|base| kinds.iter().flat_map(|&slot| self.attachments(base, slot)));
            assemblies = grown.filter(|assembly| pieces.contains(&self.shape(assembly.figure()))).collect();
        }
        let named = assemblies.iter().filter_map(|assembly| {
            let turns = self.turns(assembly.figure()).iter().position(|&turned| turned == figure)?;
            Some((!assembly.published, assembly.token(turns as u8)))
        });
        named.min().expect("a connected figure can be built one part at a time").1
    }

    fn attachments(&self, base: &Assembly, slot: u8) -> Vec<Assembly> {
        let mut parts = self.published(base, slot).unwrap_or_default();
        let published = parts.len();
        let shape = |part: &Part| self.shape(Figure::new(base.parts.iter().chain([part]).copied()));
        let mut shapes: Vec<Figure> = parts.iter().map(shape).collect();
        for part in self.placements(&base.parts, slot) {
            if !shapes.contains(&shape(&part)) {
                shapes.push(shape(&part));
                parts.push(part);
            }
        }
        let grown = |(number, part)| Assembly {
            parts: [&base.parts[..], &[part]].concat(),
            attachments: [&base.attachments[..], &[number]].concat(),
            published: number < published,
        };
        parts.into_iter().enumerate().map(grown).collect()
    }

    fn published(&self, base: &Assembly, slot: u8) -> Option<Vec<Part>> {
        let number = |slot: u8| self.standard_numbers[usize::from(slot)];
        let mut key: Vec<usize> = base.parts.iter().map(|part| number(part.slot)).collect::<Option<_>>()?;
        key.extend(&base.attachments);
        key.push(number(slot)?);
        let key = key.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let part = |entry: &str| {
            let digit = |place: usize| entry.as_bytes()[place] - b'0';
            self.part(slot, digit(0), digit(1) as i8 - 4, digit(2) as i8 - 4)
        };
        Some(PUBLISHED.get(key.as_str())?.split_whitespace().map(part).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Primitives;

    /// A slip in the table would name a figure that the census lacks.
    #[test]
    fn every_published_entry_is_a_sound_attachment() {
        let catalogue = Primitives::default();
        for key in PUBLISHED.keys() {
            let numbers: Vec<usize> = key.split(',').map(|number| number.parse().unwrap()).collect();
            let mut indices = vec![numbers[0], numbers[1], numbers[numbers.len() - 1]];
            indices.sort_unstable();
            indices.dedup();
            let kit = Kit::new(&catalogue, &indices).unwrap();
            let slot = |index: usize| indices.binary_search(&index).unwrap() as u8;
            let mut base = Assembly::new(slot(numbers[0]));
            if numbers.len() == 4 {
                base = kit.attachments(&base, slot(numbers[1])).swap_remove(numbers[2]);
                assert!(base.published, "{key}");
            }
            let added = slot(numbers[numbers.len() - 1]);
            let sound = kit.placements(&base.parts, added);
            assert!(kit.published(&base, added).unwrap().iter().all(|part| sound.contains(part)), "{key}");
        }
        assert_eq!(PUBLISHED.len(), 81 + 386);
    }
}
