//! Rules about named things: "a cup and no person", "at least two cars", "every rider overlaps a helmet".
//!
//! These are most of what people mean of real scenes, and few enough to list. So they have a prior of their own, which
//! wastes nothing on forms that nobody says, and no limit on the size of a scene or of a count. A `clause` says one
//! thing of one kind of object; the `listing` has every clause with its answers; `joins` finds the best rules of them.

mod clause;
mod joins;
mod listing;

pub use listing::Listing;
