//! The regions of a photo that speak for a rule's answer.

use ostend_lang::relational::Percept;
use ostend_scene::{BoundingBox, Label, Object, Scene};
use serde::Serialize;

use super::Rule;
use crate::photos::Request;
use crate::{Control, Dataset, Error, Result};

/// Words are tried on crops of half a photo's sides, a quarter apart, which makes a map of this many cells a side.
const CELLS: u8 = 4;

/// Where a photo speaks for a rule about the whole of it, and where against.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HeatMap {
    /// Each region as left, top, right and bottom in pixels, with its weight from -1 to 1.
    pub cells: Vec<([f32; 4], f32)>,
    /// Whether it shows where the rule's words fit better and worse, crop by crop. If not, it shows the terms of a likeness.
    pub is_of_words: bool,
    /// For a likeness, the ids of the examples that it finds nearest.
    pub nearest: Vec<String>,
}

impl Rule {
    /// The map for the rule of `label`'s class on the photo at this position; `None` unless it has a likeness or words about
    /// whole photos.
    ///
    /// # Panics
    /// If the position is past the end.
    pub fn heat_map(
        &self,
        dataset: &Dataset,
        position: usize,
        label: &Label,
        control: &Control,
    ) -> Result<Option<HeatMap>> {
        let one = dataset.select(&[position]);
        let (glance, Scene { width, height, .. }) =
            (self.grounds(&one, 0, Some(label))?.glance, &one.detailed_scenes()[0]);
        let percepts = self.concept_of(Some(label)).shown().program.as_formula().map(|it| it.percepts());
        let words = percepts.into_iter().flatten().find(|it| matches!(it, (Percept::Shows { .. }, false)));
        let is_of_words = glance.heat.is_empty();
        let cells = match words {
            _ if !is_of_words => glance.heat,
            Some((words, _)) => self.by_crops(&one, words, control)?,
            None => return Ok(None),
        };
        let most = cells.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.1.abs()));
        Ok(Some(HeatMap {
            cells: cells.into_iter().map(|(cell, heat)| (cell.scaled(*width, *height).edges(), heat / most)).collect(),
            is_of_words,
            nearest: glance.nearest.iter().map(|&at| self.photos.memory.examples[at].id.clone()).collect(),
        }))
    }

    /// For each cell, how much better than the others the crops that hold it show the words.
    fn by_crops(&self, one: &Dataset, words: Percept, control: &Control) -> Result<Vec<(BoundingBox, f32)>> {
        let squares = |side: u8| {
            let starts =
                (0..=CELLS - side).flat_map(move |y| (0..=CELLS - side).map(move |x| [x, y, x + side, y + side]));
            starts.map(|edges| BoundingBox::from(edges.map(|it| f32::from(it) / f32::from(CELLS))))
        };
        let mut scenes = [Scene::new("", 1.0, 1.0, squares(CELLS / 2).map(|it| Object::new(it, [])).collect())];
        let request = Request { percepts: &[(words, true)], floor: 0.0, with_glances: false };
        self.photos
            .perceive(one, (&mut Default::default(), &mut scenes), request, control)?
            .remove(0)
            .map_err(Error::input)?;
        let mean = |within: BoundingBox| {
            let crops = scenes[0].objects.iter().filter(|it| it.bounds.intersection(&within) > 0.0);
            crops.clone().map(|it| it.value(0).as_f32()).sum::<f32>() / crops.count() as f32
        };
        let usual = mean(BoundingBox::new(0.0, 0.0, 1.0, 1.0));
        Ok(squares(1).map(|cell| (cell, mean(cell) - usual)).collect())
    }
}
