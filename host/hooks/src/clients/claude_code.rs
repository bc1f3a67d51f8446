//! Claude Code. It shows its own prompt while the hook waits, and takes whichever answer comes first.

use std::path::{Path, PathBuf};

use agentui_base::id;
use agentui_core::hook::Stage;
use serde_json::{Map, Value, json};

use super::{AgentCli, Setup, Subscription};
use crate::card::{Approving, Card, Grant, Permission, Plan, Questions, read_file};
use crate::event::{Ask, Decision, Event, Moment, RAN, Reply, call_key, text};
use crate::session_note;
use crate::waking::Waking;

const PLAN_TOOL: &str = "ExitPlanMode";
const QUESTION_TOOL: &str = "AskUserQuestion";
/// A release that does not know `asyncRewake` must still not wait for the hook.
const IN_BACKGROUND: &[&str] = &["async", "asyncRewake"];

pub static CLAUDE_CODE: AgentCli = AgentCli {
    id: "claude-code",
    name: "Claude Code",
    setup: Setup::Hooks {
        file: "settings.json",
        timeout_units_a_second: 1,
        subscriptions: &[
            Subscription { flags: IN_BACKGROUND, ..Subscription::patient("SessionStart", None) },
            Subscription::brief("UserPromptSubmit"),
            Subscription::patient("PermissionRequest", None),
            Subscription::brief("PostToolUse"),
            Subscription::brief("PostToolUseFailure"),
            Subscription { flags: IN_BACKGROUND, ..Subscription::patient("Stop", None) },
            Subscription::brief("SessionEnd"),
        ],
    },
    shares_its_server: false,
    read,
    is_attended,
    reply,
    waking: Waking::ByAlarm,
    // The variable is fixed when the server starts, so it is out of date after `/clear`.
    session_of: |call| session_note::read(call.data, &CLAUDE_CODE).or_else(|| variable("CLAUDE_CODE_SESSION_ID")),
};

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_attended(_: &Value) -> bool {
    match variable("CLAUDE_CODE_SESSION_ATTENDED") {
        Some(attended) => attended != "0",
        None => !variable("CLAUDE_CODE_ENTRYPOINT").is_some_and(|entry| entry.starts_with("sdk")),
    }
}

fn read(input: &Value) -> Option<Event> {
    let key = || if input["tool_name"] == PLAN_TOOL { Some(PLAN_TOOL.to_owned()) } else { call_key(input) };
    let moment = match text(input, "hook_event_name")? {
        "SessionStart" => Moment::Opened { is_resumed: input["source"] == "resume" },
        "UserPromptSubmit" => Moment::TurnBegan,
        "PermissionRequest" => Moment::Asks(Ask { key: key()?, stage: Stage::Racing, card: card(input)? }),
        "PostToolUse" if input["tool_name"] == QUESTION_TOOL => {
            Moment::CallEnded { key: key()?, outcome: fingerprint(&input["tool_response"]["answers"]) }
        }
        "PostToolUse" | "PostToolUseFailure" => Moment::CallEnded { key: key()?, outcome: RAN.into() },
        "Stop" => Moment::TurnEnded(None),
        "SessionEnd" => Moment::Left,
        _ => return None,
    };
    let event = Event::of_hook(input, moment)?;
    // `cwd` follows the agent into subfolders.
    Some(Event { project: variable("CLAUDE_PROJECT_DIR").map_or(event.project, PathBuf::from), ..event })
}

fn card(input: &Value) -> Option<Card> {
    let arguments = input.get("tool_input").filter(|arguments| arguments.is_object())?;
    let grants = || offered_grants(input).into_iter().map(|(grant, _)| grant).collect();
    Some(match text(input, "tool_name")? {
        PLAN_TOOL => Card::Plan(Plan { text: text(arguments, "plan")?.into(), approving: Approving::Here(grants()) }),
        QUESTION_TOOL => Card::Questions(Questions::read(&arguments["questions"])?),
        tool => {
            let folder = Path::new(text(input, "cwd")?);
            let mut permission = command_or_edit(tool, arguments, folder)
                .unwrap_or_else(|| Permission::to_use(tool, arguments, folder.into()));
            permission.grants = grants();
            Card::Permission(permission)
        }
    })
}

fn command_or_edit(tool: &str, arguments: &Value, folder: &Path) -> Option<Permission> {
    if tool == "Bash" {
        let permission = Permission::to_run(text(arguments, "command")?, folder.into());
        return Some(permission.with_the_rest_of(arguments, &["command"]));
    }
    let path = text(arguments, "file_path").filter(|_| matches!(tool, "Write" | "Edit"))?;
    let file = folder.join(path);
    let before = if file.exists() { read_file(&file)? } else { String::new() };
    let after = if tool == "Write" {
        arguments["content"].as_str()?.to_owned()
    } else {
        let old = text(arguments, "old_string").filter(|old| before.contains(old))?;
        let times = if arguments["replace_all"] == true { usize::MAX } else { 1 };
        before.replacen(old, arguments["new_string"].as_str()?, times)
    };
    let shown = ["file_path", "content", "old_string", "new_string", "replace_all"];
    Some(Permission::to_edit(path, before, after, folder.into()).with_the_rest_of(arguments, &shown))
}

/// Each with the update that makes it. A suggestion that cannot be put into words is not offered.
fn offered_grants(input: &Value) -> Vec<(Grant, Value)> {
    if input["tool_name"] == PLAN_TOOL {
        let update = json!({ "type": "setMode", "mode": "acceptEdits", "destination": "session" });
        let grant = describe(&update).map(|grant| Grant { label: "Approve, and allow all edits".into(), ..grant });
        return grant.map(|grant| (grant, update)).into_iter().collect();
    }
    let suggestions = input["permission_suggestions"].as_array().into_iter().flatten();
    suggestions.filter_map(|update| Some((describe(update)?, update.clone()))).collect()
}

fn describe(update: &Value) -> Option<Grant> {
    let reach = match text(update, "destination")? {
        "session" => "for the rest of this session",
        "localSettings" => "from now on in this project, for you",
        "projectSettings" => "from now on in this project, for everyone who shares its settings",
        "userSettings" => "from now on in all your projects",
        _ => return None,
    };
    let listed = |field: &str, name: fn(&Value) -> Option<String>| {
        Some(update[field].as_array()?.iter().map(name).collect::<Option<Vec<_>>>()?.join(" and "))
    };
    let (label, what) = match text(update, "type")? {
        "addRules" if update["behavior"] == "allow" => ("Always allow", listed("rules", rule)?),
        "addDirectories" => {
            let folders = listed("directories", |folder| folder.as_str().map(str::to_owned))?;
            ("Always allow this folder", format!("working in {folders}"))
        }
        "setMode" if update["mode"] == "acceptEdits" => {
            ("Allow all edits", "file edits and common file commands in its working folders".to_owned())
        }
        _ => return None,
    };
    Some(Grant { label: label.into(), effect: format!("Allows {what} without asking, {reach}.") })
}

fn rule(rule: &Value) -> Option<String> {
    let tool = text(rule, "toolName")?;
    Some(
        text(rule, "ruleContent")
            .map_or_else(|| format!("every use of {tool}"), |content| format!("{tool}({content})")),
    )
}

fn reply(input: &Value, decision: &Decision) -> Option<Reply> {
    let mut arguments = input["tool_input"].clone();
    let mut verdict = json!({ "behavior": "allow" });
    let expected = match decision {
        Decision::Refuse { reason } => return Some(refusal(reason)),
        Decision::Allow { grant, remarks } => {
            if let Some(place) = grant {
                verdict["updatedPermissions"] = json!([offered_grants(input).get(*place)?.1]);
            }
            // A plan's approval is ignored without its input. The plan's text is also the only way to send notes.
            if input["tool_name"] == PLAN_TOOL {
                if !remarks.is_empty() {
                    let plan = text(&arguments, "plan")?.trim_end();
                    arguments["plan"] = format!("{plan}\n\n## The user's notes on this plan\n\n{remarks}\n").into();
                }
                verdict["updatedInput"] = arguments;
            }
            RAN.to_owned()
        }
        Decision::Answers { answers, remarks } => {
            let questions = Questions::read(&arguments["questions"])?;
            let pairs =
                questions.texts().zip(answers).map(|(text, answer)| (text.to_owned(), answer.join(", ").into()));
            arguments["answers"] = pairs.collect::<Map<_, _>>().into();
            if !remarks.is_empty() {
                arguments["annotations"] = json!({ questions.texts().last()?: { "notes": remarks } });
            }
            let expected = fingerprint(&arguments["answers"]);
            verdict["updatedInput"] = arguments;
            expected
        }
    };
    Some(Reply { json: permission_reply(verdict), expected: Some(expected) })
}

/// Codex takes this too.
pub(super) fn permission_reply(verdict: Value) -> Value {
    json!({ "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": verdict } })
}

pub(super) fn refusal(reason: &str) -> Reply {
    Reply { json: permission_reply(json!({ "behavior": "deny", "message": reason })), expected: None }
}

fn fingerprint(answers: &Value) -> String {
    let mut answers = answers.clone();
    answers.sort_all_objects();
    id::digest(answers.to_string().as_bytes(), 8)
}
