use agentui_base::plain_text::clean;
use agentui_testkit::seeded;
use proptest::prelude::*;

use super::*;

const REPLY: &str = "# Plan\n\nFirst **make it very bold**, then `call it` and read [the docs](https://example.org/a). \
Still the same paragraph, with 2 * 3 and snake_case.\n\n1. One item that is long enough to wrap around\n   - nested *and slanted*\n\
2. Two\n\n   ```rust\n   let a = 1;\n\n   ```\n\n> [!NOTE]\n> Quoted words\n\n| Name | Size |\n|---|--:|\n| `a|b` | 12 |\n| longer | 3 |\n\n\
---\n\n- [x] done\n\n日本語の文章には空白がありませんが、それでも折り返されます。\n\nThe end";

fn drawn(source: &str, width: usize) -> Vec<String> {
    let rows =
        passages(source, width, None).into_iter().flat_map(|passage| passage.gap.into_iter().chain(passage.rows));
    rows.map(|row| row.to_string().trim_end().to_owned()).collect()
}

fn streamed(chunks: impl IntoIterator<Item = String>, width: usize) -> String {
    let mut stream = MarkdownStream::new(width, Palette::Colours);
    chunks.into_iter().map(|chunk| stream.feed(&chunk)).collect::<String>() + &stream.finish()
}

fn by_character(source: &str, width: usize) -> String {
    streamed(source.chars().map(String::from), width)
}

#[test]
fn a_document_is_wrapped_under_its_markers() {
    let expected = [
        "Plan",
        "",
        "First make it very bold, then call it",
        "and read the docs",
        "(https://example.org/a). Still the same",
        "paragraph, with 2 * 3 and snake_case.",
        "",
        "1. One item that is long enough to wrap",
        "   around",
        "   • nested and slanted",
        "2. Two",
        "",
        "   ── rust ─────────────────────────────",
        "   let a = 1;",
        "",
        "   ─────────────────────────────────────",
        "",
        "│ Note",
        "│ Quoted words",
        "",
        "Name   │ Size",
        "───────┼─────",
        "a|b    │   12",
        "longer │    3",
        "",
        "────────────────────────────────────────",
        "",
        "• [x] done",
        "",
        "日本語の文章には空白がありませんが、それ",
        "でも折り返されます。",
        "",
        "The end",
    ];
    assert_eq!(drawn(REPLY, 40), expected);
    assert_eq!(clean(&by_character(REPLY, 40)).lines().map(str::trim_end).collect::<Vec<_>>(), expected);
}

#[test]
fn a_passage_knows_its_lines() {
    let source = "---\nkey: value\n---\n# One\n\ntwo\nthree\n\n```\nfour\n```\n\n[five]: six\n";
    let lines: Vec<_> = passages(source, 40, None).iter().map(|passage| passage.lines).collect();
    assert_eq!(lines, [[1, 1], [2, 2], [3, 3], [4, 4], [6, 7], [9, 9], [10, 10], [11, 11], [13, 13]]);
}

#[test]
fn words_stream_before_their_paragraph_ends() {
    let mut stream = MarkdownStream::new(40, Palette::NoColours);
    let printed = ["One tw", "o **thr", "ee four", "** five six"].map(|chunk| clean(&stream.feed(chunk)));
    assert_eq!(printed, ["One", " two", "", " three four five"]);
    assert_eq!(stream.finish(), " six\n");
}

#[test]
fn the_scrollback_keeps_a_programs_lines() {
    assert_eq!(by_character("total 2\n  a b\nc", 40), "total 2\n  a b\nc\n");
    assert_eq!(drawn("total 2\n  a b\nc", 40), ["total 2 a b c"]);
}

#[test]
fn without_colours_only_emphasis_is_left() {
    assert_eq!(markdown_to_ansi("`a` **b**", 40, Palette::NoColours), "a \x1b[1mb\x1b[0m\n");
}

#[test]
fn an_escape_is_dropped_from_prose_and_spelled_out_in_code() {
    assert_eq!(drawn("a\x1b[31mb &#27;[2Jc \u{202e}d `e\x1b[8m`", 60), ["ab c <U+202E>d e<U+001B>[8m"]);
}

#[test]
fn an_escape_hides_no_words() {
    assert_eq!(drawn("Tidy up\x1b]0;title\x07 \x1b_and drop the table", 60), ["Tidy up _and drop the table"]);
}

#[test]
fn a_table_too_wide_for_columns_is_written_a_row_at_a_time() {
    let source = "| Alphabet | Bravery | Charlie |\n|-|-|-|\n| one | two | three |";
    assert_eq!(
        drawn(source, 20),
        ["Alphabet · Bravery ·", "Charlie", "▸ Alphabet: one", "  Bravery: two", "  Charlie: three"]
    );
}

/// Markup in any order, with a numbered word after each piece.
fn documents() -> impl Strategy<Value = (String, usize)> {
    let pieces = [
        " ",
        " ",
        "\n",
        "\n\n",
        "\n- ",
        "\n  - ",
        "\n1. ",
        "\n> ",
        "\n# ",
        "\n```\n",
        "\n    ",
        " **",
        "** ",
        " `",
        " [",
        "](",
        "]: ",
        ") ",
        " | ",
        "\n|-|-|\n",
        "\n===\n",
        " <b>",
        "\n<div>",
        " 語",
        " é",
        "\t",
        " &#7;",
        "\n[^",
        " ![",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..24).prop_map(|pieces| {
        (pieces.iter().zip('a'..).map(|(piece, letter)| format!("{piece}Q{letter}")).collect(), pieces.len())
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn every_word_is_drawn_within_the_width((source, count) in documents(), width in 30..60_usize) {
        let rows = drawn(&source, width);
        for row in &rows {
            prop_assert!(width_of(&[Span::raw(row.clone())]) <= width && !row.contains(char::is_control), "{row:?}");
        }
        for text in [drawn(&source, 400).concat(), clean(&by_character(&source, 400))] {
            for letter in ('a'..).take(count) {
                prop_assert!(text.contains(&format!("Q{letter}")), "Q{letter} is not in {text:?}");
            }
        }
    }

    #[test]
    fn a_reply_reads_the_same_however_it_is_cut(sizes in prop::collection::vec(1..40_usize, 40)) {
        let mut rest = REPLY.chars();
        let chunks: Vec<String> = sizes.into_iter().chain([REPLY.len()]).map(|size| rest.by_ref().take(size).collect()).collect();
        prop_assert_eq!(clean(&streamed(chunks, 30)), clean(&markdown_to_ansi(REPLY, 30, Palette::Colours)));
    }
}
