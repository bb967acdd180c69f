//! COCO's masks: the lengths of runs of background and of object in turn, down each column from the left.

use serde::Deserialize;

use crate::BoundingBox;

#[derive(Deserialize)]
pub(super) struct Mask {
    /// The height, then the width.
    size: [u32; 2],
    counts: Counts,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Counts {
    Listed(Vec<i64>),
    Packed(String),
}

impl Mask {
    /// The box around its pixels; `None` if it has none, or is damaged.
    pub fn bounds(self) -> Option<BoundingBox> {
        let (height, mut start, mut corners) = (i64::from(self.size[0]), 0_i64, Vec::new());
        let counts = match self.counts {
            Counts::Listed(counts) => counts,
            Counts::Packed(text) => unpacked(&text)?,
        };
        for (at, count) in counts.into_iter().enumerate() {
            let end = start.checked_add(count).filter(|_| count >= 0 && height > 0)?;
            if at % 2 == 1 && count > 0 {
                let (left, right) = (start / height, (end - 1) / height);
                let (top, bottom) = if left == right { (start % height, (end - 1) % height + 1) } else { (0, height) };
                corners.extend([(left, top), (right + 1, bottom)].map(|(x, y)| (x as f32, y as f32)));
            }
            start = end;
        }
        BoundingBox::around(corners)
    }
}

/// Each character from `0` up holds five bits of a signed number, the lowest first, and a sixth that says if more follow. From
/// the fourth on, a number is the difference from the one two before.
fn unpacked(text: &str) -> Option<Vec<i64>> {
    let (mut counts, mut number, mut shift) = (Vec::new(), 0_i64, 0);
    for byte in text.bytes() {
        let bits = i64::from(byte.checked_sub(b'0').filter(|_| shift < 55)?);
        number |= (bits & 0x1f) << shift;
        shift += 5;
        if bits & 0x20 == 0 {
            let signed = number - ((bits >> 4 & 1) << shift);
            counts.push(if counts.len() > 2 { signed.checked_add(counts[counts.len() - 2])? } else { signed });
            (number, shift) = (0, 0);
        }
    }
    Some(counts)
}
