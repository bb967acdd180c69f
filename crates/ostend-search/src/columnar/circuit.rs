//! A context as a short list of word operations, which tests a chunk of terms in its gap at once.

use ostend_lang::relational::{Comparison, Variable};

use super::context::{Context, Reduction};
use super::counter::{self, MAX_PLANES};
use super::table::Table;
use super::vector::{Bits, Vector, Word};

/// One object's part in a reduction: `base`, with the bits of `change` flipped where the value that it reads is true.
#[derive(Clone, Copy)]
struct Input {
    /// In the innermost layer a word of the term's column; else a gate of the layer within.
    source: u32,
    base: Word,
    change: Word,
}

/// One reduction over objects.
struct Gate {
    /// Where its inputs end; they start where the last gate's end.
    end: u32,
    /// For `any`, the scenes that are true whatever the term. For a count, where its rival's planes start.
    fixed: u32,
}

/// The gates of one binder, for one word.
struct Layer {
    gates: Vec<Gate>,
    inputs: Vec<Input>,
    /// For a count, the comparison and the planes of what each gate is compared with.
    count: Option<(Comparison, Vec<Word>)>,
}

/// For each word of a table, the layers from the outermost in. Whatever cannot change the answer is left out, which in
/// a rule with a few conditions is most of it.
pub(super) struct Circuit {
    words: Vec<Vec<Layer>>,
    /// The cell of the gap that each innermost input reads, word after word.
    cells: Vec<u32>,
    planes: usize,
    depth: Variable,
}

/// Room for the values between layers.
#[derive(Default)]
pub(super) struct Scratch([Vec<Vector>; 2]);

impl Circuit {
    pub fn new(table: &Table<'_>, context: &Context<'_>) -> Self {
        let (words, cells) = (Vec::with_capacity(table.words), Vec::new());
        let mut circuit = Self { words, cells, planes: table.planes(), depth: context.depth() };
        let (mut open, mut inner) = (Vec::new(), Vec::new());
        for word in 0..table.words {
            // The cells whose value is needed, each with the scenes in which it matters.
            open.clear();
            open.push((0, !0));
            let mut layers = Vec::with_capacity(context.levels.len());
            for depth in 0..=context.depth() {
                layers.push(Layer::new(table, context, depth, word, &open, &mut inner));
                std::mem::swap(&mut open, &mut inner);
            }
            circuit.cells.extend(open.iter().map(|&(cell, _)| cell as u32));
            circuit.words.push(layers);
        }
        circuit
    }

    /// Has the terms in the gap read these variables.
    pub fn connect(&mut self, table: &Table<'_>, variables: &[Variable]) {
        let sources = table.sources(variables, self.depth);
        let mut cells = self.cells.iter();
        for (word, layer) in self.words.iter_mut().filter_map(|layers| layers.last_mut()).enumerate() {
            for (input, &cell) in layer.inputs.iter_mut().zip(&mut cells) {
                input.source = sources[cell as usize] * table.words as u32 + word as u32;
            }
        }
    }

    /// How many inputs the first words have.
    pub fn size(&self, words: usize) -> usize {
        self.words[..words].iter().flatten().map(|layer| layer.inputs.len()).sum()
    }

    /// One word of the rule's answers for each of the terms whose columns these are.
    #[inline(always)]
    pub fn run(&self, word: usize, cells: &[Vector], scratch: &mut Scratch) -> Vector {
        let layers = &self.words[word];
        let root = &layers[0];
        let Some(input) = root.inputs.first() else { return Vector::splat(root.gates[0].fixed) };
        let inner = match layers.len() {
            1 => cells[input.source as usize],
            2 => layers[1].gate(0, 0, cells, self.planes),
            _ => {
                let [values, next] = &mut scratch.0;
                layers[layers.len() - 1].run(cells, values, self.planes);
                for layer in layers[2..layers.len() - 1].iter().rev() {
                    layer.run(values, next, self.planes);
                    std::mem::swap(values, next);
                }
                layers[1].gate(0, 0, values, self.planes)
            }
        };
        input.apply(inner)
    }
}

impl Input {
    #[inline(always)]
    fn apply(&self, value: Vector) -> Vector {
        (value & Vector::splat(self.change)) ^ Vector::splat(self.base)
    }
}

impl Layer {
    /// The gates for the `open` cells of the level outside; `inner` becomes the cells that their inputs read.
    fn new(
        table: &Table<'_>,
        context: &Context<'_>,
        depth: Variable,
        word: usize,
        open: &[(usize, Word)],
        inner: &mut Vec<(usize, Word)>,
    ) -> Self {
        let level = &context.levels[usize::from(depth)];
        let (slots, stride) = if depth == 0 { (1, 0) } else { (table.slots, table.cells(depth - 1)) };
        let (gates, inputs) = (Vec::with_capacity(open.len()), Vec::with_capacity(open.len() * slots));
        let mut layer = Self { gates, inputs, count: None };
        inner.clear();
        for &(outer, mut matters) in open {
            let cells = (0..slots).map(|slot| slot * stride + outer);
            let sides =
                |cell: usize| (level.if_false[cell * table.words + word], level.if_true[cell * table.words + word]);
            let fixed = match &level.reduction {
                Reduction::Any => {
                    let fixed = cells.clone().map(sides).fold(0, |fixed, (a, b)| fixed | (a & b));
                    matters &= !fixed;
                    fixed
                }
                Reduction::Count(comparison, rival) => {
                    let (_, planes) = layer.count.get_or_insert_with(|| (*comparison, Vec::new()));
                    planes.extend(&rival[(outer * table.words + word) * table.planes()..][..table.planes()]);
                    (planes.len() - table.planes()) as u32
                }
            };
            for cell in cells {
                let (if_false, if_true) = sides(cell);
                if (if_false | if_true) & matters != 0 {
                    layer.inputs.push(Input { source: inner.len() as u32, base: if_false, change: if_false ^ if_true });
                    inner.push((cell, (if_false ^ if_true) & matters));
                }
            }
            layer.gates.push(Gate { end: layer.inputs.len() as u32, fixed });
        }
        layer
    }

    #[inline(always)]
    fn run(&self, sources: &[Vector], values: &mut Vec<Vector>, planes: usize) {
        values.clear();
        let mut start = 0;
        for at in 0..self.gates.len() {
            values.push(self.gate(at, start, sources, planes));
            start = self.gates[at].end as usize;
        }
    }

    #[inline(always)]
    fn gate(&self, at: usize, start: usize, sources: &[Vector], planes: usize) -> Vector {
        let gate = &self.gates[at];
        let inputs = &self.inputs[start..gate.end as usize];
        if let Some((comparison, rival)) = &self.count {
            let count = &mut [Vector::default(); MAX_PLANES][..planes];
            for input in inputs {
                counter::increment(count, input.apply(sources[input.source as usize]));
            }
            return counter::compare(*comparison, count, &rival[gate.fixed as usize..]);
        }
        let mut any = Vector::splat(gate.fixed);
        for input in inputs {
            any = any | input.apply(sources[input.source as usize]);
        }
        any
    }
}
