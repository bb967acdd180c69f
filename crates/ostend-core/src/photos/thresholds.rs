//! A threshold for each name of an object, because OWL-ViT's scores do not compare across names.

use std::collections::BTreeMap;

use ostend_scene::{Scene, Schema};
use serde::{Deserialize, Serialize};

/// The score to which each name's threshold is moved, so that one threshold serves for all.
pub(crate) const BELIEVED: f32 = 0.5;

/// By the value of the objects' `class`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thresholds(pub BTreeMap<String, f32>);

impl Thresholds {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn are_scores(&self) -> bool {
        self.0.values().all(|&it| 0.0 < it && it < 1.0)
    }

    /// Divides the odds of each box by those of its name's threshold.
    pub fn level(&self, schema: &Schema, scenes: &mut [Scene]) {
        let Some(class) = schema.position("class") else { return };
        let each: Vec<_> = schema.attributes[class].values.iter().map(|name| self.0.get(name)).collect();
        for object in scenes.iter_mut().flat_map(|scene| &mut scene.objects) {
            if let Some(threshold) = object.value(class).position().and_then(|at| *each.get(at)?) {
                let (yes, no) = (object.score * (1.0 - threshold), (1.0 - object.score) * threshold);
                object.score = yes / (yes + no);
            }
        }
    }
}
