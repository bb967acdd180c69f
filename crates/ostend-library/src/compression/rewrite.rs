//! Putting calls of an abstraction in place of its matches.

use ostend_lang::{Node, Term};

use super::Abstraction;

impl Abstraction {
    /// The library entry, which takes the arguments in order of first use.
    pub fn entry(&self) -> Term {
        Term::entry(Term::lambdas(self.arity, self.body.clone()))
    }

    /// The shortest form of a program that calls the entry; `None` if that would not mean the same.
    pub fn rewrite(&self, program: &Term) -> Option<Term> {
        let rewritten = self.shortest(&self.entry(), program);
        (rewritten == *program || rewritten.expanded()? == program.expanded()?).then_some(rewritten)
    }

    fn shortest(&self, entry: &Term, term: &Term) -> Term {
        let (head, parts) = term.spine();
        let kept = match head.node() {
            Node::Lambda(body) => Term::lambda(self.shortest(entry, body)),
            _ => head.clone(),
        };
        let kept = Term::apply(kept, parts.into_iter().map(|part| self.shortest(entry, part)));
        let mut arguments = vec![None; self.arity];
        if !matches(&self.body, term, 0, &mut arguments) {
            return kept;
        }
        let arguments = arguments.iter().rev().flatten().map(|argument| self.shortest(entry, argument));
        let called = Term::apply(entry.clone(), arguments);
        if called.size() < kept.size() { called } else { kept }
    }
}

/// Whether `term` is `pattern` with some argument for each free variable. Both stand under `depth` of the pattern's lambdas.
fn matches(pattern: &Term, term: &Term, depth: usize, arguments: &mut [Option<Term>]) -> bool {
    match (pattern.node(), term.node()) {
        (Node::Index(index), _) if *index >= depth => {
            let lowered = (0..depth).fold(term.clone(), |term, _| term.substituted(&Term::primitive("")));
            lowered.shifted(depth) == *term && *arguments[index - depth].get_or_insert(lowered.clone()) == lowered
        }
        (Node::Lambda(a), Node::Lambda(b)) => matches(a, b, depth + 1, arguments),
        (Node::Apply(f, a), Node::Apply(g, b)) => matches(f, g, depth, arguments) && matches(a, b, depth, arguments),
        _ => pattern == term,
    }
}
