//! Whole statements. Every formula has one, with letters for its objects if need be.

use ostend_base::words::counted;

use super::nouns::{Determiner, Noun};
use super::phrase::{Phrase, degree, how_many, listed};
use super::quantities::group;
use super::verbs::{constant, is_compound, oriented};
use super::{Writer, conjuncts, percepts, restricted};
use crate::relational::{Comparison, Formula, Layout, Quantifier, Quantity, Range, variable_name};

impl Writer<'_> {
    /// The formula, or its opposite, as a statement. Each object in scope has a letter.
    pub(super) fn clause(&self, formula: &Formula, negated: bool) -> Phrase {
        if let Some(idiom) = self.idiom(formula, negated).or_else(|| self.about_one(formula, negated)) {
            return idiom;
        }
        if let Some(verb) = percepts::verb(formula, &[]) {
            return Phrase::closed(format!("the photo {}", verb.conjugated(negated, false)));
        }
        match formula {
            Formula::Constant(truth) => {
                Phrase::closed(if *truth != negated { "any scene will do" } else { "no scene will do" })
            }
            Formula::Not(inner) => self.clause(inner, !negated),
            Formula::And(parts) | Formula::Or(parts) => {
                self.several(parts, matches!(formula, Formula::And(_)) != negated, negated)
            }
            Formula::Quantified(Quantifier::Some, range, body) => {
                let determiner = if negated { Determiner::one("no") } else { Determiner::Indefinite };
                self.there_is(&determiner, *range, body)
            }
            Formula::Quantified(Quantifier::Every, range, body) => match &**body {
                Formula::Not(inner) => {
                    self.clause(&Formula::Quantified(Quantifier::Some, *range, inner.clone()), !negated)
                }
                _ => self.every(*range, body, negated),
            },
            _ if negated => Phrase::open(format!("it is not true that {}", self.clause(formula, false).text)),
            Formula::Implies(premise, conclusion) => {
                let premise = self.operand(premise, false, false);
                Phrase::open(format!("if {premise}, then {}", self.operand(conclusion, false, true)))
            }
            Formula::Compare(Comparison::Equal, left @ Quantity::Of(_, objects), Quantity::Value(value))
                if objects.is_empty() =>
            {
                Phrase::closed(format!("{} is {value}", self.quantity(left).text))
            }
            Formula::Compare(comparison, left, right) => self.counting(formula).unwrap_or_else(|| {
                self.quantity(right).after(&format!("{} is {}", self.quantity(left).sealed(), degree(*comparison)))
            }),
            Formula::Pairs(bodies) => self.pairs(bodies),
            Formula::Card(cues, least) => self.card(cues, *least),
            Formula::Matched(premise, body) => self.matched(premise, body),
            Formula::Holds(feature, _) => Phrase::closed(match feature.layout().map(Layout::places) {
                Some(places) => format!(
                    "once the whole is aligned, there is a part in each of its layout's {}",
                    counted(places, "place")
                ),
                None => format!("{} holds", formula.display_under(self.next())),
            }),
        }
    }

    /// "x is a cube and overlaps y"
    fn about_one(&self, formula: &Formula, negated: bool) -> Option<Phrase> {
        let objects = formula.objects();
        let mut subjects = objects.iter().copied().chain((0..self.next()).rev()).filter(|&at| formula.mentions(at));
        subjects
            .find_map(|subject| Some(self.predicate(formula, subject, negated, false)?.after(self.reference(subject)?)))
    }

    /// A part of a longer statement, in brackets if its end or its grouping would be in doubt.
    pub(super) fn operand(&self, formula: &Formula, negated: bool, is_last: bool) -> String {
        let text = self.clause(formula, negated).text;
        let has_scope = ["such that ", "for every ", "it is not true that ", "the points come ", " has its own "]
            .iter()
            .any(|words| text.contains(words));
        if is_compound(formula) || (has_scope && !is_last) { format!("({text})") } else { text }
    }

    /// What a statement says that there is: "a cup", "no dog", "at least two cars", "an oven or a sink".
    pub(super) fn present(&self, formula: &Formula, negated: bool) -> Option<Phrase> {
        let (determiner, range, body) = match formula {
            Formula::Not(inner) => return self.present(inner, !negated),
            Formula::Or(parts) if !negated => {
                let things = parts.iter().map(|part| self.present(part, false)).collect::<Option<_>>()?;
                return Some(Phrase::open(listed(things, "or")));
            }
            Formula::Quantified(Quantifier::Some, range, body) => {
                (if negated { Determiner::one("no") } else { Determiner::Indefinite }, range, body)
            }
            Formula::Compare(comparison, Quantity::Count(range, body), number) if !negated => {
                (Determiner::counting(*comparison, &constant(number)?), range, body)
            }
            _ => return None,
        };
        Some(self.unnamed(&determiner, *range, &conjuncts(body))?.0)
    }

    fn several(&self, parts: &[Formula], is_conjunction: bool, negated: bool) -> Phrase {
        let thing = |part| self.present(part, negated).filter(|_| !is_compound(part));
        let things = parts.iter().map(thing).collect::<Option<Vec<_>>>();
        if let Some(mut things) = things.filter(|things| things.iter().filter(|it| it.open).count() < 2) {
            let is_plain = |it: &Phrase| it.text.starts_with("a ") || it.text.starts_with("an ");
            ostend_base::sort_by_key(&mut things, |it| (it.open, !is_plain(it)));
            // After a count the verb would have to change its number, and "no" would seem to cover what follows it.
            let mut rest = things.iter().skip_while(|it| is_plain(it));
            if rest.all(|it| is_conjunction && it.text.starts_with("no ")) {
                return Phrase::open(format!("there is {}", listed(things, if is_conjunction { "and" } else { "or" })));
            }
        }
        let texts = parts.iter().enumerate().map(|(at, part)| self.operand(part, negated, at + 1 == parts.len()));
        Phrase::open(texts.collect::<Vec<_>>().join(if is_conjunction { ", and " } else { ", or " }))
    }

    fn there_is(&self, determiner: &Determiner, range: Range, body: &Formula) -> Phrase {
        let start = if determiner.is_plural() { "there are" } else { "there is" };
        self.described(determiner, range, &conjuncts(body)).after(start)
    }

    fn every(&self, range: Range, body: &Formula, negated: bool) -> Phrase {
        let (concerned, said) = restricted(body);
        let (concerned, every) = (conjuncts(&concerned), Determiner::one("every"));
        let fluent = self.unnamed(&every, range, &concerned).and_then(|(subject, inner)| {
            // After a relative clause of its own, an object's verb could be taken for the subject's.
            let is_clear = subject.text.matches(" that ").count() < 2;
            let predicate = inner.predicate(&said, self.next(), false, false).filter(|_| is_clear)?;
            Some(predicate.after(&format!("{}{}", if negated { "not " } else { "" }, subject.text)))
        });
        fluent.unwrap_or_else(|| {
            let (noun, rest) = self.noun(&concerned, self.next());
            let said =
                if rest.is_empty() { said.clone() } else { Formula::implies(super::conjunction(&rest), said.clone()) };
            let subject = format!("{} {}", self.determined(&every, range, &noun), variable_name(self.objects.len()));
            let start = if negated { "it is not true that for" } else { "for" };
            Phrase::open(format!("{start} {subject}, {}", self.inside_named(&noun).clause(&said, false).text))
        })
    }

    /// A count or a group against a number, or two counts.
    fn counting(&self, formula: &Formula) -> Option<Phrase> {
        let (comparison, left, right) = oriented(formula, self.next())?;
        match (left, right) {
            (Quantity::Count(range, body), Quantity::Count(other_range, other)) => {
                let (more, than) = match comparison {
                    Comparison::Equal => ("exactly as many", "as"),
                    Comparison::Less => ("fewer", "than"),
                    Comparison::AtMost => ("at most as many", "as"),
                    Comparison::Greater => ("more", "than"),
                    Comparison::AtLeast => ("at least as many", "as"),
                };
                let start = format!("there are {more} {} {than}", self.all(*range, body).sealed());
                Some(self.all(*other_range, other).after(&start))
            }
            (Quantity::Count(range, body), _) => {
                Some(self.there_is(&Determiner::counting(comparison, &constant(right)?), *range, body))
            }
            (Quantity::Group(feature, body), _) => {
                let (many, objects) = (how_many(comparison, &constant(right)?), self.all(Range::All, body).sealed());
                Some(Phrase::closed(match comparison {
                    Comparison::Equal => format!("the fullest {} has {many} {objects}", group(feature)),
                    Comparison::Less | Comparison::AtMost => format!("every {} has {many} {objects}", group(feature)),
                    _ => format!("{many} {objects} stand on one {}", group(feature)),
                }))
            }
            _ => None,
        }
    }

    /// "every person has its own helmet that overlaps it"
    fn matched(&self, premise: &Formula, body: &Formula) -> Phrase {
        let (every, own) = (Determiner::one("every"), Determiner::one("its own"));
        let (premise, body) = (conjuncts(premise), conjuncts(body));
        let unnamed = self.unnamed(&every, Range::All, &premise).filter(|(subject, _)| !subject.open);
        let fluent = unnamed.and_then(|(subject, inner)| Some((subject, inner.unnamed(&own, Range::All, &body)?.0)));
        let (subject, object) = fluent.unwrap_or_else(|| {
            let (subject, inner) = self.named(&every, Range::All, &premise);
            (subject, inner.described(&own, Range::All, &body))
        });
        object.after(&format!("{} has", subject.sealed()))
    }

    fn pairs(&self, bodies: &[Formula]) -> Phrase {
        let objects = if self.objects.is_empty() { "objects" } else { "other objects" };
        let letters = format!("{} and {}", variable_name(self.objects.len()), variable_name(self.objects.len() + 1));
        let inner = self.inside_named(&Noun::default()).inside_named(&Noun::default());
        let pair = |body: &Formula| match self.mutual(body, false) {
            _ if *body == Formula::Constant(true) => "of any kind".to_owned(),
            Some(predicate) => format!("that {}", predicate.text),
            None => format!("{letters} such that {}", inner.clause(body, false).text),
        };
        let described: Vec<String> = bodies.iter().map(pair).collect();
        let count = how_many(Comparison::Equal, &bodies.len().to_string()).replace("exactly ", "");
        let sealed = |text: &String| if text.contains(';') { format!("({text})") } else { text.clone() };
        Phrase::open(match &described[..] {
            [only] => format!("there are two {objects} {only}"),
            _ => {
                let each: Vec<String> = described.iter().map(|text| format!("two {}", sealed(text))).collect();
                format!("there are {count} separate pairs of {objects}: {}", each.join("; "))
            }
        })
    }
}
