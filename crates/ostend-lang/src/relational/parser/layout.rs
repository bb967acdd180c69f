//! `layout(screw within 5 of (0, 0), (80, 0); label within 12 of (40, 30))`.

use super::lexer::Kind;
use super::names::Side;
use super::{Parsed, Parser};
use crate::relational::words::CATEGORY;
use crate::relational::{Feature, Formula, Layout, MAX_PLACES, Name, Places, Point, Quantity};

impl Parser<'_> {
    pub(super) fn at_layout(&self) -> bool {
        self.is(0, &[Layout::WORD]) && self.is(1, &["("]) && self.is(3, &["within", "="])
    }

    pub(super) fn layout(&mut self) -> Parsed<Formula> {
        let (first, mut layout) = (self.at, Layout { parts: Vec::new() });
        self.at += 2;
        while layout.parts.is_empty() || self.take(&[";"]) {
            let start = self.at;
            let places = self.places()?;
            layout.add(places).map_err(|message| self.error(self.span_from(start), message))?;
            if layout.places() > MAX_PLACES {
                return Err(self.error(self.span_from(first), format!("a layout may have at most {MAX_PLACES} places")));
            }
        }
        self.expect(")")?;
        Ok(Formula::holds(&Feature::of_layout(layout), &[]))
    }

    fn places(&mut self) -> Parsed<Places> {
        let mut attribute = Name::from(CATEGORY);
        if self.is(1, &["="]) {
            attribute = self.name(0).ok_or_else(|| self.unexpected("an attribute"))?.into();
            self.at += 2;
        }
        let name = self.name(0).ok_or_else(|| self.unexpected("a kind of part, such as `screw`"))?;
        let side = |quantity| Side { quantity, span: self.span() };
        let value = self.value_of(&side(Quantity::attribute(&attribute, 0)), &side(Quantity::Value(name.into())))?;
        self.environment
            .check(&Formula::has(&attribute, 0, &value))
            .map_err(|message| self.error(self.span(), message))?;
        self.at += 1;
        self.expect("within")?;
        let tolerance = self.constant("a tolerance over 0", |it| it > 0.0)?;
        self.expect("of")?;
        let mut centres = vec![self.centre()?];
        while self.take(&[","]) {
            centres.push(self.centre()?);
        }
        Ok(Places { attribute, value, tolerance, centres })
    }

    fn centre(&mut self) -> Parsed<Point> {
        let mut after = |sign| self.expect(sign).and_then(|()| self.constant("a place, such as `(40, 30)`", |_| true));
        let centre = [after("(")?, after(",")?];
        self.expect(")").map(|()| centre)
    }

    pub(super) fn constant(&mut self, wanted: &str, suits: fn(f32) -> bool) -> Parsed<f32> {
        match self.peek(0).kind {
            Kind::Number(number) if suits(number) => {
                self.at += 1;
                Ok(number)
            }
            _ => Err(self.unexpected(wanted)),
        }
    }
}
