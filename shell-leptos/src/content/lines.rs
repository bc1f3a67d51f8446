//! From lines of a diff or of code to a note's place, and back.

use agentui_core::limits::QUOTED_LINES;
use agentui_core::question::{Annotation, Note, Rewrite, Side};
use web_sys::{Element, HtmlElement};

use super::notes::Spot;
use crate::dom;

/// Of a note on lines that have no numbers.
const MOST_MARKED: usize = 500;

fn number(element: &Element, name: &str) -> Option<u32> {
    element.get_attribute(&format!("data-{name}"))?.parse().ok()
}

/// In the unified layout an unchanged line is on both sides. In the split one, each side has its own.
fn on_side(side: &str) -> String {
    format!(".line:is([data-side={side}],:not(.added,.removed,.pair>*))")
}

/// The side that a range from `first` to `last` is about, and its lines there.
pub fn between(first: &Element, last: &Element) -> Option<(&'static str, Vec<HtmlElement>)> {
    let file = first.closest(".lines").ok()??;
    let mut lines = dom::within(&file, ".line");
    let [a, b] = [first, last].map(|end| lines.iter().position(|line| end.is_same_node(Some(line))));
    lines = lines.drain(a?.min(b?)..=a?.max(b?)).collect();
    let has = |class: &str| lines.iter().any(|line| dom::is(line, class));
    let is_old = match () {
        _ if dom::is(first, ".pair > *") => dom::attribute(first, "data-side") == "old",
        // The old side of a comparison is an earlier round, so a note goes on the present one if it can.
        _ if file.has_attribute("data-comparison") => !has(":not(.removed)"),
        _ => {
            has(".removed")
                && (!has(".added")
                    || dom::is(first, ".removed")
                    || dom::is(last, ".removed") && !dom::is(first, ".added"))
        }
    };
    let side = if is_old { "old" } else { "new" };
    lines.retain(|line| dom::is(line, &on_side(side)));
    Some((side, lines))
}

pub fn note(side: &str, lines: &[HtmlElement]) -> Option<Note> {
    let (first, last) = (lines.first()?, lines.last()?);
    let file = first.closest(".lines").ok()??;
    let is_comparison = file.has_attribute("data-comparison");
    let is_outdated = is_comparison && lines.iter().any(|line| dom::is(line, ".removed"));
    let (numbered_by, side) =
        (if is_comparison && !is_outdated { "new" } else { side }, if is_comparison { "new" } else { side });
    let quote: Vec<_> = lines.iter().take(QUOTED_LINES).filter_map(|line| line.text_content()).collect();
    let annotation = Annotation {
        file: Some(dom::attribute(&file, &format!("data-{side}-path"))).filter(|path| !path.is_empty()),
        side: first.closest(".file").ok()?.map(|_| if side == "old" { Side::Old } else { Side::New }),
        lines: number(first, numbered_by).zip(number(last, numbered_by)).map(Into::into),
        quote: Some(quote.join("\n")),
        outdated: is_outdated,
        ..Annotation::default()
    };
    let in_file = format!("[data-file='{}']", dom::attribute(&file, "data-file"));
    let mut note = Note { after: Some(in_file.clone()), annotation, ..Note::default() };
    if is_outdated {
        let all = dom::within(&file, ".line");
        let mut upwards = all.iter().rev().skip_while(|line| *line != last);
        let above =
            upwards.find_map(|line| number(line, "new")).or_else(|| all.iter().find_map(|line| number(line, "new")));
        note.rewrite = above.map(|line| Rewrite { lines: [line; 2], ..Rewrite::default() });
    } else if note.annotation.lines.is_none() {
        let index = |line: &HtmlElement| format!("[data-line='{}']", dom::attribute(line, "data-line"));
        let marked: Vec<_> = lines.iter().take(MOST_MARKED).map(index).collect();
        note.after = Some(format!("{in_file} {}", index(last)));
        note.marks = Some(format!("{in_file} {}:is({})", on_side(side), marked.join(",")));
    }
    Some(note)
}

pub fn spot(root: &Element, note: &Note) -> Option<Spot> {
    let Annotation { file, side, lines, outdated, .. } = &note.annotation;
    let in_row = |line: Element| line.closest(".pair").ok().flatten().unwrap_or(line);
    let after = note.after.as_deref().unwrap_or_default();
    if lines.is_none() && !outdated {
        let marked = dom::within(root, note.marks.as_deref()?);
        return Some(Spot { anchor: in_row(root.query_selector(after).ok()??), marked });
    }
    let side = if *side == Some(Side::Old) { "old" } else { "new" };
    // A series of commits has a path more than once.
    let meant = after.split(' ').next().filter(|start| start.starts_with("[data-file=")).unwrap_or_default();
    let is_named = |lines: &HtmlElement| {
        dom::attribute(lines, &format!("data-{side}-path")) == file.as_deref().unwrap_or_default()
    };
    let Some(file) = dom::within(root, &format!(".lines{meant}")).into_iter().find(is_named).map(Element::from) else {
        let holds_it =
            |group: &HtmlElement| dom::attribute(group, "data-holds").lines().any(|path| Some(path) == file.as_deref());
        let group = dom::within(root, "[data-holds]:empty").into_iter().find(holds_it)?;
        return Some(Spot { anchor: group.into(), marked: Vec::new() });
    };
    let at_the_end = || Some(Spot { anchor: dom::within(&file, ".chunk").pop()?.into(), marked: Vec::new() });
    let place = if *outdated { note.rewrite.as_ref().map(|rewrite| rewrite.lines) } else { *lines };
    let Some([first, last]) = place.filter(|_| side == "new" || !file.has_attribute("data-comparison")) else {
        return at_the_end();
    };
    let mut marked = dom::within(&file, &on_side(side));
    marked.retain(|line| number(line, side).is_some_and(|number| (first..=last).contains(&number)));
    if let Some(line) = marked.last().cloned() {
        let is_whole = !outdated && marked.len() as u32 > last.saturating_sub(first);
        return Some(Spot { anchor: in_row(line.into()), marked: if is_whole { marked } else { Vec::new() } });
    }
    // Its lines are between two hunks, or in a chunk that has not been fetched.
    let hides_it = |place: &HtmlElement| match number(place, "to") {
        Some(to) => side == "new" && last <= to && number(place, "from") <= Some(last),
        None => number(place, &format!("last-{side}")) >= Some(last),
    };
    let hiding = dom::within(&file, "[data-gap], .chunk:empty").into_iter().find(hides_it);
    hiding.map(|anchor| Spot { anchor: anchor.into(), marked: Vec::new() }).or_else(at_the_end)
}
