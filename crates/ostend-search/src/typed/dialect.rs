//! What the grammar needs to know of `pix2code` beyond the types of its primitives.

use ostend_lang::pix2code::Primitive::{self, *};
use ostend_lang::{Term, Type};

/// A type with no variables and no arrows, by its position in [`ground_types`].
pub(super) type Ground = usize;

pub(super) const TRUTH: Ground = 0;
pub(super) const INTEGER: Ground = 1;
pub(super) const TRUTHS: Ground = 2;
pub(super) const OBJECT: Ground = 3;
pub(super) const SCENE: Ground = 4;

/// The types that a type variable may stand for.
pub(super) fn ground_types() -> [Type; 5] {
    let (truth, integer) = (Type::base("bool"), Type::base("int"));
    let object = Type::list(integer.clone());
    [truth.clone(), integer, Type::list(truth), object.clone(), Type::list(object)]
}

/// Whether a shorter program does the same whenever this argument of `parent` starts with `child`.
pub(super) fn is_redundant(parent: &Term, argument: usize, child: &Term) -> bool {
    let Some(parent) = Primitive::of(parent) else { return false };
    match ((parent, argument), Primitive::of(child)) {
        ((Not, 0) | (If, 0), Some(Not)) | ((And, 0), Some(And)) | ((Or, 0), Some(Or)) => true,
        ((Plus, 0), Some(Plus)) | ((Max, 0), Some(Max)) | ((Min, 0), Some(Min)) => true,
        ((Car | Cdr | IsEmpty | Length, 0), Some(Cons)) | ((IsEmpty | Length, 0), Some(Map)) => true,
        ((Car | Cdr | IsEmpty | Length | Count | Fold, 0) | (Index | Find | Map | Forall | Exists, 1), Some(Empty)) => {
            true
        }
        // `(not true)` is how false is spelled.
        ((And | Or, _) | (If | Forall | Exists, 0), Some(True)) => true,
        ((Plus, _) | (Minus, 1), None) => child.integer() == Some(0),
        _ => false,
    }
}

/// Whether this argument of `parent` is of no use if it is a constant.
pub(super) fn must_vary(parent: &Term, argument: usize) -> bool {
    matches!((Primitive::of(parent), argument), (Some(And | Or), _) | (Some(If | Forall | Exists), 0))
}
