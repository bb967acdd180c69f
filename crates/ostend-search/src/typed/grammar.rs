//! The choices that make up a program, and what each costs under some weights.

use ostend_lang::{Node, Term, TermError, Type, pix2code};

use super::code::Routine;
use super::dialect::{Ground, SCENE, TRUTH, ground_types};
use super::holes::{Argument, Holes, Instance, allowed};

/// How many type variables a production may have: each multiplies the number of its instances.
const MAX_TYPE_VARIABLES: usize = 4;

/// The productions that programs are made of.
///
/// Weights for a grammar are logs, one for each child in each context, at `context * children + child`. A child's
/// probability is its share of the weight of those that have the type asked for; minus infinity rules it out.
#[derive(Debug)]
pub struct Grammar {
    pub(super) productions: Vec<Term>,
    pub(super) routines: Vec<Routine>,
    contexts: Vec<Option<(usize, usize)>>,
    /// By the type of the result.
    instances: Vec<Vec<Instance>>,
    pub(super) holes: Holes,
}

/// One step in building a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// A position in [`Grammar::contexts`].
    pub context: usize,
    /// A position in [`Grammar::productions`], or one past them for a variable.
    pub child: usize,
    /// Every child of the right type, the chosen one among them.
    pub allowed: Vec<usize>,
    /// How many variables have the right type. They share their child's probability evenly.
    pub variables: usize,
}

impl Grammar {
    /// A grammar of integers, primitives and `#` entries.
    pub fn new(productions: Vec<Term>) -> Result<Self, TermError> {
        let types = ground_types();
        let (mut routines, mut contexts) = (Vec::new(), vec![None]);
        let mut instances: Vec<Vec<Instance>> = types.iter().map(|_| Vec::new()).collect();
        for (position, production) in productions.iter().enumerate() {
            let scheme = pix2code::vocabulary().infer(production)?;
            let refuse = |cause| TermError::Unsupported(format!("the search cannot use `{production}`: {cause}"));
            if scheme.variables() > MAX_TYPE_VARIABLES {
                return Err(refuse(format!("its type has more than {MAX_TYPE_VARIABLES} variables")));
            }
            let routine = Routine::new(production, &scheme, position)
                .ok_or_else(|| refuse("it is too large, or does more with a function than call it".to_owned()))?;
            for (result, arguments) in instantiate(&scheme, &types, contexts.len()) {
                instances[result].push(Instance { production: position, arguments });
            }
            contexts.extend((0..routine.lambdas.len()).map(|argument| Some((position, argument))));
            routines.push(routine);
        }
        let holes = Holes::new(&productions, &routines, &contexts, &instances);
        Ok(Self { productions, routines, contexts, instances, holes })
    }

    /// The productions, in the order given.
    pub fn productions(&self) -> &[Term] {
        &self.productions
    }

    /// How many children there are to choose from: each production, and last a variable.
    pub fn children(&self) -> usize {
        self.productions.len() + 1
    }

    /// Where a child may be chosen: first the root, then each argument of each production.
    pub fn contexts(&self) -> &[Option<(usize, usize)>] {
        &self.contexts
    }

    /// The weights that give each child one log weight in every context.
    pub fn unigram(&self, weights: &[f32]) -> Vec<f32> {
        assert_eq!(weights.len(), self.children(), "one weight for each child");
        weights.repeat(self.contexts.len())
    }

    /// The weights before anything is learnt.
    pub fn uniform(&self) -> Vec<f32> {
        vec![0.0; self.contexts.len() * self.children()]
    }

    /// The choices that build a program, in prefix order; `None` if this grammar cannot build it.
    pub fn choices(&self, program: &Term) -> Option<Vec<Choice>> {
        let mut choices = Vec::new();
        let root = Argument { context: 0, parameters: vec![SCENE], result: TRUTH };
        self.derive(program, &root, &[], &mut choices).then_some(choices)
    }

    /// Minus a program's log prior, in nats; `None` if this grammar cannot build it.
    pub fn cost(&self, program: &Term, weights: &[f32]) -> Option<f32> {
        let cost = |choice: &Choice| {
            let row = &weights[choice.context * self.children()..];
            let shared = if choice.child == self.productions.len() { (choice.variables as f32).ln() } else { 0.0 };
            let is_banned = !row[choice.child].is_finite();
            if is_banned { f32::INFINITY } else { log_total(row, &choice.allowed) - row[choice.child] + shared }
        };
        Some(self.choices(program)?.iter().map(cost).sum())
    }

    /// Appends the choices that build `term` as this argument, if there are any.
    fn derive(&self, term: &Term, argument: &Argument, outer: &[Ground], choices: &mut Vec<Choice>) -> bool {
        let (body, scope) = (term.opened(argument.parameters.len()), [outer, &argument.parameters].concat());
        let ((head, given), instances) = (body.spine(), &self.instances[argument.result]);
        let variables = scope.iter().filter(|&&ty| ty == argument.result).count();
        let allowed = allowed(instances, variables, self.productions.len());
        let choice = |child| Choice { context: argument.context, child, allowed: allowed.clone(), variables };
        if let Node::Index(index) = head.node() {
            choices.push(choice(self.productions.len()));
            return given.is_empty() && scope.iter().rev().nth(*index) == Some(&argument.result);
        }
        let before = choices.len();
        let fits = |each: &&Instance| self.productions[each.production] == *head && each.arguments.len() == given.len();
        instances.iter().filter(fits).any(|instance| {
            choices.truncate(before);
            choices.push(choice(instance.production));
            given.iter().zip(&instance.arguments).all(|(term, argument)| self.derive(term, argument, &scope, choices))
        })
    }
}

/// The log of the total weight of some children, in one context's row.
pub(super) fn log_total(row: &[f32], children: &[usize]) -> f32 {
    let weights = children.iter().map(|&child| row[child]).filter(|weight| weight.is_finite());
    let most = weights.clone().fold(f32::NEG_INFINITY, f32::max);
    most + weights.map(|weight| (weight - most).exp()).sum::<f32>().ln()
}

/// The result and arguments of each instance of a type whose parts are all ground.
fn instantiate(scheme: &Type, types: &[Type], first_context: usize) -> Vec<(Ground, Vec<Argument>)> {
    let ground = |ty: &Type| types.iter().position(|known| known == ty);
    let instance = |number: usize| {
        let digit = |variable: usize| number / types.len().pow(variable as u32) % types.len();
        let ty = scheme.map_variables(&mut |variable| types[digit(variable)].clone());
        let (arguments, result) = ty.split();
        let arguments = arguments.iter().zip(first_context..).map(|(argument, context)| {
            let (parameters, result) = argument.split();
            let parameters = parameters.into_iter().map(ground).collect::<Option<_>>()?;
            Some(Argument { context, parameters, result: ground(result)? })
        });
        Some((ground(result)?, arguments.collect::<Option<_>>()?))
    };
    (0..types.len().pow(scheme.variables() as u32)).filter_map(instance).collect()
}
