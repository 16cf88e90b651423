//! Runs Filecoin's own proof library, so that Grotto's circuits, requests and proofs have an independent oracle.

mod aggregate;
mod circuit;
mod partitions;
mod request;
mod rows;
mod sealing;
mod verify;

use std::{env, fs, path::PathBuf, time::Instant};

use anyhow::{ensure, Result};
use bellperson::{groth16, util_cs::witness_cs::WitnessCS, Circuit, ConstraintSystem};
use blstrs::Scalar as Fr;
use clap::{Parser, Subcommand};
use ff::Field;
use filecoin_proofs::SectorShape2KiB;
use filecoin_proofs_api::seal::get_seal_inputs;
use rand::rngs::OsRng;
use serde_json::json;
use sha2::{Digest, Sha256};
use storage_proofs_core::parameter_cache::read_cached_params;

use circuit::CircuitId;
use partitions::{Action, Partitions};
use request::Request;

#[derive(Parser)]
struct Arguments {
    /// The directory of .params and .vk files
    #[arg(long, global = true)]
    params: Option<PathBuf>,
    /// The SnarkPack version
    #[arg(long, global = true, default_value_t = 2)]
    snarkpack: u64,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a circuit's name, constraints, inputs, auxiliary variables and digest
    Shape { circuit: CircuitId },
    /// Print some rows of a circuit as text, to find a first difference
    Rows { circuit: CircuitId, from: usize, count: usize },
    /// Make unsafe parameters for a circuit of at most 512 MiB
    Setup { circuit: CircuitId },
    /// Seal and update 2 KiB sectors, and write requests of every kind into a directory
    Seal { directory: PathBuf },
    /// Check a request's openings, then print each partition's public inputs on one line
    Inputs { request: PathBuf },
    /// For each seal proof, print its number and the SHA-256 of a fixed sector's inputs
    SealInputs,
    /// Time the first partition's witness, and print the SHA-256 of its little-endian values
    Witness { request: PathBuf },
    /// Prove a request of at most 512 MiB
    Prove {
        request: PathBuf,
        proof: PathBuf,
        /// Fix the blinding values
        #[arg(long, num_args = 2, value_names = ["R", "S"])]
        blinding: Option<Vec<u64>>,
    },
    /// Time seal_commit_phase2 on a PoRep request of at most 512 MiB; the first run loads the parameters
    Commit { request: PathBuf, runs: usize },
    /// Verify a proof, or the partitions of one WindowPoSt in order
    Verify {
        #[arg(required = true, value_names = ["REQUEST", "PROOF"], num_args = 2..)]
        pairs: Vec<PathBuf>,
    },
    /// Aggregate the raw proofs of sealed sectors
    Aggregate {
        aggregate: PathBuf,
        #[arg(required = true, value_names = ["REQUEST", "PROOF"], num_args = 2..)]
        pairs: Vec<PathBuf>,
    },
    /// Verify an aggregate of sealed sectors
    VerifyAggregate { aggregate: PathBuf, requests: Vec<PathBuf> },
    /// Aggregate any concatenated proofs with bellperson, given the transcript's binding in hexadecimal
    AggregateRaw { aggregate: PathBuf, srs: PathBuf, proofs: PathBuf, binding: String },
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let parent_cache = tempfile::tempdir()?;
    env::set_var("FIL_PROOFS_PARENT_CACHE", parent_cache.path());
    // Without --params the library must not fall back to the directory of the production files.
    let params = arguments.params.as_deref().unwrap_or(parent_cache.path());
    env::set_var("FIL_PROOFS_PARAMETER_CACHE", params);

    match arguments.command {
        Command::Shape { circuit } => rows::print_shape(circuit),
        Command::Rows { circuit, from, count } => rows::print_rows(circuit, from..from + count),
        Command::Setup { circuit } => circuit.setup(),
        Command::Seal { directory } => sealing::write_requests(&directory),
        Command::Inputs { request } => partitions::run(&Request::read(&request)?, PrintInputs),
        Command::SealInputs => print_seal_inputs(),
        Command::Witness { request } => partitions::run(&Request::read(&request)?, TimeWitness),
        Command::Prove { request, proof, blinding } => {
            let request = Request::read(&request)?;
            let params = request.params_path()?;
            partitions::run_small(&request, Prove { params, proof, blinding })
        }
        Command::Commit { request, runs } => time_commit(&Request::read(&request)?, runs),
        Command::Verify { pairs } => require_valid(verify::verify(&pairs)?),
        Command::Aggregate { aggregate, pairs } => {
            Ok(fs::write(aggregate, aggregate::aggregate_sectors(&pairs, arguments.snarkpack)?)?)
        }
        Command::VerifyAggregate { aggregate, requests } => {
            require_valid(aggregate::verify_sectors(&aggregate, &requests, arguments.snarkpack)?)
        }
        Command::AggregateRaw { aggregate, srs, proofs, binding } => {
            let bytes = aggregate::aggregate_raw(&srs, &proofs, &hex::decode(binding)?, arguments.snarkpack)?;
            Ok(fs::write(aggregate, bytes)?)
        }
    }
}

fn require_valid(is_valid: bool) -> Result<()> {
    ensure!(is_valid, "the proof is not valid");
    println!("valid");
    Ok(())
}

struct PrintInputs;

impl Action for PrintInputs {
    fn apply<C: Circuit<Fr> + Send>(self, partitions: Partitions<C>) -> Result<()> {
        for (_, inputs) in partitions {
            let words: Vec<_> = inputs.iter().map(rows::short_hex).collect();
            println!("{}", words.join(" "));
        }
        Ok(())
    }
}

fn print_seal_inputs() -> Result<()> {
    for number in 0..20 {
        let [comm_r, comm_d, ticket, seed] = [1, 2, 3, 4].map(|byte| [byte; 32]);
        let (proof, prover) = (circuit::registered(number)?, request::prover_id(1_234_567));
        let inputs = get_seal_inputs(proof, comm_r, comm_d, prover, 89.into(), ticket, seed)?;
        println!("{number}\t{}", digest(inputs.iter().flatten()));
    }
    Ok(())
}

fn digest<'a>(values: impl Iterator<Item = &'a Fr>) -> String {
    hex::encode(values.fold(Sha256::new(), |hash, value| hash.chain_update(value.to_bytes_le())).finalize())
}

struct TimeWitness;

impl Action for TimeWitness {
    fn apply<C: Circuit<Fr> + Send>(self, mut partitions: Partitions<C>) -> Result<()> {
        let (circuit, _) = partitions.remove(0);
        let start = Instant::now();
        let mut cs = WitnessCS::<Fr>::new();
        circuit.synthesize(&mut cs)?;
        let seconds = start.elapsed().as_secs_f64();
        let digest = digest(cs.inputs_slice().iter().chain(cs.aux_slice()));
        println!("{}", json!({"seconds": seconds, "digest": digest}));
        Ok(())
    }
}

struct Prove {
    params: PathBuf,
    proof: PathBuf,
    blinding: Option<Vec<u64>>,
}

impl Action for Prove {
    fn apply<C: Circuit<Fr> + Send>(self, partitions: Partitions<C>) -> Result<()> {
        let params = read_cached_params(&self.params)?;
        let blind = |i: usize| self.blinding.as_ref().map_or_else(|| Fr::random(OsRng), |fixed| Fr::from(fixed[i]));
        let mut bytes = Vec::new();
        for (circuit, _) in partitions {
            groth16::create_proof(circuit, &params, blind(0), blind(1))?.write(&mut bytes)?;
        }
        Ok(fs::write(self.proof, bytes)?)
    }
}

fn time_commit(request: &Request, runs: usize) -> Result<()> {
    for _ in 0..runs {
        let c1 = request.commit_phase1()?;
        let config = c1.registered_proof.as_v1_config();
        let output = filecoin_proofs::SealCommitPhase1Output::<SectorShape2KiB> {
            vanilla_proofs: c1.vanilla_proofs.try_into()?,
            comm_r: c1.comm_r,
            comm_d: c1.comm_d,
            replica_id: c1.replica_id,
            seed: c1.seed,
            ticket: c1.ticket,
        };
        let start = Instant::now();
        filecoin_proofs::seal_commit_phase2(&config, output, request.prover_id(), request.sector_number.into())?;
        println!("{}", json!({"seconds": start.elapsed().as_secs_f64()}));
    }
    Ok(())
}
