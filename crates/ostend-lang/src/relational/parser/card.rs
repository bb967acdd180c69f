//! Score cards: `2 if oven or refrigerator, 1 for each of (sink, count(cup) >= 2): at least 2`.

use super::lexer::Kind;
use super::names::Side;
use super::{Parsed, Parser, Role};
use crate::relational::words::{CATEGORY, is_reserved, is_variable, spelled};
use crate::relational::{Feature, Formula, MAX_LEVELS, Quantity, Range, Values, Variable, limits};

impl Parser<'_> {
    pub(super) fn at_card(&self) -> bool {
        matches!(self.peek(0).kind, Kind::Number(_)) && self.is(1, &["if", "for"])
    }

    pub(super) fn card(&mut self) -> Parsed<Formula> {
        let (mut cues, outer) = (Vec::new(), std::mem::replace(&mut self.in_cue, true));
        while cues.is_empty() || self.take(&[","]) {
            let points = self.points()?;
            if self.take(&["if"]) {
                cues.push((points, self.bracketed_formula()?));
                continue;
            }
            ["for", "each", "of", "("].into_iter().try_for_each(|word| self.expect(word))?;
            cues.push((points, self.bracketed_formula()?));
            while self.take(&[","]) {
                cues.push((points, self.bracketed_formula()?));
            }
            self.expect(")")?;
        }
        self.in_cue = outer;
        if !(self.take(&[":"]) && self.take(&["at"]) && self.take(&["least"])) {
            return Err(self.unexpected("the points that the card needs, as in `: at least 2`"));
        }
        Ok(Formula::Card(cues, self.points()?))
    }

    fn points(&mut self) -> Parsed<i32> {
        let Kind::Number(number) = self.peek(0).kind else {
            return Err(self.unexpected("points, such as `2` or `-1`"));
        };
        let points = limits::points(number).map_err(|message| self.error(self.span(), message))?;
        self.at += 1;
        Ok(points)
    }

    /// In a cue, a class stands for some object of that class: `cup`, `count(cup) >= 2`, `area(cup) > 0.1`.
    pub(super) fn short_cue(&mut self) -> Parsed<Option<Formula>> {
        if !self.in_cue || self.objects.len() == MAX_LEVELS {
            return Ok(None);
        }
        self.offer(Role::Value, |parser| {
            let classes = parser.attributes().iter().filter(|it| it.name == CATEGORY).flat_map(|it| &it.values);
            classes.map(|name| spelled(name, is_reserved(name) || is_variable(name))).collect()
        });
        let ends = self.peek(1).kind == Kind::End || self.is(1, &[",", ")", ":", "and", "or", "->", "implies"]);
        if self.is_class(0) && ends {
            return Ok(Some(Formula::some(Range::All, self.class()?)));
        }
        let measure = self.word(0).filter(|word| is_reserved(word)).and_then(Feature::named);
        let measure = measure.filter(|it| it.objects == 1 && it.values != Values::Truth);
        if !((measure.is_some() || self.is(0, &["count"]))
            && self.is(1, &["("])
            && self.is_class(2)
            && self.is(3, &[")"]))
        {
            return Ok(None);
        }
        self.at += 2;
        let class = self.class()?;
        self.at += 1;
        let (comparison, negated) = self.sign().ok_or_else(|| self.unexpected("a comparison, such as `>=`"))?;
        let Kind::Number(number) = self.peek(0).kind else { return Err(self.unexpected("a number")) };
        self.at += 1;
        let test =
            |side| Some(Formula::against(comparison, side, number)).map(|it| if negated { it.negated() } else { it });
        Ok(match measure {
            None => test(Quantity::Count(Range::All, class.into())),
            Some(measure) => test(Quantity::of(measure, &[self.objects.len() as Variable]))
                .map(|test| Formula::some(Range::All, Formula::and([class, test]))),
        })
    }

    fn is_class(&self, ahead: usize) -> bool {
        let is_claimed = |word| {
            is_reserved(word)
                || is_variable(word)
                || self.objects.contains(&word)
                || self.definition_named(word).is_some()
                || self.parameters.iter().any(|(name, _)| *name == word)
        };
        self.name(ahead).is_some() && !self.word(ahead).is_some_and(is_claimed)
    }

    /// Takes a class, or a value of the only attribute that has it, as a test of the next object to be bound.
    fn class(&mut self) -> Parsed<Formula> {
        let (name, object) = (self.name(0).unwrap_or_default(), self.objects.len() as Variable);
        let owners: Vec<_> = self.attributes().iter().filter(|it| it.position(name).is_some()).collect();
        let attribute = if let [only] = owners[..] { &only.name } else { CATEGORY };
        if self.environment.schema.is_some_and(|schema| schema.attribute(attribute).is_none()) {
            let message = format!("`{name}` is no class; write the cue in full, as in `(some x: color(x) = red)`");
            return Err(self.error(self.span(), message));
        }
        let side = |quantity| Side { quantity, span: self.span() };
        let value =
            self.value_of(&side(Quantity::attribute(attribute, object)), &side(Quantity::Value(name.into())))?;
        self.at += 1;
        Ok(Formula::has(attribute, object, &value))
    }
}
