//! Ostend's own weight files: safetensors with a version, a description of the network and a checksum.

use std::collections::HashMap;

use half::{bf16, f16};
use ostend_base::sort_by;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::backend::{Infer, require_device, tensor, values};
use crate::error::{Error, Result, failure, require};
use crate::parameters::{Parameters, Plan, Spec};

const VERSION: u32 = 1;
/// The one metadata entry. Several would be written in any order, and equal networks must give equal files.
const KEY: &str = "ostend";

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(default)]
    kind: String,
    /// JSON that the kind of network reads.
    #[serde(default)]
    description: String,
    #[serde(default)]
    sha256: String,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Precision {
    Half,
    Single,
}

/// Writes sets of values for the parameters of `plan`, each set under its own prefix.
pub(crate) fn write(
    kind: &str,
    description: &impl Serialize,
    plan: &Plan,
    sets: &[(&str, &Parameters<Infer>)],
    precision: Precision,
) -> Vec<u8> {
    let mut arrays = Vec::new();
    for (prefix, set) in sets {
        for (spec, value) in plan.specs.iter().zip(&set.0) {
            let values = values(value.clone()).into_iter();
            let (dtype, bytes): (_, Vec<u8>) = match precision {
                Precision::Half => (Dtype::F16, values.flat_map(|value| f16::from_f32(value).to_le_bytes()).collect()),
                Precision::Single => (Dtype::F32, values.flat_map(f32::to_le_bytes).collect()),
            };
            arrays.push((format!("{prefix}{}", spec.name), dtype, spec.shape, bytes));
        }
    }
    let views = arrays.iter().map(|(name, dtype, shape, bytes)| {
        (name.clone(), TensorView::new(*dtype, shape.to_vec(), bytes).expect("a parameter has its planned shape"))
    });
    let views: Vec<_> = views.collect();
    let description = serde_json::to_string(description).expect("a description is plain data");
    let header = Header { version: VERSION, kind: kind.into(), sha256: checksum(&description, &views), description };
    let header = serde_json::to_string(&header).expect("a header is plain data");
    safetensors::serialize(views, Some(HashMap::from([(KEY.into(), header)]))).expect("the views are whole")
}

fn checksum(description: &str, views: &[(String, TensorView)]) -> String {
    let mut sorted: Vec<_> = views.iter().collect();
    sort_by(&mut sorted, |a, b| a.0.cmp(&b.0));
    let hash =
        sorted.iter().fold(Sha256::new_with_prefix(description), |hash, (_, view)| hash.chain_update(view.data()));
    format!("{:x}", hash.finalize())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    failure(format!("the weights are damaged ({cause}); restore the file or train again"))
}

/// A weights file that has passed its checks.
pub(crate) struct Stored<'a>(SafeTensors<'a>);

impl<'a> Stored<'a> {
    pub fn read<D: DeserializeOwned>(bytes: &'a [u8], kind: &str) -> Result<(D, Self)> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(KEY));
        let header = header.ok_or_else(|| failure(format!("these weights are not an Ostend {kind}")))?;
        let header: Header = serde_json::from_str(header).map_err(damaged)?;
        let version = header.version;
        require(version <= VERSION, || {
            format!("the weights have format version {version}, which is newer than this release reads; upgrade Ostend")
        })?;
        require(header.kind == kind, || format!("these weights are a {}, not a {kind}", header.kind))?;
        let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
        if checksum(&header.description, &file.tensors()) != header.sha256 {
            return Err(damaged("the checksum does not match"));
        }
        Ok((serde_json::from_str(&header.description).map_err(damaged)?, Self(file)))
    }

    pub fn parameters(&self, prefix: &str, plan: &Plan) -> Result<Parameters<Infer>> {
        require_device()?;
        let read =
            |spec: &Spec| Ok(tensor(floats(&self.0, &format!("{prefix}{}", spec.name), &spec.shape)?, spec.shape));
        plan.specs.iter().map(read).collect::<Result<_, String>>().map(Parameters).map_err(damaged)
    }
}

/// The finite values of a tensor whose shape, but for axes of length one, is `shape`; or what is wrong with it.
pub(crate) fn floats(file: &SafeTensors, name: &str, shape: &[usize]) -> Result<Vec<f32>, String> {
    let view = file.tensor(name).map_err(|_| format!("there is no tensor {name}"))?;
    let long = |&&length: &&usize| length != 1;
    if !view.shape().iter().filter(long).eq(shape.iter().filter(long)) {
        return Err(format!("tensor {name} has the shape {:?}, not {shape:?}", view.shape()));
    }
    widened(view.dtype(), view.data()).map_err(|fault| format!("tensor {name} {fault}"))
}

/// The numbers of a tensor, or what is wrong with them.
pub(crate) fn widened(dtype: Dtype, data: &[u8]) -> Result<Vec<f32>, String> {
    let values: Vec<f32> = match dtype {
        Dtype::F32 => data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
        Dtype::F16 => data.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
        Dtype::BF16 => data.as_chunks().0.iter().map(|&bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
        other => return Err(format!("holds {other}, not floating-point numbers")),
    };
    if values.iter().fold(true, |finite, value| finite & value.is_finite()) {
        Ok(values)
    } else {
        Err("holds a value that is not finite".to_owned())
    }
}
