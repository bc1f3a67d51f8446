//! Running the modules of computed blocks: a trial before the question opens, and the results once it is answered.
//!
//! Each job gets a process of its own. So nothing waits for wasmtime, and all that it used is given back.

#[cfg(feature = "computed")]
mod sandbox;
#[cfg(feature = "computed")]
mod worker;

#[cfg(feature = "computed")]
pub use worker::serve;

use std::process::Stdio;

use agentui_base::asset::Asset;
use agentui_core::content::computed::{Computed, NumberType};
use agentui_core::control::Control;
use agentui_core::read::Problems;
use agentui_core::spec::Spec;
use agentui_core::values::{self, Values};
use anyhow::{Context, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::AsyncWriteExt;

pub const MEDIA_TYPE: &str = "application/wasm";

#[derive(Serialize, Deserialize)]
struct Job {
    blocks: Vec<Computed>,
    controls: Vec<Control>,
    modules: Vec<Asset>,
    values: Values,
    /// Also runs the defaults and each control's bounds.
    is_trial: bool,
}

#[derive(Serialize, Deserialize)]
struct Ran {
    params: Vec<NumberType>,
    output: Value,
}

/// What each block gave, or why it gave nothing.
type Outcomes = Vec<Result<Ran, String>>;

/// A module in binary form, whichever form it was written in.
#[cfg(feature = "computed")]
pub fn assemble(written: Vec<u8>) -> Result<Vec<u8>, String> {
    if written.starts_with(b"\0asm") {
        return Ok(written);
    }
    let text = agentui_base::text_file::decode(written, "it")
        .map_err(|why| format!("the module is not WebAssembly, and {why}"))?;
    // The lines after the place quote the source, which can be long.
    wat::parse_str(text).map_err(|error| {
        let lines: Vec<_> =
            error.to_string().lines().take(2).map(|line| line.trim().replace("--> <anon>:", "at ")).collect();
        format!("the WebAssembly text does not parse: {}", lines.join(" "))
    })
}

#[cfg(not(feature = "computed"))]
pub fn assemble(_: Vec<u8>) -> Result<Vec<u8>, String> {
    Err("this build of AgentUI was made without the \"computed\" feature, so it cannot run a module".to_owned())
}

/// Notes each function's parameters in the spec, or gives the problems that the person would have met.
pub async fn try_out(spec: &mut Spec, assets: &[Asset], starting: &Values) -> anyhow::Result<Result<(), Problems>> {
    if spec.computed().next().is_none() {
        return Ok(Ok(()));
    }
    let outcomes = run(spec, assets, values::check(spec, starting).0, true).await?;
    let mut problems = Problems::default();
    for (block, outcome) in spec.computed_mut().zip(outcomes) {
        match outcome {
            Ok(ran) => block.params = ran.params,
            Err(why) => problems.add(&format!("content[id={}]", block.id), || why),
        }
    }
    Ok(if problems.is_empty() { Ok(()) } else { Err(problems) })
}

/// Each block's id with its results for these values, or with why there are none.
pub async fn results(
    spec: &Spec,
    assets: &[Asset],
    values: Values,
) -> anyhow::Result<Vec<(String, Result<Value, String>)>> {
    let outcomes = run(spec, assets, values, false).await?;
    Ok(spec
        .computed()
        .zip(outcomes)
        .map(|(block, outcome)| (block.id.clone(), outcome.map(|ran| ran.output)))
        .collect())
}

async fn run(spec: &Spec, assets: &[Asset], values: Values, is_trial: bool) -> anyhow::Result<Outcomes> {
    let is_used = |asset: &&Asset| spec.computed().any(|block| block.asset == asset.id);
    let job = Job {
        blocks: spec.computed().cloned().collect(),
        controls: spec.controls.clone(),
        modules: assets.iter().filter(is_used).cloned().collect(),
        values,
        is_trial,
    };
    let mut command = tokio::process::Command::from(agentui_base::worker::command(agentui_base::worker::COMPUTED)?);
    let mut child = command.stdin(Stdio::piped()).kill_on_drop(true).spawn().context("cannot start wasmtime")?;
    child.stdin.take().context("the worker has no stdin")?.write_all(&serde_json::to_vec(&job)?).await?;
    let ended = child.wait_with_output().await?;
    let reply: Result<Outcomes, String> = serde_json::from_slice(&ended.stdout)
        .map_err(|_| anyhow!("the process that runs the module ended with {}", ended.status))?;
    reply.map_err(|message| anyhow!(message))
}
