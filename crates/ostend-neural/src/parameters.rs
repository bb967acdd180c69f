//! A network's parameters: what they are, how they start, and their values on a backend.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::backend::{Compute, Infer, Tensor4, tensor};

/// A parameter's place in its [`Plan`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Id(usize);

/// How training changes a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Update {
    /// Orthogonalised momentum, for the matrices between hidden layers.
    Muon,
    Adam,
    /// Adam at a rate that keeps what pretraining learnt.
    FineTune,
    Frozen,
}

/// A parameter's first value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Start {
    Constant(f32),
    /// Uniform about zero, with this standard deviation.
    Random(f32),
}

/// Where a PyTorch file keeps a parameter, under the parameter's own name unless a batch norm replaces it.
#[derive(Debug, Clone)]
pub(crate) enum Origin {
    /// As it is here.
    Plain,
    /// Outputs first, and to be scaled by this batch norm.
    Kernel(Option<String>),
    /// The shift of this batch norm.
    Shift(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Spec {
    pub name: String,
    pub shape: [usize; 4],
    pub start: Start,
    pub update: Update,
    pub origin: Origin,
}

/// The parameters that a network's layers have asked for, in order.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    pub specs: Vec<Spec>,
}

impl Plan {
    pub fn add(&mut self, spec: Spec) -> Id {
        self.specs.push(spec);
        Id(self.specs.len() - 1)
    }

    /// Rows of `width` values that are used as they are: embeddings, gains and shifts.
    pub fn table(&mut self, name: String, rows: usize, width: usize, start: Start) -> Id {
        self.add(Spec { name, shape: [1, 1, rows, width], start, update: Update::Adam, origin: Origin::Plain })
    }

    /// First values, drawn from our own generator because `burn`'s is global.
    pub fn initialise(&self, seed: u64) -> Parameters<Infer> {
        let mut rng = Pcg64::seed_from_u64(seed);
        let first = |spec: &Spec| {
            let draw = |_| match spec.start {
                Start::Constant(value) => value,
                Start::Random(deviation) => rng.random_range(-1.0..1.0) * 3f32.sqrt() * deviation,
            };
            tensor((0..spec.shape.iter().product()).map(draw).collect(), spec.shape)
        };
        Parameters(self.specs.iter().map(first).collect())
    }
}

/// A value for each parameter of a [`Plan`].
#[derive(Debug, Clone)]
pub(crate) struct Parameters<B: Compute>(pub Vec<Tensor4<B>>);

impl<B: Compute> Parameters<B> {
    pub fn get(&self, id: Id) -> Tensor4<B> {
        self.0[id.0].clone()
    }

    pub fn set(&mut self, id: Id, value: Tensor4<B>) {
        self.0[id.0] = value;
    }
}
