//! CURI-B, the neural baseline of Vedantam et al. (2021): a prototypical network over objects or image cells.

use std::f32::consts::TAU;

use burn_tensor::Tensor;
use burn_tensor::activation::softmax;

use crate::backend::{Compute, Infer, Tensor4, cross_entropy, matrix, pick, require_device, tensor, values};
use crate::error::{Result, failure, require};
use crate::image::{Image, stack};
use crate::layers::{Conv, Role, chain, perceptron};
use crate::optimiser::Optimiser;
use crate::parameters::{Parameters, Plan};
use crate::resnet::ResNet;
use crate::transformer::{Encoder, Sizes, flatten, grid_positions};

const WIDTH: usize = 64;
const SIZES: Sizes = Sizes { width: WIDTH, heads: 2, hidden: 2 * WIDTH };
const EMBEDDING: usize = 128;
/// Pixels from one image cell to the next.
const CELL: u32 = 16;
/// The most objects or cells in a scene. Two of the poolings take time by its square.
const MAX_PARTS: usize = 256;
/// Scenes embedded at once when classifying.
const BATCH: usize = 64;

/// How a scene's parts become one vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pooling {
    /// Side by side, in the order given.
    Concatenation,
    /// Their mean.
    Average,
    /// The mean of a function of each pair.
    Relation,
    /// Their mean after self-attention.
    Transformer,
}

impl Pooling {
    /// All four, in the paper's order.
    pub const ALL: [Self; 4] = [Self::Concatenation, Self::Average, Self::Relation, Self::Transformer];
}

/// The form of every scene that one network takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Modality {
    /// Annotations.
    Objects {
        /// Numbers for each object.
        features: usize,
        /// The most objects in a scene.
        slots: usize,
    },
    /// Pixels.
    Images {
        /// The width of every image.
        width: u32,
        /// The height of every image.
        height: u32,
    },
}

/// A scene as the network sees it.
#[derive(Debug, Clone, PartialEq)]
pub enum Stimulus {
    /// The features of each object.
    Objects(Vec<Vec<f32>>),
    /// An image.
    Image(Image),
}

/// A few labelled scenes, and others to be told apart by them.
#[derive(Debug, Clone, PartialEq)]
pub struct Episode<'a> {
    /// The scenes that make the two prototypes; both labels must occur.
    pub support: Vec<(&'a Stimulus, bool)>,
    /// The scenes on which the loss is taken.
    pub query: Vec<(&'a Stimulus, bool)>,
}

#[derive(Debug, Clone)]
enum Pool {
    Concatenation,
    Average,
    Relation { first: Conv, second: Conv, pair: Conv },
    Transformer(Encoder),
}

#[derive(Debug, Clone)]
struct Layers {
    plan: Plan,
    modality: Modality,
    /// Objects or cells in a scene.
    parts: usize,
    backbone: Option<ResNet>,
    part: Vec<Conv>,
    pool: Pool,
    scene: Conv,
    embedding: Conv,
}

impl Layers {
    fn new(modality: Modality, pooling: Pooling) -> Result<Self> {
        let mut plan = Plan::default();
        let (backbone, inputs, parts) = match modality {
            // One more feature tells an object from an empty slot.
            Modality::Objects { features, slots } => (None, features + 1, slots.max(1)),
            Modality::Images { width, height } => {
                let backbone = ResNet::small(&mut plan, [0, 1, 0]);
                let channels = backbone.widths[2];
                (Some(backbone), channels, width.div_ceil(CELL) as usize * height.div_ceil(CELL) as usize)
            }
        };
        require((1..=MAX_PARTS).contains(&parts), || {
            format!("the baseline takes 1 to {MAX_PARTS} objects or image cells a scene, not {parts}")
        })?;
        let part = perceptron(&mut plan, "part", &[inputs, WIDTH, WIDTH]);
        let pool = match pooling {
            Pooling::Concatenation => Pool::Concatenation,
            Pooling::Average => Pool::Average,
            Pooling::Relation => {
                let [first, second, pair] =
                    ["first", "second", "pair"].map(|name| Conv::linear(&mut plan, name, WIDTH, WIDTH, Role::Hidden));
                Pool::Relation { first, second, pair }
            }
            Pooling::Transformer => Pool::Transformer(Encoder::new(&mut plan, "pool", 2, SIZES)),
        };
        let pooled = if pooling == Pooling::Concatenation { parts * WIDTH } else { WIDTH };
        let scene = Conv::linear(&mut plan, "scene", pooled, EMBEDDING, Role::Hidden);
        let embedding = Conv::linear(&mut plan, "embedding", EMBEDDING, EMBEDDING, Role::Projection);
        Ok(Self { plan, modality, parts, backbone, part, pool, scene, embedding })
    }

    fn check<'a>(&self, mut stimuli: impl Iterator<Item = &'a Stimulus>) -> Result<()> {
        let suits = |stimulus: &Stimulus| match (self.modality, stimulus) {
            (Modality::Objects { features, slots }, Stimulus::Objects(objects)) => {
                objects.len() <= slots && objects.iter().all(|object| object.len() == features)
            }
            (Modality::Images { width, height }, Stimulus::Image(image)) => {
                (image.width(), image.height()) == (width, height)
            }
            _ => false,
        };
        require(stimuli.all(suits), || format!("a scene does not suit a baseline for {:?}", self.modality))
    }

    /// Each scene's parts as `[scene, 1, part, channel]`, and how many of them are real.
    fn parts<B: Compute>(&self, p: &Parameters<B>, stimuli: &[&Stimulus]) -> (Tensor4<B>, Vec<usize>) {
        let (mut images, mut features, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        let inputs = p.get(self.part[0].kernel).dims()[2];
        for stimulus in stimuli {
            match stimulus {
                Stimulus::Image(image) => {
                    images.push(image);
                    counts.push(self.parts);
                }
                Stimulus::Objects(objects) => {
                    counts.push(objects.len());
                    features.extend(objects.iter().flat_map(|object| object.iter().chain(&[1.0])));
                    features.resize(counts.len() * self.parts * inputs, 0.0);
                }
            }
        }
        let parts = match &self.backbone {
            Some(backbone) => {
                let map = backbone.top(p, stack(&images));
                let [_, rows, columns, channels] = map.dims();
                flatten(map) + grid_positions([rows, columns], channels, TAU, 10.0)
            }
            None => tensor(features, [stimuli.len(), 1, self.parts, inputs]),
        };
        (chain(&self.part, p, parts), counts)
    }

    /// Checked scenes as `[1, 1, scene, channel]`.
    fn embed<B: Compute>(&self, p: &Parameters<B>, stimuli: &[&Stimulus]) -> Tensor4<B> {
        let (parts, counts) = self.parts(p, stimuli);
        let (scenes, slots) = (stimuli.len(), self.parts);
        // The mean over the real parts, or over the pairs of them.
        let mean = |x: Tensor4<B>, order: u32| {
            let weights = counts.iter().flat_map(|&count| {
                let real = move |index: usize| index / slots < count && index % slots < count;
                (0..slots.pow(order)).map(move |index| if real(index) { 1.0 / count.pow(order) as f32 } else { 0.0 })
            });
            tensor(weights.collect(), [scenes, 1, 1, slots.pow(order)]).matmul(x).reshape([1, 1, scenes, WIDTH])
        };
        let pooled = match &self.pool {
            Pool::Concatenation => parts.reshape([1, 1, scenes, slots * WIDTH]),
            Pool::Average => mean(parts, 1),
            Pool::Transformer(encoder) => mean(encoder.apply(p, parts, None), 1),
            Pool::Relation { first, second, pair } => {
                let pairs = (0..scenes * slots * slots)
                    .map(|index| (index / slots, index / (slots * slots) * slots + index % slots));
                let (firsts, seconds): (Vec<_>, Vec<_>) = pairs.unzip();
                let joined = second.add_relu(p, pick(parts.clone(), &seconds), pick(first.apply(p, parts), &firsts));
                mean(pair.relu(p, joined).reshape([scenes, 1, slots * slots, WIDTH]), 2)
            }
        };
        self.embedding.apply(p, self.scene.relu(p, pooled))
    }
}

/// For each query, its logits for false and true: minus its squared distance to each prototype, less a constant.
fn nearness<B: Compute>(support: Tensor4<B>, labels: &[bool], queries: Tensor4<B>) -> Tensor4<B> {
    let shares = [false, true].map(|class| labels.iter().map(move |&label| share(labels, class, label)));
    let prototypes = matrix(shares.into_iter().flatten().collect(), labels.len()).matmul(support).transpose();
    let lengths = (prototypes.clone() * prototypes.clone()).sum_dim(2);
    (queries.matmul(prototypes) * 2.0 - lengths) / (EMBEDDING as f32).sqrt()
}

/// The weight of a scene with this label in the mean of a class.
fn share(labels: &[bool], class: bool, label: bool) -> f32 {
    if label == class { 1.0 / labels.iter().filter(|&&other| other == class).count() as f32 } else { 0.0 }
}

fn labels(support: &[(&Stimulus, bool)]) -> Result<Vec<bool>> {
    let labels: Vec<bool> = support.iter().map(|&(_, label)| label).collect();
    let both = labels.contains(&true) && labels.contains(&false);
    if both { Ok(labels) } else { Err(failure("the baseline needs a positive and a negative example")) }
}

/// A prototypical network, with the state of its training.
#[derive(Debug, Clone)]
pub struct Prototypical {
    layers: Layers,
    parameters: Parameters<Infer>,
    optimiser: Optimiser,
}

impl Prototypical {
    /// An untrained network.
    pub fn new(modality: Modality, pooling: Pooling, seed: u64) -> Result<Self> {
        let layers = Layers::new(modality, pooling)?;
        require_device()?;
        let parameters = layers.plan.initialise(seed);
        Ok(Self { optimiser: Optimiser::new(&parameters), layers, parameters })
    }

    /// Takes one step on the class-balanced query loss, and returns it. `progress` runs from 0 to 1 over the training.
    pub fn step(&mut self, episodes: &[Episode], progress: f32) -> Result<f32> {
        require(!episodes.is_empty() && episodes.iter().all(|episode| !episode.query.is_empty()), || {
            "a step needs an episode, and an episode needs a query".into()
        })?;
        let supports = episodes.iter().map(|episode| labels(&episode.support)).collect::<Result<Vec<_>>>()?;
        let scenes = episodes.iter().flat_map(|episode| episode.support.iter().chain(&episode.query));
        let stimuli: Vec<_> = scenes.map(|&(stimulus, _)| stimulus).collect();
        self.layers.check(stimuli.iter().copied())?;
        self.optimiser.step(&self.layers.plan, &mut self.parameters, progress, &|p| {
            let embeddings = self.layers.embed(p, &stimuli);
            let mut rows = 0..;
            let mut next = |count| pick(embeddings.clone(), &rows.by_ref().take(count).collect::<Vec<_>>());
            let (mut logits, mut targets) = (Vec::new(), Vec::new());
            for (episode, support) in episodes.iter().zip(&supports) {
                let query: Vec<bool> = episode.query.iter().map(|&(_, label)| label).collect();
                logits.push(nearness(next(support.len()), support, next(query.len())));
                targets.extend(query.iter().flat_map(|&label| [false, true].map(|class| share(&query, class, label))));
            }
            cross_entropy(Tensor::cat(logits, 2), targets) / (2 * episodes.len()) as f32
        })
    }

    /// The probability that each query is positive.
    pub fn classify(&self, support: &[(&Stimulus, bool)], queries: &[&Stimulus]) -> Result<Vec<f32>> {
        let labels = labels(support)?;
        let support: Vec<_> = support.iter().map(|&(stimulus, _)| stimulus).collect();
        self.layers.check(support.iter().chain(queries).copied())?;
        let embed = |batch| self.layers.embed(&self.parameters, batch);
        let support = Tensor::cat(support.chunks(BATCH).map(embed).collect(), 2);
        let chances = |batch| values(softmax(nearness(support.clone(), &labels, embed(batch)), 3));
        Ok(queries.chunks(BATCH).flat_map(chances).skip(1).step_by(2).collect())
    }
}
