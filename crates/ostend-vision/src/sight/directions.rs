//! Vectors of which only the direction matters, at a byte for each number.

use ostend_neural::pretrained::normalise;

/// Rows of one width. Each is scaled so that its greatest number fills a signed byte.
///
/// ```
/// let directions = ostend_vision::sight::Directions::new(&[30.0, -40.0, 0.0, 0.002], 2);
/// let rows = directions.rows();
/// assert!(rows.iter().zip([0.6, -0.8, 0.0, 1.0]).all(|(got, exact)| (got - exact).abs() < 0.005));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Directions {
    width: usize,
    bytes: Vec<u8>,
}

impl Directions {
    /// From rows of `width` numbers.
    pub fn new(rows: &[f32], width: usize) -> Self {
        let mut bytes = Vec::with_capacity(rows.len());
        for row in rows.chunks(width) {
            let scale = 127.0 / row.iter().fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs()));
            bytes.extend(row.iter().map(|it| ((it * scale).round() as i8).cast_unsigned()));
        }
        Self { width, bytes }
    }

    /// From what [`Self::bytes`] gave, unless that is no whole number of rows.
    pub fn from_bytes(width: usize, bytes: Vec<u8>) -> Option<Self> {
        bytes.len().is_multiple_of(width).then_some(Self { width, bytes })
    }

    /// The rows as they are stored.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many numbers a row has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows, each of length 1.
    pub fn rows(&self) -> Vec<f32> {
        let mut rows: Vec<f32> = self.bytes.iter().map(|byte| byte.cast_signed().into()).collect();
        rows.chunks_mut(self.width.max(1)).for_each(normalise);
        rows
    }
}

/// The dot product, in lanes that the compiler can vectorise.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest), mut lanes) = (left.as_chunks::<8>(), right.as_chunks::<8>(), [0.0; 8]);
    for (left, right) in left.iter().zip(right) {
        (0..8).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(a, b)| a * b)).sum()
}
