//! The readers of an agent's text.

use agentui_core::content::diff::{self, LineKind};
use agentui_core::content::sample::{Operator, Rule};
use agentui_core::content::unseen::{self, Setting};
use agentui_core::content::{bind, markdown};
use agentui_core::motion::Easing;
use serde_json::json;

use super::markup::inert_text;
use crate::support::values;

pub fn markdown_is_inert_and_keeps_code(source: &str) {
    let (plain, marked) = (markdown::to_html(source), markdown::to_html_with_lines(source));
    let visible = |html: &str| inert_text(html).split_whitespace().collect::<String>();
    assert_eq!(visible(&plain), visible(&marked));
    inert_text(&bind::substitute_in_html(&marked, &values(json!({ "a": "\"><script>", "b": "javascript:x" }))));

    if unseen::find(source, Setting::Code).next().is_none() {
        let fence = "~".repeat(source.len() + 3);
        let shown = inert_text(&markdown::to_html(&format!("{fence}\n{source}\n{fence}")));
        assert_eq!(shown, format!("{source}\n\n"));
    }
}

/// Whatever the headers claim, a reviewer sees each line that has a sign.
pub fn a_diff_hides_no_change(text: &str) {
    let files = diff::parse(text);
    let is_header = |line: &&str| line.starts_with("--- ") || line.starts_with("+++ ");
    let mut shown = files.iter().flat_map(|file| &file.lines).map(|line| match line.kind {
        LineKind::Added | LineKind::Removed | LineKind::Remark => [line.signs, line.text].concat(),
        LineKind::Context | LineKind::Hunk => String::new(),
    });
    every_line_is_kept(text, &files);
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    for line in lines.filter(|line| line.starts_with(['+', '-']) && !is_header(line)) {
        assert!(shown.any(|other| other.trim_end_matches('\r') == line.trim_end_matches('\r')), "{line:?} is hidden");
    }
    for file in &files {
        let partners = file.partners();
        for (index, partner) in partners.iter().enumerate().filter_map(|(index, partner)| Some((index, (*partner)?))) {
            let (line, other) = (file.lines[index], file.lines[partner]);
            assert_eq!(partners[partner], Some(index));
            assert_eq!(line.kind, if index < partner { LineKind::Removed } else { LineKind::Added });
            if let Some(changed) = diff::changed_words(line.text, other.text) {
                let (head, tail) = (&line.text[..changed.start], &line.text[changed.end..]);
                assert!(other.text.starts_with(head) && other.text.ends_with(tail));
            }
        }
    }
}

/// Each line that is not blank is in some file, as one of its lines or of its header's.
fn every_line_is_kept(text: &str, files: &[diff::File]) {
    let mut kept = Vec::new();
    for file in files {
        kept.extend(file.header.iter().map(|line| (*line).to_owned()));
        kept.extend(file.lines.iter().map(|line| [line.signs, line.text].concat()));
    }
    let sorted = |lines: Vec<&str>| {
        let mut lines: Vec<_> =
            lines.iter().map(|line| line.trim_end_matches('\r').to_owned()).filter(|line| !line.is_empty()).collect();
        lines.sort();
        lines
    };
    assert_eq!(
        sorted(kept.iter().map(String::as_str).collect()),
        sorted(unseen::lines(text.trim_start_matches('\u{feff}')))
    );
}

/// The page fills the spans that the hub marked one by one, and must get what filling the whole text gives.
pub fn only_placeholders_are_filled(text: &str) {
    let values = values(json!({ "a": "{{b}} x", "b": 1 }));
    let (mut expected, mut copied) = (String::new(), 0);
    for span in bind::spans(text) {
        expected += &text[copied..span.start];
        expected += &bind::substitute(&text[span.clone()], &values);
        copied = span.end;
    }
    assert_eq!(bind::substitute(text, &values), expected + &text[copied..]);
    assert_eq!(bind::spans(text).filter(|span| text[span.clone()] == *"{{a}}").count(), text.matches("{{a}}").count());
}

/// A column may be called anything, such as "p>=95".
pub fn any_field_can_be_in_a_rule(text: &str) {
    if let Ok(rule) = Rule::try_from(text.to_owned()) {
        assert_eq!(Rule::try_from(String::from(rule.clone())), Ok(rule));
    }
    let field = text.trim();
    if !field.is_empty() && !field.ends_with(['=', '!', '<', '>']) {
        for operator in [Operator::Above, Operator::AtMost, Operator::Unequal] {
            let rule = Rule { field: field.to_owned(), operator, control: "limit".to_owned() };
            assert_eq!(Rule::try_from(format!("{text}{}limit", operator.sign())), Ok(rule));
        }
    }
}

pub fn an_easing_can_be_plotted(name: &str) {
    let Some(easing) = Easing::resolve(name) else { return };
    assert_eq!([0.0, 1.0].map(|time| easing.at(time)), [0.0, 1.0]);
    // An SVG path holds single-precision numbers.
    assert!((1..20).all(|step| (easing.at(f64::from(step) / 20.0) as f32).is_finite()), "{name}");
}
