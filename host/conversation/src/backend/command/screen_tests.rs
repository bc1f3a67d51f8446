use agentui_testkit::seeded;
use proptest::prelude::*;

use super::*;

/// Draws each frame `gap` milliseconds after the last. Gives what was released before the end, and the whole text.
fn play<T: AsRef<[u8]>>(frames: &[T], gap: u64) -> (String, String) {
    let (mut screen, mut released, mut now) = (Screen::default(), String::new(), Duration::ZERO);
    for frame in frames {
        screen.feed(frame.as_ref(), now);
        now += Duration::from_millis(gap);
        released += &screen.release(now);
    }
    (released.clone(), released + &screen.finish())
}

#[test]
fn redraws_settle() {
    let cases: &[(&[&str], u64, &str)] = &[
        (&["\x1b[32mgreen\x1b[0m\r\n\tnext"], 0, "green\n\tnext"),
        (&["\x1b[?25l\x1b[1G⠋ \x1b[K", "\x1b[1G⠙ \x1b[K", "\x1b[2K\x1b[1G", "Hi", " there"], 100, "Hi there"),
        (&["\r| Loading", "\r/ Loading", "\r- Loading", "\r\x1b[KDone\r\n"], 500, "Done\n"),
        (&["|", "\x08/", "\x08-", "\x08ok"], 300, "ok"),
        (&["a wrap", "\x1b[4D\x1b[K\r\nwrapped"], 300, "a \nwrapped"),
        (&["1%\r\n1%\r\n", "\x1b[2A9%\r\n9%\r\n", "\x1b[2A\x1b[Janswer"], 100, "answer"),
        (&["\x1b7wait", "\x1b8\x1b[Kgo"], 100, "go"),
        (&["old\r\n", "\x1b[2J\x1b[Hnew"], 100, "new"),
    ];
    for (frames, gap, expected) in cases {
        assert_eq!(play(frames, *gap).1, *expected, "{frames:?}");
    }
}

#[test]
fn words_stream_before_their_line_ends() {
    assert_eq!(play(&["one two thr"], 300).0, "one two ");
    assert_eq!(play(&["one two thr"], 900).0, "one two thr");
}

#[test]
fn released_text_is_final_and_nothing_drawn_over_it_is_lost() {
    assert_eq!(play(&["Hello", "\rHello world"], 2000).1, "Hello world");
    assert_eq!(play(&["Thinking", "\r\x1b[KYes"], 2000).1, "Thinking\nYes");
    assert_eq!(play(&["same\r\nwait\r\n", "\x1b[2Asame\r\ndone\r\n"], 2000).1, "same\nwait\ndone\n");
}

#[test]
fn the_cursor_cannot_reach_rows_that_have_scrolled_off() {
    let (scrolled, visible) = ("old\r\n".repeat(50), "gone\r\n".repeat(usize::from(ROWS) - 1));
    for redraw in ["\x1b[2J\x1b[H", "\x1b[99A\x1b[99A\x1b[J"] {
        assert_eq!(play(&[format!("{scrolled}{visible}{redraw}new")], 0).1, "old\n".repeat(50) + "new");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn plain_text_survives_any_split_and_pace(
        text in "[aé語🦀 \t\n]{0,60}",
        size in 1..6_usize,
        gap in 0..1000_u64,
    ) {
        let bytes = text.replace('\n', "\x1b[0m\r\n").into_bytes();
        prop_assert_eq!(play(&bytes.chunks(size).collect::<Vec<_>>(), gap).1, text);
    }

    #[test]
    fn any_drawing_gives_the_same_text_however_it_is_split(
        drawing in "(\x1b\\[(|2|99)[A-HJKsu]|\x1b[78]|\x1b\\]0;é\x07|[aé🦀 \r\n\x08]){0,30}",
        size in 1..6_usize,
    ) {
        prop_assert_eq!(play(&drawing.as_bytes().chunks(size).collect::<Vec<_>>(), 0).1, play(&[drawing], 0).1);
    }

    #[test]
    fn no_drawing_leaks_an_escape(
        frames in prop::collection::vec("(\x1b\\[[0-9]{0,3}[A-HJKsu]|[ab \r\n\x08]){0,8}", 0..20),
        gap in 0..1000_u64,
    ) {
        prop_assert!(play(&frames, gap).1.chars().all(|c| "ab \n".contains(c)));
    }
}
