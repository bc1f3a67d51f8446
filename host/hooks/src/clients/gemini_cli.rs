//! Gemini CLI. It hides its own prompt while a hook waits, and a hook can refuse but never allow.

use std::path::{Path, PathBuf};

use agentui_core::hook::Stage;
use serde_json::{Value, json};

use super::{AgentCli, Setup, Subscription};
use crate::card::{Approving, Card, Permission, Plan, Questions, read_file};
use crate::event::{Ask, Decision, Event, Moment, RAN, Reply, text};
use crate::waking::Waking;
use crate::{launcher, session_note};

/// It asks about one call at a time, and its notification does not say which.
const THE_CALL: &str = "call";

pub static GEMINI_CLI: AgentCli = AgentCli {
    id: "gemini-cli",
    name: "Gemini CLI",
    setup: Setup::Hooks {
        file: "settings.json",
        timeout_units_a_second: 1000,
        subscriptions: &[
            Subscription::brief("SessionStart"),
            Subscription::brief("BeforeAgent"),
            Subscription::patient("BeforeTool", Some("^(ask_user|exit_plan_mode)$")),
            Subscription { timeout_seconds: 10, ..Subscription::brief("Notification") },
            Subscription::brief("AfterTool"),
            Subscription::brief("AfterAgent"),
            Subscription::brief("SessionEnd"),
        ],
    },
    shares_its_server: false,
    read,
    is_attended: |_| is_interactive() != Some(false),
    reply,
    waking: Waking::Impossible,
    session_of: |call| session_note::read(call.data, &GEMINI_CLI),
};

/// `None` where the system does not tell.
fn is_interactive() -> Option<bool> {
    let gemini = launcher::find()?;
    let is_prompt = |argument: &String| matches!(argument.split('=').next(), Some("-p" | "--prompt"));
    Some(gemini.reads_a_terminal? && !gemini.arguments.iter().any(is_prompt))
}

fn read(input: &Value) -> Option<Event> {
    let ask = |stage, card| Moment::Asks(Ask { key: THE_CALL.into(), stage, card });
    let moment = match (text(input, "hook_event_name")?, text(input, "tool_name")) {
        ("SessionStart", _) => Moment::Opened { is_resumed: false },
        ("BeforeAgent", _) => Moment::TurnBegan,
        // A headless run does not have this tool.
        ("BeforeTool", Some("ask_user")) => ask(Stage::Held, Card::Questions(questions(input)?)),
        ("BeforeTool", Some("exit_plan_mode")) => {
            let stage = if is_interactive().is_some() { Stage::Held } else { Stage::InTerminal };
            ask(stage, Card::Plan(Plan { text: plan(&input["tool_input"])?, approving: Approving::InTerminal }))
        }
        ("Notification", _) if input["notification_type"] == "ToolPermission" => {
            ask(Stage::InTerminal, Card::Permission(permission(&input["details"], text(input, "cwd")?.into())?))
        }
        ("AfterTool", _) => Moment::CallEnded { key: THE_CALL.into(), outcome: RAN.into() },
        ("AfterAgent", _) => Moment::TurnEnded(None),
        ("SessionEnd", _) => Moment::Left,
        _ => return None,
    };
    Event::of_hook(input, moment)
}

fn questions(input: &Value) -> Option<Questions> {
    Questions::read(&input["tool_input"]["questions"])
}

/// The hook runs before Gemini CLI has checked the name, so only a file in its folder for plans is shown.
fn plan(arguments: &Value) -> Option<String> {
    let name = Path::new(text(arguments, "plan_filename").or(text(arguments, "plan_path"))?).file_name()?;
    read_file(&Path::new(&std::env::var_os("GEMINI_PLANS_DIR")?).join(name))
}

fn permission(details: &Value, folder: PathBuf) -> Option<Permission> {
    Some(match text(details, "type")? {
        // These already have a card.
        "ask_user" | "exit_plan_mode" => return None,
        "exec" => Permission::to_run(text(details, "command")?, folder),
        "edit" => Permission::to_apply(text(details, "filePath")?, text(details, "fileDiff")?, folder),
        kind => Permission::to_use(text(details, "toolDisplayName").unwrap_or(kind), details, folder),
    })
}

fn reply(input: &Value, decision: &Decision) -> Option<Reply> {
    let reason = match decision {
        Decision::Answers { answers, remarks } => questions(input)?.as_refusal(answers, remarks),
        Decision::Refuse { reason } => reason.clone(),
        Decision::Allow { .. } => return None,
    };
    Some(Reply { json: json!({ "decision": "deny", "reason": reason }), expected: None })
}
