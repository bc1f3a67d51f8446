//! The process that draws one Mermaid diagram: JSON on stdin, and one line of JSON on stdout.

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use agentui_base::worker::report;
use agentui_core::text::truncate;
use anyhow::{anyhow, bail, ensure};
use mermaid_rs_renderer::layout::DiagramData;
use mermaid_rs_renderer::{
    LayoutConfig, Theme, compute_layout, measure_svg_dimensions, parse_mermaid, parse_mermaid_strict, render_svg,
};

const LONGEST_DRAWING: Duration = Duration::from_secs(5);
/// The first words of lines that only style or group, so that nothing is lost if they have no effect.
const WORDLESS: &str = "end direction style classdef class cssclass linkstyle click link callback acctitle accdescr \
    autonumber activate deactivate dateformat axisformat tickinterval todaymarker excludes checkout switch";

pub fn serve() -> ExitCode {
    let (sender, drawn) = mpsc::channel();
    std::thread::spawn(move || sender.send(draw_from_stdin()));
    report(drawn.recv_timeout(LONGEST_DRAWING).unwrap_or_else(|error| match error {
        RecvTimeoutError::Timeout => {
            Err(anyhow!("it took more than {} seconds to lay out; split it", LONGEST_DRAWING.as_secs()))
        }
        RecvTimeoutError::Disconnected => Err(anyhow!("the Mermaid library failed on it")),
    }));
    ExitCode::SUCCESS
}

fn draw_from_stdin() -> anyhow::Result<String> {
    let (source, is_dark): (String, bool) = serde_json::from_reader(std::io::stdin().lock())?;
    draw(&source, is_dark)
}

fn draw(source: &str, is_dark: bool) -> anyhow::Result<String> {
    let graph = parse_mermaid_strict(source)?.graph;
    let (mut theme, config) = (if is_dark { Theme::dark() } else { Theme::modern() }, LayoutConfig::default());
    "transparent".clone_into(&mut theme.background);
    let layout = compute_layout(&graph, &theme, &config);
    ensure!(!matches!(layout.diagram, DiagramData::Error(_)), "the Mermaid library cannot draw this kind");
    let svg = render_svg(&layout, &theme, &config);
    if let Some(line) = skipped_line(source) {
        bail!("the line `{}` is not understood", truncate(line, 80));
    }
    if let Some(line) = misdrawn_line(source) {
        bail!("the Mermaid library would draw the line `{}` wrongly", truncate(line, 80));
    }
    ensure!(svg.contains("<text"), "there is nothing in it");
    // In an image, a width of 100% would be blown up to the width of the page.
    let width = measure_svg_dimensions(&layout, &config, None).viewbox_width;
    let (opening, rest) = svg.split_at(svg.find('>').unwrap_or_default());
    Ok(opening.replace("width=\"100%\"", &format!("width=\"{width}\"")) + rest)
}

/// The library skips a line that it cannot read, and the picture would lack a step. Such a line changes nothing when
/// it is taken out, although it has an arrow or a word that the diagram does not.
fn skipped_line(source: &str) -> Option<&str> {
    let describe = |source: &str| Some(format!("{:?}", parse_mermaid(source).ok()?.graph).to_lowercase());
    // Some of the graph is in hash maps, which print in any order.
    let tally = |text: &str| {
        text.bytes().fold([0_usize; 256], |mut counts, byte| {
            counts[usize::from(byte)] += 1;
            counts
        })
    };
    let (whole, lines) = (describe(source)?, statements(source));
    let front_matter =
        (lines.first()?.trim() == "---").then(|| lines.iter().skip(1).position(|line| line.trim() == "---"));
    let written = (front_matter.flatten().map_or(0, |end| end + 2)..lines.len())
        .filter(|place| !lines[*place].trim().is_empty() && !lines[*place].trim().starts_with("%%"));
    let says_something = |place: &usize| {
        let line = lines[*place].to_lowercase();
        let words: Vec<_> = line.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let has_arrow = ["--", "->", "==", ".."].iter().any(|arrow| line.contains(arrow));
        words.first().is_some_and(|first| !WORDLESS.split(' ').any(|known| known == *first))
            && (has_arrow || words.iter().any(|word| !whole.contains(word)))
    };
    let changes_nothing = |place: &usize| {
        let without = [&lines[..*place], &lines[place + 1..]].concat().join("\n");
        describe(&without).is_some_and(|without| without.len() == whole.len() && tally(&without) == tally(&whole))
    };
    // The first statement names the kind of diagram.
    written.skip(1).filter(says_something).find(changes_nothing).map(|place| lines[place].trim())
}

fn first_word(line: &str) -> String {
    line.split_whitespace().next().unwrap_or_default().to_lowercase()
}

fn is_flowchart(source: &str) -> bool {
    source.lines().any(|line| matches!(&*first_word(line), "flowchart" | "graph"))
}

/// The lines. In a flowchart, a semicolon outside any label ends one too.
fn statements(source: &str) -> Vec<&str> {
    let has_semicolons = is_flowchart(source);
    let split = |line| {
        let (line, mut depth, mut is_quoted): (&str, _, _) = (line, 0, false);
        let can_end = has_semicolons && !line.trim_start().starts_with("%%");
        line.split(move |char| {
            match char {
                '"' | '|' => is_quoted = !is_quoted,
                '[' | '(' | '{' if !is_quoted => depth += 1,
                ']' | ')' | '}' if !is_quoted => depth -= 1,
                _ => {}
            }
            can_end && char == ';' && depth <= 0 && !is_quoted
        })
    };
    source.trim().lines().flat_map(split).collect()
}

/// The library reads these but draws something else: a node's `@{ … }` data, a link that ends in a cross, and a note
/// just above a frame.
fn misdrawn_line(source: &str) -> Option<&str> {
    const FRAMES: [&str; 7] = ["alt", "opt", "loop", "par", "critical", "break", "rect"];
    let lines: Vec<_> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.contains(&"sequenceDiagram") {
        let is_misplaced = |pair: &&[&str]| first_word(pair[0]) == "note" && FRAMES.contains(&&*first_word(pair[1]));
        return lines.windows(2).find(is_misplaced).map(|pair| pair[0]);
    }
    let is_misdrawn = |line: &&str| ["@{", "--x ", "--x|", ".-x ", "==x "].iter().any(|mark| line.contains(mark));
    lines.into_iter().find(is_misdrawn).filter(|_| is_flowchart(source))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_the_library_skips_is_found() {
        assert_eq!(skipped_line("graph TD\n A --> B\n B[open --> C"), Some("B[open --> C"));
        assert_eq!(skipped_line("graph TD; A --> B; B --> C; C[open --> D"), Some("C[open --> D"));
        assert_eq!(skipped_line("sequenceDiagram\n A->>B: hi\n B wipes the disk"), Some("B wipes the disk"));
    }

    #[test]
    fn a_line_that_the_library_draws_wrongly_is_found() {
        let noted = "sequenceDiagram\n Note over A: always\n alt ok\n A->>B: hi\n end";
        assert_eq!(misdrawn_line(noted), Some("Note over A: always"));
        assert_eq!(misdrawn_line("graph TD\n A --x B"), Some("A --x B"));
        assert_eq!(misdrawn_line("flowchart LR\n A@{ shape: cyl }"), Some("A@{ shape: cyl }"));
        assert_eq!(misdrawn_line("sequenceDiagram\n alt ok\n Note over A: then\n A->>B: hi\n end"), None);
    }

    #[test]
    fn the_usual_kinds_have_no_such_line() {
        for source in [
            "---\ntitle: T\n---\n%% why\nflowchart LR\n subgraph S [Side]\n direction TB\n A -- yes --> B\n end\n A\n classDef x fill:red",
            "sequenceDiagram\n autonumber\n participant A as Agent\n loop daily\n A->>+B: hi\n end\n Note over A: waits",
            "graph TD;\n A[\"one; two\"] -->|a; b| B(c; d); B --> C;",
            "stateDiagram-v2\n [*] --> Open\n state Open {\n A --> B : go\n }",
            "classDiagram\n class Hub {\n +wait() Answer\n }\n Hub <|-- Page",
            "erDiagram\n USER ||--o{ ORDER : places\n USER {\n string name PK\n }",
            "gantt\n title Plan\n dateFormat YYYY-MM-DD\n section One\n Build :a1, 2024-01-01, 3d",
        ] {
            assert_eq!(skipped_line(source), None, "{source}");
        }
    }
}
