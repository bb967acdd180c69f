//! ONNX's `NonMaxSuppression`, done here by its specification. rten's divides an overlap by the box around both and not by their
//! union, and takes boxes in their listed order, so it drops some that the exporter's library keeps.

use std::collections::{BTreeMap, BTreeSet};

use ostend_base::sort_by;
use ostend_scene::BoundingBox;
use rten::{Model, NodeId, RunOptions, Value};
use rten_onnx::onnx::{ModelProto, NodeProto};

use super::corners;

/// Where a model's graph suppresses boxes.
pub(super) struct Suppression {
    /// Boxes, scores, the most to keep of a class, and the thresholds of overlap and score.
    operands: [Option<NodeId>; 5],
    selected: NodeId,
    is_centred: bool,
    /// The operands, and the other values from before it that are used after it, so that none is computed twice.
    earlier: Vec<NodeId>,
}

/// A model's nodes, and the position of the one that suppresses, if any does.
pub(super) fn find(file: &[u8]) -> Option<(Vec<NodeProto>, usize)> {
    let nodes = ModelProto::parse_buf(file).ok()?.graph?.node;
    nodes.iter().position(|node| node.op_type.as_deref() == Some("NonMaxSuppression")).map(|at| (nodes, at))
}

impl Suppression {
    /// The model must not have been optimised, which takes values away.
    pub fn new((nodes, at): (Vec<NodeProto>, usize), model: &Model) -> Option<Self> {
        let (node, mut later, mut used) = (&nodes[at], BTreeSet::from_iter(&nodes[at].output), BTreeSet::new());
        for next in &nodes[at + 1..] {
            if next.input.iter().any(|name| later.contains(name)) {
                later.extend(&next.output);
                used.extend(&next.input);
            }
        }
        let earlier = used.difference(&later).copied().chain(&node.input).filter_map(|name| model.find_node(name));
        Some(Self {
            operands: std::array::from_fn(|at| model.find_node(node.input.get(at)?)),
            selected: model.find_node(node.output.first()?)?,
            is_centred: node
                .attribute
                .iter()
                .any(|it| it.name.as_deref() == Some("center_point_box") && it.i == Some(1)),
            earlier: Vec::from_iter(BTreeSet::from_iter(earlier)),
        })
    }

    /// Runs the model up to here. With the values that this gives as inputs, it runs on from here.
    pub fn run(
        &self,
        model: &Model,
        inputs: &[(NodeId, Value)],
        options: RunOptions,
    ) -> Result<Vec<(NodeId, Value)>, String> {
        let given = inputs.iter().map(|(id, value)| (*id, value.into())).collect();
        let values = model.run(given, &self.earlier, Some(options)).map_err(|error| error.to_string())?;
        let mut values = BTreeMap::from_iter(self.earlier.iter().copied().zip(values));
        let selected = self.select(self.operands.map(|id| values.get(&id?).cloned()));
        values.insert(self.selected, selected.ok_or("it suppresses what are not the boxes of one image")?);
        Ok(values.into_iter().collect())
    }

    /// A row of image, class and box for each that is kept.
    fn select(&self, [boxes, scores, most, overlap, least]: [Option<Value>; 5]) -> Option<Value> {
        let ([1, count, 4], boxes) = boxes?.into_shape_vec::<f32, 3>().ok()? else { return None };
        let ([1, _, scored], scores) = scores?.into_shape_vec::<f32, 3>().ok()? else { return None };
        let most = most.and_then(|it| it.into_tensor::<i32>()?.into_data().pop()).unwrap_or(0);
        let [overlap, least] = [overlap, least].map(|it| it?.into_tensor::<f32>()?.into_data().pop());
        let bounds = |row: &[f32]| {
            let [a, b, c, d] = if self.is_centred { corners(row) } else { [row[0], row[1], row[2], row[3]] };
            BoundingBox::new(a.min(c), b.min(d), a.max(c), b.max(d))
        };
        let (boxes, mut rows) = ((scored == count).then(|| Vec::from_iter(boxes.chunks(4).map(bounds)))?, Vec::new());
        for (class, scores) in scores.chunks(count.max(1)).enumerate() {
            let mut order = Vec::from_iter((0..count).filter(|&at| least.is_none_or(|least| scores[at] > least)));
            sort_by(&mut order, |&a, &b| scores[b].total_cmp(&scores[a]));
            let mut kept: Vec<usize> = Vec::new();
            for next in order {
                let repeats = |&other: &usize| boxes[other].iou(&boxes[next]) > overlap.unwrap_or(0.0);
                if (kept.len() as i32) < most && !kept.iter().any(repeats) {
                    kept.push(next);
                }
            }
            rows.extend(kept.into_iter().flat_map(|at| [0, class as i32, at as i32]));
        }
        Value::from_shape([rows.len() / 3, 3], rows).ok()
    }
}
