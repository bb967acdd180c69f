//! A stack of transformer blocks that normalise first, which is the body of all three models.

#[cfg(not(feature = "cuda"))]
use super::block::Block;
use super::checkpoint::Checkpoint;
#[cfg(feature = "cuda")]
use super::gpu_block::Block;
use super::layers::{Activation, Linear, Norm};
use crate::backend::require_device;
use crate::error::Result;

/// What a family calls the parts of a block.
pub(super) struct Naming {
    pub norms: [&'static str; 2],
    /// The queries, the keys, the values and the output.
    pub attention: [&'static str; 4],
    /// What each half of the block is multiplied by.
    pub scales: Option<[&'static str; 2]>,
}

pub(super) const CLIP: Naming = Naming {
    norms: ["layer_norm1", "layer_norm2"],
    attention: ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.out_proj"],
    scales: None,
};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub width: usize,
    pub heads: usize,
    pub depth: usize,
    pub epsilon: f32,
    pub activation: Activation,
    pub is_causal: bool,
    /// Whether the blocks multiply in bytes on a CPU. Those that read text do not, as they run seldom.
    pub is_quantised: bool,
}

impl Shape {
    /// From the settings under a JSON pointer.
    pub fn read(file: &Checkpoint, pointer: &str, epsilon: f64, activation: Activation) -> Result<Self> {
        let setting = |name, default| file.setting(&format!("{pointer}/{name}"), default);
        let [width, heads, depth] =
            [("hidden_size", 768.0), ("num_attention_heads", 12.0), ("num_hidden_layers", 12.0)]
                .map(|(name, default)| setting(name, default) as usize);
        if !(1..=1 << 14).contains(&width) || !width.is_multiple_of(heads) || !(1..=256).contains(&depth) {
            return Err(file.unfit("its settings make no transformer"));
        }
        Ok(Self {
            width,
            heads,
            depth,
            epsilon: setting("layer_norm_eps", epsilon) as f32,
            activation,
            is_causal: false,
            is_quantised: false,
        })
    }

    pub fn quantised(self, is_quantised: bool) -> Self {
        Self { is_quantised, ..self }
    }

    pub fn norm(&self, file: &Checkpoint, name: &str) -> Result<Norm> {
        Norm::read(file, name, self.width, self.epsilon)
    }
}

/// A block's numbers, as its file has them.
pub(super) struct BlockWeights {
    pub norms: [Norm; 2],
    /// The weights and biases of attention's input and output, and of the perceptron's two layers.
    pub layers: [(Vec<f32>, Vec<f32>); 4],
}

pub(super) struct Tower {
    pub shape: Shape,
    blocks: Vec<Block>,
}

impl Tower {
    pub fn read(file: &Checkpoint, prefix: &str, naming: &Naming, shape: Shape) -> Result<Self> {
        require_device()?;
        // On one thread, so that a worker may load a model while the others wait for it.
        let weights = (0..shape.depth).map(|at| BlockWeights::read(file, &format!("{prefix}.{at}"), naming, shape));
        Ok(Self { shape, blocks: weights.map(|it| Ok(Block::new(it?, shape))).collect::<Result<_>>()? })
    }

    /// Runs sequences of `length` tokens each. `after` sees them after each block, with the number of blocks done.
    pub fn run(&self, tokens: &mut [f32], length: usize, after: &mut dyn FnMut(usize, &[f32])) {
        Block::run_all(&self.blocks, self.shape, tokens, length, after);
    }
}

impl BlockWeights {
    fn read(file: &Checkpoint, prefix: &str, naming: &Naming, shape: Shape) -> Result<Self> {
        let (name, width) = (|part: &str| format!("{prefix}.{part}"), shape.width);
        let narrow = |part: &str, inputs: usize| {
            let (weights, bias) = Linear::parts(file, &name(part), inputs)?;
            if bias.len() == width { Ok((weights, bias)) } else { Err(file.unfit("its layers do not fit together")) }
        };
        let mut attention = (Vec::new(), Vec::new());
        for part in &naming.attention[..3] {
            let (weights, bias) = narrow(part, width)?;
            attention.0.extend(weights);
            attention.1.extend(bias);
        }
        let scaled = |part: &str, inputs: usize, half: usize| -> Result<_> {
            let (mut weights, mut bias) = narrow(part, inputs)?;
            if let Some(scales) = naming.scales {
                for ((row, bias), scale) in
                    weights.chunks_mut(inputs).zip(&mut bias).zip(file.vector(&name(scales[half]), width)?)
                {
                    row.iter_mut().chain([bias]).for_each(|it| *it *= scale);
                }
            }
            Ok((weights, bias))
        };
        let widening = Linear::parts(file, &name("mlp.fc1"), width)?;
        let narrowing = scaled("mlp.fc2", widening.1.len(), 1)?;
        Ok(Self {
            norms: [shape.norm(file, &name(naming.norms[0]))?, shape.norm(file, &name(naming.norms[1]))?],
            layers: [attention, scaled(naming.attention[3], width, 0)?, widening, narrowing],
        })
    }
}

/// What turns an image's square patches into tokens.
pub(super) struct Patcher {
    pub side: usize,
    linear: Linear,
}

impl Patcher {
    pub fn read(file: &Checkpoint, name: &str, side: f64, width: usize) -> Result<Self> {
        let side = (side as usize).clamp(1, 256);
        Ok(Self { side, linear: Linear::read(file, name, 3 * side * side)?.giving(width, file)? })
    }

    /// A token for each whole patch, row by row, with each channel's mean taken away and its deviation divided out.
    pub fn tokens(&self, image: &crate::Image, mean: [f32; 3], deviation: [f32; 3]) -> Vec<f32> {
        let (side, across, rgb) = (self.side, image.width() as usize, image.rgb().as_chunks::<3>().0);
        let (columns, rows) = (across / side, image.height() as usize / side);
        let mut patches = Vec::with_capacity(3 * rgb.len());
        for patch in 0..rows * columns {
            for (channel, line) in (0..3 * side).map(|at| (at / side, at % side)) {
                let pixels = &rgb[(patch / columns * side + line) * across + patch % columns * side..][..side];
                let (scale, shift) = (1.0 / (255.0 * deviation[channel]), mean[channel] / deviation[channel]);
                patches.extend(pixels.iter().map(|pixel| f32::from(pixel[channel]) * scale - shift));
            }
        }
        self.linear.apply(&patches)
    }
}
