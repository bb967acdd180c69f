//! Probabilistic context-free grammars and their derivations.

use ostend_base::{Error, Result};
use rand::Rng;

/// One way to expand a symbol.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule<L> {
    /// The symbol expanded.
    pub symbol: &'static str,
    /// What the rule means to the grammar's owner.
    pub label: L,
    /// The symbols of its arguments.
    pub children: &'static [&'static str],
    /// Its chance, relative to the symbol's other rules.
    pub weight: f64,
}

impl<L> Rule<L> {
    /// The rule `symbol -> label(children)`.
    pub fn new(symbol: &'static str, label: L, children: &'static [&'static str], weight: f64) -> Self {
        Self { symbol, label, children, weight }
    }
}

/// A derivation: the rules applied, each before its children.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tree(pub(super) Vec<u16>);

/// A probabilistic context-free grammar whose rules carry labels of type `L`.
#[derive(Clone, Debug)]
pub struct Grammar<L> {
    productions: Vec<Production<L>>,
    /// For each symbol, its possible rules with their cumulative probabilities. The start symbol is first.
    choices: Vec<Vec<(u16, f64)>>,
}

#[derive(Clone, Debug)]
struct Production<L> {
    label: L,
    symbol: usize,
    children: Vec<usize>,
    log_probability: f64,
}

impl<L> Grammar<L> {
    /// The grammar of `rules`, whose weights are normalised for each symbol.
    pub fn new(start: &'static str, rules: Vec<Rule<L>>) -> Result<Self> {
        if rules.len() > 1 << 16 {
            return Err(Error::setting(format!("a grammar has at most 65536 rules, not {}", rules.len())));
        }
        let mut names = vec![start];
        let mut number = |name| {
            names.iter().position(|&known| known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            })
        };
        let mut productions = Vec::new();
        let mut weights = Vec::new();
        for Rule { symbol, label, children, weight } in rules {
            if !(weight.is_finite() && weight >= 0.0) {
                let message = format!("a rule for {symbol} has the weight {weight}; weights are finite and at least 0");
                return Err(Error::setting(message));
            }
            let (symbol, children) = (number(symbol), children.iter().map(|&child| number(child)).collect());
            productions.push(Production { label, symbol, children, log_probability: weight.ln() });
            weights.push(weight);
        }
        let mut choices: Vec<Vec<(u16, f64)>> = vec![Vec::new(); names.len()];
        for (rule, production) in productions.iter().enumerate().filter(|&(rule, _)| weights[rule] > 0.0) {
            let options = &mut choices[production.symbol];
            options.push((rule as u16, options.last().map_or(0.0, |last| last.1) + weights[rule]));
        }
        for (options, name) in choices.iter_mut().zip(names) {
            let no_rule = || Error::setting(format!("the symbol {name} has no rule with a weight above 0"));
            let total = options.last().ok_or_else(no_rule)?.1;
            for (rule, cumulative) in options {
                *cumulative /= total;
                productions[usize::from(*rule)].log_probability -= total.ln();
            }
        }
        Ok(Self { productions, choices })
    }

    /// The labels of `tree`, each before its children's.
    pub fn labels<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = &'a L> {
        tree.0.iter().map(|&rule| &self.production(rule).label)
    }

    /// The log of the chance that the grammar generates `tree`.
    pub fn log_prior(&self, tree: &Tree) -> f64 {
        tree.0.iter().map(|&rule| self.production(rule).log_probability).sum()
    }

    /// A tree drawn from the prior, or `None` if it grew past `max_nodes`.
    pub fn generate(&self, max_nodes: usize, rng: &mut impl Rng) -> Option<Tree> {
        let mut tree = Tree::default();
        self.expand(0, max_nodes, rng, &mut tree.0).then_some(tree)
    }

    /// Writes to `out` a copy of `tree` with the subtree at `node` drawn afresh. False if it grew past `max_nodes`.
    pub(super) fn regenerate(
        &self,
        tree: &Tree,
        node: usize,
        max_nodes: usize,
        rng: &mut impl Rng,
        out: &mut Tree,
    ) -> bool {
        let (mut end, mut open) = (node, 1);
        while open > 0 {
            open = open + self.production(tree.0[end]).children.len() - 1;
            end += 1;
        }
        let rest = &tree.0[end..];
        out.0.clear();
        out.0.extend_from_slice(&tree.0[..node]);
        let room = max_nodes.saturating_sub(rest.len());
        let fits = self.expand(self.production(tree.0[node]).symbol, room, rng, &mut out.0);
        out.0.extend_from_slice(rest);
        fits
    }

    fn expand(&self, symbol: usize, max_nodes: usize, rng: &mut impl Rng, out: &mut Vec<u16>) -> bool {
        if out.len() >= max_nodes {
            return false;
        }
        let options = &self.choices[symbol];
        let draw: f64 = rng.random();
        // The last cumulative probability is exactly 1, and a draw is below 1.
        let rule = options[options.partition_point(|option| option.1 <= draw)].0;
        out.push(rule);
        self.production(rule).children.iter().all(|&child| self.expand(child, max_nodes, rng, out))
    }

    fn production(&self, rule: u16) -> &Production<L> {
        &self.productions[usize::from(rule)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_normalised_for_each_symbol() {
        let rules =
            vec![Rule::new("S", 'f', &["T", "T"], 7.0), Rule::new("T", 'a', &[], 3.0), Rule::new("T", 'b', &[], 1.0)];
        let grammar = Grammar::new("S", rules).unwrap();
        let tree = Tree(vec![0, 1, 2]);
        assert_eq!(grammar.labels(&tree).collect::<String>(), "fab");
        assert!((grammar.log_prior(&tree).exp() - 3.0 / 16.0).abs() < 1e-12);
    }

    #[test]
    fn a_broken_grammar_names_its_symbol() {
        let build = |rule| Grammar::new("S", vec![rule]).unwrap_err().to_string();
        assert_eq!(build(Rule::new("S", (), &["T"], 1.0)), "the symbol T has no rule with a weight above 0");
        assert_eq!(build(Rule::new("S", (), &[], 0.0)), "the symbol S has no rule with a weight above 0");
        assert_eq!(
            build(Rule::new("S", (), &[], -1.0)),
            "a rule for S has the weight -1; weights are finite and at least 0"
        );
    }
}
