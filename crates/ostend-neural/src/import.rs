//! Reads a model that PyTorch saved, and folds its batch norms into the convolutions before them.

use std::path::Path;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use safetensors::SafeTensors;

use crate::backend::{Infer, require_device, tensor};
use crate::error::{Result, bad_download, in_file};
use crate::hub::WEIGHTS;
use crate::parameters::{Origin, Parameters, Spec};
use crate::weights::floats;

const BATCH_NORM_EPSILON: f32 = 1e-5;

/// The values of `specs` from the weights file in `folder`.
pub(crate) fn import(folder: &Path, specs: &[Spec]) -> Result<Parameters<Infer>> {
    require_device()?;
    let path = folder.join(WEIGHTS);
    let bytes = std::fs::read(&path).map_err(in_file(&path))?;
    let unfit = |reason: String| bad_download(&path, reason);
    let file =
        SafeTensors::deserialize(&bytes).map_err(|error| unfit(format!("not a whole safetensors file ({error})")))?;
    let tensors = specs.par_iter().map(|spec| convert(&file, spec).map(|values| tensor(values, spec.shape)));
    // Collected in order first, so that the fault reported does not depend on the threads.
    let tensors: Result<_, String> = tensors.collect::<Vec<_>>().into_iter().collect();
    tensors.map(Parameters).map_err(|reason| unfit(format!("not the expected model: {reason}")))
}

fn convert(file: &SafeTensors, spec: &Spec) -> Result<Vec<f32>, String> {
    let [size, _, inputs, outputs] = spec.shape;
    match &spec.origin {
        Origin::Plain => floats(file, &spec.name, &spec.shape),
        Origin::Shift(norm) => Ok(batch_norm(file, norm, outputs)?.1),
        Origin::Kernel(norm) => {
            let theirs = floats(file, &spec.name, &[outputs, inputs, size, size])?;
            let scales = match norm {
                Some(norm) => batch_norm(file, norm, outputs)?.0,
                None => vec![1.0; outputs],
            };
            let taps = size * size;
            let mut ours = vec![0.0; theirs.len()];
            // A cache line of outputs at a time, or the transposition misses the cache on every value.
            for (block, (filters, scales)) in theirs.chunks(16 * inputs * taps).zip(scales.chunks(16)).enumerate() {
                for place in 0..inputs * taps {
                    let row = &mut ours[(place % taps * inputs + place / taps) * outputs + 16 * block..];
                    for (output, (value, scale)) in row.iter_mut().zip(scales).enumerate() {
                        *value = filters[output * inputs * taps + place] * scale;
                    }
                }
            }
            Ok(ours)
        }
    }
}

/// The scale and shift that a batch norm applies to each channel.
fn batch_norm(file: &SafeTensors, name: &str, channels: usize) -> Result<(Vec<f32>, Vec<f32>), String> {
    let part = |part| floats(file, &format!("{name}.{part}"), &[channels]);
    let (gain, bias, mean, variance) = (part("weight")?, part("bias")?, part("running_mean")?, part("running_var")?);
    let fold = |channel: usize| {
        let scale = gain[channel] / (variance[channel] + BATCH_NORM_EPSILON).sqrt();
        (scale, bias[channel] - mean[channel] * scale)
    };
    Ok((0..channels).map(fold).unzip())
}
