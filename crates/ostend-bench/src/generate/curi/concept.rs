//! CURI's concepts: their postfix text and their meaning.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::generate::clevr;

/// The longest concept that is read. CURI's own have at most 14 tokens.
const MAX_TOKENS: usize = 200;

/// An object's size, colour, shape, material, column and row.
pub type Traits = [u8; 6];

/// The words that ask for each of the [`Traits`].
pub(super) const QUESTIONS: [&str; 6] = ["size?", "color?", "shape?", "material?", "locationX?", "locationY?"];
/// Columns, rows and counts are all of this sort; every other trait is a sort of its own.
pub(super) const INTEGER: usize = 4;

/// The constants of each sort, in the order of their values.
pub(super) static CONSTANTS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let sizes = vec!["0.35".to_owned(), "0.7".to_owned()];
    let named = clevr::schema().objects.attributes.into_iter().skip(1).map(|attribute| attribute.values);
    [sizes].into_iter().chain(named).chain([(0..=10).map(|number| number.to_string()).collect()]).collect()
});

/// A statement about a CLEVR scene.
#[derive(Clone, Debug)]
pub struct Concept {
    text: String,
    /// `x` ranges over all objects (true) or some (false); with no binder the body does not name it.
    binder: Option<bool>,
    body: Body,
}

#[derive(Clone, Debug)]
enum Body {
    And(Box<[Body; 2]>),
    Or(Box<[Body; 2]>),
    Not(Box<Body>),
    Equal(Operand, Operand),
    Greater(Operand, Operand),
    Any(Column, Value),
    All(Column, Value),
}

#[derive(Clone, Copy, Debug)]
enum Operand {
    Value(Value),
    Count(Column, Value),
}

#[derive(Clone, Copy, Debug)]
enum Value {
    Constant(u8),
    OfX(usize),
}

/// One trait of all the objects, or of all but `x`.
#[derive(Clone, Copy, Debug)]
struct Column {
    at: usize,
    without_x: bool,
}

impl Concept {
    /// Whether it holds of these objects.
    pub fn holds(&self, objects: &[Traits]) -> bool {
        let of = |x| self.body.holds(objects, x);
        match self.binder {
            Some(true) => (0..objects.len()).all(of),
            Some(false) => (0..objects.len()).any(of),
            None => of(0),
        }
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = &str> {
        self.text.split(' ')
    }

    pub(super) fn mentions(&self, word: &str) -> bool {
        self.tokens().any(|token| token == word)
    }
}

impl Body {
    fn holds(&self, objects: &[Traits], x: usize) -> bool {
        let value = |value| match value {
            Value::Constant(constant) => constant,
            Value::OfX(at) => objects[x][at],
        };
        let matches = |Column { at, without_x }, wanted| {
            let wanted = value(wanted);
            let members = objects.iter().enumerate().filter(move |&(index, _)| !without_x || index != x);
            members.map(move |(_, traits)| traits[at] == wanted)
        };
        let operand = |operand| match operand {
            Operand::Value(plain) => usize::from(value(plain)),
            Operand::Count(column, wanted) => matches(column, wanted).filter(|&is| is).count(),
        };
        match *self {
            Self::And(ref parts) => parts.iter().all(|part| part.holds(objects, x)),
            Self::Or(ref parts) => parts.iter().any(|part| part.holds(objects, x)),
            Self::Not(ref part) => !part.holds(objects, x),
            Self::Equal(left, right) => operand(left) == operand(right),
            Self::Greater(left, right) => operand(left) > operand(right),
            Self::Any(column, wanted) => matches(column, wanted).any(|is| is),
            Self::All(column, wanted) => matches(column, wanted).all(|is| is),
        }
    }
}

impl fmt::Display for Concept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// What the parser's stack holds.
enum Item {
    X,
    Set { without_x: bool },
    Column(Column),
    Operand { sort: usize, operand: Operand },
    Body(Body),
}

impl FromStr for Concept {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tokens: Vec<_> = text.split_whitespace().take(MAX_TOKENS + 1).collect();
        if tokens.len() > MAX_TOKENS {
            return Err(format!("the concept has more than {MAX_TOKENS} tokens"));
        }
        let (body, binder) = match tokens.as_slice() {
            [body @ .., "lambda", "S."] => (body, None),
            [body @ .., "lambda", "S.", "exists="] => (body, Some(false)),
            [body @ .., "lambda", "S.", "for-all="] => (body, Some(true)),
            _ => {
                return Err(
                    "the concept does not end in `lambda S.`, `lambda S. exists=` or `lambda S. for-all=`".into()
                );
            }
        };
        if binder.is_none() && body.iter().any(|&token| token == "x" || token == "non-x-S") {
            return Err("`x` is used, but no closing `exists=` or `for-all=` binds it".into());
        }
        let mut stack = Vec::new();
        for (index, token) in body.iter().enumerate() {
            let fault = || format!("token {}, `{token}`, is unknown or has wrong arguments", index + 1);
            let item = apply(token, &mut stack).ok_or_else(fault)?;
            stack.push(item);
        }
        match (stack.pop(), stack.is_empty()) {
            (Some(Item::Body(body)), true) => Ok(Self { text: tokens.join(" "), binder, body }),
            _ => Err("the tokens before `lambda` do not make one statement".into()),
        }
    }
}

/// What `token` makes of its arguments, which it takes from the stack.
fn apply(token: &str, stack: &mut Vec<Item>) -> Option<Item> {
    let value = |sort: usize, value| Item::Operand { sort: sort.min(INTEGER), operand: Operand::Value(value) };
    if let Some(at) = QUESTIONS.iter().position(|&question| question == token) {
        return match stack.pop()? {
            Item::X => Some(value(at, Value::OfX(at))),
            Item::Set { without_x } => Some(Item::Column(Column { at, without_x })),
            _ => None,
        };
    }
    Some(match token {
        "x" => Item::X,
        "S" | "non-x-S" => Item::Set { without_x: token != "S" },
        "not" => match stack.pop()? {
            Item::Body(body) => Item::Body(Body::Not(Box::new(body))),
            _ => return None,
        },
        "and" | "or" | "=" | ">" | "exists=" | "for-all=" | "count=" => {
            let right = stack.pop()?;
            return combine(token, stack.pop()?, right);
        }
        _ => CONSTANTS.iter().enumerate().find_map(|(sort, names)| {
            Some(value(sort, Value::Constant(names.iter().position(|name| name == token)? as u8)))
        })?,
    })
}

fn combine(token: &str, left: Item, right: Item) -> Option<Item> {
    let body = match (left, right) {
        (Item::Body(left), Item::Body(right)) if token == "and" => Body::And(Box::new([left, right])),
        (Item::Body(left), Item::Body(right)) if token == "or" => Body::Or(Box::new([left, right])),
        (Item::Operand { sort, operand: left }, Item::Operand { sort: other, operand: right }) if sort == other => {
            match token {
                "=" => Body::Equal(left, right),
                ">" if sort == 0 || sort == INTEGER => Body::Greater(left, right),
                _ => return None,
            }
        }
        (Item::Column(column), Item::Operand { sort, operand: Operand::Value(value) })
            if sort == column.at.min(INTEGER) =>
        {
            match token {
                "exists=" => Body::Any(column, value),
                "for-all=" => Body::All(column, value),
                "count=" => return Some(Item::Operand { sort: INTEGER, operand: Operand::Count(column, value) }),
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(Item::Body(body))
}

/// The [`Traits`] of a scene's objects, whose values are in the order of CLEVR's schema.
pub fn traits_of(scene: &ostend_scene::Scene) -> Vec<Traits> {
    let cell = |edges: [f32; 2], extent: f32| {
        // Task files hold whole pixels, and a label must follow from what the file says.
        ((edges[0].round() + edges[1].round()) * 4.0 / extent).clamp(0.0, 7.0) as u8
    };
    let traits = |object: &ostend_scene::Object| {
        let [size, color, shape, material] = [0, 1, 2, 3].map(|at| object.value(at).as_f32() as u8);
        let edges = object.bounds;
        let (column, row) = (cell([edges.x0, edges.x1], scene.width), cell([edges.y0, edges.y1], scene.height));
        [size, color, shape, material, column, row]
    };
    scene.objects.iter().map(traits).collect()
}
