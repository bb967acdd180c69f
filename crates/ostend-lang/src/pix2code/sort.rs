//! What integers and lists stand for, as far as a program's text shows.

use super::Primitive;
use crate::{Node, Term, Type};

/// What a value is known to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sort {
    /// All the objects.
    Scene,
    /// A list of objects.
    Objects,
    Object,
    /// A list of what some objects have in this column.
    Values(i32),
    /// What an object has in this column.
    Value(i32),
    Unknown,
}

impl Sort {
    /// The sort of a parameter of a program or an entry.
    pub fn of_parameter(ty: &Type) -> Self {
        match ty {
            Type::List(item) if matches!(**item, Type::List(_)) => Self::Scene,
            _ => Self::Unknown,
        }
    }

    /// The sort of a list's items.
    pub fn item(self) -> Self {
        match self {
            Self::Scene | Self::Objects => Self::Object,
            Self::Values(column) => Self::Value(column),
            _ => Self::Unknown,
        }
    }

    fn list(self) -> Self {
        match self {
            Self::Object => Self::Objects,
            Self::Value(column) => Self::Values(column),
            _ => Self::Unknown,
        }
    }

    /// The sort of a term, given those of the variables around it, outermost first.
    pub fn of(term: &Term, scope: &[Self]) -> Self {
        if let Node::Index(index) = term.node() {
            return scope.iter().rev().nth(*index).copied().unwrap_or(Self::Unknown);
        }
        let Some((primitive, arguments)) = Primitive::applied(term) else { return Self::Unknown };
        match (primitive, &arguments[..]) {
            (Primitive::Index | Primitive::Car, [position @ .., list]) => match Self::of(list, scope) {
                Self::Object => position.first().map_or(Some(0), |at| at.integer()).map_or(Self::Unknown, Self::Value),
                list => list.item(),
            },
            (Primitive::Cdr, [list]) => Self::of(list, scope).item().list(),
            (Primitive::Map, [function, list]) => {
                let scope = [scope, &[Self::of(list, scope).item()]].concat();
                Self::of(&function.opened(1), &scope).list()
            }
            _ => Self::Unknown,
        }
    }
}
