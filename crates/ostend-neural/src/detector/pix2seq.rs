//! The Pix2Seq head (Chen et al., 2022) as Pix2Code uses it: a box and a class for each attribute of each object.
//!
//! Three changes let a CPU train it from nothing: objects are written from left to right, a coordinate's target is
//! spread over the bins beside it, and coordinates enter and leave through the same smooth code as the image's cells.

use std::f32::consts::PI;
use std::ops::Range;

use burn_tensor::Tensor;
use burn_tensor::activation::softmax;
use ostend_base::sort_by;

use crate::backend::{Compute, Infer, Tensor4, Train, best, cross_entropy, matrix, pick, tensor, values};
use crate::image::{Detection, Target};
use crate::layers::{Conv, Role};
use crate::parameters::{Id, Parameters, Plan, Start};
use crate::transformer::{DecoderLayer, Encoder, Memory, Sizes, decoder, flatten, grid_positions, sinusoid};

const SIZES: Sizes = Sizes { width: 128, heads: 4, hidden: 256 };
const ENCODER_DEPTH: usize = 1;
const DECODER_DEPTH: usize = 3;
/// Tokens are the bins of a coordinate, then these two, then the values of each attribute in turn.
const BINS: usize = 128;
/// Starts and ends a sequence.
const END: usize = BINS;
/// The class of an object with no known attribute.
const BARE: usize = BINS + 1;
/// Tokens for one box: four coordinates and a class.
const GROUP: usize = 5;
const MAX_BOXES: usize = 400;
/// The standard deviation of a coordinate's target, in bins.
const SPREAD: f32 = 1.0;
/// Boxes whose coordinates all differ by less than this share of the image are one object: 7 pixels in 240.
const SAME_OBJECT: f32 = 7.0 / 240.0;
/// The code of a position: its fastest wave turns this far across the image, its slowest `TEMPERATURE` times less.
const SPAN: f32 = 24.0 * PI;
const TEMPERATURE: f32 = 48.0;

/// One step of a sequence.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Token {
    /// In bins, not yet rounded.
    Coordinate(f32),
    Symbol(usize),
}

impl Token {
    fn index(self) -> usize {
        match self {
            Self::Coordinate(bin) => bin.round() as usize,
            Self::Symbol(index) => index,
        }
    }

    /// Fills in the distribution to learn.
    fn target(self, row: &mut [f32]) {
        match self {
            Self::Symbol(index) => row[index] = 1.0,
            Self::Coordinate(centre) => {
                let bins = near(self.index(), 3);
                let weight = |bin: usize| (-((bin as f32 - centre) / SPREAD).powi(2) / 2.0).exp();
                let total: f32 = bins.clone().map(weight).sum();
                bins.for_each(|bin| row[bin] = weight(bin) / total);
            }
        }
    }
}

fn near(bin: usize, radius: usize) -> Range<usize> {
    bin.saturating_sub(radius)..(bin + radius + 1).min(BINS)
}

#[derive(Debug, Clone)]
pub(super) struct Pix2Seq {
    /// The tokens of each attribute's values.
    classes: Vec<Range<usize>>,
    vocabulary: usize,
    /// The code of each bin, `SIZES.width / 2` wide.
    bin_codes: Vec<f32>,
    projection: Conv,
    encoder: Encoder,
    symbols: Id,
    slots: Id,
    decoder: Vec<DecoderLayer>,
    coordinate: Conv,
    symbol: Conv,
}

impl Pix2Seq {
    pub fn new(plan: &mut Plan, widths: &[usize], attributes: &[usize]) -> Self {
        let width = SIZES.width;
        let mut vocabulary = BARE + 1;
        let mut classes = Vec::new();
        for values in attributes {
            classes.push(vocabulary..vocabulary + values);
            vocabulary += values;
        }
        let code = |bin| sinusoid(bin as f32 / (BINS - 1) as f32 * SPAN, width / 2, TEMPERATURE);
        Self {
            classes,
            vocabulary,
            bin_codes: (0..BINS).flat_map(code).collect(),
            projection: Conv::linear(plan, "projection", widths[2], width, Role::Projection),
            encoder: Encoder::new(plan, "encoder", ENCODER_DEPTH, SIZES),
            // One row for all coordinates, then one for each symbol.
            symbols: plan.table("symbols".into(), 1 + vocabulary - BINS, width, Start::Random(0.7)),
            slots: plan.table("slots".into(), GROUP, width, Start::Random(0.7)),
            decoder: decoder(plan, "decoder", DECODER_DEPTH, SIZES),
            coordinate: Conv::linear(plan, "coordinate", width, width / 2, Role::Output),
            symbol: Conv::linear(plan, "symbol", width, vocabulary - BINS, Role::Output),
        }
    }

    /// What each decoder layer sees of the images.
    fn encode<B: Compute>(&self, p: &Parameters<B>, maps: &[Tensor4<B>]) -> Vec<Memory<B>> {
        let [_, rows, columns, _] = maps[2].dims();
        let positions = grid_positions([rows, columns], SIZES.width, SPAN, TEMPERATURE);
        let cells = self.encoder.apply(p, flatten(self.projection.apply(p, maps[2].clone())) + positions, None);
        self.decoder.iter().map(|layer| layer.image.remember(p, &cells, None)).collect()
    }

    /// Embeds the tokens of `sequences` sequences, laid end to end, each of which starts at step `first`.
    fn embed<B: Compute>(&self, p: &Parameters<B>, tokens: &[usize], sequences: usize, first: usize) -> Tensor4<B> {
        let (length, width, half) = (tokens.len() / sequences, SIZES.width, SIZES.width / 2);
        let order: Vec<f32> = (first..first + length).flat_map(|step| sinusoid(step as f32, width, 1000.0)).collect();
        let mut fixed = order.repeat(sequences);
        let slots: Vec<usize> = (0..tokens.len()).map(|index| (first + index % length) % GROUP).collect();
        for ((row, &token), slot) in
            fixed.chunks_mut(width).zip(tokens).zip(&slots).filter(|((_, token), _)| **token < BINS)
        {
            // As in the image's cells, the first half codes a row and the second a column. Odd slots read columns.
            let code = &self.bin_codes[token * half..][..half];
            row[slot % 2 * half..].iter_mut().zip(code).for_each(|(value, code)| *value += 1.5 * code);
        }
        let symbols: Vec<usize> = tokens.iter().map(|token| (token + 1).saturating_sub(BINS)).collect();
        let sum = pick(p.get(self.symbols), &symbols) + pick(p.get(self.slots), &slots) + matrix(fixed, width);
        sum.reshape([sequences, 1, length, width])
    }

    fn logits<B: Compute>(&self, p: &Parameters<B>, x: Tensor4<B>) -> Tensor4<B> {
        let codes = tensor::<B>(self.bin_codes.clone(), [1, 1, BINS, SIZES.width / 2]).transpose();
        let coordinates = self.coordinate.apply(p, x.clone()).matmul(codes) * 0.5;
        Tensor::cat(vec![coordinates, self.symbol.apply(p, x)], 3)
    }

    fn sequence(&self, objects: &[Target], extent: [f32; 2]) -> Vec<Token> {
        let mut objects: Vec<&Target> = objects.iter().collect();
        sort_by(&mut objects, |a, b| a.bounds[0].total_cmp(&b.bounds[0]));
        let mut tokens = Vec::new();
        for object in objects {
            let known = object.values.iter().zip(&self.classes);
            let mut classes: Vec<usize> = known.filter_map(|(value, range)| Some(range.start + (*value)?)).collect();
            if classes.is_empty() {
                classes.push(BARE);
            }
            for class in classes {
                let bin = |side: usize| object.bounds[side] / extent[side % 2] * (BINS - 1) as f32;
                tokens.extend((0..4).map(bin).map(Token::Coordinate).chain([Token::Symbol(class)]));
            }
        }
        tokens.push(Token::Symbol(END));
        tokens.truncate(MAX_BOXES * GROUP);
        tokens
    }

    pub fn loss(
        &self,
        p: &Parameters<Train>,
        maps: &[Tensor4<Train>],
        extent: [f32; 2],
        objects: &[Vec<Target>],
    ) -> Tensor<Train, 1> {
        let sequences: Vec<_> = objects.iter().map(|objects| self.sequence(objects, extent)).collect();
        let length = sequences.iter().map(Vec::len).max().unwrap_or(1);
        let mut inputs = vec![END; sequences.len() * length];
        let (mut rows, mut targets) = (Vec::new(), Vec::new());
        for (index, sequence) in sequences.iter().enumerate() {
            for (step, token) in sequence.iter().enumerate() {
                if step + 1 < length {
                    inputs[index * length + step + 1] = token.index();
                }
                rows.push(index * length + step);
                let start = targets.len();
                targets.resize(start + self.vocabulary, 0.0);
                token.target(&mut targets[start..]);
            }
        }
        let mut x = self.embed(p, &inputs, sequences.len(), 0);
        for (layer, image) in self.decoder.iter().zip(self.encode(p, maps)) {
            let own = layer.own.remember(p, &x, None);
            x = layer.own.attend(p, x, None, own, true);
            x = layer.feed.apply(p, layer.image.attend(p, x, None, image, false));
        }
        cross_entropy(self.logits(p, pick(x, &rows)), targets) / rows.len() as f32
    }

    pub fn detect(&self, p: &Parameters<Infer>, maps: &[Tensor4<Infer>], extent: [f32; 2]) -> Vec<Detection> {
        let image = self.encode(p, maps);
        let mut past: Vec<Option<Memory<Infer>>> = vec![None; self.decoder.len()];
        let mut step = 0;
        let mut next = |token: usize| {
            let mut x = self.embed(p, &[token], 1, step);
            step += 1;
            for ((layer, image), past) in self.decoder.iter().zip(&image).zip(&mut past) {
                let own = past.take().into_iter().fold(layer.own.remember(p, &x, None), |new, past| past.extend(new));
                x = layer.own.attend(p, x, None, past.insert(own).clone(), false);
                x = layer.feed.apply(p, layer.image.attend(p, x, None, image.clone(), false));
            }
            values(softmax(self.logits(p, x), 3))
        };
        let mut objects: Vec<Merged> = Vec::new();
        let mut token = END;
        'boxes: for _ in 0..MAX_BOXES {
            let (mut bounds, mut confidence) = ([0.0; 4], 1.0);
            for (side, coordinate) in bounds.iter_mut().enumerate() {
                let chances = next(token);
                if side == 0 && chances[END] > 0.5 {
                    break 'boxes;
                }
                token = best(&chances[..BINS]).0;
                let mass: f32 = chances[near(token, 3)].iter().sum();
                *coordinate =
                    near(token, 3).map(|bin| bin as f32 * chances[bin]).sum::<f32>() / mass / (BINS - 1) as f32;
                confidence *= if side == 0 { 1.0 - chances[END] } else { mass.cbrt() };
            }
            let chances = next(token);
            token = BARE + best(&chances[BARE..]).0;
            let written = Merged { bounds, confidence, chances, boxes: 1 };
            match objects.iter_mut().find(|object| object.matches(&written)) {
                // A decoder that repeats one object without end has nothing more to say.
                Some(object) if object.boxes > 2 * self.classes.len() => break,
                Some(object) => object.absorb(&written),
                None => objects.push(written),
            }
        }
        objects.iter().map(|object| object.detection(&self.classes, extent)).collect()
    }
}

/// The boxes written so far for one object.
struct Merged {
    /// Their mean, in shares of the image.
    bounds: [f32; 4],
    /// The mean confidence that each was due and well placed.
    confidence: f32,
    /// The summed probability of each class token.
    chances: Vec<f32>,
    boxes: usize,
}

impl Merged {
    fn matches(&self, other: &Self) -> bool {
        self.bounds.iter().zip(other.bounds).all(|(a, b)| (a - b).abs() < SAME_OBJECT)
    }

    fn absorb(&mut self, other: &Self) {
        self.boxes += 1;
        let share = 1.0 / self.boxes as f32;
        self.bounds.iter_mut().zip(other.bounds).for_each(|(mean, side)| *mean += (side - *mean) * share);
        self.confidence += (other.confidence - self.confidence) * share;
        self.chances.iter_mut().zip(&other.chances).for_each(|(total, chance)| *total += chance);
    }

    fn detection(&self, classes: &[Range<usize>], extent: [f32; 2]) -> Detection {
        let choose = |range: &Range<usize>| {
            let chances = &self.chances[range.clone()];
            let (value, chance) = best(chances);
            (value, chance / chances.iter().sum::<f32>().max(1.0))
        };
        let (values, probabilities) = classes.iter().map(choose).unzip();
        // An object that lacks some of its boxes is more likely a stray.
        let whole = (self.boxes as f32 / classes.len().max(1) as f32).min(1.0);
        let bounds = std::array::from_fn(|side| self.bounds[side] * extent[side % 2]);
        Detection { bounds, score: self.confidence * whole, values, probabilities }
    }
}
