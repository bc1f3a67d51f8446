//! Generated Markdown, in which each `@` becomes a word of its own.

use agentui_core::content::markdown::to_html_with_lines;
use proptest::prelude::*;

use super::spliced;
use crate::claims::markup::inert_text;
use crate::support::seeded;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "@ ", "\n", "\n\n", "\r\n", "# @\n", "- ", "1. ", "> ", "    ", "- [x] @\n", "> [!TIP]\n", "```@ @\n", "```\n", "`@ | @`", "*@*", "~~",
    "| @ | @ |\n|-|-|\n", "| @ | @ | @ |\n", "| @ |\n", "|", "---\n", "@: @\n", "===\n", "[@](@ \"@\")", "![@](@)", "![](@)",
    "[@](https://x.test/@ '@')", "[![@](@)](https://x.test)", "[@]: @\n", "[@]: @ \"@\"\n", "[same] ", "[same]: @\n", "[^n]",
    "[^n]: @\n", "[^@]: @\n", "<!-- @ -->", "<details @>\n", "<@>", "$$@$$", "www.@ ",
];

proptest! {
    #![proptest_config(seeded(4_000))]

    #[test]
    fn every_word_of_a_document_is_on_the_page(template in spliced(PIECES, 14)) {
        let word = |place: usize| format!("w{place}w");
        let pieces: Vec<_> = template.split('@').collect();
        let source: String = pieces.iter().enumerate().map(|(place, piece)| word(place) + piece).collect();
        let source = &source[word(0).len()..];
        let html = to_html_with_lines(source);
        // A link's address and title show when it is pointed at.
        let links = html.split("<a ").skip(1).filter_map(|rest| rest.split('>').next());
        let shown = inert_text(&html) + &links.collect::<String>();
        for word in (1..pieces.len()).map(word) {
            prop_assert!(shown.contains(&word), "{word} of {source:?} is not in {html}");
        }
    }
}
