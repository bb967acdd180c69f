//! Files from labelling tools and detectors: one module for each format, and what they share.

mod clevr;
mod coco;
pub(crate) mod columns;
mod cvat;
mod draft;
pub(crate) mod format;
mod labelme;
mod matching;
pub(crate) mod object_csv;
pub(crate) mod read;
pub(crate) mod scene_values;
mod scenes;
pub(crate) mod tags;
mod voc;
pub(crate) mod xml;
pub(crate) mod yolo;

use format::Format;

/// Every format that is told by its content. Of several in one folder, the earliest here is read.
const FORMATS: [&Format; 10] = [
    &coco::INSTANCES,
    &cvat::FORMAT,
    &voc::FORMAT,
    &labelme::FORMAT,
    &clevr::FORMAT,
    &object_csv::FORMAT,
    &yolo::FORMAT,
    &coco::RESULTS,
    &Format::TASK,
    &Format::SCENE_FILE,
];

/// The format of a text that holds scenes, from all of it or from its start.
pub(crate) fn recognise(text: &str) -> Option<&'static Format> {
    Format::among(&FORMATS, text)
}
