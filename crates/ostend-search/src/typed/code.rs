//! Programs as flat arrays in prefix order, which are quick to build, copy and run.

use ostend_lang::pix2code::{MAX_SIZE, Primitive};
use ostend_lang::{Node, Term, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    /// The operand is its value.
    Integer,
    /// The operand is its de Bruijn index.
    Variable,
    /// A variable applied to arguments, which only an entry's body has.
    Call,
    /// The operand is its position among the productions.
    Entry,
    /// The operand is its position among the productions, if the program was enumerated.
    Primitive(Primitive),
}

/// The head of a term; its arguments follow. Lambdas are left out, since the head's type tells where they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub op: Op,
    /// How many cells the whole term takes.
    pub size: u16,
    pub operand: i32,
}

impl Cell {
    pub fn new(op: Op, operand: i32) -> Self {
        Self { op, size: 1, operand }
    }

    /// A number that tells the heads of enumerated programs apart.
    pub fn key(self) -> u64 {
        let kind = match self.op {
            Op::Integer => 0,
            Op::Variable | Op::Call => 1,
            Op::Entry | Op::Primitive(_) => 2,
        };
        kind << 32 | u64::from(self.operand.cast_unsigned())
    }
}

/// The code after its first term.
#[inline]
pub(super) fn after(code: &[Cell]) -> &[Cell] {
    &code[usize::from(code[0].size)..]
}

/// A production, ready to run.
#[derive(Debug)]
pub(super) struct Routine {
    pub head: Cell,
    /// How many variables each of its arguments binds.
    pub lambdas: Vec<usize>,
    /// An entry's body, with the entries that it calls written out.
    pub body: Vec<Cell>,
}

impl Routine {
    /// `None` unless the production only ever calls the functions that it is given.
    pub fn new(production: &Term, ty: &Type, position: usize) -> Option<Self> {
        let lambdas: Vec<usize> = ty.split().0.iter().map(|argument| argument.split().0.len()).collect();
        let (head, body) = match (production.integer(), Primitive::of(production)) {
            (Some(integer), _) => (Cell::new(Op::Integer, integer), Vec::new()),
            (_, Some(primitive)) => (Cell::new(Op::Primitive(primitive), position as i32), Vec::new()),
            _ => (Cell::new(Op::Entry, position as i32), compile(production, &lambdas)?),
        };
        Some(Self { head, lambdas, body })
    }
}

/// The body of a function whose parameters take these numbers of arguments.
pub(super) fn compile(function: &Term, parameters: &[usize]) -> Option<Vec<Cell>> {
    let normal = function.expanded().filter(|normal| normal.size() <= MAX_SIZE)?;
    let mut code = Vec::new();
    append(&normal.opened(parameters.len()), &mut parameters.to_vec(), &mut code)?;
    Some(code)
}

fn append(term: &Term, scope: &mut Vec<usize>, code: &mut Vec<Cell>) -> Option<()> {
    let ((head, arguments), start) = (term.spine(), code.len());
    let (op, operand, arity) = match (head.node(), Primitive::of(head)) {
        (Node::Index(index), _) => {
            let arity = *scope.iter().rev().nth(*index)?;
            (if arity == 0 { Op::Variable } else { Op::Call }, *index as i32, arity)
        }
        (_, Some(primitive)) => (Op::Primitive(primitive), 0, primitive.arity()),
        _ => (Op::Integer, head.integer()?, 0),
    };
    (arity == arguments.len()).then(|| code.push(Cell::new(op, operand)))?;
    for (position, argument) in arguments.into_iter().enumerate() {
        let lambdas = match (op, position) {
            (Op::Primitive(Primitive::Map | Primitive::Forall | Primitive::Exists), 0) => 1,
            (Op::Primitive(Primitive::Fold), 2) => 2,
            _ => 0,
        };
        let outer = scope.len();
        scope.resize(outer + lambdas, 0);
        append(&argument.opened(lambdas), scope, code)?;
        scope.truncate(outer);
    }
    code[start].size = u16::try_from(code.len() - start).ok()?;
    Some(())
}

/// The term at the start of enumerated code.
pub(super) fn decompile(code: &[Cell], productions: &[Term], routines: &[Routine]) -> Term {
    let (Cell { op, operand, .. }, mut rest) = (code[0], &code[1..]);
    match op {
        Op::Integer => Term::number(operand as f32),
        Op::Variable | Op::Call => Term::index(operand as usize),
        Op::Entry | Op::Primitive(_) => {
            let arguments = routines[operand as usize].lambdas.iter().map(|&lambdas| {
                let argument = Term::lambdas(lambdas, decompile(rest, productions, routines));
                rest = after(rest);
                argument
            });
            Term::apply(productions[operand as usize].clone(), arguments)
        }
    }
}
