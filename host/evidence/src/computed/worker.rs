//! The process that carries out one job: JSON on stdin, and one line of JSON on stdout.

use std::collections::HashMap;
use std::process::ExitCode;
use std::time::Duration;

use agentui_base::worker::report;
use agentui_core::content::computed::{Calls, Computed};

use super::sandbox::{Function, Sandbox};
use super::{Job, Outcomes, Ran};

/// Fuel bounds the running, and this bounds the compiling.
const LONGEST_JOB: Duration = Duration::from_secs(30);
/// A trial stops after this many blocks have failed, since each can use all its fuel first.
const MOST_FAILURES: usize = 3;

pub fn serve() -> ExitCode {
    std::thread::spawn(|| {
        std::thread::sleep(LONGEST_JOB);
        let seconds = LONGEST_JOB.as_secs();
        report::<()>(Err(anyhow::anyhow!("the module took more than {seconds} seconds to compile and run")));
        std::process::exit(1);
    });
    report(carry_out());
    ExitCode::SUCCESS
}

fn carry_out() -> anyhow::Result<Outcomes> {
    let job: Job = serde_json::from_reader(std::io::stdin().lock())?;
    let sandbox = Sandbox::new()?;
    let modules: HashMap<_, _> = job.modules.iter().map(|asset| (&asset.id, sandbox.compile(&asset.bytes))).collect();
    let mut outcomes = Outcomes::new();
    for block in &job.blocks {
        let module = modules.get(&block.asset).ok_or("its module has been deleted".to_owned()).and_then(Clone::clone);
        outcomes.push(module.and_then(|module| run(&Function::find(module, block)?, block, &job)));
        if job.is_trial && outcomes.iter().filter(|outcome| outcome.is_err()).count() == MOST_FAILURES {
            break;
        }
    }
    Ok(outcomes)
}

fn run(function: &Function, block: &Computed, job: &Job) -> Result<Ran, String> {
    let mut block = block.clone();
    block.params.clone_from(&function.params);
    let calls = Calls::new(&block, &job.controls);
    let runs = if job.is_trial { calls.trials(&job.values) } else { vec![calls.inputs(&job.values)] };
    let mut results = Vec::new();
    for inputs in runs {
        calls.check(&inputs).map_err(|why| format!("{why}; keep it to whole numbers in range, or take an f64"))?;
        results = function.run(&inputs, calls.count).map_err(|fault| match fault.call {
            Some(index) => format!("{}, in {}", fault.cause, calls.describe(&inputs, Some(index))),
            None => format!("{}, while the module was starting", fault.cause),
        })?;
    }
    Ok(Ran { output: block.output(&results), params: block.params })
}
