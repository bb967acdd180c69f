//! Explaining regions of one colour as a few figures, which may overlap each other or lie under other regions.
//!
//! Each convex run of contour, and then each pair of runs, proposes figures. A figure that would cover background is
//! ruled out. Of the rest, [`super::choice`] takes the few that account for the contour and the area.

use ostend_base::sort_by;

use super::choice::{Candidate, Samples};
use super::color;
use super::contour::{Beyond, Contour, Run};
use super::figure::{Figure, Form};
use super::fit;
use super::point::{self, Point};
use super::proposals::{propose, propose_hidden};
use super::regions::{BACKGROUND, Regions};

/// Past this many runs, a region is texture rather than shapes.
const MAX_RUNS: usize = 120;

/// How many of the longest runs are tried in pairs.
const PAIRED_RUNS: usize = 10;

/// The most pieces that other regions may cut one colour into.
const MAX_PIECES: usize = 6;

/// Puts together the contours of one colour that touch the same region, since it may lie across one object.
pub fn gather(contours: Vec<Contour>, regions: &Regions) -> Vec<Vec<Contour>> {
    let related = |a: u32, b: u32| {
        let shared = |other: &u32| *other != BACKGROUND && regions.extent(b).borders.contains_key(other);
        color::within(regions.color(a), regions.color(b), 30) && regions.extent(a).borders.keys().any(shared)
    };
    let mut groups: Vec<Vec<Contour>> = Vec::new();
    for contour in contours {
        let fits = |group: &[Contour]| {
            group.len() < MAX_PIECES && group.iter().any(|piece| related(contour.region, piece.region))
        };
        match groups.iter_mut().find(|group| fits(group)) {
            Some(group) => group.push(contour),
            None => groups.push(vec![contour]),
        }
    }
    groups
}

/// The figures that make up the pieces, if any do. `on_top` holds the figures already found for other regions.
pub fn explain(pieces: &[Contour], regions: &Regions, on_top: &[(u32, Figure)]) -> Option<Vec<Figure>> {
    let mut runs: Vec<Run> = pieces.iter().flat_map(Contour::runs).collect();
    if runs.len() > MAX_RUNS || (runs.len() == 1 && pieces[0].stands_free()) {
        return None;
    }
    sort_by(&mut runs, |a, b| b.points.len().cmp(&a.points.len()));
    let evidence = Evidence::new(pieces, regions, on_top);
    let samples = evidence.samples();

    let mut candidates: Vec<Candidate> = runs.iter().flat_map(|run| evidence.candidates(&[run])).collect();
    let mut cover = samples.cover(&candidates);
    if cover.unexplained > 0.03 || cover.uncovered > 0.02 || cover.figures.len() > 1 {
        let paired = &runs[..runs.len().min(PAIRED_RUNS)];
        for (position, first) in paired.iter().enumerate() {
            candidates.extend(paired[..position].iter().flat_map(|second| evidence.candidates(&[first, second])));
        }
        candidates.extend(evidence.candidates(&runs.iter().collect::<Vec<_>>()));
        cover = samples.cover(&candidates);
    }
    (cover.unexplained < 0.25 && cover.uncovered < 0.15).then_some(cover.figures)
}

/// Samples of what the figures must account for.
struct Evidence<'a> {
    regions: &'a Regions,
    tolerance: f64,
    /// Points of contour, each with how surely it is on an edge of this colour's own objects.
    edge: Vec<(Point, f64)>,
    /// The length of contour that each of them stands for.
    stride: f64,
    interior: Vec<Point>,
    /// The area that each interior point stands for.
    cell: f64,
}

impl<'a> Evidence<'a> {
    fn new(pieces: &[Contour], regions: &'a Regions, on_top: &[(u32, Figure)]) -> Self {
        let tolerance = pieces[0].tolerance();
        let touching = |region: &u32| pieces.iter().any(|piece| piece.beyond.contains(&Beyond::Region(*region)));
        let others: Vec<_> =
            on_top.iter().filter(|(region, _)| touching(region)).map(|(_, figure)| figure.edge()).collect();
        let weight = |point: Point, beyond: Beyond| match beyond {
            Beyond::Background => 1.0,
            Beyond::Frame => 0.0,
            Beyond::Region(_) if others.iter().any(|edge| edge.distance(point).abs() < 1.5 * tolerance) => 0.0,
            Beyond::Region(_) => 0.2,
        };
        let length: usize = pieces.iter().map(|piece| piece.points.len()).sum();
        let stride = length.div_ceil(400).min(4).max(length.div_ceil(2000));
        let edge = pieces.iter().flat_map(|piece| piece.points.iter().zip(&piece.beyond).step_by(stride));
        let edge = edge.map(|(&point, &beyond)| (point, weight(point, beyond))).filter(|&(_, weight)| weight > 0.0);

        let area: u32 = pieces.iter().map(|piece| regions.extent(piece.region).area).sum();
        let step = (f64::from(area) / 400.0).sqrt().ceil() as usize;
        let mut interior = Vec::new();
        for piece in pieces {
            let extent = regions.extent(piece.region);
            for y in (extent.start.1..=extent.last_row).step_by(step) {
                let row = (extent.columns.0..=extent.columns.1).step_by(step);
                let inside = row.filter(|&x| regions.at(x as i64, y as i64) == Some(piece.region));
                interior.extend(inside.map(|x| Point::new(x as f64 + 0.5, y as f64 + 0.5)));
            }
        }
        Self { regions, tolerance, edge: edge.collect(), stride: stride as f64, interior, cell: (step * step) as f64 }
    }

    fn candidates(&self, runs: &[&Run]) -> Vec<Candidate> {
        let points: Vec<Point> = runs.iter().flat_map(|run| run.points.iter().copied()).collect();
        let sides: Vec<_> = runs.iter().flat_map(|run| run.sides.iter().copied()).collect();
        if points.is_empty() {
            return Vec::new();
        }
        let (few, many) = (point::thinned(&points, 32), point::thinned(&points, 200));
        let guesses = propose(&many, &sides, 6).into_iter().map(|guess| match guess.form {
            // These guesses assume that most of the figure shows.
            Form::Ellipse | Form::Regular(5..) if self.may_lie(&guess, 4.0) => fit::refine(guess, &few, 5),
            _ => guess,
        });
        guesses.chain(propose_hidden(&many, &sides)).filter_map(|guess| self.candidate(guess)).collect()
    }

    fn candidate(&self, mut figure: Figure) -> Option<Candidate> {
        if !self.may_lie(&figure, 3.0) {
            return None;
        }
        for band in [2.0, 1.0] {
            let edge = figure.edge();
            let near = self.edge.iter().map(|&(point, _)| point);
            let near: Vec<Point> = near.filter(|&point| edge.distance(point).abs() < band * self.tolerance).collect();
            figure = fit::refine(figure, &point::thinned(&near, 48), 2);
        }
        if !self.may_lie(&figure, 1.2) {
            return None;
        }
        let edge = figure.edge();
        let fits = self.edge.iter().map(|&(point, _)| edge.distance(point) / self.tolerance).enumerate();
        let explains = fits.filter(|(_, gap)| gap.abs() < 1.0).map(|(position, gap)| (position, 1.0 - 0.5 * gap * gap));
        let covers: Vec<usize> =
            (0..self.interior.len()).filter(|&at| edge.distance(self.interior[at]) < self.tolerance).collect();
        (covers.len() as f64 * self.cell > 0.15 * figure.area()).then(|| Candidate {
            figure,
            explains: explains.collect(),
            covers,
        })
    }

    /// Whether a figure, shrunk by some tolerances, keeps off the background.
    fn may_lie(&self, figure: &Figure, slack: f64) -> bool {
        let outline = figure.outline();
        let centre = point::mean(&outline);
        let scale = (1.0 + slack * self.tolerance / figure.edge().distance(centre)).clamp(0.2, 1.0);
        let steps = 64 / outline.len();
        let rim =
            point::edges(&outline).flat_map(|(a, b)| (0..steps).map(move |i| a + (b - a) * (i as f64 / steps as f64)));
        let probes = rim.flat_map(|point| [scale, scale / 2.0].map(|scale| centre + (point - centre) * scale));
        let on_background =
            |point: &Point| self.regions.at(point.x.floor() as i64, point.y.floor() as i64) == Some(BACKGROUND);
        probes.filter(on_background).nth(2).is_none()
    }

    fn samples(&self) -> Samples {
        let Self { tolerance, stride, cell, .. } = *self;
        Samples {
            weights: self.edge.iter().map(|it| it.1).collect(),
            inside: self.interior.len(),
            tolerance,
            stride,
            cell,
        }
    }
}
