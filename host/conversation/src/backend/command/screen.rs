//! Turns a terminal's bytes into plain text.
//!
//! Each character waits a moment before it is released, so a spinner or a redraw replaces it unseen. Released text is
//! final: a row that changes afterwards is given again on a new line. Times are measured from the program's start.

use std::collections::VecDeque;
use std::time::Duration;

/// Wide enough that programs do not wrap paragraphs.
pub const COLUMNS: u16 = 10_000;
pub const ROWS: u16 = 100;

const HOLD_MILLIS: u32 = 200;
/// Added for an unfinished word and on a row that was redrawn, where a slow spinner would be.
const EXTRA_HOLD_MILLIS: u32 = 600;
/// Beyond this many rows a program is printing, not redrawing, so the oldest need not wait.
const HELD_ROWS: usize = 1000;

#[derive(Default)]
pub struct Screen {
    parser: vte::Parser,
    /// The start of a character. vte drops the next one if it must join the halves itself.
    unfinished: Vec<u8>,
    grid: Grid,
}

impl Screen {
    pub fn feed(&mut self, bytes: &[u8], now: Duration) {
        self.grid.now = millis(now);
        self.unfinished.extend_from_slice(bytes);
        let last = self.unfinished.utf8_chunks().last();
        let whole = self.unfinished.len() - last.map_or(0, |chunk| chunk.invalid().len());
        self.parser.advance(&mut self.grid, String::from_utf8_lossy(&self.unfinished[..whole]).as_bytes());
        self.unfinished.drain(..whole);
    }

    /// The text that has settled since the last call.
    pub fn release(&mut self, now: Duration) -> String {
        self.grid.release(millis(now))
    }

    pub fn finish(mut self) -> String {
        self.grid.row = self.grid.row.max(self.grid.rows.iter().rposition(|row| !row.cells.is_empty()).unwrap_or(0));
        self.grid.release(u32::MAX)
    }

    /// The characters in the cursor's row, which is the only one that can grow without being released.
    pub fn held(&self) -> usize {
        self.grid.rows[self.grid.row].cells.len()
    }
}

fn millis(time: Duration) -> u32 {
    u32::try_from(time.as_millis()).unwrap_or(u32::MAX)
}

#[derive(Clone, Copy)]
struct Cell {
    character: char,
    due: u32,
}

#[derive(Default)]
struct Row {
    cells: Vec<Cell>,
    /// What was released of this row.
    shown: Vec<char>,
    /// How many cells are known to equal `shown`.
    intact: usize,
    newline_due: u32,
    newline_shown: bool,
    redrawn: bool,
}

struct Grid {
    /// Never empty.
    rows: VecDeque<Row>,
    /// The rows before this one have scrolled off, so the cursor cannot reach them.
    top: usize,
    row: usize,
    column: usize,
    saved_cursor: (usize, usize),
    /// The rows before this one are fully released.
    next: usize,
    mid_line: bool,
    now: u32,
}

impl Default for Grid {
    fn default() -> Self {
        let rows = [Row::default()].into();
        Self { rows, top: 0, row: 0, column: 0, saved_cursor: (0, 0), next: 0, mid_line: false, now: 0 }
    }
}

impl Grid {
    fn release(&mut self, now: u32) -> String {
        let mut text = String::new();
        loop {
            let now = if self.next + HELD_ROWS < self.row { u32::MAX } else { now };
            let is_finished = self.next < self.row;
            let row = &mut self.rows[self.next];
            let settled = row.settled(now, is_finished);
            while row.intact < settled && row.shown.get(row.intact) == Some(&row.cells[row.intact].character) {
                row.intact += 1;
            }
            if row.intact < settled {
                if row.intact < row.shown.len() || row.newline_shown {
                    text.extend(self.mid_line.then_some('\n'));
                    (row.shown, row.intact, row.newline_shown) = (Vec::new(), 0, false);
                }
                row.shown.extend(row.cells[row.intact..settled].iter().map(|cell| cell.character));
                text.extend(&row.shown[row.intact..]);
                (row.intact, self.mid_line) = (settled, true);
            }
            if !is_finished || settled < row.cells.len() || row.newline_due > now {
                break;
            }
            if !std::mem::replace(&mut row.newline_shown, true) {
                text.push('\n');
                self.mid_line = false;
            }
            self.next += 1;
        }
        let gone = self.next.min(self.top);
        self.rows.drain(..gone);
        (self.next, self.top, self.row) = (self.next - gone, self.top - gone, self.row - gone);
        self.saved_cursor.0 = self.saved_cursor.0.saturating_sub(gone);
        text
    }

    /// The cursor's row, about to be changed from `column` on.
    fn edit(&mut self, column: usize) -> &mut Row {
        self.next = self.next.min(self.row);
        let row = &mut self.rows[self.row];
        row.intact = row.intact.min(column);
        row
    }

    fn put(&mut self, character: char) {
        let (column, now) = (self.column, self.now);
        let row = self.edit(column);
        row.redrawn |= column < row.cells.len();
        let cell =
            Cell { character, due: now.saturating_add(HOLD_MILLIS + if row.redrawn { EXTRA_HOLD_MILLIS } else { 0 }) };
        if row.cells.len() <= column {
            row.cells.resize(column + 1, Cell { character: ' ', ..cell });
        }
        row.cells[column] = cell;
        self.column += 1;
    }

    /// Moving down ends the rows that are passed, and those ends wait as characters do.
    fn move_to_row(&mut self, row: usize) {
        let row = row.max(self.top);
        if self.rows.len() <= row {
            self.rows.resize_with(row + 1, Row::default);
        }
        for passed in self.rows.range_mut(self.row.min(row)..row) {
            passed.newline_due = self.now.saturating_add(HOLD_MILLIS);
        }
        (self.row, self.top) = (row, self.top.max((row + 1).saturating_sub(ROWS.into())));
    }

    fn move_to_column(&mut self, column: usize) {
        let row = &mut self.rows[self.row];
        // Going to the start of an empty row is how a spinner draws its first frame.
        row.redrawn |= column == 0 && row.cells.is_empty();
        self.column = column.min(row.cells.len().max(COLUMNS.into()));
    }

    fn erase_row_from(&mut self, column: usize) {
        let row = self.edit(column);
        row.redrawn |= column < row.cells.len();
        row.cells.truncate(column);
    }

    fn erase_below(&mut self) {
        self.erase_row_from(self.column);
        self.rows.truncate(self.row + 1);
    }
}

impl Row {
    /// How many cells from the start have waited long enough.
    fn settled(&self, now: u32, is_finished: bool) -> usize {
        let waiting = &self.cells[self.intact..];
        let due = &waiting[..waiting.iter().take_while(|cell| cell.due <= now).count()];
        if is_finished || self.redrawn {
            return self.intact + due.len();
        }
        let words = due.iter().rposition(|cell| cell.character.is_whitespace()).map_or(0, |space| space + 1);
        let overdue = due[words..].iter().take_while(|cell| cell.due.saturating_add(EXTRA_HOLD_MILLIS) <= now);
        self.intact + words + overdue.count()
    }
}

impl vte::Perform for Grid {
    fn print(&mut self, character: char) {
        self.put(character);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => {
                self.move_to_row(self.row + 1);
                self.column = 0;
            }
            b'\r' => self.move_to_column(0),
            b'\t' => self.put('\t'),
            b'\x08' => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &vte::Params, intermediates: &[u8], _: bool, action: char) {
        if !intermediates.is_empty() {
            return;
        }
        let parameter = |index| parameters.iter().nth(index).map_or(0, |values| usize::from(values[0]));
        let count = parameter(0).max(1);
        let rows = count.min(ROWS.into());
        match (action, parameter(0)) {
            ('A' | 'F', _) => self.move_to_row(self.row.saturating_sub(rows)),
            ('B' | 'E', _) => self.move_to_row(self.row + rows),
            ('C', _) => self.move_to_column(self.column + count),
            ('D', _) => self.move_to_column(self.column.saturating_sub(count)),
            ('G', _) => self.move_to_column(count - 1),
            ('H' | 'f', _) => {
                self.move_to_row(self.top + rows - 1);
                self.move_to_column(parameter(1).max(1) - 1);
            }
            ('K', 0) => self.erase_row_from(self.column),
            ('K', _) => self.erase_row_from(0),
            ('J', 0) => self.erase_below(),
            ('J', 2) => {
                (self.row, self.column) = (self.top, 0);
                self.erase_below();
            }
            ('s', _) => self.esc_dispatch(&[], false, b'7'),
            ('u', _) => self.esc_dispatch(&[], false, b'8'),
            _ => {}
        }
        if matches!(action, 'E' | 'F') {
            self.move_to_column(0);
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'7') => self.saved_cursor = (self.row, self.column),
            ([], b'8') => {
                self.move_to_row(self.saved_cursor.0);
                self.move_to_column(self.saved_cursor.1);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
#[path = "screen_tests.rs"]
mod tests;
