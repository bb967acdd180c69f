//! Files from labelling tools and detectors: one module for each format, and what they share.

mod box_layout;
mod clevr;
mod coco;
pub(crate) mod columns;
mod create_ml;
mod cvat;
mod draft;
mod fitting;
pub(crate) mod format;
mod hugging_face;
mod kitti;
mod label_studio;
mod labelme;
mod matching;
pub(crate) mod object_csv;
mod open_images;
pub(crate) mod read;
mod run_lengths;
pub(crate) mod scene_values;
mod scenes;
mod shapes;
pub(crate) mod tags;
mod via;
mod voc;
pub(crate) mod xml;
pub(crate) mod yolo;

use format::Format;

/// Every format that is told by its content. Of several in one folder, the earliest here is read.
const FORMATS: [&Format; 20] = [
    &coco::INSTANCES,
    &cvat::FORMAT,
    &voc::FORMAT,
    &labelme::FORMAT,
    &clevr::FORMAT,
    &label_studio::JSON,
    &label_studio::JSON_MIN,
    &label_studio::CSV,
    &via::JSON,
    &via::PROJECT,
    &via::CSV,
    &create_ml::FORMAT,
    &hugging_face::FORMAT,
    &object_csv::FORMAT,
    &kitti::FORMAT,
    &yolo::FORMAT,
    &coco::RESULTS,
    &Format::TASK,
    &Format::SCENE_FILE,
    &Format::SCENE_LIST,
];

/// The format of a text that holds scenes, from all of it or from its start.
pub(crate) fn recognise(text: &str) -> Option<&'static Format> {
    Format::among(&FORMATS, text)
}
