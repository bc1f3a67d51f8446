//! Names what a server's error means, and whether trying again could help.

use std::time::{Duration, SystemTime};

use agentui_base::plain_text;
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

const DETAIL_LENGTH: usize = 400;

#[derive(Debug)]
pub struct HttpError {
    pub message: String,
    /// The same request may work in a moment.
    pub is_passing: bool,
    /// The same request will never work.
    pub is_rejection: bool,
    pub retry_after: Option<Duration>,
    /// In lower case, all that the server said against a request that might pass in another form.
    pub complaint: Option<String>,
}

impl HttpError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_passing: false, is_rejection: false, retry_after: None, complaint: None }
    }

    pub fn passing(message: String) -> Self {
        Self { is_passing: true, ..Self::new(message) }
    }

    pub fn rejection(message: impl Into<String>) -> Self {
        Self { is_rejection: true, ..Self::new(message) }
    }

    pub fn filtered() -> Self {
        Self::rejection("the server's content filter stopped the reply")
    }

    /// A response that is not an event stream.
    pub fn of_response(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let complaint = body.to_lowercase();
        let json: Value = serde_json::from_str(body).unwrap_or_else(|_| body.into());
        // Gemini puts its error in a list.
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").filter(|error| !error.is_null());
        let fault = match error {
            Some(error) if status.is_success() => Self::of_error(error),
            None if status.is_success() => Self::new("the server did not answer with an event stream; check base_url"),
            _ if status.is_redirection() => {
                Self::new(format!("the server redirects (HTTP {status}); correct base_url"))
            }
            error => {
                let fault = Self::classify(Some(status.as_u16()), error.unwrap_or(json));
                // Some servers call it their own fault when a model lacks something.
                let lacks_a_feature = refuses_tools(&complaint) || complaint.contains("image input");
                let is_passing = fault.is_passing && !lacks_a_feature;
                let is_about_request = !is_passing && !matches!(status.as_u16(), 401..=403 | 429);
                Self { complaint: is_about_request.then_some(complaint), is_passing, ..fault }
            }
        };
        let retry_after = headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        Self { retry_after: retry_after.and_then(|value| parse_retry_after(value, SystemTime::now())), ..fault }
    }

    /// An error object that came under HTTP 200.
    pub fn of_error(error: &Value) -> Self {
        let status = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Self::classify(status.filter(|code| (400..600).contains(code)), error)
    }

    fn classify(status: Option<u16>, error: &Value) -> Self {
        let whole = error.to_string();
        let detail = plain_text::one_line(wording(error).unwrap_or(&whole), DETAIL_LENGTH);
        let text = whole.to_lowercase().replace('_', " ");
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        let describe = |name: &str| {
            let code = status.map(|code| format!(" (HTTP {code})")).unwrap_or_default();
            format!("{name}{code}{}{detail}", if detail.is_empty() { "" } else { ": " })
        };

        // Wording comes before status: OpenAI reports an empty account as 429, and llama.cpp an overflow as 500.
        if status == Some(402) || says(&["insufficient quota", "credit balance", "billing error"]) {
            Self::rejection(describe("no quota"))
        } else if status == Some(429) || says(&["rate limit"]) {
            Self::passing(describe("rate limited"))
        } else if status == Some(413)
            || says(&["context length", "context size", "context window", "prompt is too long"])
        {
            Self::rejection(describe("context overflow") + " (shorten the prompt, or split the conversation)")
        } else if status == Some(401) || says(&["valid api key", "api key not valid", "authentication error"]) {
            Self::rejection(describe("bad key"))
        } else if says(&["model"])
            && (status == Some(404) || says(&["not found", "does not exist", "not a valid model"]))
        {
            Self::rejection(describe("unknown model"))
        } else if status == Some(404) && !says(&["item with id"]) {
            Self::rejection(describe("nothing at this address; check base_url"))
        } else if status.map_or(says(&["overloaded", "server error", "api error"]), |code| code >= 500 || code == 408) {
            Self::passing(describe("server error"))
        } else {
            Self::new(describe("the server reported an error"))
        }
    }
}

/// As Ollama, llama.cpp, vLLM and OpenRouter say it, each with a status of its own.
pub fn refuses_tools(complaint: &str) -> bool {
    let phrases = ["does not support tools", "tools param requires", "enable-auto-tool-choice", "support tool use"];
    phrases.iter().any(|phrase| complaint.contains(phrase))
}

/// The sentence in an error, wherever its server puts that.
fn wording(error: &Value) -> Option<&str> {
    match error {
        Value::String(sentence) => Some(sentence),
        Value::Array(errors) => wording(errors.first()?),
        _ => ["message", "detail", "msg", "error"].into_iter().find_map(|field| wording(error.get(field)?)),
    }
}

fn parse_retry_after(value: &str, now: SystemTime) -> Option<Duration> {
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(httpdate::parse_http_date(value).ok()?.duration_since(now).unwrap_or_default()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = httpdate::parse_http_date("Wed, 21 Oct 2026 07:28:00 GMT").unwrap();
        for (value, seconds) in [
            ("3", Some(3)),
            ("Wed, 21 Oct 2026 07:28:09 GMT", Some(9)),
            ("Wed, 21 Oct 2026 07:00:00 GMT", Some(0)),
            ("-1", None),
            ("soon", None),
        ] {
            assert_eq!(parse_retry_after(value, now), seconds.map(Duration::from_secs), "{value}");
        }
    }
}
