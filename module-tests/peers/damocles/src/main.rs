//! Usage: damocles-peer STAGE TASK.json PROOF PROCESSOR_COMMAND...
//!
//! The crate's built-in task types need OpenCL and an old proof library, so the tasks pass through
//! as JSON. The output types are those of `builtin::tasks`.

use anyhow::{bail, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{env, fs, time::Duration};
use vc_processors::core::ext::{BoxedFinalizeHook, BoxedPrepareHook, ProducerBuilder};
use vc_processors::core::{Processor, Task};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct C2(Value);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct C2Output {
    proof: Vec<u8>,
}

impl Task for C2 {
    const STAGE: &'static str = "c2";
    type Output = C2Output;
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SnapProve(Value);

impl Task for SnapProve {
    const STAGE: &'static str = "snap_prove";
    type Output = Vec<u8>;
}

fn run_task<T: Task>(command: &[String], task: T) -> Result<T::Output> {
    ProducerBuilder::<BoxedPrepareHook<T>, BoxedFinalizeHook<T>>::new(command[0].clone().into(), command[1..].to_vec())
        .stable_timeout(Duration::from_secs(120))
        .spawn::<T>()?
        .process(task)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let task = serde_json::from_slice(&fs::read(&arguments[1])?)?;
    let proof = match arguments[0].as_str() {
        "c2" => run_task(&arguments[3..], C2(task))?.proof,
        "snap_prove" => run_task(&arguments[3..], SnapProve(task))?,
        other => bail!("unknown stage {other}"),
    };
    Ok(fs::write(&arguments[2], proof)?)
}
