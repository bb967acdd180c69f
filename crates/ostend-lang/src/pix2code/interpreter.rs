//! The reference interpreter: plain on purpose, and what the search's own evaluator is tested against.

use std::rc::Rc;

use super::Primitive::{self, *};
use super::primitive::not_an_integer;
use crate::{Literal, Node, RunError, Term, TermError};

/// The greatest [`Term::size`] of a program with its entries expanded.
pub const MAX_SIZE: usize = 2000;

/// How many steps a program may take on one scene. Each item of a list that is built or compared is a step.
pub const MAX_STEPS: usize = 20_000_000;
/// The longest list that `cons` may build.
pub const MAX_LIST: usize = 10_000;
/// How deeply calls may nest, and values within values.
const MAX_DEPTH: usize = 600;

/// Whether a program holds on a scene, given as its [`super::rows`].
pub fn holds(program: &Term, rows: &[Vec<i32>]) -> Result<bool, RunError> {
    run(&program.expanded().ok_or_else(|| RunError::new("the program is too large"))?, rows)
}

/// A term with its entries expanded, if that is within the limits.
pub(super) fn normal_form(term: &Term) -> Result<Term, TermError> {
    let normal = term.expanded().filter(|normal| normal.size() <= MAX_SIZE).ok_or_else(|| {
        let limit = format!("the limit is {MAX_SIZE} parts, with each entry written out");
        TermError::Unsupported(format!("the program is too large or nested too deeply: {limit}"))
    })?;
    let is_fraction =
        |part: &&Term| matches!(part.node(), Node::Literal(Literal::Number(_))) && part.integer().is_none();
    let fraction = normal.subterms().find(is_fraction).map(not_an_integer);
    fraction.map_or(Ok(normal), |message| Err(TermError::Unsupported(message)))
}

/// Runs a program that is already in normal form.
pub(super) fn run(normal: &Term, rows: &[Vec<i32>]) -> Result<bool, RunError> {
    let mut interpreter = Interpreter { steps: 0, depth: 0 };
    let objects = rows.iter().map(|row| interpreter.list(row.iter().copied().map(Value::Integer).collect()));
    let objects = objects.collect::<Result<_, _>>()?;
    let scene = interpreter.list(objects)?;
    let program = interpreter.evaluate(normal, &Rc::default())?;
    interpreter.apply(&program, scene)?.truth()
}

#[derive(Clone)]
enum Value {
    Truth(bool),
    Integer(i32),
    List(Rc<Values>),
    /// A lambda's body, and the variables around it.
    Closure(Term, Rc<Values>),
    /// A primitive that waits for more arguments.
    Partial(Primitive, Rc<Values>),
}

#[derive(Default)]
struct Values {
    items: Vec<Value>,
    /// How deeply values nest in these. It is bounded so that dropping them cannot overflow the stack.
    height: usize,
}

fn ill_typed() -> RunError {
    RunError::new("the program is ill-typed")
}

impl Value {
    fn truth(&self) -> Result<bool, RunError> {
        if let Self::Truth(truth) = self { Ok(*truth) } else { Err(ill_typed()) }
    }

    fn height(&self) -> usize {
        match self {
            Self::Truth(_) | Self::Integer(_) => 0,
            Self::List(values) | Self::Closure(_, values) | Self::Partial(_, values) => values.height + 1,
        }
    }
}

struct Interpreter {
    steps: usize,
    depth: usize,
}

type Answer = Result<Value, RunError>;

impl Interpreter {
    fn spend(&mut self, steps: usize, depth: usize) -> Result<(), RunError> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            Err(RunError::new(format!("the program needs more than {MAX_STEPS} steps")))
        } else if depth > MAX_DEPTH {
            Err(RunError::new(format!("the program nests more than {MAX_DEPTH} calls")))
        } else {
            Ok(())
        }
    }

    fn values(&mut self, items: Vec<Value>) -> Result<Rc<Values>, RunError> {
        let height = items.iter().map(Value::height).max().unwrap_or(0);
        self.spend(items.len(), height)?;
        Ok(Rc::new(Values { items, height }))
    }

    fn list(&mut self, items: Vec<Value>) -> Answer {
        self.values(items).map(Value::List)
    }

    fn nested(&mut self, run: impl FnOnce(&mut Self) -> Answer) -> Answer {
        self.spend(1, self.depth)?;
        self.depth += 1;
        let answer = run(self);
        self.depth -= 1;
        answer
    }

    fn evaluate(&mut self, term: &Term, scope: &Rc<Values>) -> Answer {
        match term.node() {
            Node::Index(index) => scope.items.iter().rev().nth(*index).cloned().ok_or_else(ill_typed),
            Node::Lambda(body) => Ok(Value::Closure(body.clone(), scope.clone())),
            Node::Apply(function, argument) => self.nested(|this| match Primitive::applied(term) {
                Some((If, parts)) => {
                    let branch = if this.evaluate(parts[0], scope)?.truth()? { parts[1] } else { parts[2] };
                    this.evaluate(branch, scope)
                }
                _ => {
                    let (function, argument) = (this.evaluate(function, scope)?, this.evaluate(argument, scope)?);
                    this.apply(&function, argument)
                }
            }),
            _ => match (term.integer(), Primitive::of(term)) {
                (Some(integer), _) => Ok(Value::Integer(integer)),
                (_, Some(primitive)) => self.primitive(primitive, Vec::new()),
                _ => Err(RunError::new(format!("`{term}` is not in the pix2code vocabulary"))),
            },
        }
    }

    fn apply(&mut self, function: &Value, argument: Value) -> Answer {
        let with_argument = |held: &Values| held.items.iter().cloned().chain([argument]).collect();
        self.nested(|this| match function {
            Value::Closure(body, scope) => {
                let scope = this.values(with_argument(scope))?;
                this.evaluate(body, &scope)
            }
            Value::Partial(primitive, given) => this.primitive(*primitive, with_argument(given)),
            _ => Err(ill_typed()),
        })
    }

    fn primitive(&mut self, primitive: Primitive, arguments: Vec<Value>) -> Answer {
        use Value::{Integer, List, Truth};
        let name = primitive.name();
        let fail = |cause: &str| RunError::new(format!("`{name}` {cause}"));
        Ok(match (primitive, &arguments[..]) {
            _ if arguments.len() < primitive.arity() => Value::Partial(primitive, self.values(arguments)?),
            (True, []) => Truth(true),
            (Not, [Truth(a)]) => Truth(!a),
            (And, [Truth(a), Truth(b)]) => Truth(a & b),
            (Or, [Truth(a), Truth(b)]) => Truth(a | b),
            (Equal, [Integer(a), Integer(b)]) => Truth(a == b),
            (Greater, [Integer(a), Integer(b)]) => Truth(a > b),
            (Plus, [Integer(a), Integer(b)]) => Integer(a.checked_add(*b).ok_or_else(|| fail("overflows"))?),
            (Minus, [Integer(a), Integer(b)]) => Integer(a.checked_sub(*b).ok_or_else(|| fail("overflows"))?),
            (Max, [Integer(a), Integer(b)]) => Integer(*a.max(b)),
            (Min, [Integer(a), Integer(b)]) => Integer(*a.min(b)),
            (If, [Truth(test), yes, no]) => if *test { yes } else { no }.clone(),
            (Empty, []) => List(Rc::default()),
            (Cons, [_, List(list)]) if list.items.len() >= MAX_LIST => {
                return Err(fail(&format!("builds a list of more than {MAX_LIST} items")));
            }
            (Cons, [item, List(list)]) => self.list([item].into_iter().chain(&list.items).cloned().collect())?,
            (Car, [List(list)]) => list.items.first().ok_or_else(|| fail("is given an empty list"))?.clone(),
            (Cdr, [List(list)]) => {
                self.list(list.items.get(1..).ok_or_else(|| fail("is given an empty list"))?.into())?
            }
            (IsEmpty, [List(list)]) => Truth(list.items.is_empty()),
            (Length, [List(list)]) => Integer(list.items.len() as i32),
            (Index, [Integer(at), List(list)]) => {
                let item = usize::try_from(*at).ok().and_then(|at| list.items.get(at));
                item.ok_or_else(|| fail(&format!("asks for item {at} of a list of {}", list.items.len())))?.clone()
            }
            (Find, [item, List(list)]) => {
                Integer(*self.positions(list, item)?.first().ok_or_else(|| fail("finds nothing"))?)
            }
            (Count, [List(list), item]) => Integer(self.positions(list, item)?.len() as i32),
            _ => return self.repeat(primitive, &arguments),
        })
    }

    /// The primitives that call a function on each item.
    fn repeat(&mut self, primitive: Primitive, arguments: &[Value]) -> Answer {
        match (primitive, arguments) {
            (Map, [function, Value::List(list)]) => {
                let items = list.items.iter().map(|item| self.apply(function, item.clone())).collect::<Result<_, _>>();
                self.list(items?)
            }
            (Fold, [Value::List(list), start, function]) => list.items.iter().try_rfold(start.clone(), |rest, item| {
                let step = self.apply(function, item.clone())?;
                self.apply(&step, rest)
            }),
            (Forall | Exists, [test, Value::List(list)]) => {
                let decisive = primitive == Exists;
                for item in &list.items {
                    if self.apply(test, item.clone())?.truth()? == decisive {
                        return Ok(Value::Truth(decisive));
                    }
                }
                Ok(Value::Truth(!decisive))
            }
            _ => Err(ill_typed()),
        }
    }

    fn positions(&mut self, list: &Values, wanted: &Value) -> Result<Vec<i32>, RunError> {
        let mut positions = Vec::new();
        for (item, position) in list.items.iter().zip(0..) {
            positions.extend(self.equal(item, wanted)?.then_some(position));
        }
        Ok(positions)
    }

    fn equal(&mut self, a: &Value, b: &Value) -> Result<bool, RunError> {
        self.spend(1, 0)?;
        match (a, b) {
            (Value::Truth(a), Value::Truth(b)) => Ok(a == b),
            (Value::Integer(a), Value::Integer(b)) => Ok(a == b),
            (Value::List(a), Value::List(b)) => {
                let mut pairs = a.items.iter().zip(&b.items);
                pairs.try_fold(a.items.len() == b.items.len(), |same, (a, b)| Ok(same && self.equal(a, b)?))
            }
            _ => Err(RunError::new("functions cannot be compared")),
        }
    }
}
