//! SnarkPack: bellperson's aggregator for any proofs, and Filecoin's for batches of sectors.

use std::{
    fs::{self, File},
    io::BufReader,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{ensure, Result};
use bellperson::groth16::{
    aggregate::{aggregate_proofs, AggregateVersion, GenericSRS},
    Proof,
};
use blstrs::{Bls12, Scalar as Fr};
use filecoin_proofs::{Commitment, Ticket, SINGLE_PARTITION_PROOF_LEN};
use filecoin_proofs_api::{seal, RegisteredAggregationProof, RegisteredSealProof};
use serde_json::json;

use crate::{circuit::registered, request::Request};

/// The chain data of the sectors in one aggregate.
struct Batch {
    proof: RegisteredSealProof,
    comm_rs: Vec<Commitment>,
    seeds: Vec<Ticket>,
    inputs: Vec<Vec<Fr>>,
}

impl Batch {
    fn read<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<Self> {
        let mut batch = Batch { proof: registered(0)?, comm_rs: vec![], seeds: vec![], inputs: vec![] };
        for path in paths {
            let request = Request::read(path)?;
            let c1 = request.commit_phase1()?;
            let (prover, sector) = (request.prover_id(), request.sector_number.into());
            batch.proof = c1.registered_proof;
            batch.comm_rs.push(c1.comm_r);
            batch.seeds.push(c1.seed);
            let inputs = seal::get_seal_inputs(batch.proof, c1.comm_r, c1.comm_d, prover, sector, c1.ticket, c1.seed)?;
            batch.inputs.extend(inputs);
        }
        Ok(batch)
    }
}

fn parse_version(version: u64) -> Result<RegisteredAggregationProof> {
    ensure!(version == 1 || version == 2, "version must be 1 or 2: {version}");
    registered(version - 1)
}

/// Takes the paths of a request and its raw proofs, once for each sector.
pub fn aggregate_sectors(pairs: &[PathBuf], version: u64) -> Result<Vec<u8>> {
    let batch = Batch::read(pairs.iter().step_by(2))?;
    let outputs = (pairs.iter().skip(1).step_by(2))
        .map(|path| Ok(seal::SealCommitPhase2Output { proof: fs::read(path)? }))
        .collect::<Result<Vec<_>>>()?;
    seal::aggregate_seal_commit_proofs(batch.proof, parse_version(version)?, &batch.comm_rs, &batch.seeds, &outputs)
}

pub fn verify_sectors(aggregate: &Path, requests: &[PathBuf], version: u64) -> Result<bool> {
    let Batch { proof, comm_rs, seeds, inputs } = Batch::read(requests.iter())?;
    let bytes = fs::read(aggregate)?;
    seal::verify_aggregate_seal_commit_proofs(proof, parse_version(version)?, bytes, &comm_rs, &seeds, inputs)
}

/// Aggregates a power of two of concatenated proofs, and prints the time of `aggregate_proofs` alone.
pub fn aggregate_raw(srs: &Path, proofs: &Path, binding: &[u8], version: u64) -> Result<Vec<u8>> {
    let bytes = fs::read(proofs)?;
    let proofs = Proof::<Bls12>::read_many(&bytes, bytes.len() / SINGLE_PARTITION_PROOF_LEN)?;
    let (key, _) = GenericSRS::<Bls12>::read(&mut BufReader::new(File::open(srs)?))?.specialize(proofs.len());
    let version = match parse_version(version)? {
        RegisteredAggregationProof::SnarkPackV1 => AggregateVersion::V1,
        RegisteredAggregationProof::SnarkPackV2 => AggregateVersion::V2,
    };
    let start = Instant::now();
    let aggregate = aggregate_proofs(&key, binding, &proofs, version)?;
    println!("{}", json!({"seconds": start.elapsed().as_secs_f64()}));
    let mut bytes = Vec::new();
    aggregate.write(&mut bytes)?;
    Ok(bytes)
}
