//! Evidence in one line of English.

use ostend_base::words::significant;
use ostend_scene::{Scene, Schema};

use super::{Evidence, NearMiss, Reason, Vacancy};
use crate::relational::english::list;
use crate::relational::{Comparison, English, Formula, Percept, Quantity};

/// How many objects are named for a clause that holds or that counts them; and how many offenders.
const NAMED: usize = 6;
const OFFENDERS: usize = 100;

impl Evidence {
    /// One line, such as `"every person overlaps a helmet" is broken by the person at (40, 80)`.
    pub fn describe(&self, english: &English, schema: &Schema, scene: &Scene) -> String {
        if let Some(least) = self.least {
            let total: i32 = self.reasons.iter().filter_map(|reason| reason.points).sum();
            let cue = |it: &Reason| format!("; {:+} as {}", it.points.unwrap_or(0), english.clause(&it.clause));
            let lacking =
                self.lacking.iter().map(|(points, cue)| format!("; it would gain {points} if {}", english.clause(cue)));
            return format!(
                "it scores {total}, and needs {least}{}",
                self.reasons.iter().map(cue).chain(lacking).collect::<String>()
            );
        }
        let teller = Teller { english, schema, scene };
        Vec::from_iter(self.reasons.iter().map(|reason| teller.reason(reason))).join("; ")
    }

    /// The same for a checklist, such as `expected 17 R105, found 16; no R105 at (1187, 734)`.
    pub fn faults(&self, english: &English, schema: &Schema, scene: &Scene) -> String {
        if self.holds {
            return "it passes every check".to_owned();
        }
        let teller = Teller { english, schema, scene };
        let fault = |reason: &Reason| {
            let told = teller.tally(reason).or_else(|| teller.misplaced(reason)).or_else(|| teller.spotted(reason));
            told.unwrap_or_else(|| teller.reason(reason))
        };
        Vec::from_iter(self.reasons.iter().map(fault)).join("; ")
    }
}

struct Teller<'a> {
    english: &'a English<'a>,
    schema: &'a Schema,
    scene: &'a Scene,
}

impl Teller<'_> {
    fn reason(&self, reason: &Reason) -> String {
        let is_count = matches!(reason.clause, Formula::Compare(..));
        let objects = self.objects(&reason.objects, if reason.holds || is_count { NAMED } else { OFFENDERS });
        let is_worked_out = reason.clause.sides().any(Quantity::is_compound);
        let amounts = reason.amounts.filter(|_| is_worked_out).map(|it| it.map(amount));
        let verdict = match (reason.holds, amounts, self.misplaced(reason)) {
            (true, Some([left, right]), _) => format!("holds: {left} against {right}"),
            (false, Some([left, right]), _) => format!("does not hold: {left} against {right}"),
            (.., Some(misplaced)) => format!("does not hold: {misplaced}"),
            (true, ..) if objects.is_empty() => "holds".to_owned(),
            (true, ..) => format!("holds: {objects}"),
            _ if objects.is_empty() => "does not hold".to_owned(),
            _ if is_count => format!("does not hold; counted: {objects}"),
            _ => format!("is broken by {objects}"),
        };
        let nearest = reason.near_miss.as_ref().map(|it| self.near_miss(it)).unwrap_or_default();
        format!("\"{}\" {verdict}{nearest}", self.english.clause(&reason.clause))
    }

    fn near_miss(&self, NearMiss { object, lacks }: &NearMiss) -> String {
        let lack = |(test, has): &(Formula, Option<f32>)| {
            self.english.lack(test) + &has.map(|it| format!(" (it has {})", amount(it))).unwrap_or_default()
        };
        format!(
            "; the nearest is {}, which {}",
            self.objects(&[*object], 1),
            list(&Vec::from_iter(lacks.iter().map(lack)), "and")
        )
    }

    fn tally(&self, reason: &Reason) -> Option<String> {
        let Formula::Compare(comparison, Quantity::Count(_, body), Quantity::Number(expected)) = &reason.clause else {
            return None;
        };
        let bound = match comparison {
            Comparison::Equal => "",
            Comparison::Less => "under ",
            Comparison::AtMost => "at most ",
            Comparison::Greater => "over ",
            Comparison::AtLeast => "at least ",
        };
        Some(format!("expected {bound}{expected} {}, found {}", self.english.kind(body), reason.amounts?[0]))
    }

    fn misplaced(&self, Reason { vacancies, objects, .. }: &Reason) -> Option<String> {
        let vacancy = |Vacancy { kind, bounds }: &Vacancy| {
            format!("no {kind} at ({:.0}, {:.0})", bounds.centre().0, bounds.centre().1)
        };
        let verb = if objects.len() == 1 { "is" } else { "are" };
        let strays = if objects.is_empty() {
            String::new()
        } else {
            format!("; {} {verb} out of place", self.objects(objects, OFFENDERS))
        };
        (!vacancies.is_empty()).then(|| some_of(vacancies.iter().map(vacancy), vacancies.len(), OFFENDERS) + &strays)
    }

    /// A spot's own name says which check it breaks.
    fn spotted(&self, Reason { clause, objects, .. }: &Reason) -> Option<String> {
        let names = clause.names().attributes;
        let is_of_spots =
            names.len() == 1 && names.iter().filter_map(|it| Percept::named(it)).any(|it| it.is_of_spots());
        (is_of_spots && !objects.is_empty()).then(|| format!("see {}", self.objects(objects, OFFENDERS)))
    }

    fn objects(&self, objects: &[usize], most: usize) -> String {
        some_of(
            objects.iter().map(|&at| self.english.object(self.schema, &self.scene.objects[at])),
            objects.len(),
            most,
        )
    }
}

fn some_of(names: impl Iterator<Item = String>, all: usize, most: usize) -> String {
    list(&Vec::from_iter(names.take(most).chain((all > most).then(|| format!("{} more", all - most)))), "and")
}

fn amount(number: f32) -> String {
    if number.is_nan() { "no value".to_owned() } else { significant(number, 3).to_string() }
}
