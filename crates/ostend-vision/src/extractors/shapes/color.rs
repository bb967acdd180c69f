//! Colours: how far apart they are, and what people call them.

pub type Color = [u8; 3];

pub const NAMES: [&str; 12] =
    ["red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "black", "gray", "white"];

fn squared_distance(a: Color, b: Color) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

pub fn distance(a: Color, b: Color) -> f32 {
    (squared_distance(a, b) as f32).sqrt()
}

pub fn within(a: Color, b: Color, distance: u32) -> bool {
    squared_distance(a, b) <= distance * distance
}

/// How much of a pixel is `inside`, if the rest is `outside`.
pub fn coverage(pixel: Color, inside: Color, outside: Color) -> f64 {
    let from_outside = |color: Color, channel: usize| i32::from(color[channel]) - i32::from(outside[channel]);
    let along: i32 = (0..3).map(|channel| from_outside(pixel, channel) * from_outside(inside, channel)).sum();
    (f64::from(along) / f64::from(squared_distance(inside, outside).max(1))).clamp(0.0, 1.0)
}

/// A running mean of colours.
#[derive(Clone, Copy, Default)]
pub struct Mean {
    sums: [u32; 3],
    pub count: u32,
}

impl Mean {
    pub fn add(&mut self, color: Color) {
        self.sums = std::array::from_fn(|channel| self.sums[channel] + u32::from(color[channel]));
        self.count += 1;
    }

    pub fn color(&self) -> Color {
        self.sums.map(|sum| ((sum + self.count / 2) / self.count.max(1)) as u8)
    }
}

/// The position in [`NAMES`] of a colour's everyday name.
pub fn name(color: Color) -> usize {
    let [r, g, b] = color.map(|channel| f32::from(channel) / 255.0);
    let value = r.max(g).max(b);
    let chroma = value - r.min(g).min(b);
    let saturation = chroma / value.max(1e-6);
    let sixths = match value {
        _ if value == r => (g - b) / chroma,
        _ if value == g => (b - r) / chroma + 2.0,
        _ => (r - g) / chroma + 4.0,
    };
    let name = match (60.0 * sixths).rem_euclid(360.0) {
        _ if chroma < 0.13 && value < 0.24 => "black",
        _ if chroma < 0.13 && value > 0.89 => "white",
        _ if chroma < 0.13 => "gray",
        6.0..16.0 if saturation < 0.62 && value < 0.65 => "brown",
        ..16.0 | 343.0.. if saturation < 0.45 && value > 0.7 => "pink",
        ..16.0 | 343.0.. => "red",
        ..44.0 if value < 0.72 => "brown",
        ..44.0 => "orange",
        ..70.0 if value > 0.58 => "yellow",
        ..165.0 => "green",
        ..193.0 => "cyan",
        ..256.0 => "blue",
        ..295.0 => "purple",
        _ if value > 0.75 => "pink",
        _ => "purple",
    };
    NAMES.iter().position(|&known| known == name).expect("every name is listed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_palettes_get_their_names() {
        let palettes: [(&str, &[u32]); 12] = [
            ("red", &[0xFF0000, 0xAD2323, 0xD62728, 0xDC143C, 0x8B0000, 0xE6194B, 0xE74C3C]),
            ("orange", &[0xFFA500, 0xFF7F0E, 0xFF8C00, 0xE67E22]),
            ("yellow", &[0xFFFF00, 0xFFEE33, 0xFFD700, 0xF1C40F]),
            ("green", &[0x00FF00, 0x008000, 0x1D6914, 0x2CA02C, 0x2ECC71, 0x90EE90]),
            ("cyan", &[0x00FFFF, 0x29D0D0, 0x17BECF]),
            ("blue", &[0x0000FF, 0x2A4BD7, 0x1F77B4, 0x000080, 0x87CEEB, 0x3498DB]),
            ("purple", &[0x800080, 0x8126C0, 0x9467BD, 0x9B59B6]),
            ("pink", &[0xFFC0CB, 0xFF69B4, 0xE377C2]),
            ("brown", &[0x814A19, 0x8B4513, 0x8C564B]),
            ("black", &[0x000000, 0x202028]),
            ("gray", &[0x575757, 0x808080, 0xC0C0C0]),
            ("white", &[0xFFFFFF, 0xF5F5F0]),
        ];
        for (expected, codes) in palettes {
            for code in codes {
                let [_, r, g, b] = code.to_be_bytes();
                assert_eq!(NAMES[name([r, g, b])], expected, "#{code:06X}");
            }
        }
    }
}
