//! Depth-first enumeration of the terms whose costs lie in a band.

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashSet;

use super::code::Cell;
use super::table::{Cost, Table};
use crate::Meter;

/// No rule is applied once a program has this many cells, which bounds the depth of the recursion.
const MAX_CELLS: usize = 96;
/// How many holes are visited between looks at the limits.
const VISITS: u64 = 4096;
/// How many visits make a unit of work.
const VISITS_PER_WORK: u64 = 16;

/// Terms, stored end to end.
#[derive(Debug, Default)]
pub(super) struct Terms {
    cells: Vec<Cell>,
    /// Each term's cost, and where it starts.
    starts: Vec<(Cost, u32)>,
}

impl Terms {
    pub fn push(&mut self, code: &[Cell], cost: Cost) {
        self.starts.push((cost, self.cells.len() as u32));
        self.cells.extend_from_slice(code);
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.cells.clear();
    }

    #[inline]
    pub fn get(&self, position: usize) -> (&[Cell], Cost) {
        let (cost, start) = self.starts[position];
        let code = &self.cells[start as usize..];
        (&code[..code[0].size.into()], cost)
    }

    /// The terms with costs in a band, if they were pushed in order of cost.
    fn within(&self, band: Range<Cost>) -> impl Iterator<Item = (&[Cell], Cost)> {
        let first = if band.start <= 0 { 0 } else { self.starts.partition_point(|(cost, _)| *cost < band.start) };
        (first..self.len()).take_while(move |&at| self.starts[at].0 < band.end).map(|at| self.get(at))
    }
}

/// The terms that stand ready for one hole.
#[derive(Debug, Default)]
pub(super) struct Shelf {
    /// The shelf stands for all the hole's terms that cost less than this.
    pub limit: Cost,
    /// In order of cost.
    pub terms: Terms,
    /// The hashes of their values.
    pub seen: FxHashSet<u64>,
}

/// Gives `found` each term for a hole whose cost is in `band`, until it or a limit says to stop.
pub(super) fn enumerate(
    table: &Table,
    shelves: &[Shelf],
    meter: &Meter,
    hole: usize,
    band: Range<Cost>,
    mut found: impl FnMut(&[Cell], Cost) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut enumerator = Enumerator { table, shelves, meter, code: Vec::new(), visits: 0 };
    let flow = enumerator.fill(hole, band, &mut |this, cost| found(&this.code, cost));
    meter.spend(enumerator.visits / VISITS_PER_WORK);
    flow
}

struct Enumerator<'a, 'g> {
    table: &'a Table<'g>,
    shelves: &'a [Shelf],
    meter: &'a Meter<'a>,
    /// The program so far.
    code: Vec<Cell>,
    visits: u64,
}

/// What to do once a part is complete, given the part's cost.
type Then<'t, E> = &'t mut dyn FnMut(&mut E, Cost) -> ControlFlow<()>;

impl Enumerator<'_, '_> {
    fn fill(&mut self, hole: usize, band: Range<Cost>, then: Then<Self>) -> ControlFlow<()> {
        self.visit()?;
        let (table, shelf, start) = (self.table, &self.shelves[hole], self.code.len());
        for (term, cost) in shelf.terms.within(band.clone()) {
            self.code.extend(term.iter().copied());
            then(self, cost)?;
            self.code.truncate(start);
        }
        let band = band.start.max(shelf.limit)..band.end;
        if band.is_empty() || start >= MAX_CELLS {
            return ControlFlow::Continue(());
        }
        for option in table.options(hole).iter().take_while(|option| option.cost + option.inside < band.end) {
            self.code.push(option.rule.head);
            if !option.rule.arguments.is_empty() {
                let band = band.start - option.cost..band.end - option.cost;
                self.arguments(&option.rule.arguments, option.inside, band, &mut |this, cost| {
                    this.code[start].size = (this.code.len() - start) as u16;
                    then(this, option.cost + cost)
                })?;
            } else if option.cost >= band.start {
                then(self, option.cost)?;
            }
            self.code.truncate(start);
        }
        ControlFlow::Continue(())
    }

    /// Fills one or more holes, which cost `least` at the least, so that their total cost is in `band`.
    fn arguments(&mut self, holes: &[usize], least: Cost, band: Range<Cost>, then: Then<Self>) -> ControlFlow<()> {
        let (first, rest) = (holes[0], &holes[1..]);
        if rest.is_empty() {
            return self.fill(first, band, then);
        }
        let reserved = least - self.table.least[first];
        self.fill(first, 0..band.end - reserved, &mut |this, spent| {
            let band = band.start - spent..band.end - spent;
            this.arguments(rest, reserved, band, &mut |this, cost| then(this, spent + cost))
        })
    }

    #[inline]
    fn visit(&mut self) -> ControlFlow<()> {
        self.visits += 1;
        if self.visits == VISITS {
            self.meter.spend(std::mem::take(&mut self.visits) / VISITS_PER_WORK);
            if self.meter.stop().is_some() {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}
