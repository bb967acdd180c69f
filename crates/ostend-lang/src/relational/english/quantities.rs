//! Numbers as nouns: "the total area of cells", "10 times the number of platelets".

use super::nouns::Determiner;
use super::phrase::Phrase;
use super::verbs::{constant, property};
use super::{Writer, conjuncts};
use crate::relational::{Feature, Formula, Operator, Quantity, Range, Statistic, variable_name};

impl Writer<'_> {
    /// "red objects"
    pub(super) fn all(&self, range: Range, body: &Formula) -> Phrase {
        self.described(&Determiner::Many(String::new()), range, &conjuncts(body))
    }

    pub(super) fn quantity(&self, quantity: &Quantity) -> Phrase {
        let letter = |level| variable_name(usize::from(level));
        match quantity {
            Quantity::Of(feature, objects) => Phrase::closed(match objects[..] {
                [] => format!("the scene's {}", feature.english),
                [object] => format!("the {} of {}", feature.english, letter(object)),
                [a, b, ..] if feature.english.contains("{x}") => {
                    format!("the {}", feature.english.replace("{x}", &letter(a)).replace("{y}", &letter(b)))
                }
                [a, b, ..] => format!("the {} from {} to {}", feature.english, letter(a), letter(b)),
            }),
            Quantity::Count(range, body) => self.all(*range, body).after("the number of"),
            Quantity::Group(feature, body) => {
                Phrase::closed(format!("the most {} on one {}", self.all(Range::All, body).sealed(), group(feature)))
            }
            Quantity::Aggregate(statistic, range, body, measure) => self.aggregate(*statistic, *range, body, measure),
            Quantity::Arithmetic(operator, operands) => {
                let (first, last) = (self.term(&operands[0]), self.term(&operands[operands.len() - 1]));
                Phrase::closed(match operator {
                    Operator::Add => format!("{first} plus {last}"),
                    Operator::Subtract => format!("{first} minus {last}"),
                    Operator::Multiply => format!("{first} times {last}"),
                    Operator::Divide => format!("{first} divided by {last}"),
                    Operator::Absolute => format!("the absolute value of {first}"),
                })
            }
            Quantity::Number(_) | Quantity::Value(_) => Phrase::closed(constant(quantity).unwrap_or_default()),
        }
    }

    /// A number inside another, in brackets if its end would be in doubt.
    fn term(&self, quantity: &Quantity) -> String {
        let phrase = self.quantity(quantity);
        Phrase { open: phrase.open || matches!(quantity, Quantity::Arithmetic(..)), ..phrase }.sealed()
    }

    fn aggregate(&self, statistic: Statistic, range: Range, body: &Formula, measure: &Quantity) -> Phrase {
        let word = statistic.word();
        if let Some((name, _)) = property(measure).filter(|&(_, object)| object == self.next()) {
            let word = if statistic == Statistic::Sum { "total" } else { word };
            return self.all(range, body).after(&format!("the {word} {name} of the"));
        }
        let (objects, inner) = self.named(&Determiner::Many(String::new()), range, &conjuncts(body));
        Phrase::open(format!("the {word}, over the {}, of {}", objects.sealed(), inner.term(measure)))
    }
}

pub(super) fn group(feature: &Feature) -> String {
    let noun = &feature.english;
    feature.unusual_tolerance().map_or(noun.to_string(), |tolerance| format!("{noun} (to within {tolerance})"))
}
