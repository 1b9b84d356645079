//! From a PNG to the planes that the encoder takes.

use png::{Decoder, DecodingError, Transformations};
use std::io::Cursor;

/// An 8K picture. A small PNG can claim any size.
const MOST_PIXELS: usize = 7680 * 4320;

#[derive(PartialEq)]
pub struct Pixels {
    width: usize,
    height: usize,
    /// Bytes a pixel: grey or red, green and blue, with or without alpha.
    channels: usize,
    bytes: Vec<u8>,
}

impl Pixels {
    pub fn decode(png: &[u8]) -> Result<Self, DecodingError> {
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let length = reader.output_buffer_size().filter(|length| *length <= 4 * MOST_PIXELS);
        let mut bytes = vec![0; length.ok_or(DecodingError::LimitsExceeded)?];
        let info = reader.next_frame(&mut bytes)?;
        Ok(Self {
            width: info.width as usize,
            height: info.height as usize,
            channels: info.color_type.samples(),
            bytes,
        })
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// Alpha is ignored, as it is on a screen. Outside the picture all is black.
    fn rgb(&self, x: isize, y: isize) -> [i32; 3] {
        if !(0..self.width as isize).contains(&x) || !(0..self.height as isize).contains(&y) {
            return [0; 3];
        }
        let pixel = &self.bytes[(y as usize * self.width + x as usize) * self.channels..];
        if self.channels < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] }.map(i32::from)
    }

    /// Limited-range BT.709 in 4:2:0, of an even size. The picture is centred, and shrunk if it is too large.
    pub fn to_yuv(&self, [width, height]: [usize; 2]) -> [Vec<u8>; 3] {
        let step = (self.width as f32 / width as f32).max(self.height as f32 / height as f32).max(1.0);
        let sources = |to: usize, from: usize| -> Vec<isize> {
            (0..to)
                .map(|at| ((at as f32 + 0.5 - to as f32 / 2.0) * step + from as f32 / 2.0).floor() as isize)
                .collect()
        };
        let (columns, rows) = (sources(width, self.width), sources(height, self.height));
        let mut luma = vec![0; width * height];
        let [mut blue, mut red] = [(); 2].map(|()| Vec::with_capacity(width * height / 4));
        for top in (0..height).step_by(2) {
            for left in (0..width).step_by(2) {
                let mut sum = [0; 3];
                for (x, y) in [(left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)] {
                    let [r, g, b] = self.rgb(columns[x], rows[y]);
                    luma[y * width + x] = (16 + ((47 * r + 157 * g + 16 * b + 128) >> 8)) as u8;
                    sum = [sum[0] + r, sum[1] + g, sum[2] + b];
                }
                let [r, g, b] = sum;
                blue.push((128 + ((-26 * r - 86 * g + 112 * b + 512) >> 10)) as u8);
                red.push((128 + ((112 * r - 102 * g - 10 * b + 512) >> 10)) as u8);
            }
        }
        [luma, blue, red]
    }
}
