//! `agentui review`: the person starts a review, and an agent reads how it went.

use std::process::ExitCode;

use agentui_base::data_dir::DataDir;
use agentui_base::{Channel, plain_text};
use agentui_client::Client;
use agentui_core::question::{Annotation, Ending};
use agentui_protocol::Standing;
use agentui_tools::review;

use super::ask::{self, Patience, Style};
use super::written::Written;

pub const EXIT_CODES: &str = "The URL goes to stderr, and the verdict and notes to stdout. The exit code is 0 for either \
    verdict, 3 when dismissed, 4 on a timeout and 2 for bad input.";

#[derive(Debug, clap::Args)]
pub struct ReviewArgs {
    /// A commit, a range such as main...HEAD, "staged", a file, or your running app's address. Without one, everything since HEAD
    #[arg(value_name = "REVISION | RANGE | FILE | URL")]
    target: Option<String>,
    /// Make this the next round of the review with this id
    #[arg(long, value_name = "ID")]
    follows: Option<String>,
    /// Print the answer's output as JSON, and not Markdown
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    patience: Patience,
}

pub async fn run(channel: Channel, args: ReviewArgs) -> anyhow::Result<ExitCode> {
    if let Some(id) = &args.follows
        && Client::new(DataDir::locate(channel)?).read(id, u32::MAX).await.is_ok_and(|read| read.standing.is_unread)
    {
        let wait = format!("{} wait {id} --markdown", channel.command_name());
        return Ok(ask::refuse(channel, &format!("nobody has read how that round ended; `{wait}` prints it")));
    }
    let mut call = review::call(args.target.as_deref(), &std::env::current_dir()?);
    call["follows"] = args.follows.into();
    let style: Style = if args.json { ask::as_json } else { as_markdown };
    ask::ask_and_wait(channel, Written::Ask(call), &args.patience, style).await
}

pub fn as_markdown(standing: &Standing) -> String {
    let Standing { id, title, output, parting_words, .. } = standing;
    let verdict = match (&standing.ending, output) {
        (None, _) => {
            return format!(
                "# {title}: no verdict yet\n\nIt is still open at {}. `agentui wait {id} --markdown` collects it.",
                standing.url
            );
        }
        (_, Some(output)) if output.choice.as_deref() == Some(review::APPROVE) => "approved",
        (_, Some(output)) if output.choice.is_some() => "changes requested",
        (_, Some(_)) => "not approved; see the comments",
        (Some(Ending::Closed { reason: Some(_), .. }), None) => "dismissed, so nothing is approved",
        (Some(_), None) => "withdrawn, so nothing is approved",
    };
    let mut parts = vec![format!("# {title}: {verdict}")];
    if let Some(Ending::Closed { note: Some(reason), .. }) = &standing.ending {
        parts.push(reason.clone());
    }
    let mut section = |heading: &str, items: Vec<String>| {
        parts.extend((!items.is_empty()).then(|| format!("## {heading}")).into_iter().chain(items));
    };
    let rejected = output.as_ref().map_or(&parting_words.rejected_files, |output| &output.rejected_files).iter();
    section("Rejected files, which no approval covers", rejected.map(|file| format!("- {file}")).collect());
    let comments = standing.comments().iter().flat_map(|comment| {
        let images = comment.images.iter().map(|path| format!("Attached image: {path}"));
        Some(comment.text.clone()).filter(|text| !text.is_empty()).into_iter().chain(images)
    });
    section("Comments", comments.collect());
    let notes = output.as_ref().map_or(&parting_words.annotations, |output| &output.annotations);
    let listed = |is_wanted: fn(&Annotation) -> bool| {
        notes
            .iter()
            .filter(|note| is_wanted(note))
            .map(|note| format!("### {} {}", note.id, note.in_markdown()))
            .collect()
    };
    section("Notes", listed(Annotation::is_pending));
    section("Notes from earlier rounds that are not resolved", listed(|note| note.earlier && !note.resolved));
    if notes.iter().any(Annotation::is_pending) || verdict == "changes requested" {
        parts.push(format!(
            "For the next round, run this command again with `--follows {id}`, or pass `follows: \"{id}\"` to ui_ask."
        ));
    }
    // A quote is the project's own text, and could hold a terminal's escapes.
    plain_text::clean(&parts.join("\n\n"))
}
