//! Adding our script to a page as it streams past, and leading the page's links back through the proxy.
//!
//! It works on bytes, so a page in any encoding that extends ASCII comes out as it went in.

use std::io::Write;
use std::mem::take;

use axum::BoxError;
use axum::body::Body;
use encoding_rs::Encoding;
use flate2::write::MultiGzDecoder;
use futures_util::{StreamExt, stream};

use super::guard::Visit;
use super::headers::Purpose;
use super::script;
use super::utf16::FromUtf16;

/// Past this much of comments and blank lines, the script goes in without waiting for the head.
const LONGEST_OPENING: usize = 64 * 1024;

/// How a page's bytes are written, as far as its headers say.
#[derive(Debug, Clone, Copy)]
pub struct Coding {
    pub is_gzipped: bool,
    pub charset: Option<&'static Encoding>,
}

pub fn rewrite(body: Body, coding: Coding, purpose: Purpose, visit: &Visit) -> Body {
    let mut rewriter = Rewriter {
        tag: Some(script::tag(script::PATH, &visit.nonce)),
        spares_fragments: purpose != Purpose::Navigation,
        links: links(&visit.target.origin(), &visit.origin),
        held: Vec::new(),
    };
    let mut unzipping = coding.is_gzipped.then(|| MultiGzDecoder::new(Vec::new()));
    // A script that fetches UTF-16 expects to get it.
    let mut converting = (purpose == Purpose::Navigation).then(|| FromUtf16::new(coding.charset));
    let chunks = body.into_data_stream().map(Some).chain(stream::iter([None]));
    Body::from_stream(chunks.map(move |chunk| -> Result<Vec<u8>, BoxError> {
        let is_last = chunk.is_none();
        let mut bytes = Vec::from(chunk.transpose()?.unwrap_or_default());
        if let Some(unzipping) = &mut unzipping {
            unzipping.write_all(&bytes).and_then(|()| unzipping.flush())?;
            bytes = take(unzipping.get_mut());
        }
        if let Some(converting) = &mut converting {
            bytes = converting.feed(bytes, is_last);
        }
        Ok(rewriter.feed(&bytes, is_last))
    }))
}

/// For a page that is all there.
pub fn with_tag(page: Vec<u8>, tag: String) -> Vec<u8> {
    Rewriter { tag: Some(tag), ..Rewriter::default() }.feed(&FromUtf16::new(None).feed(page, true), true)
}

fn links(old: &str, new: &str) -> Vec<[String; 2]> {
    let ends = [('"', '/'), ('"', '"'), ('\'', '/'), ('\'', '\'')];
    let forms = |name| ends.map(|(quote, end)| [old, new].map(|origin| format!("{name}={quote}{origin}{end}")));
    ["href", "src", "action"].into_iter().flat_map(forms).collect()
}

#[derive(Default)]
struct Rewriter {
    /// Until it has gone in.
    tag: Option<String>,
    /// A piece of HTML that a script fetched gets no tag.
    spares_fragments: bool,
    /// How a link to the app's own address begins, and how it should. Servers make these from the Host header.
    links: Vec<[String; 2]>,
    /// What cannot be passed on until more has come.
    held: Vec<u8>,
}

impl Rewriter {
    fn feed(&mut self, chunk: &[u8], is_last: bool) -> Vec<u8> {
        self.held.extend(chunk);
        if let Some(tag) = &self.tag {
            let (place, is_settled) = start_of_head(&self.held);
            if !(is_settled || is_last || self.held.len() > LONGEST_OPENING) {
                return Vec::new();
            }
            let is_fragment = !self.held[..place].to_ascii_lowercase().windows(4).any(|word| word == b"html");
            let is_utf16 = self.held.starts_with(b"\xff\xfe") || self.held.starts_with(b"\xfe\xff");
            if !(is_utf16 || is_fragment && self.spares_fragments) {
                self.held.splice(place..place, tag.bytes());
            }
            self.tag = None;
        }
        let (mut passed, mut rest) = (Vec::with_capacity(self.held.len()), &self.held[..]);
        while let Some(space) = rest.iter().position(u8::is_ascii_whitespace) {
            let after = &rest[space + 1..];
            let may_be_link = |[old, _]: &&[String; 2]| old.bytes().zip(after).all(|(wanted, found)| wanted == *found);
            match self.links.iter().find(may_be_link) {
                Some([old, new]) if after.len() >= old.len() => {
                    passed.extend(rest[..=space].iter().chain(new.as_bytes()));
                    rest = &after[old.len()..];
                }
                Some(_) if !is_last => {
                    passed.extend(&rest[..space]);
                    self.held = rest[space..].to_vec();
                    return passed;
                }
                Some(_) | None => {
                    passed.extend(&rest[..=space]);
                    rest = after;
                }
            }
        }
        passed.extend(rest);
        self.held.clear();
        passed
    }
}

/// Where the head's first child goes, and whether more of the page could change that. Anything before the doctype
/// would put the page in quirks mode, and anything before `<head>` would cost that tag its attributes.
fn start_of_head(page: &[u8]) -> (usize, bool) {
    let mut place = if page.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    loop {
        let rest = page[place..].trim_ascii_start();
        let opens = |name: &[u8]| {
            rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
                && rest.get(name.len()).is_some_and(|next| *next == b'>' || next.is_ascii_whitespace())
        };
        let length = if rest.starts_with(b"<!--") {
            rest.windows(3).position(|end| end == b"-->").map(|end| end + 3)
        } else if rest.starts_with(b"<!") || rest.starts_with(b"<?") || opens(b"<html") || opens(b"<head") {
            tag_length(rest)
        } else {
            return (place, rest.len() > "<html".len());
        };
        let Some(length) = length else { return (place, false) };
        place = page.len() - rest.len() + length;
        if opens(b"<head") {
            return (place, true);
        }
    }
}

/// Up to the first `>` that is not in a quoted value.
fn tag_length(tag: &[u8]) -> Option<usize> {
    let mut quote = None;
    let is_end = |(place, byte): &(usize, &u8)| {
        match (**byte, quote) {
            (b'"' | b'\'', None) if tag[..*place].trim_ascii_end().ends_with(b"=") => quote = Some(**byte),
            _ => quote = quote.filter(|opening| opening != *byte),
        }
        **byte == b'>' && quote.is_none()
    };
    tag.iter().enumerate().find(is_end).map(|(place, _)| place + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_comes_out_the_same_wherever_it_is_cut() {
        let cases = [
            "<!DOCTYPE html>\n<html lang=\"a>b\">\n<HEAD id='x'>@<title>é</title>",
            "\u{feff}<!-- <head> --><!doctype html>@<header>No head</header>",
            "<?xml version=\"1.0\"?><html><head>@</head><a href=\"#/x\"> href=\"OLD <img\nsrc='#'> src=\"OLD0/",
            "@Only words",
            "@",
        ];
        for case in cases {
            let page = case.replace('@', "").replace('#', "OLD");
            for size in 1..=page.len().max(1) {
                let mut rewriter =
                    Rewriter { tag: Some("@".to_owned()), links: links("OLD", "#"), ..Rewriter::default() };
                let mut passed: Vec<u8> =
                    page.as_bytes().chunks(size).flat_map(|chunk| rewriter.feed(chunk, false)).collect();
                passed.extend(rewriter.feed(&[], true));
                assert_eq!(String::from_utf8(passed).unwrap(), case, "in chunks of {size}");
            }
        }
    }
}
