//! A comparison's plots, as SVG.

use std::cmp::Reverse;

use super::{Comparison, Item};
use crate::error::excerpt;
use crate::experiment::Trial;
use crate::picture::{COLOURS, Glyph, document, label};

/// The side of a scatter plot, and the room around it.
const PANEL: f32 = 200.0;
const MARGIN: f32 = 50.0;
/// The width given to each figure of a trial, and the height of its bars.
const TILE: f32 = 72.0;
const BARS: f32 = 110.0;
/// The most examples and items shown for a trial.
const MAX_SHOWN: usize = 24;
const PEOPLE: &str = "#c8c8c8";

fn rectangle([x, y]: [f32; 2], [width, height]: [f32; 2], paint: &str) -> String {
    format!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {paint}/>\n")
}

/// A model's mark. Past the last colour, marks are rings.
fn dot([x, y]: [f32; 2], radius: f32, model: usize) -> String {
    let [r, g, b] = COLOURS[model % COLOURS.len()];
    let opacity = if model < COLOURS.len() { 0.75 } else { 0.0 };
    let paint = format!("fill=\"#{r:02x}{g:02x}{b:02x}\" fill-opacity=\"{opacity}\" stroke=\"#{r:02x}{g:02x}{b:02x}\"");
    format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" {paint}/>\n")
}

/// A frame whose height runs from 0 to 1.
fn frame([x, y]: [f32; 2], size: [f32; 2]) -> String {
    let ticks = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")];
    let ticks = ticks.map(|(share, text)| label([x - 5.0, y + 4.0 + size[1] * (1.0 - share)], 10.0, "end", text));
    rectangle([x, y], size, "fill=\"none\" stroke=\"#888\"") + &ticks.concat()
}

fn on_white(size: [f32; 2], body: &str) -> String {
    document(size, &(rectangle([0.0; 2], size, "fill=\"#fff\"") + body))
}

impl Comparison {
    /// People against predictions, as SVG: a row for each model and a column for each condition.
    pub fn scatter_plot(&self) -> String {
        let (columns, step) = (self.experiment.conditions().len(), PANEL + 2.0 * MARGIN);
        let mut body = String::new();
        for (index, score) in self.scores.iter().enumerate() {
            let (model, [x, y]) =
                (index / columns, [index % columns, index / columns].map(|n| MARGIN + step * n as f32));
            let result = match score.pooled_r {
                Some(r) => format!("{}, r = {r:.3}", score.basis),
                None => format!("{}, mean ln P = {:.3}", score.basis, score.log_likelihood),
            };
            let (middle, bottom) = (x + PANEL / 2.0, y + PANEL);
            body +=
                &label([middle, y - 24.0], 13.0, "middle", &excerpt(&format!("{}: {}", score.model, score.condition)));
            body += &label([middle, y - 8.0], 11.0, "middle", &result);
            body += &frame([x, y], [PANEL; 2]);
            body += &format!("<path d=\"M{x} {bottom}l{PANEL} -{PANEL}\" stroke=\"#ddd\"/>\n");
            for (across, text) in [(0.0, "0"), (0.5, "model"), (1.0, "1")] {
                body += &label([x + PANEL * across, bottom + 14.0], 10.0, "middle", text);
            }
            let upright = label([-y - PANEL / 2.0, x - 30.0], 10.0, "middle", "people");
            body += &format!("<g transform=\"rotate(-90)\">{upright}</g>");
            for item in self.items.iter().filter(|item| item.condition == score.condition) {
                body +=
                    &dot([x + PANEL * item.predictions[model] as f32, bottom - PANEL * item.rate as f32], 2.5, model);
            }
        }
        on_white([columns, self.models.len()].map(|count| step * count as f32), &body)
    }

    /// Every trial, as SVG: its examples, and for each test figure a bar for people and a dot for each model.
    ///
    /// Figures have the primitives that most people saw. Of many items, the most chosen are shown.
    pub fn trial_plot(&self) -> String {
        let mut body = rectangle([MARGIN - 4.0, 12.0], [8.0, 10.0], &format!("fill=\"{PEOPLE}\""));
        let names = std::iter::once("people").chain(self.models.iter().map(|model| model.name()));
        for (place, name) in names.enumerate() {
            let y = 21.0 + 16.0 * place as f32;
            body.extend(place.checked_sub(1).map(|model| dot([MARGIN, y - 4.0], 3.5, model)));
            body += &label([MARGIN + 10.0, y], 12.0, "start", &excerpt(name));
        }
        let (mut top, mut widest, mut rest) = (40.0 + 16.0 * self.models.len() as f32, 6, &self.items[..]);
        for trial in &self.experiment.trials {
            let items;
            (items, rest) = rest.split_at(trial.items);
            widest = widest.max(panel(&mut body, trial, items, top));
            top += 2.0 * TILE + BARS + 60.0;
        }
        on_white([2.0 * MARGIN + TILE * widest as f32, top], &body)
    }
}

/// Draws one trial below `top`, and says how many tiles wide it is.
fn panel(body: &mut String, trial: &Trial, items: &[Item], top: f32) -> usize {
    let Some(display) = trial.displays.iter().max_by_key(|display| display.responses()) else { return 0 };
    let mut probes: Vec<_> = display.probes.iter().collect();
    if probes.len() > MAX_SHOWN {
        probes.sort_by_key(|probe| Reverse(probe.yes));
        probes.truncate(MAX_SHOWN);
    }
    let examples = &display.examples[..display.examples.len().min(MAX_SHOWN)];
    let stimuli = examples.iter().chain(probes.iter().map(|probe| &probe.stimulus));
    let glyphs: Vec<_> = stimuli.map(|stimulus| Glyph::new(&display.kit, stimulus.figure, false)).collect();
    let scale = (TILE - 8.0) / glyphs.iter().flat_map(Glyph::size).fold(4.0, f32::max);
    let centre = |place: usize| MARGIN + TILE * (place as f32 + 0.5);
    let title = format!("{}, trial {}: examples", excerpt(&trial.condition), excerpt(&trial.name));
    *body += &label([MARGIN, top + 14.0], 13.0, "start", &title);
    for (place, glyph) in glyphs[..examples.len()].iter().enumerate() {
        *body += &glyph.svg([centre(place), top + 20.0 + TILE / 2.0], scale);
    }
    let floor = top + 24.0 + TILE + BARS;
    for (place, (probe, glyph)) in probes.iter().zip(&glyphs[examples.len()..]).enumerate() {
        let (item, x) = (&items[probe.item], centre(place));
        let height = BARS * item.rate as f32;
        *body += &rectangle([x - 0.35 * TILE, floor - height], [0.7 * TILE, height], &format!("fill=\"{PEOPLE}\""));
        for (model, &chance) in item.predictions.iter().enumerate() {
            let offset = 0.7 * TILE * ((model as f32 + 0.5) / item.predictions.len() as f32 - 0.5);
            *body += &dot([x + offset, floor - BARS * chance as f32], 3.5, model);
        }
        *body += &glyph.svg([x, floor + 4.0 + TILE / 2.0], scale);
        *body += &label([x, floor + TILE + 14.0], 10.0, "middle", &probe.stimulus.token.to_string());
    }
    *body += &frame([MARGIN, floor - BARS], [TILE * probes.len() as f32, BARS]);
    probes.len().max(examples.len())
}
