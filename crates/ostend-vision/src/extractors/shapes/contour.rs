//! The outer edge of a region, to a fraction of a pixel.

use std::f64::consts::PI;

use image::RgbImage;

use super::color;
use super::point::{self, Point};
use super::regions::{BACKGROUND, Regions};

/// What lies beyond a point of a contour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    /// So the point is on an object's own edge.
    Background,
    /// So the edge is of whichever is on top.
    Region(u32),
    /// The end of the image.
    Frame,
}

/// A closed clockwise outline, with about one point a pixel.
pub struct Contour {
    pub region: u32,
    pub points: Vec<Point>,
    pub beyond: Vec<Beyond>,
    /// The enclosed area, holes included.
    pub area: f64,
}

/// A straight stretch of a contour.
#[derive(Clone, Copy)]
pub struct Side {
    pub middle: Point,
    pub normal: Point,
    pub length: f64,
}

/// A convex stretch of a contour, which is therefore likely the edge of one object.
#[derive(Clone, Default)]
pub struct Run {
    pub points: Vec<Point>,
    pub sides: Vec<Side>,
}

impl Contour {
    /// Walks the cracks between a region's pixels and the others.
    pub fn trace(image: &RgbImage, regions: &Regions, region: u32) -> Self {
        let (mut points, mut beyond) = (Vec::new(), Vec::new());
        let (x, y) = regions.extent(region).start;
        let start = ((x as i64, y as i64), (0, -1));
        let ((mut x, mut y), (mut dx, mut dy)) = start;
        loop {
            let mut reach = 0.5;
            let next = regions.at(x + dx, y + dy);
            if let Some(next) = next {
                let coverage = |x: i64, y: i64| {
                    color::coverage(image[(x as u32, y as u32)].0, regions.color(region), regions.color(next))
                };
                reach += coverage(x, y) - 1.0 + coverage(x + dx, y + dy);
            }
            points.push(Point::new(x as f64 + 0.5 + dx as f64 * reach, y as f64 + 0.5 + dy as f64 * reach));
            // Where two colours meet, their blend may pass for a thin line of background.
            let other = (1..=2)
                .filter_map(|far| regions.at(x + far * dx, y + far * dy))
                .find(|&r| r != BACKGROUND && r != region);
            beyond.push(next.map_or(Beyond::Frame, |_| other.map_or(Beyond::Background, Beyond::Region)));

            let (ahead_x, ahead_y) = (x - dy, y + dx);
            if regions.at(ahead_x, ahead_y) != Some(region) {
                (dx, dy) = (-dy, dx);
            } else if regions.at(ahead_x + dx, ahead_y + dy) == Some(region) {
                (x, y, dx, dy) = (ahead_x + dx, ahead_y + dy, dy, -dx);
            } else {
                (x, y) = (ahead_x, ahead_y);
            }
            if ((x, y), (dx, dy)) == start {
                break;
            }
        }
        let area = point::edges(&points).map(|(a, b)| a.cross(b)).sum::<f64>().abs() / 2.0;
        Self { region, points, beyond, area }
    }

    /// The radius of a circle of the same area.
    pub fn radius(&self) -> f64 {
        (self.area / PI).sqrt()
    }

    /// How far, in pixels, a point may lie from a figure's edge and still be on it.
    pub fn tolerance(&self) -> f64 {
        0.85 + 0.012 * self.radius()
    }

    /// Whether only background surrounds it.
    pub fn stands_free(&self) -> bool {
        self.beyond.iter().all(|&beyond| beyond == Beyond::Background)
    }

    /// The whole contour as one run.
    pub fn closed_run(&self) -> Run {
        let sides = point::edges(&self.corners()).map(|(from, to)| self.side(from, to)).collect();
        Run { points: self.points.clone(), sides }
    }

    /// The stretches between concave corners, cut also where another region or the frame begins.
    pub fn runs(&self) -> Vec<Run> {
        let stretches: Vec<(usize, usize)> = point::edges(&self.corners()).collect();
        let direction = |(from, to): (usize, usize)| self.points[to] - self.points[from];
        let beyond = |(from, to): (usize, usize)| self.beyond[self.along(from, to, 0.5)];
        let mut runs = vec![Run::default()];
        for (stretch, next) in point::edges(&stretches) {
            if let Some(run) = runs.last_mut().filter(|_| beyond(stretch) != Beyond::Frame) {
                run.points.extend(self.between(stretch.0, stretch.1).map(|position| self.points[position]));
                run.sides.push(self.side(stretch.0, stretch.1));
            }
            if direction(stretch).cross(direction(next)) < 0.0 || beyond(stretch) != beyond(next) {
                runs.push(Run::default());
            }
        }
        // The walk began in the middle of a run.
        if runs.len() > 1
            && let Some(last) = runs.pop()
        {
            runs[0].points.extend(last.points);
            runs[0].sides.extend(last.sides);
        }
        runs.retain(|run| run.points.len() >= 5);
        runs
    }

    fn count_between(&self, from: usize, to: usize) -> usize {
        (to + self.points.len() - from) % self.points.len()
    }

    fn between(&self, from: usize, to: usize) -> impl Iterator<Item = usize> {
        (0..self.count_between(from, to)).map(move |step| (from + step) % self.points.len())
    }

    fn along(&self, from: usize, to: usize, share: f64) -> usize {
        (from + (self.count_between(from, to) as f64 * share).round() as usize) % self.points.len()
    }

    /// Measured away from the ends, which blur rounds.
    fn side(&self, from: usize, to: usize) -> Side {
        let [first, last] = [0.12, 0.88].map(|share| self.points[self.along(from, to, share)]);
        let length = (self.points[to] - self.points[from]).length();
        Side { middle: (first + last) * 0.5, normal: (last - first).outward(), length }
    }

    /// The positions of the corners of a polygon that stays close to the contour (Douglas and Peucker).
    fn corners(&self) -> Vec<usize> {
        let farthest = |from: Point| {
            let distance = |position: usize| (self.points[position] - from).length();
            (0..self.points.len()).max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
        };
        let first = farthest(point::mean(&self.points));
        let second = farthest(self.points[first]);
        let (mut corners, mut pending) = (Vec::new(), vec![(second, first), (first, second)]);
        while let Some((from, to)) = pending.pop() {
            let normal = (self.points[to] - self.points[from]).outward();
            let gaps = self.between(from, to).map(|at| (normal.dot(self.points[at] - self.points[from]).abs(), at));
            match gaps.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((gap, at)) if gap > 1.2 * self.tolerance() => pending.extend([(at, to), (from, at)]),
                _ => corners.push(from),
            }
        }
        corners
    }
}
