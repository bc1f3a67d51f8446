//! Evidence that is only looked at, and the bars that it is drawn with.

use super::Evidence;
use crate::text::Line;

/// The rows of each entry.
pub struct Figure(pub Vec<Vec<Line>>);

impl Evidence for Figure {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn rows(&self, entry: usize) -> Vec<Line> {
        self.0[entry].clone()
    }

    fn height(&self, entry: usize) -> usize {
        self.0[entry].len()
    }
}

/// A bar that fills `fraction` of `width` cells, to an eighth of a cell.
pub fn meter(fraction: f64, width: usize) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (fraction.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    format!("{:width$}", "█".repeat(eighths / 8) + EIGHTHS[eighths % 8])
}
