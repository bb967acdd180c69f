//! Rules about named things: "a cup and no person", "at least two cars", "every rider has a helmet of their own".
//!
//! These are most of what people mean of real scenes, and few enough to list. So they have a prior of their own, which
//! wastes nothing on forms that nobody says, and no limit on the size of a scene or of a count. A `clause` says one
//! thing of one kind of object; the `listing` has every clause with its answers, which the `lister` adds family by
//! family; `joins` finds the best rules of them.

mod ballot;
mod clause;
mod joins;
mod key_points;
mod lister;
mod listing;
mod measures;
mod relations;
mod tallies;
mod words;

pub use ballot::Ballot;
pub use key_points::shake;
pub use listing::Listing;
