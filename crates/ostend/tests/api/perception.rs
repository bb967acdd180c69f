//! An extractor of the user's own stages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ostend::perception::{Decoder, Encoder, Features, Stage};
use ostend::scene::detailed::{Scene, Schema};
use ostend::scene::{Attribute, Value};
use ostend::{Control, Definitions, Extractor, Image, LearnOptions, LoadOptions, Loader, Result, Rule};

const GOLDEN: &str = include_str!("../golden/rule-with-stages.json");

/// The mean colour.
struct Mean;

impl Encoder for Mean {
    fn stage(&self) -> Stage {
        Stage::new("mean", Some("1"))
    }

    fn encode(&self, image: &Image) -> Result<Features> {
        let (width, height, bytes) = image.pixels()?;
        let mean = |channel| {
            bytes.iter().skip(channel).step_by(3).map(|&it| f32::from(it)).sum::<f32>() / (width * height) as f32
        };
        Features::new(width, height).with_array("mean", &[3], (0..3).map(mean).collect())
    }
}

/// Whether the mean colour is near a prototype.
struct Like(Stage);

impl Decoder for Like {
    fn stage(&self) -> Stage {
        self.0.clone()
    }

    fn decode(&self, features: &Features) -> Result<Scene> {
        let prototype: [f32; 3] = serde_json::from_value(self.0.settings["prototype"].clone()).unwrap();
        let is_like = features.array("mean").unwrap().1.iter().zip(prototype).all(|(a, b)| (a - b).abs() < 50.0);
        let mut scene = Scene::new("", features.width, features.height, Vec::new());
        scene.values.push(Value::named(is_like.into()));
        Ok(scene)
    }

    fn schema(&self) -> Schema {
        let mut schema = Schema::default();
        schema.scene.attributes.push(Attribute::flag("warm"));
        schema
    }
}

fn like(prototype: [u8; 3]) -> Stage {
    Stage::new("like", Some("1")).with_settings(serde_json::json!({ "prototype": prototype }))
}

fn loader(decoder: Stage) -> Loader {
    let mut options = LoadOptions::default();
    options.extractor = Some(Extractor::from_stages(Arc::new(Mean), Arc::new(Like(decoder))));
    options.no_cache = true;
    Loader::new(&options, &Control::new()).unwrap()
}

/// Four red images in `true/`, and four blue in `false/`.
fn examples(folder: &Path) -> PathBuf {
    for (at, label) in (0..8).zip(["true", "false"].iter().cycle()) {
        let colour = if *label == "true" { [200 + at, 0, 0] } else { [0, 0, 200 + at] };
        std::fs::create_dir_all(folder.join(label)).unwrap();
        image::RgbImage::from_pixel(4, 4, colour.into()).save(folder.join(format!("{label}/{at}.png"))).unwrap();
    }
    folder.to_owned()
}

#[test]
fn a_rule_file_holds_the_stages_and_makes_them_again() {
    let (folder, control) = (tempfile::tempdir().unwrap(), Control::new());
    let examples = examples(folder.path());
    let scenes = loader(like([220, 0, 0])).read_examples(&examples).unwrap();
    let learnt = ostend::learn(&scenes, &LearnOptions::default(), &control).unwrap();
    for text in [&learnt.to_json().unwrap(), GOLDEN] {
        let rule = Rule::from_json(text, &Definitions::default()).unwrap();
        assert_eq!(rule.stages(), [Mean.stage(), like([220, 0, 0])]);
        let again = loader(rule.stages()[1].clone()).read(&examples).unwrap();
        assert_eq!(crate::truths(&rule, &again), [false, false, false, false, true, true, true, true]);
        let without = Loader::for_rule(&rule, &LoadOptions::default(), &control).unwrap().read(&examples);
        assert!(without.unwrap_err().to_string().contains("your own code"));
    }
}
