//! The dense head: a heat map of centres, as in CenterNet (Zhou et al., 2019).
//!
//! Boxes and attributes are computed only at the cells that need them, so their layers can be wide at little cost.

use burn_tensor::Tensor;
use burn_tensor::activation::{log_sigmoid, sigmoid, softmax};
use ostend_base::sort_by;

use crate::backend::{Compute, Infer, Tensor4, Train, best, cross_entropy, matrix, pick, tensor, values};
use crate::image::{Detection, Target, area};
use crate::layers::{Conv, Role, chain, perceptron};
use crate::parameters::{Parameters, Plan};

/// Pixels from one cell of the heat map to the next.
const STRIDE: f32 = 4.0;
/// The heat's logit before training: nearly every cell is background.
const BACKGROUND: f32 = -4.0;
/// The side in pixels of a box whose log size is zero.
const UNIT_SIDE: f32 = 24.0;
const BOX_WEIGHT: f32 = 2.0;
/// Of two boxes with a larger IoU, the weaker is a duplicate.
const DUPLICATE: f32 = 0.6;
const MAX_OBJECTS: usize = 1000;
/// Channels of the merged maps at strides 4 and 8, and of the layers that read one cell.
const FINE: usize = 32;
const MIDDLE: usize = 64;
const HIDDEN: usize = 192;

/// A cell of the heat map.
#[derive(Debug, Clone, Copy)]
struct Cell {
    image: usize,
    row: usize,
    column: usize,
}

impl Cell {
    fn at(index: usize, [_, rows, columns, _]: [usize; 4]) -> Self {
        Self { image: index / (rows * columns), row: index / columns % rows, column: index % columns }
    }

    /// The index of the cell above this one in a map that is `level` times halved.
    fn index(self, level: usize, [_, rows, columns, _]: [usize; 4]) -> usize {
        (self.image * rows + (self.row >> level)) * columns + (self.column >> level)
    }

    /// The pixel on which the cell's convolutions are centred.
    fn centre(self) -> [f32; 2] {
        [self.column, self.row].map(|index| index as f32 * STRIDE + 0.5)
    }

    /// The cells within `radius` of this one, itself among them.
    fn around(self, radius: usize, [_, rows, columns, _]: [usize; 4]) -> impl Iterator<Item = Self> {
        let span = move |centre: usize, limit: usize| centre.saturating_sub(radius)..(centre + radius + 1).min(limit);
        span(self.row, rows)
            .flat_map(move |row| span(self.column, columns).map(move |column| Self { row, column, ..self }))
    }
}

/// One step down a feature pyramid.
#[derive(Debug, Clone)]
struct Merge {
    coarse: Conv,
    lateral: Conv,
    blend: Conv,
}

impl Merge {
    fn new(plan: &mut Plan, name: &str, [coarse, fine]: [usize; 2], width: usize) -> Self {
        Self {
            coarse: Conv::linear(plan, &format!("{name}.coarse"), coarse, width, Role::Projection),
            lateral: Conv::linear(plan, &format!("{name}.lateral"), fine, width, Role::Projection),
            blend: Conv::new(plan, &format!("{name}.blend"), [width; 2], 3, 1, Role::Hidden),
        }
    }

    fn apply<B: Compute>(&self, p: &Parameters<B>, coarse: &Tensor4<B>, fine: &Tensor4<B>) -> Tensor4<B> {
        let coarse = self.coarse.apply(p, coarse.clone());
        let (shape @ [images, rows, columns, _], source) = (fine.dims(), coarse.dims());
        let above: Vec<_> = (0..images * rows * columns).map(|index| Cell::at(index, shape).index(1, source)).collect();
        let enlarged = pick(coarse, &above).reshape([images, rows, columns, source[3]]);
        self.blend.relu(p, self.lateral.add_relu(p, fine.clone(), enlarged))
    }
}

#[derive(Debug, Clone)]
pub(super) struct Dense {
    middle: Merge,
    fine: Merge,
    heat: Conv,
    reader: Vec<Conv>,
    bounds: Conv,
    classifiers: Vec<Conv>,
}

impl Dense {
    pub fn new(plan: &mut Plan, widths: &[usize], attributes: &[usize]) -> Self {
        Self {
            middle: Merge::new(plan, "middle", [widths[2], widths[1]], MIDDLE),
            fine: Merge::new(plan, "fine", [MIDDLE, widths[0]], FINE),
            heat: Conv::linear(plan, "heat", FINE, 1, Role::Output),
            reader: perceptron(plan, "reader", &[FINE + MIDDLE + widths[2], HIDDEN]),
            bounds: Conv::linear(plan, "box", HIDDEN, 4, Role::Output),
            classifiers: (attributes.iter().enumerate())
                .map(|(index, &values)| Conv::linear(plan, &format!("attribute{index}"), HIDDEN, values, Role::Output))
                .collect(),
        }
    }

    /// The merged maps, finest first, and the heat's logits.
    fn pyramid<B: Compute>(&self, p: &Parameters<B>, maps: &[Tensor4<B>]) -> ([Tensor4<B>; 3], Tensor4<B>) {
        let middle = self.middle.apply(p, &maps[2], &maps[1]);
        let fine = self.fine.apply(p, &middle, &maps[0]);
        let heat = self.heat.apply(p, fine.clone()) + BACKGROUND;
        ([fine, middle, maps[2].clone()], heat)
    }

    fn read<B: Compute>(&self, p: &Parameters<B>, pyramid: [Tensor4<B>; 3], cells: &[Cell]) -> Tensor4<B> {
        let levels = pyramid.into_iter().enumerate().map(|(level, map)| {
            let rows: Vec<_> = cells.iter().map(|cell| cell.index(level, map.dims())).collect();
            pick(map, &rows)
        });
        chain(&self.reader, p, Tensor::cat(levels.collect(), 3))
    }

    pub fn loss(&self, p: &Parameters<Train>, maps: &[Tensor4<Train>], objects: &[Vec<Target>]) -> Tensor<Train, 1> {
        let (pyramid, logits) = self.pyramid(p, maps);
        let (heat, samples) = assign(objects, logits.dims());
        // Quality focal loss (Li et al., 2020): its minimum is at the target, so a sure centre scores near 1.
        let heat = tensor::<Train>(heat, logits.dims());
        let entropy = (-heat.clone() + 1.0) * logits.clone() - log_sigmoid(logits.clone());
        let miss = sigmoid(logits) - heat;
        let mut loss = (miss.clone() * miss * entropy).sum();
        if !samples.is_empty() {
            let features = self.read(p, pyramid, &samples.iter().map(|sample| sample.cell).collect::<Vec<_>>());
            let codes = matrix(samples.iter().flat_map(Sample::code).collect(), 4);
            let weights = matrix(samples.iter().flat_map(Sample::code_weights).collect(), 4);
            loss = loss + ((self.bounds.apply(p, features.clone()) - codes).abs() * weights).sum() * BOX_WEIGHT;
            for (attribute, classifier) in self.classifiers.iter().enumerate() {
                let logits = classifier.apply(p, features.clone());
                let count = logits.dims()[3];
                let targets = samples.iter().flat_map(|sample| {
                    (0..count).map(
                        move |value| if sample.object.values[attribute] == Some(value) { sample.weight } else { 0.0 },
                    )
                });
                loss = loss + cross_entropy(logits, targets.collect());
            }
        }
        loss / objects.iter().map(Vec::len).sum::<usize>().max(objects.len()) as f32
    }

    pub fn detect(&self, p: &Parameters<Infer>, maps: &[Tensor4<Infer>], min_score: f32) -> Vec<Detection> {
        let (pyramid, logits) = self.pyramid(p, maps);
        let shape = logits.dims();
        let heat = values(sigmoid(logits));
        let score = |cell: Cell| heat[cell.index(0, shape)];
        let mut peaks: Vec<Cell> = (0..heat.len()).map(|index| Cell::at(index, shape)).collect();
        peaks
            .retain(|&cell| score(cell) >= min_score && cell.around(1, shape).all(|other| score(other) <= score(cell)));
        sort_by(&mut peaks, |&a, &b| score(b).total_cmp(&score(a)));
        peaks.truncate(MAX_OBJECTS);
        if peaks.is_empty() {
            return Vec::new();
        }
        let features = self.read(p, pyramid, &peaks);
        let codes = values(self.bounds.apply(p, features.clone()));
        let attributes: Vec<_> =
            self.classifiers.iter().map(|layer| values(softmax(layer.apply(p, features.clone()), 3))).collect();
        let mut found: Vec<Detection> = Vec::new();
        for (index, (&cell, &code)) in peaks.iter().zip(codes.as_chunks().0).enumerate() {
            let bounds = decode(cell, code);
            if found.iter().all(|stronger| iou(stronger.bounds, bounds) <= DUPLICATE) {
                let (values, probabilities) = (attributes.iter())
                    .map(|all| best(&all[index * all.len() / peaks.len()..][..all.len() / peaks.len()]))
                    .unzip();
                found.push(Detection { bounds, score: score(cell), values, probabilities });
            }
        }
        found
    }
}

/// A cell that learns an object's box and attributes. The weights of one object's samples sum to 1.
struct Sample<'a> {
    cell: Cell,
    object: &'a Target,
    weight: f32,
}

impl Sample<'_> {
    /// The box as its centre's offset in cells and its log sides.
    fn code(&self) -> [f32; 4] {
        let (centre, sides) = centre_and_sides(self.object);
        let offset = |axis: usize| (centre[axis] - self.cell.centre()[axis]) / STRIDE;
        [offset(0), offset(1), (sides[0] / UNIT_SIDE).ln(), (sides[1] / UNIT_SIDE).ln()]
    }

    /// Weights under which each error counts by the share of the box that it costs.
    fn code_weights(&self) -> [f32; 4] {
        let [across, down] = centre_and_sides(self.object).1.map(|side| (2.0 * STRIDE / side).min(1.0));
        [across, down, 1.0, 1.0].map(|weight| weight * self.weight)
    }
}

fn decode(cell: Cell, [across, down, width, height]: [f32; 4]) -> [f32; 4] {
    let [x, y] = [cell.centre()[0] + across * STRIDE, cell.centre()[1] + down * STRIDE];
    let [width, height] = [width, height].map(|log| log.exp() * UNIT_SIDE / 2.0);
    [x - width, y - height, x + width, y + height]
}

fn centre_and_sides(&Target { bounds: [left, top, right, bottom], .. }: &Target) -> ([f32; 2], [f32; 2]) {
    ([(left + right) / 2.0, (top + bottom) / 2.0], [(right - left).max(1.0), (bottom - top).max(1.0)])
}

/// The heat to learn, a bump of height 1 on each object, and the cells at the top of each bump.
fn assign(objects: &[Vec<Target>], shape: [usize; 4]) -> (Vec<f32>, Vec<Sample<'_>>) {
    let mut heat = vec![0f32; shape.iter().product()];
    let mut tops = Vec::new();
    for (image, object) in objects.iter().enumerate().flat_map(|(image, all)| all.iter().map(move |one| (image, one))) {
        let (centre, sides) = centre_and_sides(object);
        let nearest = |axis: usize, limit: usize| (((centre[axis] - 0.5) / STRIDE).round() as usize).min(limit - 1);
        let peak = Cell { image, row: nearest(1, shape[1]), column: nearest(0, shape[2]) };
        let spread = sides.map(|side| (side / 8.0).clamp(0.75 * STRIDE, 3.0 * STRIDE));
        let distance =
            |cell: Cell| (0..2).map(|axis| ((cell.centre()[axis] - centre[axis]) / spread[axis]).powi(2)).sum::<f32>();
        let bump = |cell| ((distance(peak) - distance(cell)) / 2.0).exp().min(1.0);
        for cell in peak.around((3.0 * spread[0].max(spread[1]) / STRIDE).ceil() as usize, shape) {
            let index = cell.index(0, shape);
            heat[index] = heat[index].max(bump(cell));
        }
        tops.push(peak.around(1, shape).map(|cell| Sample { cell, object, weight: bump(cell) }).collect::<Vec<_>>());
    }
    for top in &mut tops {
        top.retain(|sample| sample.weight >= heat[sample.cell.index(0, shape)]);
        let total: f32 = top.iter().map(|sample| sample.weight).sum();
        top.iter_mut().for_each(|sample| sample.weight /= total);
    }
    (heat, tops.into_iter().flatten().collect())
}

fn iou(a: [f32; 4], b: [f32; 4]) -> f32 {
    let shared = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
    shared / (area(a) + area(b) - shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_decodes_to_its_objects_box() {
        let boxes = [[3.0, 5.0, 20.0, 31.0], [9.0, 8.0, 24.0, 28.0], [38.0, 30.0, 40.0, 32.0]];
        let objects = [boxes.map(|bounds| Target { bounds, values: Vec::new() }).to_vec()];
        let (heat, samples) = assign(&objects, [1, 8, 10, 1]);
        assert_eq!(heat.iter().filter(|&&value| value == 1.0).count(), 3);
        assert!((samples.iter().map(|sample| sample.weight).sum::<f32>() - 3.0).abs() < 1e-5);
        for sample in samples {
            assert!(iou(decode(sample.cell, sample.code()), sample.object.bounds) > 0.999);
        }
    }
}
