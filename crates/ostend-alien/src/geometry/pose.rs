//! A primitive in one orientation, as an outline and as the half-cells that it covers.

/// A grid point, `[x, y]`.
pub(crate) type Point = [i32; 2];

/// The most cells that a primitive spans, across or down.
const MAX_SPAN: i32 = 6;
const MAX_CORNERS: usize = 100;

/// Both diagonals cut a cell into four quarters: north, east, south, west. These are their centres, in sixths.
const QUARTERS: [Point; 4] = [[3, 1], [5, 3], [3, 5], [1, 3]];
/// The neighbouring cell beyond each quarter.
const BEYOND: [Point; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
/// The quarters of a whole cell and of each half.
const FILLINGS: [u8; 5] = [0b1111, 0b0011, 0b0110, 0b1100, 0b1001];

/// A primitive in one orientation, with its bounding box at the origin.
#[derive(Clone, Debug)]
pub(crate) struct Pose {
    pub outline: Vec<Point>,
    pub size: Point,
    /// The cells touched, in reading order, with one bit for each quarter covered.
    cells: Vec<(Point, u8)>,
}

/// Poses are equal when they cover the same ground, however their outlines were written.
impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        self.cells == other.cells
    }
}

impl Pose {
    /// The pose inside `outline`, or what is wrong with the outline.
    pub fn new(outline: &[Point]) -> Result<Self, String> {
        if !(3..=MAX_CORNERS).contains(&outline.len()) {
            return Err(format!("has {} corners; give 3 to {MAX_CORNERS}", outline.len()));
        }
        let apart = |a: &Point, b: &Point| (0..2).any(|axis| a[axis].abs_diff(b[axis]) > MAX_SPAN as u32);
        if outline.iter().any(|a| outline.iter().any(|b| apart(a, b))) {
            return Err(format!("spans more than {MAX_SPAN} cells; scale it down"));
        }
        let slanted =
            |(a, b): &(Point, Point)| a[0] != b[0] && a[1] != b[1] && a[0].abs_diff(b[0]) != a[1].abs_diff(b[1]);
        if let Some((a, b)) = edges(outline).find(slanted) {
            return Err(format!("has an edge from {a:?} to {b:?}; edges run across, down or at 45 degrees"));
        }
        let pose = Self::fill(outline);
        let double_area: i32 = edges(&pose.outline).map(|(a, b)| a[0] * b[1] - b[0] * a[1]).sum();
        let quarters: u32 = pose.cells.iter().map(|cell| cell.1.count_ones()).sum();
        let whole = pose.cells.iter().all(|cell| FILLINGS.contains(&cell.1));
        if quarters != 2 * double_area.unsigned_abs() || !whole || !pose.is_connected() {
            return Err("is empty, crosses itself or hangs together only at a corner; trace one solid outline".into());
        }
        Ok(pose)
    }

    fn fill(outline: &[Point]) -> Self {
        let least = [0, 1].map(|axis| outline.iter().map(|point| point[axis]).min().unwrap_or(0));
        let outline: Vec<Point> = outline.iter().map(|point| [point[0] - least[0], point[1] - least[1]]).collect();
        let size = [0, 1].map(|axis| outline.iter().map(|point| point[axis]).max().unwrap_or(0));
        let quarters = |[x, y]: Point| {
            let covered = |&bit: &usize| encloses(&outline, [6 * x + QUARTERS[bit][0], 6 * y + QUARTERS[bit][1]]);
            (0..4).filter(covered).map(|bit| 1 << bit).sum::<u8>()
        };
        let grid = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
        let cells = grid.map(|cell| (cell, quarters(cell))).filter(|cell| cell.1 != 0).collect();
        Self { outline, size, cells }
    }

    fn is_connected(&self) -> bool {
        let mut reached: Vec<_> = self.cells.iter().take(1).collect();
        while let Some(next) = (self.cells.iter())
            .find(|cell| !reached.contains(cell) && reached.iter().any(|known| share_side(**known, **cell)))
        {
            reached.push(next);
        }
        !reached.is_empty() && reached.len() == self.cells.len()
    }

    /// The distinct poses after 0, 1, 2 and 3 turns: four, or fewer if the primitive is symmetric.
    pub fn turns(&self) -> Vec<Self> {
        let next = |pose: &Self| {
            let outline: Vec<Point> = pose.outline.iter().map(|&[x, y]| [y, -x]).collect();
            Some(Self::fill(&outline)).filter(|turned| turned != self)
        };
        std::iter::successors(Some(self.clone()), next).collect()
    }

    /// The whole edges shared with `other` moved by `offset`, or `None` if the two overlap.
    pub fn shared_edges(&self, other: &Self, offset: Point) -> Option<u8> {
        let mut shared = 0;
        for &(at, theirs) in &other.cells {
            let at = [at[0] + offset[0], at[1] + offset[1]];
            for &(own, ours) in &self.cells {
                if own == at && ours & theirs != 0 {
                    return None;
                }
                // Two halves of one cell share its diagonal.
                shared += u8::from(own == at || share_side((own, ours), (at, theirs)));
            }
        }
        Some(shared)
    }
}

fn share_side((a, ours): (Point, u8), (b, theirs): (Point, u8)) -> bool {
    let side = BEYOND.iter().position(|step| [a[0] + step[0], a[1] + step[1]] == b);
    side.is_some_and(|side| ours >> side & 1 == 1 && theirs >> ((side + 2) % 4) & 1 == 1)
}

fn edges(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// Whether a ray to the right of `[x, y]`, in sixths, crosses the outline an odd number of times.
fn encloses(outline: &[Point], [x, y]: Point) -> bool {
    let crosses = |(a, b): &(Point, Point)| {
        (6 * a[1] > y) != (6 * b[1] > y) && 6 * a[0] + (y - 6 * a[1]) * (b[0] - a[0]) / (b[1] - a[1]) > x
    };
    edges(outline).filter(crosses).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_edges_attach() {
        let triangle = Pose::new(&[[0, 0], [1, 0], [0, 1]]).unwrap();
        let opposite = &triangle.turns()[2];
        assert_eq!(triangle.shared_edges(opposite, [0, 0]), Some(1));
        assert_eq!(triangle.shared_edges(opposite, [-1, 0]), Some(1));
        assert_eq!(triangle.shared_edges(opposite, [1, 0]), Some(0));
        assert_eq!(triangle.shared_edges(&triangle.turns()[1], [0, 0]), None);
    }

    #[test]
    fn symmetry_leaves_fewer_turns() {
        let turns = |outline: &[Point]| Pose::new(outline).unwrap().turns().len();
        assert_eq!(turns(&[[5, 5], [6, 5], [6, 6], [5, 6]]), 1);
        assert_eq!(turns(&[[0, 0], [0, 1], [2, 1], [2, 0]]), 2);
    }

    #[test]
    fn unsound_outlines_are_refused() {
        let cause = |outline: &[Point]| Pose::new(outline).unwrap_err();
        assert!(cause(&[[0, 0], [2, 1], [0, 1]]).contains("from [0, 0] to [2, 1]"));
        assert!(cause(&[[0, 0], [1, 1], [1, 0], [0, 1]]).contains("crosses itself"));
        assert!(cause(&[[0, 0], [1, 0], [2, 0]]).contains("empty"));
        assert!(cause(&[[0, 0], [1, 0], [1, 1], [2, 1], [2, 2], [1, 2], [1, 1], [0, 1]]).contains("corner"));
        assert!(cause(&[[i32::MIN, 0], [i32::MAX, 0], [0, 0]]).contains("spans"));
    }
}
