//! The modes in which this executable starts itself. They come before argument parsing.

mod pty;

use std::process::ExitCode;

use agentui_base::{Channel, runtime, worker};
use agentui_conversation::backend::command;
use agentui_hub::Bundle;
use agentui_page::PAGE;

/// Runs the worker that this process was started as, if any.
pub fn dispatch(channel: Channel) -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    let outcome = match arguments.next()?.to_str()? {
        worker::HUB => {
            runtime::block_on(agentui_hub::run(channel, Bundle { version: PAGE.version, files: PAGE.files }))
        }
        worker::BROWSER => agentui_client::browser::launch(arguments.next()?.to_str()?),
        #[cfg(feature = "computed")]
        worker::COMPUTED => return Some(agentui_evidence::computed::serve()),
        worker::DIAGRAM => return Some(agentui_render::diagram::serve()),
        command::WORKER_ARGUMENT => return Some(pty::run()),
        _ => return None,
    };
    let code = if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    worker::report(outcome);
    Some(code)
}
