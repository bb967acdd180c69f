//! Telling formats apart by their content.

use std::fmt;

use crate::annotations::{object_csv, xml, yolo};
use crate::json::first_keys;

/// What an input turned out to be. Of annotation formats in one folder, the earliest here is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Format {
    /// One image.
    Image,
    /// A folder of images with no labels.
    ImageFolder,
    /// A folder with a folder for each class.
    ClassFolders,
    /// A CSV of `image,label`.
    LabelCsv,
    /// A Pix2Code task file.
    Task,
    /// Ostend's scene file.
    SceneFile,
    /// COCO instances.
    Coco,
    /// CVAT's XML, for images or video.
    Cvat,
    /// Pascal VOC.
    Voc,
    /// LabelMe's JSON.
    LabelMe,
    /// CLEVR scenes.
    Clevr,
    /// A CSV with one object a row.
    ObjectCsv,
    /// YOLO boxes or polygons.
    Yolo,
    /// A detector's COCO results list.
    CocoResults,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Image => "image",
            Self::ImageFolder => "folder of images",
            Self::ClassFolders => "class folders",
            Self::LabelCsv => "label CSV",
            Self::Task => "task file",
            Self::SceneFile => "scene file",
            Self::Coco => "COCO instances",
            Self::Cvat => "CVAT XML",
            Self::Voc => "Pascal VOC",
            Self::LabelMe => "LabelMe",
            Self::Clevr => "CLEVR scenes",
            Self::ObjectCsv => "object CSV",
            Self::Yolo => "YOLO",
            Self::CocoResults => "COCO results",
        })
    }
}

impl Format {
    /// Whether this is a labelling tool's or a detector's format.
    pub fn is_annotations(self) -> bool {
        self >= Self::Coco
    }

    /// The format of a text that holds scenes, from all of it or from its start.
    pub(crate) fn of(text: &str) -> Option<Self> {
        let text = text.trim_start();
        match text.as_bytes().first()? {
            b'{' => Self::of_object(text),
            b'[' => Self::of_list(&text[1..]),
            b'<' => match xml::root_name(text)?.as_str() {
                "annotation" => Some(Self::Voc),
                "annotations" => Some(Self::Cvat),
                _ => None,
            },
            _ if yolo::looks_like_labels(text) => Some(Self::Yolo),
            _ => object_csv::has_header(text).then_some(Self::ObjectCsv),
        }
    }

    fn of_object(text: &str) -> Option<Self> {
        let decisive = |key: &str| match key {
            "images" | "annotations" | "categories" => Some(Self::Coco),
            "shapes" | "imagePath" => Some(Self::LabelMe),
            "scenes" | "image_filename" => Some(Self::Clevr),
            _ => None,
        };
        let keys = first_keys(text, |key| decisive(key).is_some());
        let has = |name| keys.iter().any(|key| key == name);
        let is_scene = has("objects") || (has("id") && has("version"));
        decisive(keys.last()?).or(is_scene.then_some(Self::SceneFile))
    }

    fn of_list(elements: &str) -> Option<Self> {
        first_keys(elements, |_| false).iter().find_map(|key| match key.as_str() {
            "input" | "output" => Some(Self::Task),
            "bbox" | "category_id" => Some(Self::CocoResults),
            _ => None,
        })
    }
}
