//! A table as a picture: a panel for each column, a line for each row.

use std::io;

use plotters::prelude::{
    BLACK, ChartBuilder, Circle, Color, Cross, DrawingAreaErrorKind, IntoDrawingArea, IntoSegmentedCoord, PathElement,
    RGBColor, SVGBackend, SegmentValue, WHITE,
};

use super::Table;

const MEASURED: RGBColor = RGBColor(42, 75, 215);
const PANEL_WIDTH: u32 = 230;
const NAMES_WIDTH: u32 = 210;
const ROW_HEIGHT: u32 = 26;
/// The titles, the axis and the key.
const FRAME_HEIGHT: u32 = 140;
const KEY: &str = "● mean, with its standard deviation    × published";

pub(super) fn svg(table: &Table) -> io::Result<String> {
    let mut svg = String::new();
    draw(table, &mut svg).map_err(io::Error::other)?;
    Ok(svg)
}

fn draw(table: &Table, svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let (columns, rows) = (table.columns.len() as u32, table.rows.len());
    let size = (NAMES_WIDTH + PANEL_WIDTH * columns, FRAME_HEIGHT + ROW_HEIGHT * rows as u32);
    let page = SVGBackend::with_string(svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    let body = page.titled(&table.title, ("sans-serif", 20))?.titled(KEY, ("sans-serif", 14))?;
    let edges: Vec<u32> = (1..columns).map(|at| NAMES_WIDTH + PANEL_WIDTH * at).collect();
    for (at, panel) in body.split_by_breakpoints(edges, [0; 0]).iter().enumerate() {
        // The first row stands at the top.
        let cells = || table.rows.iter().rev().enumerate().map(|(y, row)| (SegmentValue::CenterOf(y), &row.cells[at]));
        let (low, high) = range(table, at);
        let mut chart = ChartBuilder::on(panel)
            .caption(&table.columns[at], ("sans-serif", 16))
            .margin(10)
            .x_label_area_size(24)
            .y_label_area_size(if at == 0 { NAMES_WIDTH } else { 0 })
            .build_cartesian_2d(low..high, (0..rows - 1).into_segmented())?;
        let name = |y: &SegmentValue<usize>| match y {
            SegmentValue::CenterOf(y) if *y < rows => table.rows[rows - 1 - y].name.clone(),
            _ => String::new(),
        };
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(4).y_labels(rows).y_label_formatter(&name).label_style(("sans-serif", 14));
        // With no light lines at all, `plotters` never finishes an axis of integers.
        mesh.max_light_lines(1).light_line_style(WHITE).draw()?;
        chart.draw_series(cells().filter_map(|(y, cell)| Some(Cross::new((cell.published?, y), 4, BLACK))))?;
        chart.draw_series(cells().filter_map(|(y, cell)| Some(Circle::new((cell.mean?, y), 4, MEASURED.filled()))))?;
        chart.draw_series(cells().filter_map(|(y, cell)| {
            let (mean, deviation) = (cell.mean?, cell.deviation?);
            Some(PathElement::new([(mean - deviation, y.clone()), (mean + deviation, y)], MEASURED.stroke_width(2)))
        }))?;
    }
    page.present()
}

/// The ends of a column's axis. Columns of like size share one, so that they can be compared by eye.
fn range(table: &Table, column: usize) -> (f64, f64) {
    let ends = |columns: std::ops::Range<usize>| {
        let cells = table.rows.iter().flat_map(|row| &row.cells[columns.clone()]);
        let marks = cells.flat_map(|cell| {
            let reach = |sign: f64| cell.mean.map(|mean| mean + sign * cell.deviation.unwrap_or_default());
            [reach(-1.0), reach(1.0), cell.published]
        });
        marks.flatten().map(|mark| (mark, mark)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    };
    let all = ends(0..table.columns.len()).unwrap_or((0.0, 100.0));
    let are_alike = (all.0 >= 0.0 && all.1 <= 200.0) || all.1 <= 0.0;
    let (low, high) = ends(column..column + 1).filter(|_| !are_alike).unwrap_or(all);
    let margin = 0.08 * (high - low).max(0.1 * high.abs()).max(0.01);
    (low - margin, high + margin)
}
