//! The YAML that a document may open with. It is shown as a table, and never interpreted.

use crate::content::unseen::{self, Setting};

pub(super) struct FrontMatter<'a> {
    /// Each outermost key, and the lines of its value as written.
    entries: Vec<(&'a str, Vec<&'a str>)>,
    /// In bytes, with both rules.
    pub length: usize,
}

impl<'a> FrontMatter<'a> {
    /// `None` for a document that only opens with a rule.
    pub fn of(source: &'a str) -> Option<Self> {
        let mut lines = source.split_inclusive('\n');
        let mut length = lines.next().filter(|line| line.trim_end() == "---")?.len();
        let mut entries: Vec<(&str, Vec<&str>)> = Vec::new();
        for line in lines {
            length += line.len();
            let line = line.trim_end();
            if matches!(line, "---" | "...") {
                return entries.iter().any(|(key, _)| !key.is_empty()).then_some(Self { entries, length });
            } else if line.starts_with('#') {
                entries.push(("", vec![line]));
            } else if line.is_empty() || line.starts_with([' ', '\t', '-', ']', '}']) {
                entries.last_mut()?.1.push(line);
            } else {
                let (key, value) = line.split_once(": ").or(line.strip_suffix(':').map(|key| (key, "")))?;
                entries.push((key, Some(value).filter(|value| !value.is_empty()).into_iter().collect()));
            }
        }
        None
    }

    pub fn to_html(&self) -> String {
        let row = |(key, lines): &(&str, Vec<&str>)| {
            let [key, value] = [key, &*lines.join("\n")].map(|text| unseen::to_html(text, Setting::Prose));
            format!("<tr><td class=\"key\">{key}</td>\n<td>{value}</td></tr>\n")
        };
        let rows: String = self.entries.iter().map(row).collect();
        format!(
            "<div class=\"scroller\" tabindex=\"0\"><table class=\"front-matter\"><tbody>{rows}</tbody></table></div>"
        )
    }
}
