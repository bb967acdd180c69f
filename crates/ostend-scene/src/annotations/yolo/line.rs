//! One line of a label file: a class; a box or a polygon; any key points; and from a detector, perhaps a score and a track id.

use crate::annotations::draft::checked_score;
use crate::annotations::shapes::{around_pairs, pairs};
use crate::{BoundingBox, Value};

/// How many lines of a folder tell how all are laid out.
pub(super) const LOOKED_AT: usize = 2000;
/// The confidence from which Ultralytics takes a key point as found.
const FOUND: f32 = 0.5;
/// The share of key points that lie in their boxes, at the least.
const WITHIN: f32 = 0.8;

type Place = (f32, f32);

/// The key points that follow each box.
#[derive(Clone, Copy)]
pub(super) struct Points {
    pub count: usize,
    /// The numbers of each: x, y and perhaps its visibility or confidence.
    pub width: usize,
}

/// What the lines of one folder hold.
pub(super) struct Layout {
    pub points: Option<Points>,
    is_tracked: bool,
}

pub(super) struct Line {
    pub class: u64,
    pub bounds: BoundingBox,
    pub score: f32,
    pub polygon: Vec<Place>,
    /// Those that are there, each with its position.
    pub points: Vec<(usize, Place)>,
    pub lacks_points: bool,
}

/// A class and at least four more.
pub(super) fn numbers(line: &str) -> Result<Vec<f32>, String> {
    let number = |word| {
        Value::parse_number(word).map(Value::as_f32).ok_or_else(|| format!("`{word}` is not a number such as 0.5"))
    };
    let numbers = line.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    if numbers.len() < 5 { Err(format!("has {} numbers, and a box needs 5", numbers.len())) } else { Ok(numbers) }
}

fn is_id(number: f32) -> bool {
    number >= 1.0 && number.fract() == 0.0
}

fn box_of(line: &[f32]) -> BoundingBox {
    BoundingBox::centred((line[1], line[2]), line[3], line[4])
}

impl Points {
    /// One that is not there has a low third number, or with no third lies at the origin or before it.
    fn of(self, line: &[f32]) -> impl Iterator<Item = (usize, Place)> {
        let listed = line[5..].chunks_exact(self.width).take(self.count).enumerate();
        let found = listed.filter(|(_, it)| it.get(2).map_or(it[0] > 0.0 || it[1] > 0.0, |&mark| mark >= FOUND));
        found.map(|(at, it)| (at, (it[0], it[1])))
    }

    fn end(self) -> usize {
        5 + self.count * self.width
    }

    /// Key points that nothing declares. Their lines are all as long, and make sense as a box with points in it, but not as polygons.
    fn guessed(lines: &[Vec<f32>]) -> Option<Self> {
        let (shortest, longest) = (lines.iter().map(Vec::len).min()?, lines.iter().map(Vec::len).max()?);
        let ends = || lines.iter().filter(|it| it.len() == shortest).map(|it| it[shortest - 1]);
        // After the points may come a score, a track id, or both.
        let least_after = usize::from(ends().any(|last| last > 2.0));
        let most_after = if ends().all(is_id) { 2 } else { 1 };
        let lengths = (least_after..=most_after).filter_map(|after| (shortest - 5).checked_sub(after));
        let shapes = lengths.flat_map(|length| {
            [3, 2]
                .into_iter()
                .filter(move |width| length % width == 0)
                .map(move |width| Self { count: length / width, width })
        });
        let fits = shapes.filter(|it| longest <= it.end() + 2).filter_map(|it| Some((it, it.fit(lines)?)));
        fits.reduce(|best, other| if other.1 > best.1 { other } else { best }).map(|(points, _)| points)
    }

    /// How well the lines read as boxes with these points, if they can be.
    fn fit(self, lines: &[Vec<f32>]) -> Option<f32> {
        let marks = || lines.iter().flat_map(|line| line[5..self.end()].iter().skip(2).step_by(3));
        if self.width == 3 && marks().all(|it| [0.0, 1.0, 2.0].contains(it)) && marks().any(|it| *it == 2.0) {
            return Some(f32::INFINITY);
        }
        let within = |reach: f32| {
            let is_within = |line: &[f32], (x, y): Place| {
                (x - line[1]).abs() <= reach * line[3] && (y - line[2]).abs() <= reach * line[4]
            };
            let all = Vec::from_iter(lines.iter().flat_map(|line| self.of(line).map(|(_, it)| is_within(line, it))));
            all.iter().filter(|it| **it).count() as f32 / all.len() as f32
        };
        let is_on_image = |line: &Vec<f32>| box_of(line).edges().iter().all(|edge| (-0.05..1.05).contains(edge));
        let tangled = lines.iter().filter(|line| is_tangled(&pairs(&line[1..self.end()]))).count();
        (self.count > 2 && within(0.7) > WITHIN && lines.iter().all(is_on_image) && 2 * tangled > lines.len())
            .then(|| within(0.5))
    }
}

/// Whether a polygon's first edges cross each other, or it comes back to a corner.
fn is_tangled(corners: &[Place]) -> bool {
    let side = |a: Place, b: Place, c: Place| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0);
    let parts = |a: &[Place], b: &[Place]| side(a[0], a[1], b[0]) * side(a[0], a[1], b[1]) < 0.0;
    let edges = Vec::from_iter(corners.windows(2).filter(|it| it[0] != it[1]).take(32));
    (0..edges.len()).any(|at| {
        edges[..at].iter().any(|other| other[0] == edges[at][0] || (parts(other, edges[at]) && parts(edges[at], other)))
    })
}

impl Layout {
    pub fn of(lines: &[Vec<f32>], declared: Option<Points>) -> Self {
        // No fraction is 2 or more. A lone track is told from triangles in that all of its lines end in 1.
        let ends = || lines.iter().filter(|it| it.len() > 5).map(|it| (it.len(), it[it.len() - 1]));
        let is_tracked = ends().any(|(_, last)| is_id(last) && last > 1.0)
            || ends().all(|(length, last)| length <= 7 && is_id(last));
        Self { points: declared.or_else(|| Points::guessed(lines)), is_tracked }
    }

    pub fn read(&self, text: &str) -> Result<Line, String> {
        let mut line = numbers(text)?;
        if line[0] < 0.0 || line[0].fract() != 0.0 {
            return Err(format!("the class `{}` is not a whole number from 0", line[0]));
        }
        let fixed = self.points.map_or(5, Points::end);
        let has_id = line.len() > fixed && (self.is_tracked || self.points.is_some());
        line.pop_if(|last| has_id && is_id(*last));
        let has_score = if self.points.is_some() { line.len() == fixed + 1 } else { line.len() % 2 == 0 };
        let score = checked_score(line.pop_if(|_| has_score).unwrap_or(1.0))?;
        if self.points.is_some() && line.len() > fixed {
            return Err(format!(
                "has {} numbers after its box, and `kpt_shape` allows for {}",
                line.len() - 5,
                fixed - 5
            ));
        }
        let shape = if self.points.is_some() { &line[1..5] } else { &line[1..] };
        if let Some(large) = shape.iter().find(|fraction| fraction.abs() >= 2.0) {
            return Err(format!("{large} is not a fraction of the image"));
        }
        let polygon = if shape.len() > 4 { pairs(shape) } else { Vec::new() };
        Ok(Line {
            class: line[0] as u64,
            bounds: around_pairs(shape).filter(|_| shape.len() > 4).unwrap_or_else(|| box_of(&line)),
            score,
            polygon,
            points: self.points.iter().flat_map(|it| it.of(&line)).collect(),
            lacks_points: (6..fixed).contains(&line.len()),
        })
    }
}
