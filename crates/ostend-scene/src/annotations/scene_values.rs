//! Further columns of a label CSV, as values of whole scenes.

use std::collections::HashMap;
use std::path::Path;

use super::draft::{Contents, Draft};
use super::object_csv::Row;
use crate::table::Table;
use crate::{Attributes, BoundingBox, Error, Object, Result, SceneSet, Value, Warnings};

/// The values that a table gives each image, by the image's id.
#[derive(Clone, Debug, Default)]
pub struct SceneValues {
    attributes: Attributes,
    rows: HashMap<String, Vec<Value>>,
}

impl SceneValues {
    /// `columns` are positions, each with the name of its attribute.
    pub(crate) fn read(
        path: &Path,
        table: &Table<'_>,
        image: usize,
        columns: &[(usize, &str)],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        if columns.is_empty() {
            return Ok(Default::default());
        }
        // A draft settles the kind of each column, so each row goes through one as an object.
        let mut draft = Draft::default();
        std::mem::swap(&mut draft.warnings, warnings);
        table.for_each_row(true, |record, _| {
            let (row, mut object) = (Row::of(table, &table.first, record), Object::new(BoundingBox::NONE, []));
            let mut set = |&(at, name): &(usize, &str)| draft.set_any(&mut object, name, &row.plain(at)?);
            columns.iter().try_for_each(&mut set).map_err(|cause| Error::new(path, cause))?;
            let entry = draft.add_image(path, record.get(image).unwrap_or(""), None, None);
            draft.add_object(entry, object);
            Ok(())
        })?;
        let Contents { schema, entries, warnings: all, .. } = draft.finish();
        *warnings = all;
        let rows = entries.into_iter().map(|it| (it.scene.id, it.scene.objects[0].values.to_vec())).collect();
        Ok(Self { attributes: schema.objects, rows })
    }

    /// Gives scenes their values, in place of any that they have of the same names.
    pub fn add_to(&self, SceneSet { schema, scenes, .. }: &mut SceneSet) {
        for (column, attribute) in self.attributes.attributes.iter().enumerate() {
            let at = schema.scene.position(&attribute.name).unwrap_or(schema.scene.attributes.len());
            schema.scene.attributes.splice(at..schema.scene.attributes.len().min(at + 1), [attribute.clone()]);
            for scene in scenes.iter_mut() {
                scene.values.resize(scene.values.len().max(at + 1), Value::MISSING);
                scene.values[at] =
                    self.rows.get(&scene.id).and_then(|row| row.get(column).copied()).unwrap_or(Value::MISSING);
            }
        }
    }
}
