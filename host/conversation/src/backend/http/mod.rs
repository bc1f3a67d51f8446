//! Models behind HTTP: sending, retrying and reading server-sent events. Each format has a file of its own.

mod anthropic;
mod error;
mod openai;

use std::io;
use std::net::IpAddr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Client, RequestBuilder, Response, Url};
use serde_json::{Value, json};
use sse_stream::SseByteStream;

use super::{BackendError, Completion};
use crate::asking::{CallResult, OfferedTool};
use crate::reply::Reply;
use crate::turn::Action;
use error::HttpError;

pub use anthropic::Anthropic;
pub use openai::OpenAi;

const RETRY_WAITS: [Duration; 3] = [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const EVENT_LIMIT: usize = 8 << 20;
const ERROR_BODY_LIMIT: usize = 64 << 10;

pub struct Endpoint {
    base_url: Url,
    key: Option<String>,
}

/// One API's request and events.
pub trait Format: Sync {
    /// What a stream has told so far.
    type Progress: Default + Send;

    /// Appended to the base URL.
    const PATH: &[&str];

    fn authorize(request: RequestBuilder, key: Option<&str>) -> RequestBuilder;

    fn tool(tool: OfferedTool) -> Value;

    /// The messages that hold what the model said, its calls and their results.
    fn exchange(said: String, results: Vec<CallResult>) -> Vec<Value>;

    /// Takes one event's data, and gives the end of the stream if this is it.
    fn read(progress: &mut Self::Progress, data: &str, reply: &impl Sink) -> Result<Option<End>, HttpError>;
}

/// Where a stream's text goes as it is read.
pub trait Sink {
    fn text(&self, chunk: &str);

    /// Counts bytes that are held on to until the stream ends.
    fn receive(&self, bytes: usize);

    /// The server is working, though it has nothing to show.
    fn activity(&self);
}

impl Sink for Reply {
    fn text(&self, chunk: &str) {
        Reply::text(self, chunk);
    }

    fn receive(&self, bytes: usize) {
        Reply::receive(self, bytes);
    }

    fn activity(&self) {
        Reply::activity(self);
    }
}

pub struct End {
    pub ending: Completion,
    pub actions: Vec<Action>,
}

impl Endpoint {
    pub fn new(base_url: &Url, key: Option<String>) -> Self {
        Self { base_url: base_url.clone(), key }
    }

    /// Without the query, where some services take a key.
    fn address(&self) -> String {
        format!("{}{}", self.base_url.origin().ascii_serialization(), self.base_url.path().trim_end_matches('/'))
    }

    /// One request, and another each time that the person has answered the model's questions.
    async fn stream<F: Format>(&self, mut body: Value, reply: &Reply) -> Result<Completion, BackendError> {
        if reply.inquirer().is_some() {
            body["tools"] = json!([F::tool(OfferedTool::ask())]);
        }
        loop {
            let End { ending, mut actions } = tokio::select! {
                biased;
                () = reply.stopped() => return Ok(Completion::Stopped),
                end = self.send_with_retries::<F>(&body, reply) => end?,
            };
            if actions.is_empty() {
                return Ok(ending);
            }
            let Some(inquirer) = reply.inquirer().filter(|_| actions.iter().all(OfferedTool::is_called_by)) else {
                actions.retain(|action| reply.inquirer().is_none() || !OfferedTool::is_called_by(action));
                reply.request(actions).await;
                return Ok(Completion::Stopped);
            };
            let said = reply.end_passage();
            let mut results = Vec::new();
            for action in actions {
                let Some(result) = inquirer.carry_out(action, reply).await? else { return Ok(Completion::Stopped) };
                results.push(result);
            }
            if let Some(messages) = body["messages"].as_array_mut() {
                messages.extend(F::exchange(said, results));
            }
        }
    }

    async fn send_with_retries<F: Format>(&self, body: &Value, reply: &Reply) -> Result<End, BackendError> {
        let client =
            self.client().map_err(|error| BackendError::new(format!("cannot set up HTTP: {}", cause(&error))))?;
        let mut url = self.base_url.clone();
        url.path_segments_mut().expect("an HTTP address has a path").pop_if_empty().extend(F::PATH);
        let mut waits = RETRY_WAITS.into_iter().zip(1..);
        loop {
            let request = client.post(url.clone()).header(ACCEPT, "text/event-stream").json(body);
            let fault = match self.send::<F>(F::authorize(request, self.key.as_deref()), reply).await {
                Ok(end) => return Ok(end),
                Err(fault) => fault,
            };
            let message = self.without_key(&fault.message);
            let Some((usual_wait, attempt)) = waits.next().filter(|_| fault.is_passing && !reply.has_text()) else {
                return Err(BackendError { message, rejected: fault.is_rejection });
            };
            let wait = fault.retry_after.unwrap_or(usual_wait);
            let seconds = wait.as_secs_f32();
            if wait > LONGEST_RETRY_WAIT {
                return Err(BackendError::new(format!("{message}; the server asks to wait {seconds:.0} s")));
            }
            reply.notice(&format!("{message}; retry {attempt} of {} in {seconds:.1} s", RETRY_WAITS.len()));
            reply.expect_silence(wait);
            tokio::time::sleep(wait).await;
        }
    }

    fn client(&self) -> reqwest::Result<Client> {
        agentui_base::tls::install_provider();
        // A redirect would carry the key to another server.
        let mut builder = Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .user_agent(concat!("agentui/", env!("CARGO_PKG_VERSION")));
        if self.base_url.scheme() == "http" {
            // Loading the system's certificates takes longer than a short reply.
            builder = builder.tls_certs_only([]);
        }
        let host = self.base_url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
            builder = builder.no_proxy();
        }
        builder.build()
    }

    async fn send<F: Format>(&self, request: RequestBuilder, reply: &Reply) -> Result<End, HttpError> {
        let unreachable = |error| HttpError::passing(format!("cannot reach {}: {}", self.address(), cause(&error)));
        let response = request.send().await.map_err(unreachable)?;
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_document = content_type.is_some_and(|kind| kind.contains("/json") || kind.contains("/html"));
        if response.status().is_success() && !is_document {
            return read_events::<F>(response, reply).await;
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Err(HttpError::of_response(status, &headers, &self.without_key(&read_error_body(response).await)))
    }

    /// Servers quote a key that they reject, and errors are saved.
    fn without_key(&self, text: &str) -> String {
        // Local servers are given placeholders such as "x", which are no secret and occur in any sentence.
        match self.key.as_deref().filter(|key| key.len() >= 8) {
            Some(key) => text.replace(key, "[key]"),
            None => text.to_owned(),
        }
    }
}

async fn read_events<F: Format>(response: Response, reply: &Reply) -> Result<End, HttpError> {
    let since_event = AtomicUsize::new(0);
    let bytes = response.bytes_stream().map(|chunk| {
        let chunk = chunk.map_err(io::Error::other)?;
        if since_event.fetch_add(chunk.len(), Relaxed) > EVENT_LIMIT {
            return Err(io::Error::other(format!("an event is over the limit of {} MiB", EVENT_LIMIT >> 20)));
        }
        Ok(chunk)
    });
    // Some servers close without the blank line that ends their last event.
    let mut events = std::pin::pin!(SseByteStream::new(bytes.chain(stream::iter([Ok("\n\n".into())]))));
    let mut progress = F::Progress::default();
    while let Some(event) = events.next().await {
        since_event.store(0, Relaxed);
        let event = event.map_err(|error| HttpError::new(format!("the stream broke off: {}", cause(&error))))?;
        let data = event.data.as_deref().unwrap_or_default().trim();
        let is_keepalive = data.is_empty() || data.starts_with(':');
        if !is_keepalive && let Some(end) = F::read(&mut progress, data, reply)? {
            return Ok(end);
        }
    }
    Err(HttpError::new("the stream ended before the reply was complete"))
}

async fn read_error_body(mut response: Response) -> String {
    let mut body = Vec::new();
    while body.len() < ERROR_BODY_LIMIT
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    String::from_utf8_lossy(&body).into_owned()
}

/// The innermost error, which says what happened. The outer ones only repeat the address.
fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

fn parse_event<T: serde::de::DeserializeOwned>(data: &str) -> Result<T, HttpError> {
    serde_json::from_str(data).map_err(|error| HttpError::new(format!("the server sent a malformed event: {error}")))
}
