use ostend_neural::prototypical::{Episode, Modality, Pooling, Prototypical, Stimulus};

use crate::detector::examples;

/// For each colour, scenes labelled by whether some object has it.
fn tasks(modality: Modality, count: usize, seed: u64) -> Vec<Vec<(Stimulus, bool)>> {
    let task = |colour: usize| {
        let scenes = examples(count, seed + colour as u64).into_iter().map(|example| {
            let label = example.objects.iter().any(|object| object.values[0] == Some(colour));
            // The colour is faint beside the place, so an untrained network does not go by it.
            let objects = example.objects.iter().map(|object| {
                let colours = (0..3).map(|value| if object.values[0] == Some(value) { 0.3 } else { 0.0 });
                colours.chain([object.bounds[1] / 8.0]).collect()
            });
            match modality {
                Modality::Objects { .. } => (Stimulus::Objects(objects.collect()), label),
                Modality::Images { .. } => (Stimulus::Image(example.image), label),
            }
        });
        scenes.collect()
    };
    (0..3).map(task).collect()
}

fn episode(scenes: &[(Stimulus, bool)]) -> Episode<'_> {
    let mut support: Vec<_> = scenes.iter().map(|(stimulus, label)| (stimulus, *label)).collect();
    Episode { query: support.split_off(20), support }
}

/// Of 90 unseen queries.
fn right_after_training(modality: Modality, pooling: Pooling) -> usize {
    const STEPS: usize = 120;
    let mut network = Prototypical::new(modality, pooling, 0).expect("a network");
    let training = tasks(modality, 30 * STEPS, 10);
    for step in 0..STEPS {
        let episodes: Vec<_> = training.iter().map(|scenes| episode(&scenes[30 * step..][..30])).collect();
        network.step(&episodes, step as f32 / STEPS as f32).expect("a step");
    }
    let right = |scenes: &Vec<_>| {
        let Episode { support, query } = episode(scenes);
        let chances = network.classify(&support, &query.iter().map(|scene| scene.0).collect::<Vec<_>>());
        chances.expect("an answer").iter().zip(query).filter(|(chance, scene)| (**chance > 0.5) == scene.1).count()
    };
    tasks(modality, 50, 20).iter().map(right).sum()
}

#[test]
fn every_pooling_learns_from_objects() {
    for pooling in Pooling::ALL {
        let right = right_after_training(Modality::Objects { features: 4, slots: 3 }, pooling);
        assert!(right >= 84, "{pooling:?}: {right}");
    }
}

#[test]
fn learns_from_images() {
    let right = right_after_training(Modality::Images { width: 37, height: 26 }, Pooling::Relation);
    assert!(right >= 84, "{right}");
}

#[test]
fn refuses_scenes_that_do_not_suit_it() {
    let network = Prototypical::new(Modality::Objects { features: 1, slots: 1 }, Pooling::Average, 0).unwrap();
    let [one, two] = [1, 2].map(|count| Stimulus::Objects(vec![vec![0.0]; count]));
    assert!(network.classify(&[(&one, true)], &[&one]).unwrap_err().to_string().contains("a negative"));
    assert!(network.classify(&[(&one, true), (&one, false)], &[&two]).unwrap_err().to_string().contains("not suit"));
}
