//! Drawings as the original experiment's software logged them.

use crate::error::excerpt;
use crate::geometry::{Figure, Kit, Point};
use crate::{Error, Result};

/// Pixels for each cell of the canvas.
const CELL: i32 = 60;

/// The figure on a canvas such as `[{'id': 'prim1', 'transformstr': 't780,300r90,0,0s3,3,0,0'}]`.
///
/// Parts that make no figure give [`Error::Placement`].
pub(super) fn figure(kit: &Kit, canvas: &str) -> Result<Figure> {
    let fault = |entry: &str| {
        let example = "{'id': 'prim1', 'transformstr': 't780,300r90,0,0'}";
        Error::Setting(format!("the canvas holds `{}`, which is not a part like {example}", excerpt(entry)))
    };
    let inner = canvas.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or_else(|| fault(canvas))?;
    let entries = inner.split_inclusive('}').filter(|entry| !entry.trim().is_empty());
    let placed = entries.map(|entry| {
        let (primitive, clockwise, shift) = parse(entry).ok_or_else(|| fault(entry))?;
        // The part turns about the top left of its bounding box, which then lies elsewhere.
        let outline = kit.outline(kit.part(kit.slot(primitive)?, 0, 0, 0));
        let turned = |corner: Point| (0..clockwise).fold(corner, |[x, y], _| [-y, x]);
        let least = |axis: usize| outline.iter().map(|&corner| turned(corner)[axis]).min().unwrap_or(0);
        Ok((primitive, (4 - clockwise) % 4, [0, 1].map(|axis| shift[axis] + least(axis))))
    });
    kit.assemble(&placed.collect::<Result<Vec<_>>>()?)
}

/// The primitive, its quarter turns clockwise, and its shift in cells.
fn parse(entry: &str) -> Option<(usize, u8, Point)> {
    let words: Vec<&str> = entry.split(['\'', '"']).skip(1).step_by(2).collect();
    let value = |key: &str| words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
    let primitive = value("id")?.strip_prefix("prim")?.parse().ok()?;
    let moves = value("transformstr")?.strip_prefix('t')?.split('s').next()?;
    let (shift, turn) = moves.split_once('r').unwrap_or((moves, "0"));
    let multiple = |text: &str, unit: i32| text.parse::<i32>().ok().filter(|n| n % unit == 0).map(|n| n / unit);
    let (x, y) = shift.split_once(',')?;
    let clockwise = multiple(turn.split(',').next()?, 90)?.rem_euclid(4) as u8;
    Some((primitive, clockwise, [multiple(x, CELL)?, multiple(y, CELL)?]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Primitives;

    fn canvas(transforms: [&str; 2]) -> Result<Figure> {
        let bar: &[Point] = &[[0, 0], [2, 0], [2, 1], [0, 1]];
        let kit = Kit::new(&Primitives::new(&[bar, &[[0, 0], [1, 0], [0, 1]]])?, &[0, 1])?;
        let part = |index: usize| format!("{{'id': 'prim{index}', 'transformstr': '{}s3,3,0,0'}}", transforms[index]);
        figure(&kit, &format!("[{}, {}]", part(0), part(1)))
    }

    #[test]
    fn parts_turn_clockwise_about_their_own_corner() {
        // The bar swings down to the left of x = 2, and the triangle's upright leg meets its top cell there.
        let parts = canvas(["t120,60r90,0,0", "t120,60"]).unwrap();
        assert_eq!(parts.parts().iter().map(|p| (p.turn, p.x, p.y)).collect::<Vec<_>>(), [(1, 0, 0), (0, 1, 0)]);
        let parts = canvas(["t0,0", "t60,60r90,0,0"]).unwrap();
        assert_eq!(parts.parts().iter().map(|p| (p.turn, p.x, p.y)).collect::<Vec<_>>(), [(0, 0, 0), (3, 0, 1)]);
    }

    #[test]
    fn a_bad_drawing_is_told_from_a_bad_cell() {
        assert!(matches!(canvas(["t0,0", "t0,0"]), Err(Error::Placement(_))));
        assert!(matches!(canvas(["t0,0", "t125,0"]), Err(Error::Setting(_))));
    }
}
