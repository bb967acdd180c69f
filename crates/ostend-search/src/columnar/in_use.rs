//! The named values that some scenes have.

use ostend_lang::relational::{Comparison, Feature};
use ostend_scene::{Attribute, Scene, Schema, Value};

use super::atoms::Constants;

/// Up to this many values, an attribute's are tried alike. Past it, the common ones are tried first.
pub(super) const FEW_VALUES: usize = 10;
/// The most values of one attribute that become leaves; the commonest are kept.
pub(super) const MAX_VALUES: usize = 256;

/// How often each named value occurs. As [`Constants`] it gives those that do, the commonest first, and no numbers.
pub struct InUse<'a> {
    schema: &'a Schema,
    /// For the attributes of scenes, and of objects.
    counts: [Vec<Vec<usize>>; 2],
}

impl<'a> InUse<'a> {
    /// Counts the values of scenes that refer to `schema`.
    pub fn new<'s>(schema: &'a Schema, scenes: impl IntoIterator<Item = &'s Scene>) -> Self {
        let zeros = |each: &Attribute| vec![0; each.values.len()];
        let mut counts =
            [&schema.scene, &schema.objects].map(|list| list.attributes.iter().map(zeros).collect::<Vec<_>>());
        let mut add = |objects: usize, values: &[Value]| {
            for (counts, value) in counts[objects].iter_mut().zip(values) {
                value.position().and_then(|at| counts.get_mut(at)).into_iter().for_each(|count| *count += 1);
            }
        };
        for scene in scenes {
            add(0, &scene.values);
            scene.objects.iter().for_each(|object| add(1, &object.values));
        }
        Self { schema, counts }
    }

    /// The positions of the values that occur, for the attribute at this position among those of so many objects.
    pub(super) fn positions(&self, objects: u8, attribute: usize) -> impl Iterator<Item = usize> {
        let counts = &self.counts[usize::from(objects)][attribute];
        (0..counts.len()).filter(|&at| counts[at] > 0)
    }
}

impl Constants for InUse<'_> {
    fn named(&self, feature: &Feature, _: &Attribute) -> Vec<usize> {
        let Some((attribute, _)) = feature.listed(self.schema) else { return Vec::new() };
        let mut positions: Vec<usize> = self.positions(feature.objects, attribute).collect();
        ostend_base::sort_by_key(&mut positions, |&at| {
            std::cmp::Reverse(self.counts[usize::from(feature.objects)][attribute][at])
        });
        positions.truncate(MAX_VALUES);
        positions
    }

    fn numbers(&self, _: &Feature) -> Vec<(Comparison, f32)> {
        Vec::new()
    }
}
