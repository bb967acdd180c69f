//! The search's own evaluator. It agrees with the reference interpreter, but gives up on long runs sooner.

use std::num::NonZeroU64;
use std::ops::{Range, RangeInclusive};

use ostend_lang::pix2code::MAX_LIST;
use ostend_lang::pix2code::Primitive::{self, *};
use smallvec::SmallVec;

use super::code::{Cell, Op, Routine, after};

/// How many items of lists a program may visit or build on one scene: enough to pair each object with each, many times
/// over, but within these bounds. A task of small scenes then wastes little on programs that run wild.
const STEPS_PER_PAIR: usize = 32;
const STEPS: RangeInclusive<usize> = 1 << 11..=1 << 22;
/// What starting a run counts as, in steps.
const RUN_STEPS: usize = 4;
/// How many steps make a unit of work.
const STEPS_PER_WORK: usize = 20;

/// An integer, a truth value, a list or the place of a function's code; types tell which.
///
/// The high half is the integer, or where the list starts. The low half is odd, and above 1 for a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value(NonZeroU64);

impl Value {
    pub fn integer(integer: i32) -> Self {
        Self(NonZeroU64::MIN | u64::from(integer.cast_unsigned()) << 32)
    }

    pub fn truth(truth: bool) -> Self {
        Self::integer(truth.into())
    }

    pub fn list(items: Range<usize>) -> Self {
        Self(NonZeroU64::MIN | (items.start as u64) << 32 | (items.len() as u64 + 1) << 1)
    }

    fn as_integer(self) -> i32 {
        (self.0.get() >> 32) as i32
    }

    pub fn as_truth(self) -> bool {
        self.as_integer() != 0
    }

    fn is_list(self) -> bool {
        self.0.get() as u32 > 1
    }

    /// Where a list's items are.
    pub fn items(self) -> Range<usize> {
        let start = (self.0.get() >> 32) as usize;
        start..start + (self.0.get() as u32 >> 1) as usize - 1
    }
}

/// Which code is running, and so whose variables an index counts.
const PROGRAM: usize = 0;
const ENTRY: usize = 1;

/// Runs code; `None` stands for a run-time error.
pub(super) struct Machine<'a> {
    given: &'a [Value],
    /// The items of the lists that this run has built, numbered on from those given.
    built: Vec<Value>,
    routines: &'a [Routine],
    program: &'a [Cell],
    /// An entry's argument may be an error, which counts only if the entry uses it: just as when it is written out.
    variables: [Vec<Option<Value>>; 2],
    steps: usize,
    max_steps: usize,
    earlier_steps: usize,
}

impl<'a> Machine<'a> {
    pub fn new(given: &'a [Value], most_objects: usize, routines: &'a [Routine]) -> Self {
        let (built, variables) = Default::default();
        let max_steps = (STEPS_PER_PAIR * most_objects.pow(2)).clamp(*STEPS.start(), *STEPS.end());
        Self { given, built, routines, program: &[], variables, steps: 0, max_steps, earlier_steps: 0 }
    }

    /// The value of a term, given those of its variables, outermost first.
    #[inline]
    pub fn run(&mut self, code: &'a [Cell], variables: &[Value]) -> Option<Value> {
        self.earlier_steps += std::mem::replace(&mut self.steps, RUN_STEPS);
        self.program = code;
        self.built.clear();
        self.variables[PROGRAM].clear();
        self.variables[PROGRAM].extend(variables.iter().copied().map(Some));
        self.value::<PROGRAM>(code)
    }

    /// The work done since this was last asked.
    pub fn take_work(&mut self) -> u64 {
        (std::mem::take(&mut self.earlier_steps) + std::mem::take(&mut self.steps)).div_ceil(STEPS_PER_WORK) as u64
    }

    /// Whether the last run was given up as too long.
    pub fn ran_out(&self) -> bool {
        self.steps >= self.max_steps
    }

    /// A hash of a value of the last run, by its contents.
    pub fn digest(&self, value: Value) -> u64 {
        let mix =
            |hash: u64, at| (hash.rotate_left(23) ^ self.digest(self.item(at))).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if value.is_list() { value.items().fold(2, mix) } else { value.0.get() }
    }

    #[inline(always)]
    fn item(&self, at: usize) -> Value {
        self.given.get(at).copied().unwrap_or_else(|| self.built[at - self.given.len()])
    }

    #[inline(always)]
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps += steps;
        (self.steps < self.max_steps).then_some(())
    }

    #[inline(always)]
    fn variable<const CODE: usize>(&self, index: i32) -> Option<Value> {
        let variables = &self.variables[CODE];
        variables[variables.len() - 1 - index as usize]
    }

    /// The value of the term at the start of `code`. Half of all terms are leaves, so these take no call.
    #[inline(always)]
    fn value<const CODE: usize>(&mut self, code: &'a [Cell]) -> Option<Value> {
        match code[0] {
            Cell { op: Op::Integer, operand, .. } => Some(Value::integer(operand)),
            Cell { op: Op::Variable, operand, .. } => self.variable::<CODE>(operand),
            Cell { op: Op::Primitive(primitive), .. } => self.primitive::<CODE>(primitive, &code[1..]),
            Cell { op: Op::Entry, operand, .. } => self.entry(&self.routines[operand as usize], &code[1..]),
            Cell { op: Op::Call, operand, size } => self.call(operand, &code[1..size.into()]),
        }
    }

    #[inline(always)]
    fn pair<const CODE: usize>(&mut self, code: &'a [Cell]) -> Option<(Value, Value)> {
        Some((self.value::<CODE>(code)?, self.value::<CODE>(after(code))?))
    }

    #[inline(always)]
    fn integers<const CODE: usize>(&mut self, code: &'a [Cell]) -> Option<(i32, i32)> {
        self.pair::<CODE>(code).map(|(a, b)| (a.as_integer(), b.as_integer()))
    }

    /// The value of a function's body for these arguments.
    #[inline(always)]
    fn apply<const CODE: usize>(&mut self, body: &'a [Cell], arguments: &[Value]) -> Option<Value> {
        let outer = self.variables[CODE].len();
        arguments.iter().for_each(|&argument| self.variables[CODE].push(Some(argument)));
        let value = self.value::<CODE>(body);
        self.variables[CODE].truncate(outer);
        value
    }

    fn primitive<const CODE: usize>(&mut self, primitive: Primitive, code: &'a [Cell]) -> Option<Value> {
        match primitive {
            True => Some(Value::truth(true)),
            Empty => Some(Value::list(0..0)),
            Not => self.value::<CODE>(code).map(|value| Value::truth(!value.as_truth())),
            And => self.integers::<CODE>(code).map(|(a, b)| Value::integer(a & b)),
            Or => self.integers::<CODE>(code).map(|(a, b)| Value::integer(a | b)),
            Equal => self.integers::<CODE>(code).map(|(a, b)| Value::truth(a == b)),
            Greater => self.integers::<CODE>(code).map(|(a, b)| Value::truth(a > b)),
            Plus => self.integers::<CODE>(code).and_then(|(a, b)| a.checked_add(b)).map(Value::integer),
            Minus => self.integers::<CODE>(code).and_then(|(a, b)| a.checked_sub(b)).map(Value::integer),
            Max => self.integers::<CODE>(code).map(|(a, b)| Value::integer(a.max(b))),
            Min => self.integers::<CODE>(code).map(|(a, b)| Value::integer(a.min(b))),
            If => {
                let branch = if self.value::<CODE>(code)?.as_truth() { after(code) } else { after(after(code)) };
                self.value::<CODE>(branch)
            }
            Car => self.value::<CODE>(code)?.items().next().map(|at| self.item(at)),
            Cdr => {
                let mut items = self.value::<CODE>(code)?.items();
                items.next().map(|_| Value::list(items))
            }
            IsEmpty => self.value::<CODE>(code).map(|list| Value::truth(list.items().is_empty())),
            Length => self.value::<CODE>(code).map(|list| Value::integer(list.items().len() as i32)),
            Index => {
                let (at, list) = self.pair::<CODE>(code)?;
                list.items().nth(usize::try_from(at.as_integer()).ok()?).map(|at| self.item(at))
            }
            Forall | Exists => self.quantify::<CODE>(primitive == Exists, code),
            Map => self.map::<CODE>(code),
            Fold => self.fold::<CODE>(code),
            Cons => self.pair::<CODE>(code).and_then(|(item, list)| self.cons(item, list)),
            Find => self.pair::<CODE>(code).and_then(|(item, list)| self.find(item, list)),
            Count => self.pair::<CODE>(code).and_then(|(list, item)| self.count(item, list)),
        }
    }

    #[inline(never)]
    fn quantify<const CODE: usize>(&mut self, decisive: bool, code: &'a [Cell]) -> Option<Value> {
        for at in self.value::<CODE>(after(code))?.items() {
            self.spend(1)?;
            if self.apply::<CODE>(code, &[self.item(at)])?.as_truth() == decisive {
                return Some(Value::truth(decisive));
            }
        }
        Some(Value::truth(!decisive))
    }

    #[inline(never)]
    fn map<const CODE: usize>(&mut self, code: &'a [Cell]) -> Option<Value> {
        let items = self.value::<CODE>(after(code))?.items();
        let (first, list) = self.allocate(items.len())?;
        for (place, at) in (first..).zip(items) {
            self.built[place] = self.apply::<CODE>(code, &[self.item(at)])?;
        }
        Some(list)
    }

    #[inline(never)]
    fn fold<const CODE: usize>(&mut self, code: &'a [Cell]) -> Option<Value> {
        let ((list, start), body) = (self.pair::<CODE>(code)?, after(after(code)));
        self.spend(list.items().len())?;
        list.items().try_rfold(start, |rest, at| self.apply::<CODE>(body, &[self.item(at), rest]))
    }

    /// A new list, and where in `built` its items go.
    fn allocate(&mut self, length: usize) -> Option<(usize, Value)> {
        self.spend(length)?;
        let first = self.built.len();
        self.built.resize(first + length, Value::integer(0));
        Some((first, Value::list(self.given.len() + first..self.given.len() + first + length)))
    }

    #[inline(never)]
    fn cons(&mut self, item: Value, rest: Value) -> Option<Value> {
        let items = Some(rest.items()).filter(|items| items.len() < MAX_LIST)?;
        let (first, list) = self.allocate(items.len() + 1)?;
        self.built[first] = item;
        (first + 1..).zip(items).for_each(|(place, at)| self.built[place] = self.item(at));
        Some(list)
    }

    #[inline(never)]
    fn find(&mut self, item: Value, list: Value) -> Option<Value> {
        self.spend(list.items().len())?;
        list.items().position(|at| self.equal(self.item(at), item)).map(|found| Value::integer(found as i32))
    }

    #[inline(never)]
    fn count(&mut self, item: Value, list: Value) -> Option<Value> {
        self.spend(list.items().len())?;
        Some(Value::integer(list.items().filter(|&at| self.equal(self.item(at), item)).count() as i32))
    }

    #[inline]
    fn equal(&mut self, a: Value, b: Value) -> bool {
        a == b || (a.is_list() && a.items().len() == b.items().len() && self.equal_items(a, b))
    }

    fn equal_items(&mut self, a: Value, b: Value) -> bool {
        a.items().zip(b.items()).all(|(a, b)| {
            self.steps += 1;
            self.equal(self.item(a), self.item(b))
        })
    }

    #[inline(never)]
    fn entry(&mut self, routine: &'a Routine, mut code: &'a [Cell]) -> Option<Value> {
        self.steps += routine.body.len() / 8;
        let outer = self.variables[ENTRY].len();
        for &lambdas in &routine.lambdas {
            let place = Value::integer((self.program.len() - code.len()) as i32);
            let argument = if lambdas == 0 { self.value::<PROGRAM>(code) } else { Some(place) };
            self.variables[ENTRY].push(argument);
            code = after(code);
        }
        let value = self.value::<ENTRY>(&routine.body);
        self.variables[ENTRY].truncate(outer);
        value
    }

    /// An entry calls a function of the program's, whose variables are still as they were when the entry was called.
    #[inline(never)]
    fn call(&mut self, function: i32, mut code: &'a [Cell]) -> Option<Value> {
        let mut arguments = SmallVec::<[Option<Value>; 3]>::new();
        while !code.is_empty() {
            arguments.push(self.value::<ENTRY>(code));
            code = after(code);
        }
        self.spend(1)?;
        let (place, outer) = (self.variable::<ENTRY>(function)?.as_integer(), self.variables[PROGRAM].len());
        self.variables[PROGRAM].extend(arguments);
        let value = self.value::<PROGRAM>(&self.program[place as usize..]);
        self.variables[PROGRAM].truncate(outer);
        value
    }
}
