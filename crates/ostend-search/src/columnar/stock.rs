//! The banks of one pass of the search, and which of them suit a gap.

use ostend_lang::relational::{Comparison, Formula, Variable};
use smallvec::{SmallVec, smallvec};

use super::bank::{Bank, keep_first};
use super::leaves::{Leaf, Leaves};
use super::prior::Costs;
use super::symbol::{Scope, Symbol};
use super::table::Table;
use super::term::{Binder, Joint, Term};
use crate::Meter;

/// A bank, with the variables at a gap that its terms read.
pub(super) struct Source<'s> {
    pub bank: &'s Bank,
    pub variables: SmallVec<[Variable; 2]>,
}

/// Terms built bottom-up, the cheapest of each kind.
#[derive(Default)]
pub(super) struct Stock {
    /// Whole rules that are leaves.
    pub closed: Bank,
    /// The most promising clauses found so far.
    pub clauses: Bank,
    /// About one object, with no binder.
    pub flat: Bank,
    /// About one object and, through a binder, the others.
    pub nested: Bank,
    /// About two objects, with no binder.
    pub links: Bank,
    /// The same, at what they cost in the body of a pair.
    pub pair_links: Bank,
    /// About two objects and a third that is linked to both.
    pub bridges: Bank,
}

/// The most objects of a scene in which the engine binds three variables at once, and two.
pub(super) const CROWDS: [usize; 2] = [20, 200];

/// The most variables that the engine binds at once in scenes of this many objects.
pub(super) fn most_levels(slots: usize) -> Variable {
    1 + CROWDS.iter().filter(|&&most| slots <= most).count() as Variable
}

impl Stock {
    /// Each way to join terms gives about `breadth` of them.
    pub fn new(table: &Table<'_>, leaves: &Leaves<'_>, breadth: usize, meter: &Meter<'_>) -> Self {
        let bank = |objects, terms| Bank::new(table, objects, terms, meter);
        let joiner = Joiner(leaves.costs);
        let literals = |objects, scope| {
            let term = |Leaf { formula, cost, rank }| Term::written(formula, cost, rank);
            bank(objects, leaves.about(objects, scope).into_iter().map(term).collect())
        };
        let joined = |objects, scope, breadth| {
            let mut terms = literals(objects, scope).terms;
            let pairs = [joiner.within(&terms, Joint::And, breadth), joiner.within(&terms, Joint::Or, breadth / 2)];
            terms.extend(pairs.into_iter().flatten());
            bank(objects, terms)
        };
        let (closed, flat) = (literals(0, Scope::Scene), joined(1, Scope::Object, breadth));
        let mut stock = Self { closed, flat, ..Self::default() };
        if most_levels(table.slots) >= 2 {
            stock.links = joined(2, Scope::Object, breadth / 2);
            stock.pair_links = joined(2, Scope::Pair, breadth / 4);
            stock.nested = bank(1, joiner.nested(&stock.flat.terms, &stock.links.terms, breadth));
        }
        if most_levels(table.slots) >= 3 && breadth > 256 {
            stock.bridges = bank(2, joiner.bridges(&stock.links.terms, breadth / 4));
        }
        stock
    }

    /// The banks whose terms may fill a gap under `depth` binders.
    pub fn sources(&self, depth: Variable, scope: Scope, slots: usize) -> Vec<Source<'_>> {
        let source = |bank, variables| Source { bank, variables };
        let Some(last) = depth.checked_sub(1) else {
            return vec![source(&self.closed, smallvec![]), source(&self.clauses, smallvec![])];
        };
        let mut sources = vec![source(&self.flat, smallvec![last])];
        if scope == Scope::Pair {
            sources.extend([source(&self.flat, smallvec![0]), source(&self.pair_links, smallvec![0, 1])]);
            return sources;
        }
        sources.extend((0..last).map(|outer| source(&self.links, smallvec![outer, last])));
        if depth < most_levels(slots) {
            sources.push(source(&self.nested, smallvec![last]));
            sources.extend((depth == 2).then(|| source(&self.bridges, smallvec![0, 1])));
        }
        sources
    }
}

/// Makes terms of terms.
struct Joiner<'a>(&'a Costs<'a>);

impl Joiner<'_> {
    /// The first joins of two different terms of a list.
    fn within(&self, terms: &[Term], joint: Joint, most: usize) -> Vec<Term> {
        self.join(&first_pairs(terms, terms, most, |a, b| a < b), joint)
    }

    fn join(&self, pairs: &[(&Term, &Term)], joint: Joint) -> Vec<Term> {
        let extra = self.0.of_symbol(&match joint {
            Joint::And => Symbol::And,
            Joint::Or => Symbol::Or,
            Joint::Implies => Symbol::Implies,
        });
        pairs.iter().map(|(a, b)| a.joined(joint, b, extra)).collect()
    }

    /// Quantifiers and counts over the other objects, by what they are and how they stand to object 0.
    fn nested(&self, flat: &[Term], links: &[Term], breadth: usize) -> Vec<Term> {
        let others = moved(&flat[..flat.len().min(breadth)], &[1], 2);
        let mut plain = [&others, links].concat();
        keep_first(&mut plain, breadth / 2);
        let pairs = first_pairs(&others, links, breadth, |_, _| true);
        let (both, implied) = (self.join(&pairs, Joint::And), self.join(&pairs, Joint::Implies));
        let mut terms = Vec::new();
        let mut bind = |bodies: &[Term], binder| terms.extend(self.bound(bodies, binder));
        for bodies in [&plain, &both] {
            bind(bodies, Binder::Some);
            bind(bodies, Binder::No);
        }
        for bodies in [&plain, &implied] {
            bind(bodies, Binder::Every);
        }
        let counted =
            [&plain[..plain.len().min(breadth / 8)], &both[..both.len().min(breadth.saturating_sub(128) / 3)]];
        for (bodies, number) in counted.into_iter().flat_map(|bodies| (1..=3).map(move |number| (bodies, number))) {
            bind(bodies, Binder::Count(Comparison::Equal, number));
        }
        bind(counted[0], Binder::Count(Comparison::AtLeast, 2));
        bind(counted[0], Binder::Count(Comparison::AtMost, 1));
        terms
    }

    fn bridges(&self, links: &[Term], most: usize) -> Vec<Term> {
        let links = &links[..links.len().min(most)];
        let (from, back) = (moved(links, &[1, 2], 3), moved(links, &[0, 2], 3));
        self.bound(&self.join(&first_pairs(&from, &back, most, |_, _| true), Joint::And), Binder::Some)
    }

    fn bound(&self, bodies: &[Term], binder: Binder) -> Vec<Term> {
        let extra = self.0.within(&binder.over(Formula::Constant(true)), Scope::Object);
        bodies.iter().map(|body| body.bound(binder, extra)).collect()
    }
}

fn moved(terms: &[Term], variables: &[Variable], depth: Variable) -> Vec<Term> {
    terms.iter().map(|term| term.moved(variables, depth)).collect()
}

/// Of the pairs of positions that are wanted, the `most` whose terms rank first.
pub(super) fn first_pairs<'t>(
    a: &'t [Term],
    b: &'t [Term],
    most: usize,
    wanted: fn(usize, usize) -> bool,
) -> Vec<(&'t Term, &'t Term)> {
    // Both lists are in order, so a pair comes after all those that are earlier in both.
    let within_reach = (0..a.len()).flat_map(|i| (0..b.len().min(2 * most / (i + 1))).map(move |j| (i, j)));
    let mut pairs: Vec<_> = within_reach.filter(|&(i, j)| wanted(i, j)).map(|(i, j)| (&a[i], &b[j])).collect();
    pairs.sort_by(|(a, b), (c, d)| (a.rank + b.rank).total_cmp(&(c.rank + d.rank)));
    pairs.truncate(most);
    pairs
}

#[cfg(test)]
mod tests {
    use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::columnar::context::Context;
    use crate::columnar::cuts::Cuts;
    use crate::columnar::seeds::{couples, seeds};
    use crate::columnar::template::fill;
    use crate::columnar::{Prior, growth};
    use crate::{Examples, Limits};

    fn with_stock(check: impl FnOnce(&Table<'_>, &Stock)) {
        let schema = Schema::new(["a", "b"].map(|name| Attribute::categorical(name, ["p", "q", "r"])).into());
        let mut random = Pcg64Mcg::seed_from_u64(0);
        let mut object = || {
            let bounds =
                BoundingBox::centred((random.random_range(9.0..90.0), random.random_range(9.0..90.0)), 9.0, 9.0);
            Object::new(bounds, [(); 2].map(|()| Value::named(random.random_range(0..3))))
        };
        let scenes =
            Vec::from_iter((0..40).map(|at| Scene::new("", 99.0, 99.0, (0..at % 5).map(|_| object()).collect())));
        let examples = Examples { schema: &schema, scenes: &scenes, labels: &[true; 40] };
        let (table, prior, cuts) =
            (Table::new(&schema, scenes.iter().collect()), Prior::default(), Cuts::new(&examples));
        let costs = Costs::for_examples(&prior, &examples);
        let leaves = Leaves::new(&examples, table.slots, &costs, &cuts, 4);
        check(&table, &Stock::new(&table, &leaves, 300, &Meter::new(&Limits::default(), u64::MAX)));
    }

    #[test]
    fn a_recipe_has_the_column_of_its_formula() {
        with_stock(|table, stock| {
            for (objects, bank) in [(1, &stock.flat), (1, &stock.nested), (2, &stock.links), (2, &stock.bridges)] {
                let remade = bank.terms.iter().map(|term| Term::written(term.formula(), term.cost, term.rank));
                let remade = Bank::new(table, objects, remade.collect(), &Meter::new(&Limits::default(), u64::MAX));
                assert!(bank.terms.len() > 20 && remade.terms.len() == bank.terms.len());
                for (term, again) in bank.terms.iter().zip(&remade.terms) {
                    assert_eq!(term.column(table, objects), again.column(table, objects), "{:?}", term.formula());
                }
            }
        });
    }

    #[test]
    fn no_filling_takes_a_template_past_its_bounds() {
        with_stock(|table, stock| {
            let [first, second] = [0, 9].map(|at| stock.flat.terms[at].formula());
            let mut templates = Vec::from_iter(seeds(stock, table.slots, 12).into_iter().map(|(template, _)| template));
            templates.extend(couples(&first, &second));
            let counted = Binder::Count(Comparison::Equal, 1).over(first.rebind(&[1], 2));
            templates.extend(growth::templates(&Binder::Every.over(Formula::implies(second, counted))));
            let mut bounded = 0;
            for template in templates {
                let context = Context::new(table, &template).expect("a context");
                let [must, may] = context.bounds(table);
                bounded += usize::from(must[0] != 0 || may[0] != !0);
                for Source { bank, variables } in stock.sources(context.depth(), context.scope, table.slots) {
                    for term in bank.terms.iter().step_by(40) {
                        let rule = fill(&template, &term.moved(&variables, context.depth()).formula());
                        let answers = table.answers(&rule)[0];
                        assert_eq!((must[0] & !answers, answers & !may[0]), (0, 0), "{rule}");
                    }
                }
            }
            assert!(bounded > 50, "{bounded}");
        });
    }
}
