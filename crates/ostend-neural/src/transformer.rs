//! Post-norm transformer layers, with parameters named as DETR's are.

use burn_tensor::Tensor;

use crate::backend::{Compute, Tensor4, matrix};
use crate::layers::{Conv, LayerNorm, Role};
use crate::parameters::{Parameters, Plan};

/// The sizes of a layer.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pub width: usize,
    pub heads: usize,
    pub hidden: usize,
}

/// Projected keys and values, as `[sequence, head, token, channel]`.
#[derive(Debug, Clone)]
pub(crate) struct Memory<B: Compute> {
    keys: Tensor4<B>,
    values: Tensor4<B>,
}

impl<B: Compute> Memory<B> {
    pub fn extend(self, more: Self) -> Self {
        Self {
            keys: Tensor::cat(vec![self.keys, more.keys], 2),
            values: Tensor::cat(vec![self.values, more.values], 2),
        }
    }
}

/// Attention with its skip connection and norm. Positions, where given, join queries and keys but not values.
#[derive(Debug, Clone)]
pub(crate) struct Attention {
    query: Conv,
    key: Conv,
    value: Conv,
    output: Conv,
    norm: LayerNorm,
    heads: usize,
}

impl Attention {
    fn new(plan: &mut Plan, name: &str, Sizes { width, heads, .. }: Sizes) -> Self {
        let mut linear = |part: &str, role| Conv::linear(plan, &format!("{name}.{part}_proj"), width, width, role);
        Self {
            query: linear("q", Role::Projection),
            key: linear("k", Role::Projection),
            value: linear("v", Role::Projection),
            output: linear("out", Role::Branch),
            norm: LayerNorm::new(plan, &format!("{name}_layer_norm"), width),
            heads,
        }
    }

    fn split<B: Compute>(&self, x: Tensor4<B>) -> Tensor4<B> {
        let [sequences, _, tokens, width] = x.dims();
        x.reshape([sequences, tokens, self.heads, width / self.heads]).swap_dims(1, 2)
    }

    pub fn remember<B: Compute>(&self, p: &Parameters<B>, x: &Tensor4<B>, positions: Option<&Tensor4<B>>) -> Memory<B> {
        Memory {
            keys: self.split(self.key.apply(p, placed(x, positions))),
            values: self.split(self.value.apply(p, x.clone())),
        }
    }

    pub fn attend<B: Compute>(
        &self,
        p: &Parameters<B>,
        x: Tensor4<B>,
        positions: Option<&Tensor4<B>>,
        Memory { keys, values }: Memory<B>,
        is_causal: bool,
    ) -> Tensor4<B> {
        let queries = self.split(self.query.apply(p, placed(&x, positions)));
        let mixed = B::attend([queries, keys, values], is_causal).swap_dims(1, 2).reshape(x.dims());
        self.norm.apply(p, self.output.add(p, mixed, x))
    }

    /// Each token attends to all the tokens of its sequence.
    pub fn mix<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>, positions: Option<&Tensor4<B>>) -> Tensor4<B> {
        let memory = self.remember(p, &x, positions);
        self.attend(p, x, positions, memory, false)
    }
}

fn placed<B: Compute>(x: &Tensor4<B>, positions: Option<&Tensor4<B>>) -> Tensor4<B> {
    positions.into_iter().cloned().fold(x.clone(), Tensor::add)
}

#[derive(Debug, Clone)]
pub(crate) struct FeedForward {
    expand: Conv,
    reduce: Conv,
    norm: LayerNorm,
}

impl FeedForward {
    fn new(plan: &mut Plan, name: &str, Sizes { width, hidden, .. }: Sizes) -> Self {
        Self {
            expand: Conv::linear(plan, &format!("{name}.fc1"), width, hidden, Role::Hidden),
            reduce: Conv::linear(plan, &format!("{name}.fc2"), hidden, width, Role::Branch),
            norm: LayerNorm::new(plan, &format!("{name}.final_layer_norm"), width),
        }
    }

    pub fn apply<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
        self.norm.apply(p, self.reduce.add(p, self.expand.relu(p, x.clone()), x))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Encoder(Vec<(Attention, FeedForward)>);

impl Encoder {
    pub fn new(plan: &mut Plan, name: &str, depth: usize, sizes: Sizes) -> Self {
        let layer = |index| {
            let name = format!("{name}.layers.{index}");
            (Attention::new(plan, &format!("{name}.self_attn"), sizes), FeedForward::new(plan, &name, sizes))
        };
        Self((0..depth).map(layer).collect())
    }

    pub fn apply<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>, positions: Option<&Tensor4<B>>) -> Tensor4<B> {
        self.0.iter().fold(x, |x, (attention, feed)| feed.apply(p, attention.mix(p, x, positions)))
    }
}

#[derive(Debug, Clone)]
pub(crate) struct DecoderLayer {
    pub own: Attention,
    pub image: Attention,
    pub feed: FeedForward,
}

pub(crate) fn decoder(plan: &mut Plan, name: &str, depth: usize, sizes: Sizes) -> Vec<DecoderLayer> {
    let layer = |index| {
        let name = format!("{name}.layers.{index}");
        DecoderLayer {
            own: Attention::new(plan, &format!("{name}.self_attn"), sizes),
            image: Attention::new(plan, &format!("{name}.encoder_attn"), sizes),
            feed: FeedForward::new(plan, &name, sizes),
        }
    };
    (0..depth).map(layer).collect()
}

/// Sines and cosines of `angle`, in turn, at rates that fall from 1 to `1 / temperature`.
pub(crate) fn sinusoid(angle: f32, width: usize, temperature: f32) -> impl Iterator<Item = f32> {
    (0..width / 2).flat_map(move |pair| {
        let (sine, cosine) = (angle / temperature.powf(2.0 * pair as f32 / width as f32)).sin_cos();
        [sine, cosine]
    })
}

/// A code for each cell of a grid, half for its row and half for its column. `span` is the angle of the last of each.
pub(crate) fn grid_positions<B: Compute>(grid: [usize; 2], width: usize, span: f32, temperature: f32) -> Tensor4<B> {
    let [rows, columns] = grid.map(|count| {
        let code = |index| sinusoid((index + 1) as f32 / count as f32 * span, width / 2, temperature).collect();
        (0..count).map(code).collect::<Vec<Vec<f32>>>()
    });
    let cells = rows.iter().flat_map(|row| columns.iter().flat_map(move |column| row.iter().chain(column)));
    matrix(cells.copied().collect(), width)
}

/// A map's cells as a sequence of tokens.
pub(crate) fn flatten<B: Compute>(map: Tensor4<B>) -> Tensor4<B> {
    let [images, height, width, channels] = map.dims();
    map.reshape([images, 1, height * width, channels])
}
