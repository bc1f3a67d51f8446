//! What can be learnt of a line of JSON without keeping it: how many values it has, how deep it goes, and its outermost level.

const LONGEST_OUTLINE: usize = 4096;

#[derive(Default)]
pub struct Outline {
    /// Counted by commas and opening brackets, so an empty list or object counts twice.
    pub values: usize,
    pub deepest: usize,
    outermost: Vec<u8>,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Outline {
    pub fn of(bytes: &[u8]) -> Self {
        let mut outline = Self::default();
        outline.read(bytes);
        outline
    }

    pub fn read(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(4096) {
            // Nearly all of a long line is the inside of a string, which `contains` passes far faster than the loop.
            let is_plain_text =
                self.is_in_string && !self.is_escaped && !piece.contains(&b'"') && !piece.contains(&b'\\');
            if !self.is_cut() && (!is_plain_text || self.depth <= 1) {
                piece.iter().for_each(|byte| self.step(*byte));
            }
        }
    }

    /// The line with everything nested left out, such as `{"id":1,"params":{}}`. `None` if even that is long.
    pub fn outermost(&self) -> Option<&[u8]> {
        (!self.is_cut()).then_some(&self.outermost)
    }

    fn is_cut(&self) -> bool {
        self.outermost.len() > LONGEST_OUTLINE
    }

    fn step(&mut self, byte: u8) {
        let depth_before = self.depth;
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => self.is_escaped = byte == b'\\',
            b'[' | b'{' => (self.depth, self.values) = (self.depth + 1, self.values + 1),
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            b',' => self.values += 1,
            _ => {}
        }
        self.deepest = self.deepest.max(self.depth);
        if depth_before <= 1 || self.depth <= 1 {
            self.outermost.push(byte);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Outline;

    #[test]
    fn brackets_and_quotes_in_strings_are_text_however_the_line_is_split() {
        let line = br#"{"params":{"a":["],\"{","\\",[1,2]]},"id":"x,\"}"}"#;
        for size in 1..line.len() {
            let mut outline = Outline::default();
            line.chunks(size).for_each(|piece| outline.read(piece));
            assert_eq!((outline.outermost(), outline.values), (Some(&br#"{"params":{},"id":"x,\"}"}"#[..]), 8));
        }
    }
}
