use agentui_core::content::diff::{LineKind, Reading, changed_words, parse, read};
use agentui_core::content::unseen::{self, Setting};
use serde_json::json;

use crate::support::try_spec;

/// One line for each file and for each of its lines, with the old and new numbers.
fn outline(diff: &str) -> Vec<String> {
    let mut outline = Vec::new();
    for file in parse(diff) {
        let notes = file.fate().into_iter().chain(file.is_binary.then(|| "binary".to_owned()));
        outline.push(notes.fold(format!("# {}", file.path().unwrap_or("?")), |line, note| format!("{line}, {note}")));
        for line in file.lines.iter().filter(|line| line.kind != LineKind::Hunk) {
            let [old, new] = [line.old_number, line.new_number]
                .map(|number| number.map_or("_".to_owned(), |number| number.to_string()));
            outline.push(format!("{old} {new} {:?} {}", line.kind, line.text));
        }
    }
    outline
}

#[test]
fn lines_are_numbered_on_both_sides() {
    let diff = "--- a/x.rs\n+++ b/x.rs\n@@ -7,3 +9,3 @@ fn x\n same\n-old\n+new\n\n\\ No newline at end of file\n";
    let expected = [
        "# x.rs",
        "7 9 Context same",
        "8 _ Removed old",
        "_ 10 Added new",
        "9 11 Context ",
        "_ _ Remark No newline at end of file",
    ];
    assert_eq!(outline(diff), expected);
    assert_eq!(outline(&format!("\u{feff}{}", diff.replace('\n', "\r\n"))), expected);
    assert_eq!(outline(&diff.replace('\n', "\r")), expected);
    assert_eq!(outline(&diff.replace(".rs\n", ".rs \n")), expected);
}

#[test]
fn headers_are_optional() {
    assert_eq!(outline("same\n-old\n+new"), ["# ?", "_ _ Context same", "_ _ Removed old", "_ _ Added new"]);
}

#[test]
fn a_removed_sql_comment_is_not_a_header() {
    let diff = "--- a/q.sql\n+++ b/q.sql\n@@ -1 +1 @@\n--- old\n+++ new\n@@ -5 +5 @@\n-a\n+b";
    assert_eq!(outline(diff), ["# q.sql", "1 _ Removed -- old", "_ 1 Added ++ new", "5 _ Removed a", "_ 5 Added b"]);
}

#[test]
fn wrong_counts_lose_no_line_and_no_file() {
    let diff = "--- a/a\n+++ b/a\n@@ -1,9 +1,9 @@\n-x\n--- a/b\n+++ b/b\n@@ -1,0 +1,1 @@\n+y\n+z";
    assert_eq!(outline(diff), ["# a", "1 _ Removed x", "# b", "_ 1 Added y", "_ 2 Added z"]);
}

#[test]
fn git_headers_give_each_files_fate() {
    let diff = "diff --git a/old name b/new\nsimilarity index 100%\nrename from old name\nrename to new\n\
                diff --git a/my logo.png b/my logo.png\nnew file mode 100644\nindex 0..1\nBinary files /dev/null and b/my logo.png differ\n\
                diff --git \"a/caf\\303\\251\" \"b/caf\\303\\251\"\ndeleted file mode 100644\n--- \"a/caf\\303\\251\"\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
    assert_eq!(
        outline(diff),
        ["# new, renamed from old name", "# my logo.png, new, binary", "# café, deleted", "1 _ Removed x"]
    );
}

#[test]
fn calling_a_file_binary_hides_no_line() {
    let diff = "diff --git a/x b/x\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\n+run()";
    assert_eq!(outline(diff), ["# x, binary", "_ _ Added run()"]);
}

#[test]
fn a_commit_message_and_a_signature_remove_nothing() {
    let from = format!("From {} Mon Sep 17 00:00:00 2001", "0a".repeat(20));
    let patch = format!("{from}\n- a reason\n---\ndiff --git a/x b/x\n@@ -1,2 +1 @@\n-- \n-a\n+b\n-- \n2.39.5\n\n");
    let message = ["# ?", &format!("_ _ Remark {from}"), "_ _ Remark - a reason", "_ _ Remark ---"];
    let file = ["# x", "1 _ Removed - ", "2 _ Removed a", "_ 1 Added b", "_ _ Remark -- ", "_ _ Remark 2.39.5"];
    assert_eq!(outline(&patch.repeat(2)), [&message[..], &file, &message, &file].concat());
}

#[test]
fn a_coloured_diff_is_refused() {
    let diff = json!({ "kind": "diff", "value": "\x1b[1mdiff --git a/x b/x\x1b[m\n\x1b[32m+a\x1b[m" });
    assert!(try_spec(json!({ "title": "T", "content": diff })).unwrap_err().to_string().contains("--no-color"));
}

#[test]
fn only_the_changed_words_are_marked() {
    let marked = |line: &'static str, other| changed_words(line, other).map(|range| &line[range]);
    assert_eq!(marked("let größe = 160;", "let größe = 16;"), Some("160"));
    assert_eq!(marked("f(a)", "f(a, b)"), None);
    assert_eq!(marked("entirely new", "nothing alike"), None);
}

#[test]
fn a_merge_has_a_sign_for_each_parent() {
    let diff = "diff --cc tax.rs\nindex 1,2..0\n--- a/tax.rs\n+++ b/tax.rs\n@@@ -4,3 -7,3 +4,5 @@@\n  top\n++<<<<<<< HEAD\n +ours\n+ theirs\n- gone\n -also gone\n  end\n";
    let expected = [
        "# tax.rs, merge",
        "4 4 Context top",
        "_ 5 Added <<<<<<< HEAD",
        "5 6 Added ours",
        "_ 7 Added theirs",
        "6 _ Removed gone",
        "_ _ Removed also gone",
        "7 8 Context end",
    ];
    assert_eq!(outline(diff), expected);
}

#[test]
fn each_programs_headers_name_the_file_and_its_fate() {
    let hunk = "@@ -1 +1 @@\n-a\n+b\n";
    for (header, expected) in [
        ("diff --git i/my app.c w/my app.c\nindex 1..2\n--- i/my app.c\t\n+++ w/my app.c\t\n", "# my app.c"),
        ("diff --git before/x y/z after!/x y/z\n--- before/x y/z\n+++ after!/x y/z\n", "# x y/z"),
        ("diff --git a/x a/x\n--- a/x\n+++ a/x\n", "# a/x"),
        ("diff --git c/n w/n\nnew file mode 100644\n--- /dev/null\n+++ w/n\n", "# n, new"),
        ("diff --git i/x w/y\ncopy from x\ncopy to y\n--- i/x\n+++ w/y\n", "# y, copied from x"),
        ("diff --git a/one b/two\n--- a/one\n+++ b/two\n", "# two, compared with one"),
        ("Index: x.c\n=====\n--- x.c\t(revision 9)\n+++ x.c\t(working copy)\n", "# x.c"),
        ("Index: x.c\n=====\n--- x.c\t(nonexistent)\n+++ x.c\t(working copy)\n", "# x.c, new"),
        (
            "Index: x.c\n=====\ndiff --git a/x.c b/x.c\n--- a/x.c\t(revision 9)\n+++ b/x.c\t(nonexistent)\n",
            "# x.c, deleted",
        ),
        ("diff -r 0a1b2c x.c\n--- a/x.c\tMon Jan 5\n+++ b/x.c\tTue Jan 6\n", "# x.c"),
        ("diff -ru v1/src/x.c v2/src/x.c\n--- v1/src/x.c\t2024\n+++ v2/src/x.c\t2025\n", "# src/x.c"),
        ("--- x.c.orig\t2024\n+++ x.c\t2025\n", "# x.c, compared with x.c.orig"),
        ("--- a/old/x.c\n+++ b/new/x.c\n", "# new/x.c, renamed from old/x.c"),
        ("*** Update File: x.c\n", "# x.c"),
    ] {
        let file = [expected, "1 _ Removed a", "_ 1 Added b"];
        assert_eq!(outline(&[header, hunk].concat().repeat(2)), file.repeat(2), "{header}");
    }
}

#[test]
fn what_has_no_hunk_is_a_file_of_its_own() {
    let diff = "diff -ru a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\nOnly in b: y\nBinary files a/z and b/z differ\n* Unmerged path w\n";
    let files: Vec<_> = outline(diff).into_iter().filter(|line| line.starts_with('#')).collect();
    assert_eq!(files, ["# x", "# b/y", "# z, binary", "# w"]);
    assert_eq!(outline("diff --git a/x b/x\nnew file mode 120000"), ["# x, new", "_ _ Remark new file mode 120000"]);
}

#[test]
fn prose_around_a_diff_changes_nothing() {
    let diff = "1a2b3c4 Subject\n- a reason\n x | 2 +-\ndiff --git a/x b/x\nindex 1..2\n@@ -1 +1 @@\n-a\n+b\n5d6e7f8 Next\n- another\n";
    let files = parse(diff);
    assert!(files[0].is_message() && files[0].lines.len() == 3);
    assert_eq!([LineKind::Added, LineKind::Removed].map(|kind| files[1].count(kind)), [1, 1]);
}

#[test]
fn a_carriage_return_stays_where_endings_differ() {
    let file = |lines: &str| {
        let diff = format!("--- a/x\n+++ b/x\n@@ -1 +1 @@\n{lines}");
        let file = parse(&diff).remove(0);
        (file.is_crlf, file.lines[1..3].iter().map(|line| line.text).collect::<Vec<_>>().join("|"))
    };
    assert_eq!(file("-a\n+a\r\n"), (false, "a|a\r".into()));
    assert_eq!(file("-a\r\n+b\r\n"), (true, "a|b".into()));
    assert_eq!(file("-a\r\n+a\n\\ No newline at end of file\n"), (true, "a|a".into()));
}

#[test]
fn what_would_be_misread_is_plain_and_names_the_command() {
    let git = "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n";
    for (text, command) in [
        ("*** x\n--- y\n***************\n*** 1 ****\n! a\n--- 1 ----\n! b\n".to_owned(), "diff -u"),
        ("2c2\n< a\n---\n> b\n".to_owned(), "diff -u"),
        (format!("{git}@@ -1 +1 @@\nlet [-a-]{{+b+}}\n"), "--word-diff=none"),
        (format!("{git}@@ -1,2 +1,2 @@\n- item [-a-]{{+b+}}\n  more\n"), "--word-diff=none"),
        (format!("{git}@@ -1 +1 @@\n let \n-a\n+b\n~\n"), "--word-diff=none"),
        (format!("{git}@@ -1 +1 @@\n-a\n>b\n"), "git diff"),
        (" x | 2\n\n\x1b[1m--- a/x\x1b[m\n".to_owned(), "--no-color"),
        (" x | 2 +-\n 1 file changed\n".to_owned(), "git diff"),
        ("# Plan\n- drop the table\n".to_owned(), "git diff"),
        ("    @@ -1 +1 @@\n    -a\n    +b\n".to_owned(), "git diff"),
    ] {
        assert!(matches!(read(&text), Reading::Plain(_)), "{text}");
        let spec = try_spec(json!({ "title": "T", "content": { "kind": "diff", "value": text } })).unwrap();
        assert!(
            matches!(&spec.warnings()[..], [only] if only.starts_with("content[0]: ") && only.contains(command)),
            "{text}"
        );
    }
    assert_eq!(read(&format!("{git}@@ -1 +1 @@\n-[-a-]\n+{{+b+}}\n")).warning(), None);
    assert!(read(&format!("{git}@@ -1,9 +1,20 @@\n-a\n+b\n")).warning().unwrap().contains("middle of a hunk"));
}

#[test]
fn a_diff_that_was_cut_or_edited_anywhere_gets_a_warning() {
    let git = "diff --git a/x b/x\nindex 1..2\n--- a/x\n+++ b/x\n";
    let (whole, cut) = ("@@ -1 +1 @@\n-a\n+b\n", "@@ -1,2 +1,2 @@\n-a\n+b\n");
    let warning = |text: String| read(&text).warning().unwrap_or_default();
    assert!(warning(format!("{git}{cut}{git}{whole}")).contains("middle of a hunk"));
    assert!(warning(format!("{git}{cut}{whole}")).contains("middle of a hunk"));
    assert!(warning(format!("{git}{whole}def f():\n-    check()\n")).contains("outside any hunk"));
    assert!(warning(format!("{git}{whole}...\n+drop()\n{git}{whole}")).contains("outside any hunk"));
    assert_eq!(warning(format!("{git}{whole}\nThis changes:\n- one\n---\n")), "");
    assert_eq!(warning(format!("{git}{whole}-- \n2.50\n\nFrom 1234567 Mon\n+1 from me\n{git}{whole}")), "");
}

#[test]
fn what_cannot_be_seen_is_named() {
    let names = |text: &str, setting| unseen::find(text, setting).map(|(_, name)| name).collect::<Vec<_>>().join(" ");
    let text =
        format!("a\u{202e}b\u{200b}\u{a0}{}\r\t\u{e0041} ⚠\u{fe0f} 👩\u{200d}💻 a\u{fe0f}", unseen::stand_in(0xe9));
    assert_eq!(names(&text, Setting::Code), "<U+202E> <U+200B> <U+00A0> \\xE9 <CR> <U+E0041> <U+FE0F>");
    assert_eq!(names(&text, Setting::Prose), "<U+202E> \\xE9 <CR> <U+E0041>");
}
