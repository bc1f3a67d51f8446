//! One server: sending it a request, retrying, and reading its server-sent events.

use std::io;
use std::net::IpAddr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap};
use reqwest::{Client, RequestBuilder, Response, Url};
use serde_json::Value;
use sse_stream::SseByteStream;

use super::error::HttpError;
use super::format::{End, Flow, Format};
use crate::reply::Reply;

const RETRY_WAITS: [Duration; 3] = [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a reply that is whole waits for its count of tokens.
const USAGE_DEADLINE: Duration = Duration::from_millis(500);
const EVENT_LIMIT: usize = 8 << 20;
const ERROR_BODY_LIMIT: usize = 64 << 10;

pub struct Endpoint {
    pub base_url: Url,
    pub key: Option<String>,
    pub headers: HeaderMap,
    /// Whatever else in a request may be a key.
    pub secrets: Vec<String>,
}

impl Endpoint {
    pub(super) async fn send_with_retries<F: Format>(&self, body: &Value, reply: &Reply) -> Result<End, HttpError> {
        let client = self.client().map_err(|error| HttpError::new(format!("cannot set up HTTP: {}", cause(&error))))?;
        let mut url = self.base_url.clone();
        url.path_segments_mut().expect("an HTTP address has a path").pop_if_empty().extend(F::PATH);
        let mut waits = RETRY_WAITS.into_iter().zip(1..);
        loop {
            let request = client.post(url.clone()).header(ACCEPT, "text/event-stream").json(body);
            let request = F::authorize(request, self.key.as_deref()).headers(self.headers.clone());
            let fault = match self.send::<F>(request, reply).await {
                Ok(end) => return Ok(end),
                Err(fault) => HttpError { message: self.without_secrets(&fault.message), ..fault },
            };
            let Some((usual_wait, attempt)) = waits.next().filter(|_| fault.is_passing && !reply.has_text()) else {
                return Err(fault);
            };
            let (message, wait) = (fault.message, fault.retry_after.unwrap_or(usual_wait));
            let seconds = wait.as_secs_f32();
            if wait > LONGEST_RETRY_WAIT {
                return Err(HttpError::new(format!("{message}; the server asks to wait {seconds:.0} s")));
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
        let unreachable =
            |error| HttpError::passing(format!("cannot reach {}: {}", address(&self.base_url), cause(&error)));
        let response = request.send().await.map_err(unreachable)?;
        let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_document = content_type.is_some_and(|kind| kind.contains("/json") || kind.contains("/html"));
        if response.status().is_success() && !is_document {
            return read_events::<F>(response, reply).await;
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Err(HttpError::of_response(status, &headers, &self.without_secrets(&read_error_body(response).await)))
    }

    /// Servers quote a key that they reject, and errors are saved.
    fn without_secrets(&self, text: &str) -> String {
        // Local servers are given placeholders such as "x", which are no secret and occur in any sentence.
        let secrets = self.key.iter().chain(&self.secrets).filter(|secret| secret.len() >= 8);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[key]"))
    }
}

/// Without the query, where some services take a key.
pub fn address(base_url: &Url) -> String {
    format!("{}{}", base_url.origin().ascii_serialization(), base_url.path().trim_end_matches('/'))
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
    let mut format = F::default();
    let mut read_event = |event: sse_stream::Sse| {
        since_event.store(0, Relaxed);
        let data = event.data.as_deref().unwrap_or_default().trim();
        let is_keepalive = data.is_empty() || data.starts_with(':');
        if is_keepalive { Ok(Flow::More) } else { format.read(data, reply) }
    };
    let mut flow = Flow::More;
    while flow == Flow::More {
        let event =
            events.next().await.ok_or_else(|| HttpError::new("the stream ended before the reply was complete"))?;
        flow = read_event(event.map_err(|error| HttpError::new(format!("the stream broke off: {}", cause(&error))))?)?;
    }
    if flow == Flow::Whole {
        // Nothing that goes wrong now can spoil the reply.
        let rest = async {
            while let Some(Ok(event)) = events.next().await
                && read_event(event).is_ok_and(|flow| flow != Flow::Over)
            {}
        };
        tokio::time::timeout(USAGE_DEADLINE, rest).await.ok();
    }
    Ok(format.finish(reply))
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
