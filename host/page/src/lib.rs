//! The built page. Only the binary links this, so a change to the page compiles no other part of the host again.

pub struct Page {
    /// A hash of every file.
    pub version: &'static str,
    /// Names in order, each with its gzipped bytes.
    pub files: &'static [(&'static str, &'static [u8])],
    /// False if npm could not fetch three.js.
    pub has_three: bool,
}

pub static PAGE: Page = include!(concat!(env!("OUT_DIR"), "/web_files.rs"));
