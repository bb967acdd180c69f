//! Residual networks: the pretrained ones with their batch norms folded away, and a small one to train from nothing.

use crate::backend::{Compute, Tensor4};
use crate::layers::{Conv, Role};
use crate::parameters::{Parameters, Plan, Update};

/// How a weights file names a ResNet's layers.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Naming {
    /// As `timm` and `torchvision` do, after this prefix.
    Timm(&'static str),
    Transformers,
}

/// A convolution of a ResNet: the stem, or a stage, a block and the place in it (none for the shortcut).
type Place = Option<(usize, usize, Option<usize>)>;

impl Naming {
    /// The names of a convolution and its batch norm.
    fn names(self, place: Place) -> [String; 2] {
        match (self, place) {
            (Self::Timm(prefix), None) => ["conv1", "bn1"].map(|part| format!("{prefix}{part}")),
            (Self::Timm(prefix), Some((stage, block, index))) => {
                let parts = match index {
                    Some(index) => ["conv", "bn"].map(|part| format!("{part}{}", index + 1)),
                    None => [0, 1].map(|part| format!("downsample.{part}")),
                };
                parts.map(|part| format!("{prefix}layer{}.{block}.{part}", stage + 1))
            }
            (Self::Transformers, place) => {
                let unit = place.map_or("embedder.embedder".into(), |(stage, block, index)| {
                    let part = index.map_or("shortcut".into(), |index| format!("layer.{index}"));
                    format!("encoder.stages.{stage}.layers.{block}.{part}")
                });
                ["convolution", "normalization"].map(|part| format!("resnet.{unit}.{part}"))
            }
        }
    }
}

#[derive(Debug, Clone)]
enum Block {
    Plain(Conv),
    MaxPool,
    Residual { first: Conv, middle: Option<Conv>, last: Conv, shortcut: Option<Conv> },
}

/// Stages that end at strides 4, 8, 16 and perhaps 32.
#[derive(Debug, Clone)]
pub(crate) struct ResNet {
    stages: Vec<Vec<Block>>,
    /// The channels that each stage gives.
    pub widths: Vec<usize>,
}

impl ResNet {
    pub fn fifty(plan: &mut Plan, naming: Naming) -> Self {
        Self::pretrained(plan, naming, &[3, 4, 6, 3], true)
    }

    /// ResNet-18 as far as stride 16. Its last stage has three quarters of the weights and is too coarse to help.
    pub fn eighteen(plan: &mut Plan) -> Self {
        Self::pretrained(plan, Naming::Timm(""), &[2, 2, 2], false)
    }

    fn pretrained(plan: &mut Plan, naming: Naming, depths: &[usize], bottleneck: bool) -> Self {
        let mut conv = |place: Place, channels, size, stride| {
            let [name, norm] = naming.names(place);
            let update = if place.is_some_and(|(stage, ..)| stage > 0) { Update::FineTune } else { Update::Frozen };
            Conv::new(plan, &name, channels, size, stride, Role::Folded(norm, update))
        };
        let mut blocks = vec![Block::Plain(conv(None, [3, 64], 7, 2)), Block::MaxPool];
        let mut network = Self { stages: Vec::new(), widths: Vec::new() };
        let mut inputs = 64;
        for (stage, &depth) in depths.iter().enumerate() {
            let inner = 64 << stage;
            let outputs = if bottleneck { 4 * inner } else { inner };
            for block in 0..depth {
                let stride = if block == 0 && stage > 0 { 2 } else { 1 };
                let at = |index| Some((stage, block, Some(index)));
                let (first, middle, last) = if bottleneck {
                    let first = conv(at(0), [inputs, inner], 1, 1);
                    (first, Some(conv(at(1), [inner, inner], 3, stride)), conv(at(2), [inner, outputs], 1, 1))
                } else {
                    (conv(at(0), [inputs, inner], 3, stride), None, conv(at(1), [inner, outputs], 3, 1))
                };
                let shortcut =
                    (inputs != outputs).then(|| conv(Some((stage, block, None)), [inputs, outputs], 1, stride));
                blocks.push(Block::Residual { first, middle, last, shortcut });
                inputs = outputs;
            }
            network.stages.push(std::mem::take(&mut blocks));
            network.widths.push(outputs);
        }
        network
    }

    /// A network that a CPU can train, with `depths` residual blocks at strides 4, 8 and 16.
    pub fn small(plan: &mut Plan, depths: [usize; 3]) -> Self {
        let widths = vec![32, 64, 128];
        let mut blocks = vec![Block::Plain(Conv::new(plan, "stem", [3, widths[0]], 3, 2, Role::Hidden))];
        let mut stages = Vec::new();
        for (stage, (&width, depth)) in widths.iter().zip(depths).enumerate() {
            let channels = [widths[stage.saturating_sub(1)], width];
            blocks.push(Block::Plain(Conv::new(plan, &format!("stage{stage}.down"), channels, 3, 2, Role::Hidden)));
            for block in 0..depth {
                let mut conv =
                    |part, role| Conv::new(plan, &format!("stage{stage}.{block}.{part}"), [width; 2], 3, 1, role);
                let (first, last) = (conv("conv1", Role::Hidden), conv("conv2", Role::Branch));
                blocks.push(Block::Residual { first, middle: None, last, shortcut: None });
            }
            stages.push(std::mem::take(&mut blocks));
        }
        Self { stages, widths }
    }

    /// The output of each stage, finest first.
    pub fn maps<B: Compute>(&self, p: &Parameters<B>, mut x: Tensor4<B>) -> Vec<Tensor4<B>> {
        let stage = |blocks: &Vec<Block>| {
            x = blocks.iter().fold(x.clone(), |x, block| match block {
                Block::Plain(conv) => conv.relu(p, x),
                Block::MaxPool => B::max_pool(x),
                Block::Residual { first, middle, last, shortcut } => {
                    let skip = shortcut.iter().fold(x.clone(), |x, conv| conv.apply(p, x));
                    let x = middle.iter().fold(first.relu(p, x), |x, conv| conv.relu(p, x));
                    last.add_relu(p, x, skip)
                }
            });
            x.clone()
        };
        self.stages.iter().map(stage).collect()
    }

    /// The output of the last stage.
    pub fn top<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
        self.maps(p, x).swap_remove(self.stages.len() - 1)
    }
}
