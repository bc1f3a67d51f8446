//! JSON-RPC lines on stdio. Unlike rmcp's own transport it replies to a line that it cannot take, and says why.

mod outline;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Arc, Mutex};

use agentui_base::sync::lock;
use agentui_core::limits;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use outline::Outline;

/// Room for the most text and the most images that one call may hold, as base 64.
const LONGEST_LINE: usize = 96 * 1024 * 1024;
/// Once parsed, a value of a few bytes takes hundreds.
const MOST_VALUES: usize = 500_000;

pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
    ended: CancellationToken,
}

#[derive(Clone)]
struct Output(Arc<Mutex<File>>);

impl Output {
    fn send(&self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        lock(&self.0).write_all(&line)
    }
}

impl Stdio {
    pub fn new(input: File, output: File) -> Self {
        let (sender, incoming) = mpsc::channel(16);
        let (output, ended) = (Output(Arc::new(Mutex::new(output))), CancellationToken::new());
        let (replies, on_end) = (output.clone(), ended.clone().drop_guard());
        std::thread::spawn(move || {
            let _on_end = on_end;
            let mut input = BufReader::with_capacity(64 * 1024, input);
            while let Ok(Some(line)) = next_line(&mut input) {
                let is_open = match line {
                    Line::Message(message) => sender.blocking_send(*message).is_ok(),
                    Line::Refused(reply) => replies.send(&reply).is_ok(),
                    Line::Ignored => true,
                };
                if !is_open {
                    break;
                }
            }
        });
        Self { incoming, output, ended }
    }

    /// Fires when the client closes stdin.
    pub fn ended(&self) -> CancellationToken {
        self.ended.clone()
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.output.send(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Line {
    Message(Box<ClientJsonRpcMessage>),
    Refused(Value),
    Ignored,
}

/// Enough of a message to address a reply. Skipping the rest has no depth limit and keeps none of it.
#[derive(Default, Deserialize)]
struct Heading {
    id: Option<RequestId>,
    method: Option<String>,
}

fn next_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    if input.take(LONGEST_LINE as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if line.len() > MOST_VALUES
        && let Some(refusal) = refuse_if_too_large(&line, input)?
    {
        return Ok(Some(refusal));
    }
    let line = line.trim_ascii();
    Ok(Some(match serde_json::from_slice(line) {
        Ok(message) => Line::Message(message),
        Err(_) if line.is_empty() => Line::Ignored,
        Err(_) if Outline::of(line).deepest > limits::JSON_DEPTH => {
            refuse(serde_json::from_slice(line), &limits::too_deep())
        }
        Err(error) => refuse(serde_json::from_slice(line), &format!("the message cannot be read: {error}")),
    }))
}

/// Reads past the rest of the line, if `start` is not all of it.
fn refuse_if_too_large(start: &[u8], input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut outline = Outline::of(start);
    let is_too_long = start.len() == LONGEST_LINE && !start.ends_with(b"\n");
    let mut piece = Vec::new();
    while is_too_long && !piece.ends_with(b"\n") {
        piece.clear();
        if input.take(64 * 1024).read_until(b'\n', &mut piece)? == 0 {
            break;
        }
        outline.read(&piece);
    }
    let why = if outline.values > MOST_VALUES {
        format!("the JSON is too large; the limit is {MOST_VALUES} values")
    } else if is_too_long || outline.outermost().is_none() {
        let (text, image) = (limits::megabytes(limits::CALL_TEXT_BYTES), limits::megabytes(limits::IMAGE_BYTES));
        format!("the message is too large; the limit is {text} of text a call, and {image} an image")
    } else {
        return Ok(None);
    };
    let heading = outline.outermost().and_then(|text| serde_json::from_slice(text).ok());
    Ok(Some(refuse(Ok(heading.unwrap_or_default()), &why)))
}

fn refuse(heading: serde_json::Result<Heading>, why: &str) -> Line {
    let error = |id, code: i32, message: &str| json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } });
    Line::Refused(match heading {
        Err(fault) if !fault.is_data() => error(None, -32700, &format!("the line is not JSON: {fault}")),
        Err(_) => error(None, -32600, why),
        Ok(Heading { id: None, method: Some(_) }) => return Line::Ignored,
        Ok(Heading { id, method }) if method.as_deref() == Some("tools/call") => {
            let content = json!([{ "type": "text", "text": format!("Refused, and nothing was changed: {why}") }]);
            json!({ "jsonrpc": "2.0", "id": id, "result": { "resultType": "complete", "isError": true, "content": content } })
        }
        Ok(Heading { id, .. }) => error(id, -32600, why),
    })
}
