//! The verifiers that the chain calls.

use std::{collections::BTreeMap, fs, path::PathBuf};

use anyhow::{ensure, Result};
use filecoin_proofs::Commitment;
use filecoin_proofs_api::{post, seal, update, PublicReplicaInfo, SectorId};

use crate::{
    circuit::{registered, Kind},
    request::{bytes32, Request},
};

/// Takes the paths of a request and its proof, once for each WindowPoSt partition.
pub fn verify(pairs: &[PathBuf]) -> Result<bool> {
    ensure!(pairs.len() % 2 == 0, "a request lacks its proof");
    let mut requests = Vec::new();
    let mut proof = Vec::new();
    for pair in pairs.chunks(2) {
        requests.push(Request::read(&pair[0])?);
        proof.extend(fs::read(&pair[1])?);
    }
    let request = &requests[0];
    let prover = request.prover_id();
    match request.proof_kind {
        Kind::PorepSealCommit => {
            let c1 = request.commit_phase1()?;
            let sector = request.sector_number.into();
            seal::verify_seal(c1.registered_proof, c1.comm_r, c1.comm_d, prover, sector, c1.ticket, c1.seed, &proof)
        }
        Kind::SnapDealsUpdate => {
            let [old, new, data] = request.update_commitments()?;
            update::verify_empty_sector_update_proof(registered(request.registered_proof)?, &proof, old, new, data)
        }
        Kind::WinningPost => {
            post::verify_winning_post(&bytes32(&request.randomness)?, &proof, &replicas(&requests)?, prover)
        }
        Kind::WindowPostPartition => {
            let proofs = [(registered(request.registered_proof)?, &proof[..])];
            post::verify_window_post(&bytes32(&request.randomness)?, &proofs, &replicas(&requests)?, prover)
        }
    }
}

fn replicas(requests: &[Request]) -> Result<BTreeMap<SectorId, PublicReplicaInfo>> {
    let mut replicas = BTreeMap::new();
    for request in requests {
        for bytes in &request.vanilla_proofs {
            let (sector, comm_r): (SectorId, Commitment) = bincode::deserialize(bytes)?;
            replicas.insert(sector, PublicReplicaInfo::new(registered(request.registered_proof)?, comm_r));
        }
    }
    Ok(replicas)
}
