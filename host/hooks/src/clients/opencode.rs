//! OpenCode. It has no hooks, so our plugin passes on its events, and makes the requests that we reply with.

use std::path::{Path, PathBuf};

use agentui_base::id;
use agentui_core::hook::Stage;
use serde_json::{Value, json};

use super::{AgentCli, Setup};
use crate::card::{Approving, Card, Grant, Permission, Plan, Questions, read_file};
use crate::event::{Ask, Decision, Event, Moment, Reply, text};
use crate::waking::Waking;

/// The argument that the plugin adds to each call of our tools.
const SESSION_ARGUMENT: &str = "_session";

pub static OPENCODE: AgentCli = AgentCli {
    id: "opencode",
    name: "opencode",
    setup: Setup::Plugin { folder: "plugins", source: include_str!("opencode.js") },
    shares_its_server: true,
    read,
    is_attended: |input| input["headless"] != true,
    reply,
    waking: Waking::ByReply(|text| json!({ "say": text })),
    session_of: |call| Some(call.arguments.shift_remove(SESSION_ARGUMENT)?.as_str()?.to_owned()),
};

fn read(input: &Value) -> Option<Event> {
    let (about, project) = (&input["properties"], PathBuf::from(text(input, "directory")?));
    let racing = |card| Some(Moment::Asks(Ask { key: request_id(about)?.into(), stage: Stage::Racing, card }));
    let ended = |outcome| Some(Moment::CallEnded { key: text(about, "requestID")?.into(), outcome });
    let moment = match text(input, "type")? {
        "permission.asked" => racing(Card::Permission(permission(about, project.clone())?))?,
        "question.asked" => racing(match plan_path(input) {
            Some(path) => Card::Plan(Plan { text: read_file(&path)?, approving: Approving::Here(Vec::new()) }),
            None => Card::Questions(Questions::read(&about["questions"])?),
        })?,
        "permission.replied" => ended(fingerprint(&about["reply"]))?,
        "question.replied" | "question.rejected" => ended(fingerprint(&about["answers"]))?,
        "session.status" if about["status"]["type"] == "idle" => Moment::TurnEnded(None),
        "session.status" => Moment::TurnBegan,
        "session.deleted" if about["sessionID"] == input["session"] => Moment::Left,
        _ => return None,
    };
    let session = text(input, "session")?;
    let lane = text(about, "sessionID").filter(|own| *own != session).unwrap_or_default();
    Some(Event { session: session.into(), lane: lane.into(), project, moment })
}

/// It becomes part of a URL's path.
fn request_id(about: &Value) -> Option<&str> {
    text(about, "id").filter(|id| id.chars().all(|char| char.is_ascii_alphanumeric() || char == '_'))
}

fn permission(about: &Value, folder: PathBuf) -> Option<Permission> {
    let (kind, details) = (text(about, "permission")?, &about["metadata"]);
    let mut permission = match (kind, text(details, "command"), text(details, "diff")) {
        ("bash", Some(command), _) => Permission::to_run(command, folder).with_the_rest_of(details, &["command"]),
        ("edit", _, Some(diff)) => Permission::to_apply(text(details, "filepath")?, diff, folder),
        _ => Permission::to_use(kind, &json!({ "patterns": about["patterns"], "details": details }), folder),
    };
    let patterns: Vec<_> = about["always"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let what = match patterns[..] {
        [] => return Some(permission),
        ["*"] => format!("every use of {kind}"),
        _ => format!("{kind} for {}", patterns.join(" and ")),
    };
    let effect = format!("Allows {what} without asking, until OpenCode is restarted.");
    permission.grants.push(Grant { label: "Always allow".into(), effect });
    Some(permission)
}

/// Leaving plan mode is a question that names the plan's file.
fn plan_path(input: &Value) -> Option<PathBuf> {
    let question = text(&input["properties"]["questions"][0], "question").filter(|_| input["tool"] == "plan_exit")?;
    let (path, _) = question.strip_prefix("Plan at ")?.rsplit_once(" is complete.")?;
    Some(Path::new(text(input, "worktree")?).join(path))
}

fn reply(input: &Value, decision: &Decision) -> Option<Reply> {
    let is_permission = input["type"] == "permission.asked";
    let (body, say) = match decision {
        Decision::Allow { grant, .. } if is_permission => {
            (json!({ "reply": if grant.is_some() { "always" } else { "once" } }), "")
        }
        Decision::Refuse { reason } if is_permission => (json!({ "reply": "reject", "message": reason }), ""),
        // Any answer but "No" approves a plan, so the person's words follow as a message of their own.
        Decision::Allow { remarks, .. } => (json!({ "answers": [["Yes"]] }), remarks.as_str()),
        Decision::Refuse { reason } => (json!({ "answers": [["No"]] }), reason.as_str()),
        Decision::Answers { answers, remarks } => {
            let mut answers = answers.clone();
            answers.last_mut()?.extend((!remarks.is_empty()).then(|| format!("The user adds: {remarks}")));
            (json!({ "answers": answers }), "")
        }
    };
    let (route, field) = if is_permission { ("permission", "reply") } else { ("question", "answers") };
    let url = format!("/{route}/{}/reply", request_id(&input["properties"])?);
    let expected = Some(fingerprint(&body[field]));
    let is_refusal = matches!(decision, Decision::Refuse { .. });
    Some(Reply { json: json!({ "post": { "url": url, "body": body }, "say": say, "endsTurn": is_refusal }), expected })
}

fn fingerprint(reply: &Value) -> String {
    id::digest(reply.to_string().as_bytes(), 8)
}
