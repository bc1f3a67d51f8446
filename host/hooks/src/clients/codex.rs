//! Codex. It hides its own prompt while a hook waits, and a hook cannot give it a lasting grant.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use agentui_core::hook::Stage;
use serde_json::{Value, json};

use super::claude_code::{permission_reply, refusal};
use super::{AgentCli, Setup, Subscription};
use crate::card::{Approving, Card, Permission, Plan, Questions};
use crate::event::{Ask, Decision, Event, Moment, RAN, Reply, call_key, text};
use crate::launcher;
use crate::waking::Waking;

const QUESTION_TOOL: &str = "request_user_input";
/// A plan is among the last things in a transcript, which can be very long.
const TAIL_BYTES: u64 = 1024 * 1024;

pub static CODEX: AgentCli = AgentCli {
    id: "codex",
    name: "Codex",
    setup: Setup::Hooks {
        file: "hooks.json",
        timeout_units_a_second: 1,
        subscriptions: &[
            Subscription::brief("UserPromptSubmit"),
            Subscription::patient("PreToolUse", Some(QUESTION_TOOL)),
            Subscription::patient("PermissionRequest", None),
            Subscription::brief("PostToolUse"),
            Subscription::patient("Stop", None),
            Subscription::brief("Interrupt"),
            Subscription::brief("SessionEnd"),
        ],
    },
    shares_its_server: true,
    read,
    is_attended,
    reply,
    waking: Waking::ByCommand(queue),
    session_of: |call| Some(call.meta.get("threadId")?.as_str()?.to_owned()),
};

fn queue(thread: &str, message: &str) -> Vec<String> {
    vec!["codex".into(), "queue".into(), format!("--thread={thread}"), format!("--message={message}")]
}

fn transcript(input: &Value) -> Option<File> {
    File::open(text(input, "transcript_path").filter(|path| Path::new(path).is_file())?).ok()
}

/// The transcript says how the conversation began. Only the process shows that `codex exec` has resumed it.
fn is_attended(input: &Value) -> bool {
    let opening = transcript(input).and_then(|file| BufReader::new(file.take(TAIL_BYTES)).lines().next()?.ok());
    let opening: Option<Value> = opening.and_then(|line| serde_json::from_str(&line).ok());
    let is_exec = |argument: &String| argument == "exec" || argument == "e";
    opening.is_some_and(|opening| opening["payload"]["originator"] != "codex_exec")
        && !launcher::find().is_some_and(|codex| codex.arguments.iter().any(is_exec))
}

fn read(input: &Value) -> Option<Event> {
    let held = |card| Some(Moment::Asks(Ask { key: call_key(input)?, stage: Stage::Held, card }));
    let moment = match text(input, "hook_event_name")? {
        "UserPromptSubmit" => Moment::TurnBegan,
        "PreToolUse" if input["tool_name"] == QUESTION_TOOL => held(Card::Questions(questions(input)?))?,
        "PermissionRequest" => held(Card::Permission(permission(input)?))?,
        "PostToolUse" => Moment::CallEnded { key: call_key(input)?, outcome: RAN.into() },
        "Stop" => Moment::TurnEnded(plan(input).map(|text| {
            let card = Card::Plan(Plan { text, approving: Approving::InTerminal });
            Ask { key: "plan".into(), stage: Stage::Held, card }
        })),
        "Interrupt" => Moment::TurnEnded(None),
        "SessionEnd" => Moment::Left,
        _ => return None,
    };
    Event::of_hook(input, moment)
}

fn questions(input: &Value) -> Option<Questions> {
    Questions::read(&input["tool_input"]["questions"])
}

fn permission(input: &Value) -> Option<Permission> {
    let (tool, folder) = (text(input, "tool_name")?, text(input, "cwd")?.into());
    let arguments = input.get("tool_input")?;
    let permission = match (tool, text(arguments, "command")) {
        ("Bash", Some(command)) => Permission::to_run(command, folder),
        ("apply_patch", Some(patch)) => {
            let headers = patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(" File: "));
            Permission::to_patch(&headers.map(|(_, path)| path).collect::<Vec<_>>().join(", "), patch, folder)
        }
        _ => return Some(Permission::to_use(tool, arguments, folder)),
    };
    Some(permission.with_the_rest_of(arguments, &["command"]))
}

/// The plan that this turn's last reply proposed.
fn plan(input: &Value) -> Option<String> {
    let mut file = transcript(input)?;
    let start = file.metadata().ok()?.len().saturating_sub(TAIL_BYTES);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut tail)).ok()?;
    let tail = String::from_utf8_lossy(&tail);
    // Asking for changes continues the turn, so a plan from before that request has been dealt with.
    let latest = tail.lines().rev().take_while(|line| !line.contains(r#""type":"HookPrompt""#));
    latest.filter(|line| line.contains(r#""type":"Plan""#)).find_map(|line| {
        let entry: Value = serde_json::from_str(line).ok()?;
        let (payload, item) = (&entry["payload"], &entry["payload"]["item"]);
        let is_this_turns = item["type"] == "Plan" && payload["turn_id"] == input["turn_id"];
        text(item, "text").filter(|_| is_this_turns).map(str::to_owned)
    })
}

fn reply(input: &Value, decision: &Decision) -> Option<Reply> {
    let json = match (text(input, "hook_event_name")?, decision) {
        ("PermissionRequest", Decision::Allow { .. }) => permission_reply(json!({ "behavior": "allow" })),
        ("PermissionRequest", Decision::Refuse { reason }) => return Some(refusal(reason)),
        ("PreToolUse", Decision::Answers { answers, remarks }) => json!({
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": questions(input)?.as_refusal(answers, remarks),
            },
        }),
        ("Stop", Decision::Refuse { reason }) => json!({ "decision": "block", "reason": reason }),
        _ => return None,
    };
    Some(Reply { json, expected: None })
}
