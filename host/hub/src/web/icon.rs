//! The icon for a phone's home screen. iOS takes only a PNG, so this draws the shapes of the page's `icon.svg` as one.

use std::io::{self, Write};
use std::sync::LazyLock;

use agentui_base::runtime::off_thread;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

const PIXELS: u16 = 512;
/// The rest are in the SVG's units. The square is filled to its corners, which the phone rounds.
const EDGE: f32 = -2.0;
const SIDE: f32 = 20.0;
const BLUE: [u8; 3] = [0x4a, 0x5b, 0xd9];
const STROKE: f32 = 1.6;
/// Each is level: its left end, its right end and its height.
const LINES: [(f32, f32, f32); 4] = [(2.5, 7.5, 5.0), (11.5, 13.5, 5.0), (2.5, 4.5, 11.0), (8.5, 13.5, 11.0)];
const RINGS: [(f32, f32); 2] = [(9.5, 5.0), (6.5, 11.0)];
const RADIUS: f32 = 2.0;

pub async fn serve() -> Response {
    static PNG: LazyLock<io::Result<Vec<u8>>> = LazyLock::new(png);
    match off_thread(|| PNG.as_deref()).await {
        Ok(png) => ([(header::CONTENT_TYPE, "image/png")], png).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}

fn colour(column: u16, row: u16) -> [u8; 3] {
    let pixel = SIDE / f32::from(PIXELS);
    let [x, y] = [column, row].map(|place| EDGE + (f32::from(place) + 0.5) * pixel);
    let to_lines = LINES.map(|(left, right, height)| (x - x.clamp(left, right)).hypot(y - height));
    let to_rings = RINGS.map(|(across, down)| ((x - across).hypot(y - down) - RADIUS).abs());
    let distance = to_lines.into_iter().chain(to_rings).fold(f32::MAX, f32::min);
    let whiteness = ((STROKE / 2.0 - distance) / pixel + 0.5).clamp(0.0, 1.0);
    BLUE.map(|channel| channel + (f32::from(u8::MAX - channel) * whiteness) as u8)
}

fn png() -> io::Result<Vec<u8>> {
    const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
    const EIGHT_BIT_RGB: &[u8] = &[8, 2, 0, 0, 0];
    const UNFILTERED: u8 = 0;
    let mut rows = ZlibEncoder::new(Vec::new(), Compression::default());
    for row in 0..PIXELS {
        let pixels = (0..PIXELS).flat_map(|column| colour(column, row));
        rows.write_all(&std::iter::once(UNFILTERED).chain(pixels).collect::<Vec<_>>())?;
    }
    let side = u32::from(PIXELS).to_be_bytes();
    let head = [side.as_slice(), &side, EIGHT_BIT_RGB].concat();
    Ok([SIGNATURE, &chunk(b"IHDR", &head), &chunk(b"IDAT", &rows.finish()?), &chunk(b"IEND", &[])].concat())
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let mut check = Crc::new();
    check.update(kind);
    check.update(data);
    [(data.len() as u32).to_be_bytes().as_slice(), kind, data, &check.sum().to_be_bytes()].concat()
}
