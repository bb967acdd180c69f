//! Figures as SVG and PNG.

use std::path::Path;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use ostend_base::options::{number, switch};
use tiny_skia::{Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

use crate::geometry::{Figure, Kit, MAX_PARTS, Point};
use crate::{Error, Result};

/// The fills of A to F: Okabe and Ito's colours, which colour-blind readers can tell apart.
pub(crate) const COLOURS: [[u8; 3]; 6] =
    [[230, 159, 0], [86, 180, 233], [0, 158, 115], [204, 121, 167], [240, 228, 66], [213, 94, 0]];
const WHITE: [u8; 3] = [255; 3];
/// The width of an outline, in cells.
const LINE: f32 = 0.08;
/// The height of a caption, in cells.
const CAPTION: f32 = 0.8;
const COLUMNS: usize = 6;
const MAX_PIXELS: f32 = 100e6;

ostend_base::options! {
    /// How to draw figures.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Style {
        /// Black outlines on white, as people saw them, rather than one colour for each primitive.
        pub plain: bool = switch(),
        /// Write each figure's token under it (SVG only).
        pub captions: bool = switch(),
        /// Pixels for each cell.
        pub scale: u32 = number("N"),
    }
}

impl Default for Style {
    fn default() -> Self {
        Self { plain: false, captions: false, scale: 30 }
    }
}

/// The outline and fill of each part of one figure.
#[derive(Clone, Debug)]
pub(crate) struct Glyph(Vec<(Vec<Point>, [u8; 3])>);

impl Glyph {
    pub fn new(kit: &Kit, figure: Figure, plain: bool) -> Self {
        let fill = |slot: u8| if plain { WHITE } else { COLOURS[usize::from(slot)] };
        Self(figure.parts().iter().map(|&part| (kit.outline(part), fill(part.slot))).collect())
    }

    /// Its width and height, in cells.
    pub fn size(&self) -> [f32; 2] {
        [0, 1].map(|axis| self.0.iter().flat_map(|part| &part.0).map(|point| point[axis]).max().unwrap_or(0) as f32)
    }

    fn placed(&self, centre: [f32; 2], scale: f32) -> impl Iterator<Item = (Vec<[f32; 2]>, [u8; 3])> {
        let size = self.size();
        let place =
            move |point: &Point| [0, 1].map(|axis| centre[axis] + scale * (point[axis] as f32 - size[axis] / 2.0));
        self.0.iter().map(move |(outline, fill)| (outline.iter().map(place).collect(), *fill))
    }

    pub fn svg(&self, centre: [f32; 2], scale: f32) -> String {
        let polygon = |(outline, [r, g, b]): (Vec<[f32; 2]>, [u8; 3])| {
            let points: Vec<_> = outline.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
            format!("<polygon points=\"{}\" fill=\"#{r:02x}{g:02x}{b:02x}\"/>", points.join(" "))
        };
        let polygons: String = self.placed(centre, scale).map(polygon).collect();
        format!("<g stroke=\"#000\" stroke-width=\"{:.2}\" stroke-linejoin=\"round\">{polygons}</g>\n", LINE * scale)
    }

    fn paint(&self, canvas: &mut Pixmap, centre: [f32; 2], scale: f32) {
        let stroke = Stroke { width: LINE * scale, line_join: LineJoin::Round, ..Stroke::default() };
        for (outline, [r, g, b]) in self.placed(centre, scale) {
            let mut builder = PathBuilder::new();
            builder.move_to(outline[0][0], outline[0][1]);
            outline[1..].iter().for_each(|&[x, y]| builder.line_to(x, y));
            builder.close();
            let Some(path) = builder.finish() else { continue };
            let mut fill = Paint::default();
            fill.set_color_rgba8(r, g, b, 255);
            canvas.fill_path(&path, &fill, FillRule::Winding, Transform::identity(), None);
            canvas.stroke_path(&path, &Paint::default(), &stroke, Transform::identity(), None);
        }
    }
}

/// One figure, or a sheet of several at one scale.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) figures: Vec<(String, Glyph)>,
    pub(crate) style: Style,
}

impl Picture {
    /// The size of the sheet, the centre of each figure, and the drop from a centre to its caption, in pixels.
    fn layout(&self, captions: bool) -> ([f32; 2], Vec<[f32; 2]>, f32) {
        let (scale, caption) = (self.style.scale as f32, if captions { CAPTION } else { 0.0 });
        let side = 1.0 + self.figures.iter().flat_map(|figure| figure.1.size()).fold(2.0, f32::max);
        let tile = [side * scale, (side + caption) * scale];
        let columns = self.figures.len().clamp(1, COLUMNS.max(self.figures.len().isqrt()));
        let centre = |index| {
            [(index % columns) as f32 * tile[0], (index / columns) as f32 * tile[1]]
                .map(|corner| corner + tile[0] / 2.0)
        };
        let size = [columns as f32 * tile[0], self.figures.len().div_ceil(columns) as f32 * tile[1]];
        (size.map(f32::round), (0..self.figures.len()).map(centre).collect(), (side + caption) * scale / 2.0)
    }

    /// The picture as an SVG document with a clear background.
    pub fn svg(&self) -> String {
        let (scale, (size, centres, drop)) = (self.style.scale as f32, self.layout(self.style.captions));
        let mut body = String::new();
        for ((token, glyph), [x, y]) in self.figures.iter().zip(centres) {
            body += &glyph.svg([x, y], scale);
            if self.style.captions {
                body += &label([x, y + drop], 0.45 * scale, "middle", token);
            }
        }
        document(size, &body)
    }

    /// The picture as a PNG file with a white background.
    pub fn png(&self) -> Result<Vec<u8>> {
        let ([width, height], centres, _) = self.layout(false);
        let too_large =
            || Error::Setting(format!("a PNG of {width} x {height} pixels is too large; lower the scale or use SVG"));
        let mut canvas = (width * height <= MAX_PIXELS)
            .then(|| white(width as u32, height as u32))
            .flatten()
            .ok_or_else(too_large)?;
        for ((_, glyph), centre) in self.figures.iter().zip(centres) {
            glyph.paint(&mut canvas, centre, self.style.scale as f32);
        }
        let mut file = Vec::new();
        // The background is opaque, so premultiplied pixels are plain ones.
        let encoder = PngEncoder::new(&mut file);
        encoder
            .write_image(canvas.data(), canvas.width(), canvas.height(), ExtendedColorType::Rgba8)
            .map_err(|_| too_large())?;
        Ok(file)
    }

    /// Writes SVG or PNG, as the name's ending says.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "svg" => self.svg().into_bytes(),
            Some(ending) if ending == "png" => self.png()?,
            _ => {
                return Err(ostend_scene::Error::new(path, "unknown format")
                    .cure("end the name with .svg or .png")
                    .into());
            }
        };
        Ok(ostend_scene::write_atomic(path, bytes)?)
    }
}

fn white(width: u32, height: u32) -> Option<Pixmap> {
    let mut canvas = Pixmap::new(width, height)?;
    canvas.fill(Color::WHITE);
    Some(canvas)
}

/// The RGB bytes of a figure as people saw it, at the one scale at which any figure of parts up to `span` fits.
pub(crate) fn as_seen(outlines: &[Vec<Point>], span: i32, size: u32) -> Vec<u8> {
    let Some(mut canvas) = white(size, size) else { return Vec::new() };
    let glyph = Glyph(outlines.iter().map(|outline| (outline.clone(), WHITE)).collect());
    glyph.paint(&mut canvas, [size as f32 / 2.0; 2], size as f32 / (MAX_PARTS as f32 * span as f32 + 2.0 * LINE));
    canvas.pixels().iter().flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
}

pub(crate) fn document([width, height]: [f32; 2], body: &str) -> String {
    let size = format!("width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\"");
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\">\n{body}</svg>\n")
}

/// Anyone's text as an SVG element. XML has no way to write a control character.
pub(crate) fn label([x, y]: [f32; 2], size: f32, anchor: &str, text: &str) -> String {
    let text = quick_xml::escape::escape(text.replace(char::is_control, " "));
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
}
