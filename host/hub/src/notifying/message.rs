//! What a notification says. It leaves the machine, so it has no token, no evidence and nothing of a hook's card.

use agentui_base::plain_text::one_line;
use agentui_core::hook::Subject;
use agentui_core::wire::Row;
use serde::Serialize;

const MOST_NAMED: usize = 5;
const LONGEST_TITLE: usize = 120;
const LONGEST_NAME: usize = 30;

#[derive(Serialize)]
pub struct Message {
    pub title: String,
    /// A line for each question, and then the link.
    pub message: String,
    /// To the question, or to the inbox if there are several.
    pub link: String,
    /// All of the above, escaped as Slack wants it.
    text: String,
    count: usize,
    /// The first few.
    questions: Vec<Named>,
}

#[derive(Serialize)]
struct Named {
    id: String,
    title: String,
    agent: String,
    project: String,
    link: String,
}

impl Message {
    /// `url` is the inbox's.
    pub fn about(rows: &[Row], url: &str) -> Self {
        let questions: Vec<Named> = rows.iter().take(MOST_NAMED).map(|row| Named::of(row, url)).collect();
        let (title, lines, link) = match &questions[..] {
            [only] => (format!("{} asks, in {}", only.agent, only.project), only.title.clone(), only.link.clone()),
            several => {
                let line = |named: &Named| format!("{} ({}, {})", named.title, named.agent, named.project);
                let rest = (rows.len() > several.len()).then(|| format!("and {} more", rows.len() - several.len()));
                let lines: Vec<_> = several.iter().map(line).chain(rest).collect();
                (format!("{} questions are waiting", rows.len()), lines.join("\n"), format!("{url}/"))
            }
        };
        Self { count: rows.len(), questions, ..Self::new(title, &lines, link) }
    }

    pub fn for_a_test(url: &str) -> Self {
        Self::new(
            "AgentUI".to_owned(),
            "This is a test. A waiting question will be told of like this.",
            format!("{url}/"),
        )
    }

    fn new(title: String, lines: &str, link: String) -> Self {
        let message = format!("{lines}\n{link}");
        // Unescaped, an agent's title could mention a whole channel or disguise a link.
        let text = format!("{title}\n{message}").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        Self { title, message, link, text, count: 0, questions: Vec::new() }
    }
}

impl Named {
    fn of(row: &Row, url: &str) -> Self {
        let title = match row.hook.map(|hook| hook.subject) {
            Some(Subject::Plan) => "A plan to approve",
            Some(Subject::Questions) => "Questions to answer",
            Some(Subject::Permission) | None if row.is_permission() => "A request for permission",
            Some(Subject::Permission) | None => &row.card.title,
        };
        Self {
            id: row.id.clone(),
            title: one_line(title, LONGEST_TITLE),
            agent: one_line(&row.asker.name, LONGEST_NAME),
            project: one_line(row.asker.project_name(), LONGEST_NAME),
            link: format!("{url}/s/{}", row.id),
        }
    }
}
