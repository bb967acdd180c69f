//! Convolutions, linear layers and layer norms.

use burn_tensor::{Tensor, TensorPrimitive};

use crate::backend::{Compute, Tensor4, Window};
use crate::parameters::{Id, Origin, Parameters, Plan, Spec, Start, Update};

/// Where a layer stands, which sets how it starts and how it is trained.
#[derive(Debug, Clone)]
pub(crate) enum Role {
    /// Before a ReLU.
    Hidden,
    /// With no ReLU after it.
    Projection,
    /// The end of a residual branch. It starts small, which keeps a deep network trainable with no batch norm.
    Branch,
    /// Gives logits or coordinates; starts at zero.
    Output,
    /// Pretrained, with the named batch norm folded in.
    Folded(String, Update),
}

/// A convolution with a bias. With a kernel of one pixel, it is a linear layer.
#[derive(Debug, Clone)]
pub(crate) struct Conv {
    pub kernel: Id,
    pub bias: Id,
    stride: usize,
    /// Whether it is one of a pretrained ResNet's, which have many channels.
    wide: bool,
}

impl Conv {
    pub fn new(plan: &mut Plan, name: &str, channels: [usize; 2], size: usize, stride: usize, role: Role) -> Self {
        let [inputs, outputs] = channels;
        let wide = matches!(role, Role::Folded(..));
        let (gain, update, norm) = match role {
            Role::Hidden => (2f32.sqrt(), Update::Muon, None),
            Role::Projection => (1.0, Update::Muon, None),
            Role::Branch => (0.3, Update::Muon, None),
            Role::Output => (0.0, Update::Adam, None),
            Role::Folded(norm, update) => (1.0, update, Some(norm)),
        };
        let kernel = plan.add(Spec {
            name: format!("{name}.weight"),
            shape: [size, size, inputs, outputs],
            start: Start::Random(gain / ((size * size * inputs) as f32).sqrt()),
            update,
            origin: Origin::Kernel(norm.clone()),
        });
        let bias = plan.add(Spec {
            name: format!("{name}.bias"),
            shape: [1, 1, 1, outputs],
            start: Start::Constant(0.0),
            update: if update == Update::Muon { Update::Adam } else { update },
            origin: norm.map_or(Origin::Plain, Origin::Shift),
        });
        Self { kernel, bias, stride, wide }
    }

    pub fn linear(plan: &mut Plan, name: &str, inputs: usize, outputs: usize, role: Role) -> Self {
        Self::new(plan, name, [inputs, outputs], 1, 1, role)
    }

    fn run<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>, skip: Option<Tensor4<B>>, relu: bool) -> Tensor4<B> {
        let convolve = if self.wide { B::convolve_wide } else { B::convolve };
        convolve(x, p.get(self.kernel), p.get(self.bias), skip, Window { stride: self.stride, relu })
    }

    pub fn apply<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
        self.run(p, x, None, false)
    }

    pub fn relu<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
        self.run(p, x, None, true)
    }

    pub fn add<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>, skip: Tensor4<B>) -> Tensor4<B> {
        self.run(p, x, Some(skip), false)
    }

    pub fn add_relu<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>, skip: Tensor4<B>) -> Tensor4<B> {
        self.run(p, x, Some(skip), true)
    }
}

/// Applies layers in turn, each with its ReLU.
pub(crate) fn chain<B: Compute>(layers: &[Conv], p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
    layers.iter().fold(x, |x, layer| layer.relu(p, x))
}

/// Hidden linear layers from each width to the next.
pub(crate) fn perceptron(plan: &mut Plan, name: &str, widths: &[usize]) -> Vec<Conv> {
    let layer =
        |(i, pair): (usize, &[usize])| Conv::linear(plan, &format!("{name}.{i}"), pair[0], pair[1], Role::Hidden);
    widths.windows(2).enumerate().map(layer).collect()
}

#[derive(Debug, Clone)]
pub(crate) struct LayerNorm {
    gain: Id,
    shift: Id,
}

impl LayerNorm {
    pub fn new(plan: &mut Plan, name: &str, width: usize) -> Self {
        Self {
            gain: plan.table(format!("{name}.weight"), 1, width, Start::Constant(1.0)),
            shift: plan.table(format!("{name}.bias"), 1, width, Start::Constant(0.0)),
        }
    }

    pub fn apply<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
        let width = x.dims()[3];
        let [gain, shift] = [self.gain, self.shift].map(|id| p.get(id).reshape([width]).into_primitive().tensor());
        let normalised = B::layer_norm(x.into_primitive().tensor(), gain, Some(shift), 1e-5);
        Tensor::from_primitive(TensorPrimitive::Float(normalised))
    }
}
