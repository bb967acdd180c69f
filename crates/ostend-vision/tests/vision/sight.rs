//! The three models against `transformers`, from the file on. `scripts/transformers_reference.py` makes the figures.

use std::collections::HashSet;
use std::path::PathBuf;

use ostend_base::Control;
use ostend_scene::BoundingBox;
use ostend_vision::sight::{Checkpoints, Photo, Sight, dot, everyday_phrases};
use ostend_vision::{Batch, Extractor, Input};
use serde::Deserialize;

#[derive(Deserialize)]
struct Reference {
    phrases: Vec<String>,
    photos: Vec<Seen>,
}

#[derive(Deserialize)]
struct Seen {
    file: String,
    scores: Vec<f32>,
    patches: usize,
    every_50th_with_first: Vec<f32>,
    object: Found,
}

#[derive(Deserialize)]
struct Found {
    name: String,
    score: f32,
    r#box: [f32; 4],
}

impl Seen {
    fn path(&self) -> PathBuf {
        crate::golden("../photos").join(&self.file)
    }

    fn with<T: Send + Sync>(&self, sight: &Sight, work: impl Fn(&Photo<'_>) -> ostend_base::Result<T> + Sync) -> T {
        sight.each(&[Input::File(&self.path())], &Control::new(), &|_, photo| work(photo)).unwrap().remove(0).unwrap()
    }
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../golden/transformers.json")).unwrap()
}

fn in_bytes() -> Sight {
    Sight::new(Checkpoints::default(), None)
}

/// Checks each photo in floats, and then in bytes, as users run it. Each has its tolerance.
fn check_each<T: Copy>(tolerances: [T; 2], check: impl Fn(&Seen, &Sight, T)) {
    for (sight, tolerance) in [Sight::in_floats(), in_bytes()].into_iter().zip(tolerances) {
        reference().photos.iter().for_each(|seen| check(seen, &sight, tolerance));
    }
}

#[track_caller]
fn assert_near(got: &[f32], expected: &[f32], tolerance: f32) {
    let is_near = got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{got:?} against {expected:?}");
}

#[test]
#[ignore = "downloads a model"]
fn siglip_scores_phrases_as_transformers_does() {
    // Of scores that span 25 nats. A phrase's embedding is always kept in bytes.
    check_each([0.5, 1.2], |seen, sight, tolerance| {
        let gist = seen.with(sight, |photo| photo.gist());
        let score =
            |phrase: &String| gist.score(dot(gist.subject(), &sight.phrase(phrase, &Control::new()).unwrap().rows()));
        assert_near(&Vec::from_iter(reference().phrases.iter().map(score)), &seen.scores, tolerance);
    });
}

#[test]
#[ignore = "downloads a model"]
fn dino_describes_patches_as_transformers_does() {
    check_each([0.02, 0.06], |seen, sight, tolerance| {
        let look = seen.with(sight, |photo| photo.look());
        let (rows, width) = (look.patches().rows(), look.patches().width());
        assert_eq!(rows.len() / width, seen.patches);
        let cosines = Vec::from_iter(rows.chunks(width).step_by(50).map(|row| dot(row, &rows[..width])));
        assert_near(&cosines, &seen.every_50th_with_first, tolerance);
    });
}

#[test]
#[ignore = "downloads a model"]
fn owl_finds_what_transformers_does() {
    check_each([(0.02, 0.98), (0.1, 0.85)], |seen, sight, (tolerance, overlap)| {
        let extractor = Extractor::photos(std::slice::from_ref(&seen.object.name), sight);
        let found = Batch::default().extract(&extractor, &[Input::File(&seen.path())]).unwrap().set.scenes.remove(0);
        assert_near(&[found.objects[0].score], &[seen.object.score], tolerance);
        assert!(found.objects[0].bounds.iou(&BoundingBox::from(seen.object.r#box)) > overlap, "{:?}", found.objects[0]);
    });
}

#[test]
#[ignore = "downloads a model"]
fn the_bundled_embeddings_are_those_of_the_list() {
    let (sight, control, all) = (in_bytes(), Control::new(), Vec::from_iter(everyday_phrases()));
    for phrase in all.iter().rev().step_by(300) {
        let [bundled, fresh] =
            [sight.phrase(phrase, &control), sight.embed(&[phrase], &control)].map(|it| it.unwrap().rows());
        assert!(dot(&bundled, &fresh) > 0.9999, "{phrase}: run scripts/embed_words");
    }
}

#[test]
fn each_everyday_phrase_is_listed_once_and_has_an_embedding() {
    let lexicon = in_bytes().lexicon(&[], &|_| true, &Control::new()).unwrap();
    assert_eq!(HashSet::<&String>::from_iter(&lexicon.phrases).len(), lexicon.phrases.len());
    assert_eq!(lexicon.directions.bytes().len(), 768 * lexicon.phrases.len());
}
