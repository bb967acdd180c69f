//! Gradient steps: Muon (Jordan et al., 2024) for hidden matrices, and Adam for the rest.
//!
//! Muon bounds each layer's change whatever the gradient's size, so the networks here need no batch norm.

use burn_tensor::{ElementConversion, Tensor};
use rayon::prelude::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use crate::backend::{Infer, Tensor4, Train};
use crate::error::{Result, failure};
use crate::parameters::{Parameters, Plan, Spec, Update};

const MUON_RATE: f32 = 0.01;
const MUON_MOMENTUM: f32 = 0.9;
const WEIGHT_DECAY: f32 = 0.03;
const ADAM_RATE: f32 = 2e-3;
const FINE_TUNE_RATE: f32 = 1e-4;
const ADAM_MOMENTA: [f32; 2] = [0.9, 0.99];
const WARM_UP_STEPS: f32 = 20.0;
/// The share of a run, at its end, over which the rate falls.
const COOL_DOWN: f32 = 0.7;
/// The fewest parameters that a thread updates. A GPU gains nothing from a second thread.
const TASK_TENSORS: usize = if cfg!(feature = "cuda") { usize::MAX } else { 1 };

/// What training remembers between steps.
#[derive(Debug, Clone)]
pub(crate) struct Optimiser {
    pub steps: u64,
    /// Running means of each gradient and of its square.
    pub moments: [Parameters<Infer>; 2],
}

impl Optimiser {
    pub fn new(parameters: &Parameters<Infer>) -> Self {
        let zeros = || Parameters(parameters.0.iter().map(Tensor::zeros_like).collect());
        Self { steps: 0, moments: [zeros(), zeros()] }
    }

    /// Takes one step down `loss` and returns the loss before it. `progress` runs from 0 to 1 over the whole training.
    /// After an error, the parameters are those from before the step.
    pub fn step(
        &mut self,
        plan: &Plan,
        parameters: &mut Parameters<Infer>,
        progress: f32,
        loss: &dyn Fn(&Parameters<Train>) -> Tensor<Train, 1>,
    ) -> Result<f32> {
        let leaf =
            |(spec, value): (&Spec, _)| Tensor::from_inner(value).set_require_grad(spec.update != Update::Frozen);
        let leaves = Parameters(plan.specs.iter().zip(parameters.0.clone()).map(leaf).collect());
        let loss = loss(&leaves);
        let mut gradients = loss.backward();
        let gradients: Vec<_> = leaves.0.into_iter().map(|leaf| leaf.grad_remove(&mut gradients)).collect();
        let loss = loss.inner();
        let total = gradients.iter().flatten().fold(loss.clone(), |total, gradient| total + square(gradient).sum());
        if !total.into_scalar().elem::<f32>().is_finite() {
            let (step, cure) = (self.steps + 1, "look for extreme values in the training data");
            return Err(failure(format!("training stopped at step {step}: the loss is not finite; {cure}")));
        }
        self.steps += 1;
        let pace = (self.steps as f32 / WARM_UP_STEPS).min(1.0) * ((1.0 - progress) / COOL_DOWN).clamp(0.01, 1.0);
        let (steps, [means, squares]) = (self.steps, &mut self.moments);
        let all = (&plan.specs, &mut parameters.0, gradients, &mut means.0, &mut squares.0).into_par_iter();
        all.with_min_len(TASK_TENSORS).with_max_len(TASK_TENSORS).for_each(|(spec, value, gradient, mean, square)| {
            let Some(gradient) = gradient else { return };
            let old = value.clone();
            *value = match spec.update {
                Update::Muon => {
                    let rate = pace * MUON_RATE;
                    old * (1.0 - rate * WEIGHT_DECAY) - muon(mean, gradient) * rate
                }
                Update::Adam => old - adam([mean, square], gradient, steps) * (pace * ADAM_RATE),
                Update::FineTune => old - adam([mean, square], gradient, steps) * (pace * FINE_TUNE_RATE),
                Update::Frozen => old,
            };
        });
        Ok(loss.into_scalar().elem())
    }
}

fn adam(mut moments: [&mut Tensor4<Infer>; 2], gradient: Tensor4<Infer>, steps: u64) -> Tensor4<Infer> {
    let samples = [gradient.clone(), square(&gradient)];
    let [mean, variance] = [0, 1].map(|order| {
        let (moment, decay) = (&mut *moments[order], ADAM_MOMENTA[order]);
        *moment = moment.clone() * decay + samples[order].clone() * (1.0 - decay);
        moment.clone() / (1.0 - decay.powf(steps as f32))
    });
    mean / (variance.sqrt() + 1e-8)
}

fn muon(momentum: &mut Tensor4<Infer>, gradient: Tensor4<Infer>) -> Tensor4<Infer> {
    let shape @ [rows, columns, inputs, outputs] = gradient.dims();
    let fan_in = rows * columns * inputs;
    *momentum = momentum.clone() * MUON_MOMENTUM + gradient.clone();
    let ahead = (momentum.clone() * MUON_MOMENTUM + gradient).reshape([1, 1, fan_in, outputs]);
    if fan_in >= outputs {
        orthogonalise(ahead).reshape(shape)
    } else {
        orthogonalise(ahead.transpose()).transpose().reshape(shape) * (outputs as f32 / fan_in as f32).sqrt()
    }
}

fn square(tensor: &Tensor4<Infer>) -> Tensor4<Infer> {
    tensor.clone() * tensor.clone()
}

/// Brings each singular value of a tall matrix near 1, by Newton-Schulz iteration on its small Gram matrix.
fn orthogonalise(matrix: Tensor4<Infer>) -> Tensor4<Infer> {
    const POLYNOMIAL: [f32; 3] = [3.4445, -4.775, 2.0315];
    // A GPU multiplies with ten bits, and each step makes the Gram matrix's error 12 times larger, so it starts afresh.
    const RUNS: &[usize] = if cfg!(feature = "cuda") { &[2, 3] } else { &[5] };
    let width = matrix.dims()[3];
    let norm = square(&matrix).sum().into_scalar().elem::<f32>().sqrt();
    let matrix = matrix / (norm + 1e-12);
    let identity = Tensor::<Infer, 2>::eye(width, &matrix.device()).reshape([1, 1, width, width]);
    RUNS.iter().fold(matrix, |matrix, &steps| {
        let mut gram = matrix.clone().transpose().matmul(matrix.clone());
        let mut product = identity.clone();
        for _ in 0..steps {
            let [a, b, c] = POLYNOMIAL;
            let factor = identity.clone() * a + gram.clone() * b + gram.clone().matmul(gram.clone()) * c;
            gram = factor.clone().matmul(gram).matmul(factor.clone());
            product = product.matmul(factor);
        }
        matrix.matmul(product)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::{matrix, values};

    #[test]
    fn orthogonalising_evens_out_singular_values() {
        let even = values(orthogonalise(matrix(vec![0.0, 50.0, 1.0, 0.0, 0.0, 0.0], 2)));
        assert!(even[1..3].iter().all(|value| (0.6..1.25).contains(value)), "{even:?}");
        assert_eq!([even[0], even[3], even[4], even[5]], [0.0; 4]);
    }
}
