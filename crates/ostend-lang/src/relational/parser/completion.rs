//! What an editor can offer at the cursor: whatever the parser looks for when the text ends there.

use super::lexer::{self, Kind};
use super::{Candidate, Parser, Role};
use crate::relational::words::{is_keyword, is_reserved, spelled};
use crate::relational::{Environment, Feature, Parameter, Quantity, Statistic, Values};
use crate::text;

/// The candidates at a cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The byte where the half-typed word starts; a candidate replaces the text from here to the cursor.
    pub start: usize,
    /// Those that start with that word, in the order of their roles; none if the text before it has a fault.
    pub candidates: Vec<Candidate>,
}

impl Environment<'_> {
    /// What could be typed at this byte of a readable text.
    pub fn complete(&self, text: &str, cursor: usize) -> Completions {
        let before = &text[..text.floor_char_boundary(cursor)];
        let start = match lexer::tokens(before) {
            Ok(tokens) => {
                let typing = tokens.iter().find(|token| token.kind == Kind::Word && token.span.end == before.len());
                typing.map_or(before.len(), |token| token.span.start)
            }
            // An open quote is a name being typed.
            Err(error) => error.span.start,
        };
        let Ok(mut parser) = Parser::new(&before[..start], *self) else { return Completions::default() };
        parser.candidates = Some(Vec::new());
        // The text is unfinished, so a failure is expected; what was looked for on the way is the answer.
        let _ = parser.rule();
        let plain = |text: &str| text.trim_start_matches(text::is_quote).to_lowercase();
        let typed = plain(&before[start..]);
        let mut seen = rustc_hash::FxHashSet::default();
        let mut candidates = parser.candidates.unwrap_or_default();
        candidates
            .retain(|candidate| plain(&candidate.text).starts_with(&typed) && seen.insert(candidate.text.clone()));
        ostend_base::sort_by_key(&mut candidates, |candidate| candidate.role);
        Completions { start, candidates }
    }
}

impl Parser<'_> {
    pub(super) fn offer(&mut self, role: Role, texts: impl FnOnce(&Self) -> Vec<String>) {
        if self.candidates.is_some() && self.peek(0).kind == Kind::End {
            let offered = texts(self).into_iter().map(|text| Candidate { text, role });
            self.candidates.get_or_insert_default().extend(offered);
        }
    }

    pub(super) fn offer_predicates(&mut self) {
        self.offer(Role::Definition, |parser| {
            parser.all_definitions().map(|known| spelled(&known.name, is_reserved(&known.name))).collect()
        });
        self.offer_built_in(Role::Relation, |feature| feature.values == Values::Truth);
    }

    fn offer_built_in(&mut self, role: Role, fits: fn(&Feature) -> bool) {
        self.offer(role, |parser| {
            let is_hidden = |it: &Feature| parser.environment.schema.is_some_and(|schema| it.is_hidden(schema));
            let usable = |it: &&Feature| fits(it) && (it.objects == 0 || !parser.objects.is_empty()) && !is_hidden(it);
            Feature::built_in().iter().filter(usable).map(|it| it.name.to_string()).collect()
        });
    }

    fn offer_attributes(&mut self) {
        self.offer(Role::Attribute, |parser| {
            parser.attributes().iter().map(|known| spelled(&known.name, is_reserved(&known.name))).collect()
        });
    }

    pub(super) fn offer_quantities(&mut self) {
        // Opposite a named attribute only its values and itself fit, and those are offered already.
        if self.candidates.iter().flatten().any(|candidate| candidate.role == Role::Value) {
            return;
        }
        self.offer(Role::Measure, |_| vec!["count".to_owned()]);
        self.offer_built_in(Role::Measure, |feature| feature.tolerance().is_some());
        self.offer_built_in(Role::Measure, |feature| feature.values != Values::Truth);
        self.offer(Role::Measure, |_| Statistic::ALL.map(|it| it.word().to_owned()).into());
        if self.environment.schema.is_some_and(|schema| !schema.scene.attributes.is_empty()) {
            self.offer(Role::Keyword, |_| vec!["scene".to_owned()]);
        }
        if !self.objects.is_empty() {
            self.offer_attributes();
        }
    }

    pub(super) fn offer_values(&mut self, opposite: &Quantity) {
        if let Some(attribute) = self.attribute_of(opposite) {
            self.offer(Role::Value, |_| attribute.values.iter().map(|value| value_text(value)).collect());
            self.offer(Role::Attribute, |_| vec![spelled(&attribute.name, is_reserved(&attribute.name))]);
        }
    }

    pub(super) fn offer_arguments(&mut self, parameter: Parameter) {
        match parameter {
            Parameter::Attribute => self.offer_attributes(),
            Parameter::Value => self.offer(Role::Value, |parser| {
                parser.attributes().iter().flat_map(|known| &known.values).map(|value| value_text(value)).collect()
            }),
            Parameter::Object | Parameter::Number => {}
        }
    }
}

fn value_text(value: &str) -> String {
    spelled(value, is_keyword(value) && !matches!(value, "true" | "false"))
}
