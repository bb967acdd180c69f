//! The loss curve, as an SVG file.

use std::path::Path;

use ostend_scene::write_atomic;
use plotters::prelude::{ChartBuilder, Color, IntoDrawingArea, IntoLogRange, LineSeries, RGBColor, SVGBackend, WHITE};

use crate::Result;
use crate::error::unfit;

pub const PLOT: &str = "loss.svg";

/// Plots loss against epochs.
pub fn save(curve: &[(f32, f32)], path: &Path) -> Result<()> {
    Ok(write_atomic(path, svg(curve).map_err(unfit(path))?)?)
}

fn svg(curve: &[(f32, f32)]) -> std::result::Result<String, Box<dyn std::error::Error>> {
    let points = || curve.iter().map(|&(epoch, loss)| (epoch, loss.max(1e-4)));
    let (least, most) =
        points().fold((f32::MAX, 0.0_f32), |(least, most), (_, loss)| (least.min(loss), most.max(loss)));
    let epochs = curve.last().map_or(1.0, |&(epoch, _)| epoch);
    let mut text = String::new();
    {
        let area = SVGBackend::with_string(&mut text, (720, 400)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d(0.0..epochs, (0.9 * least..1.1 * most).log_scale())?;
        chart.configure_mesh().max_light_lines(0).x_desc("epoch").y_desc("training loss").draw()?;
        chart.draw_series(LineSeries::new(points(), RGBColor(42, 75, 215).stroke_width(2)))?;
        area.present()?;
    }
    Ok(text)
}
