//! The expected values come from PyTorch, by `scripts/pytorch_reference.py golden`.

use std::path::PathBuf;

use ostend_neural::detector::{Backbone, Head, Trainer};
use ostend_neural::hub::Hub;
use ostend_neural::{Detr, Image, ImageEncoder};
use serde::Deserialize;

use crate::detector::{design, examples, read_rightly, train};

#[derive(Deserialize)]
struct Golden {
    drawing: Drawing,
    /// Class, score and box of DETR's best objects.
    objects: Vec<(String, f32, [f32; 4])>,
    /// The sum of each 128 features of ResNet-50.
    features: Vec<f32>,
}

/// Discs, each a centre, a radius and a colour, painted in turn on a ground.
#[derive(Deserialize)]
struct Drawing {
    size: [u32; 2],
    ground: [u8; 3],
    discs: Vec<([u32; 2], u32, [u8; 3])>,
}

impl Drawing {
    fn image(&self) -> Image {
        let [width, height] = self.size;
        let colour = |pixel: u32| {
            let covers = |([x, y], radius, _): &&([u32; 2], u32, _)| {
                x.abs_diff(pixel % width).pow(2) + y.abs_diff(pixel / width).pow(2) <= radius.pow(2)
            };
            self.discs.iter().rfind(covers).map_or(self.ground, |disc| disc.2)
        };
        Image::new(width, height, (0..width * height).flat_map(colour).collect()).expect("a whole image")
    }
}

fn goldens() -> Vec<Golden> {
    serde_json::from_str(include_str!("../golden/pytorch.json")).expect("the golden file")
}

fn download(model: &str) -> PathBuf {
    Hub::from_env().model(model, &mut |_| Ok(())).expect("the hub")
}

#[test]
#[ignore = "downloads a model"]
fn detr_matches_pytorch() {
    let detr = Detr::load(&download(Detr::MODEL)).unwrap();
    for golden in goldens() {
        let found = detr.detect(&golden.drawing.image(), 0.0);
        assert_eq!(found.len(), 100);
        for (ours, (class, score, bounds)) in found.iter().zip(golden.objects) {
            assert_eq!(detr.classes()[ours.values[0]], class);
            assert!((ours.score - score).abs() < 2e-3, "{ours:?} against {score}");
            assert!(ours.bounds.iter().zip(bounds).all(|(a, b)| (a - b).abs() < 0.2), "{ours:?} against {bounds:?}");
        }
    }
}

#[test]
#[ignore = "downloads a model"]
fn resnet_features_match_pytorch() {
    let encoder = ImageEncoder::load(&download(ImageEncoder::MODEL)).unwrap();
    for golden in goldens() {
        let features = encoder.features(&golden.drawing.image());
        assert_eq!(features.len(), 2048);
        for (ours, theirs) in features.chunks(128).map(|chunk| chunk.iter().sum::<f32>()).zip(golden.features) {
            assert!((ours - theirs).abs() < 2e-3, "{ours} against {theirs}");
        }
    }
}

#[test]
#[ignore = "downloads a model"]
fn the_pretrained_backbone_learns_from_few_images() {
    let folder = download(Backbone::RESNET18_MODEL);
    let trainer = Trainer::new(design(Head::Dense, Backbone::ResNet18), 0, Some(&folder)).unwrap();
    let right = read_rightly(&train(trainer, &examples(96, 1), 100), &examples(30, 2));
    assert!(right >= 20, "{right} of 30");
    let message = ImageEncoder::load(&folder).unwrap_err().to_string();
    assert!(message.contains("model.safetensors: not the expected model"), "{message}");
}

#[test]
fn a_missing_or_damaged_model_names_its_file() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Detr::load(folder.path()).unwrap_err().to_string().contains("config.json"));
    std::fs::write(folder.path().join("model.safetensors"), "<html>").unwrap();
    let message = ImageEncoder::load(folder.path()).unwrap_err().to_string();
    assert!(message.contains("model.safetensors: not a whole safetensors file"), "{message}");
}
