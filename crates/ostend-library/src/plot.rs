//! The course of training, as a picture.

use ostend_base::{Error, Result};
use plotters::prelude::{
    ChartBuilder, Color, DrawingAreaErrorKind, IntoDrawingArea, LineSeries, RGBColor, SVGBackend, WHITE,
};

use crate::{Model, Round};

type Measure = fn(&Round) -> f64;

const LINE: RGBColor = RGBColor(42, 75, 215);
const PANELS: [(&str, Measure); 3] = [
    ("tasks solved", |round| round.solved as f64),
    ("library entries", |round| round.entries as f64),
    ("description length (nats)", |round| round.description_length.into()),
];

impl Model {
    /// The tasks solved, the library's size and the description length after each round, as SVG.
    pub fn plot(&self) -> Result<String> {
        let mut svg = String::new();
        draw(self.rounds(), &mut svg).map_err(|error| Error::input(format!("cannot draw the plot: {error}")))?;
        Ok(svg)
    }
}

fn draw(rounds: &[Round], svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
    let page = SVGBackend::with_string(svg, (960, 280)).into_drawing_area();
    page.fill(&WHITE)?;
    for (area, (title, measure)) in page.split_evenly((1, PANELS.len())).iter().zip(PANELS) {
        let top = rounds.iter().map(measure).filter(|value| value.is_finite()).fold(4.0, f64::max) * 1.1;
        let mut chart = ChartBuilder::on(area)
            .caption(title, ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(36)
            .y_label_area_size(44)
            .build_cartesian_2d(1..rounds.len().max(2), 0.0..top)?;
        let whole = |value: &f64| format!("{value:.0}");
        chart.configure_mesh().x_desc("round").y_labels(5).y_label_formatter(&whole).max_light_lines(1).draw()?;
        let points = (1..).zip(rounds.iter().map(measure));
        chart.draw_series(LineSeries::new(points, LINE.filled().stroke_width(2)).point_size(3))?;
    }
    page.present()
}
