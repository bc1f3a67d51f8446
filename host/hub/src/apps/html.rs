//! Adding our script to a page as it streams past, and leading the page's links back through the proxy.
//!
//! It works on bytes, so a page in any encoding that extends ASCII comes out as it went in.

use std::io::Write;

use axum::BoxError;
use axum::body::Body;
use flate2::write::MultiGzDecoder;
use futures_util::{StreamExt, stream};

use super::guard::Visit;
use super::script;

/// Past this much of comments and blank lines, the script goes in without waiting for the head.
const LONGEST_OPENING: usize = 64 * 1024;

pub fn rewrite(body: Body, is_gzipped: bool, visit: &Visit) -> Body {
    let link = |attribute| [&visit.target.origin(), &visit.origin].map(|origin| format!(" {attribute}=\"{origin}/"));
    let links = ["href", "src", "action"].map(link).into();
    let mut rewriter = Rewriter { tag: Some(script::tag(script::PATH, &visit.nonce)), links, held: Vec::new() };
    let mut unzipping = is_gzipped.then(|| MultiGzDecoder::new(Vec::new()));
    let chunks = body.into_data_stream().map(Some).chain(stream::iter([None]));
    Body::from_stream(chunks.map(move |chunk| -> Result<Vec<u8>, BoxError> {
        let Some(chunk) = chunk.transpose()? else { return Ok(rewriter.feed(&[], true)) };
        let Some(unzipping) = &mut unzipping else { return Ok(rewriter.feed(&chunk, false)) };
        unzipping.write_all(&chunk).and_then(|()| unzipping.flush())?;
        Ok(rewriter.feed(&std::mem::take(unzipping.get_mut()), false))
    }))
}

/// For a page that is all there.
pub fn with_tag(page: &[u8], tag: String) -> Vec<u8> {
    Rewriter { tag: Some(tag), links: Vec::new(), held: Vec::new() }.feed(page, true)
}

struct Rewriter {
    /// Until it has gone in.
    tag: Option<String>,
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
            self.held.splice(place..place, tag.bytes());
            self.tag = None;
        }
        let (mut passed, mut rest) = (Vec::with_capacity(self.held.len()), &self.held[..]);
        while let Some(space) = rest.iter().position(|byte| *byte == b' ') {
            passed.extend(&rest[..space]);
            rest = &rest[space..];
            if let Some([old, new]) = self.links.iter().find(|[old, _]| rest.starts_with(old.as_bytes())) {
                passed.extend(new.bytes());
                rest = &rest[old.len()..];
            } else if !is_last && self.links.iter().any(|[old, _]| old.as_bytes().starts_with(rest)) {
                self.held = rest.to_vec();
                return passed;
            } else {
                passed.push(b' ');
                rest = &rest[1..];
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
            "<?xml version=\"1.0\"?><html><head>@</head><a href=\"#/x\"> href=\"OLD <img src=\"#/\"> ",
            "@Only words",
            "@",
        ];
        for case in cases {
            let page = case.replace('@', "").replace('#', "OLD");
            for size in 1..=page.len().max(1) {
                let links = ["href", "src"].map(|name| ["OLD", "#"].map(|origin| format!(" {name}=\"{origin}/")));
                let mut rewriter = Rewriter { tag: Some("@".to_owned()), links: links.into(), held: Vec::new() };
                let mut passed: Vec<u8> =
                    page.as_bytes().chunks(size).flat_map(|chunk| rewriter.feed(chunk, false)).collect();
                passed.extend(rewriter.feed(&[], true));
                assert_eq!(String::from_utf8(passed).unwrap(), case, "in chunks of {size}");
            }
        }
    }
}
