//! Uses a server as an agent would: starts it, asks a question, loads the page, and closes the question.

use std::process::Command;
use std::time::Duration;

use agentui_base::tls;
use anyhow::{Context, ensure};
use reqwest::{StatusCode, Url};
use serde_json::{Value, json};

use super::connection::Connection;

const NEEDED_TOOLS: [&str; 3] = ["ui_ask", "ui_wait", "ui_close"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Start,
    Initialize,
    ListTools,
    Ask,
    LoadPage,
    Close,
    Exit,
}

impl Stage {
    pub fn failure(self) -> &'static str {
        match self {
            Self::Start => "it did not start",
            Self::Initialize => "`initialize` failed",
            Self::ListTools => "`tools/list` failed",
            Self::Ask => "`ui_ask` failed",
            Self::LoadPage => "the question's page did not load",
            Self::Close => "`ui_close` failed",
            Self::Exit => "it did not stop cleanly when its input closed",
        }
    }

    fn failed(self) -> impl FnOnce(anyhow::Error) -> ProbeFailure {
        move |error| ProbeFailure { stage: self, cause: format!("{error:#}") }
    }
}

#[derive(Debug)]
pub struct ProbeFailure {
    pub stage: Stage,
    pub cause: String,
}

/// Gives the origin that served the question. Each step has `deadline` to itself.
pub async fn run(server: Command, deadline: Duration) -> Result<String, ProbeFailure> {
    let mut connection = Connection::start(server, deadline).map_err(Stage::Start.failed())?;
    converse(&mut connection, deadline).await.map_err(|mut failure| {
        let last_words = connection.last_words();
        if !last_words.is_empty() {
            failure.cause += &format!("; its stderr ends: {last_words}");
        }
        failure
    })
}

async fn converse(connection: &mut Connection, deadline: Duration) -> Result<String, ProbeFailure> {
    initialize(connection).await.map_err(Stage::Initialize.failed())?;
    check_tools(connection).await.map_err(Stage::ListTools.failed())?;
    let (session_id, url) = ask(connection).await.map_err(Stage::Ask.failed())?;
    let page = load_page(&url, deadline).await;
    // Whether or not the page loaded, the question must not stay in the person's inbox.
    let closed = close(connection, &session_id).await;
    let origin = page.map_err(Stage::LoadPage.failed())?;
    closed.map_err(Stage::Close.failed())?;
    connection.hang_up().await.map_err(Stage::Exit.failed())?;
    Ok(origin)
}

async fn initialize(connection: &mut Connection) -> anyhow::Result<()> {
    let client = json!({"name": "agentui-doctor", "version": env!("CARGO_PKG_VERSION")});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let result = connection.request("initialize", params).await?;
    ensure!(result["capabilities"]["tools"].is_object(), "it offers no tools");
    connection.notify("notifications/initialized").await
}

async fn check_tools(connection: &mut Connection) -> anyhow::Result<()> {
    let result = connection.request("tools/list", json!({})).await?;
    let tools = result["tools"].as_array().context("the reply has no list of tools")?;
    for needed in NEEDED_TOOLS {
        ensure!(tools.iter().any(|tool| tool["name"] == needed), "`{needed}` is not listed");
    }
    Ok(())
}

async fn ask(connection: &mut Connection) -> anyhow::Result<(String, String)> {
    let question = "This is a test by the doctor command. It needs no answer.";
    let asked = call(connection, "ui_ask", json!({"question": question, "open": false})).await?;
    let text = |field: &str| asked[field].as_str().map(str::to_owned).context(format!("the result has no `{field}`"));
    Ok((text("sessionId")?, text("url")?))
}

async fn close(connection: &mut Connection, session_id: &str) -> anyhow::Result<()> {
    let result = call(connection, "ui_close", json!({"sessionId": session_id, "deleteFiles": true})).await?;
    ensure!(result["closed"] == true, "the result does not say that the question is closed");
    Ok(())
}

async fn call(connection: &mut Connection, tool: &str, arguments: Value) -> anyhow::Result<Value> {
    let mut result = connection.request("tools/call", json!({"name": tool, "arguments": arguments})).await?;
    let text = result["content"][0]["text"].as_str().unwrap_or("no reason was given");
    ensure!(result["isError"] != true, "it was refused: {text}");
    Ok(result.get_mut("structuredContent").context("the result has no `structuredContent`")?.take())
}

async fn load_page(url: &str, deadline: Duration) -> anyhow::Result<String> {
    let url = Url::parse(url).with_context(|| format!("{url} is not a URL"))?;
    tls::install_provider();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(deadline).build()?;
    let status = client.get(url.clone()).send().await?.status();
    // A hub that requires the token has answered by asking for it: no tool result holds the token.
    ensure!(status.is_success() || status == StatusCode::UNAUTHORIZED, "{url} answered {status}");
    Ok(url.origin().ascii_serialization())
}

#[cfg(all(test, unix))]
mod tests;
