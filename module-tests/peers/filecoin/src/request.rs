//! cuzk's SubmitProofRequest in its JSON form.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use filecoin_proofs::{Commitment, FallbackPoStSectorProof, ProverId};
use filecoin_proofs_api::{seal::SealCommitPhase1Output, RegisteredPoStProof, RegisteredUpdateProof};
use serde::{Deserialize, Serialize};
use serde_with::{base64::Base64, serde_as, DisplayFromStr, PickFirst};
use storage_proofs_core::parameter_cache::{parameter_cache_params_path, CacheableParameters};

use crate::circuit::{registered, Kind, Tree};

#[serde_as]
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub proof_kind: Kind,
    #[serde_as(as = "PickFirst<(DisplayFromStr, _)>")]
    pub sector_size: u64,
    #[serde_as(as = "PickFirst<(DisplayFromStr, _)>")]
    pub registered_proof: u64,
    #[serde_as(as = "PickFirst<(DisplayFromStr, _)>")]
    pub sector_number: u64,
    #[serde_as(as = "PickFirst<(DisplayFromStr, _)>")]
    pub miner_id: u64,
    pub partition_index: usize,
    #[serde_as(as = "Base64")]
    pub randomness: Vec<u8>,
    #[serde_as(as = "Base64")]
    pub comm_r_old: Vec<u8>,
    #[serde_as(as = "Base64")]
    pub comm_r_new: Vec<u8>,
    #[serde_as(as = "Base64")]
    pub comm_d_new: Vec<u8>,
    #[serde_as(as = "Base64")]
    pub vanilla_proof: Vec<u8>,
    #[serde_as(as = "Vec<Base64>")]
    pub vanilla_proofs: Vec<Vec<u8>>,
}

/// How Lotus and Curio wrap a C1 output.
#[serde_as]
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct WrappedC1 {
    pub sector_num: u64,
    #[serde_as(as = "Base64")]
    pub phase1_out: Vec<u8>,
    pub sector_size: u64,
}

/// The miner number as unsigned LEB128.
pub fn prover_id(mut miner: u64) -> ProverId {
    let mut id = [0; 32];
    for byte in &mut id {
        *byte = (miner & 0x7f) as u8 | if miner > 0x7f { 0x80 } else { 0 };
        miner >>= 7;
    }
    id
}

pub fn bytes32(bytes: &[u8]) -> Result<Commitment> {
    bytes.try_into().context("expected 32 bytes")
}

impl Request {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&fs::read(path)?)?)
    }

    pub fn prover_id(&self) -> ProverId {
        prover_id(self.miner_id)
    }

    pub fn commit_phase1(&self) -> Result<SealCommitPhase1Output> {
        let wrapped: WrappedC1 = serde_json::from_slice(&self.vanilla_proof)?;
        Ok(serde_json::from_slice(&wrapped.phase1_out)?)
    }

    pub fn post_sectors<T: Tree>(&self) -> Result<Vec<FallbackPoStSectorProof<T>>> {
        self.vanilla_proofs.iter().map(|bytes| Ok(bincode::deserialize(bytes)?)).collect()
    }

    /// The old replica's, the new replica's and the new data's commitments.
    pub fn update_commitments(&self) -> Result<[Commitment; 3]> {
        Ok([bytes32(&self.comm_r_old)?, bytes32(&self.comm_r_new)?, bytes32(&self.comm_d_new)?])
    }

    pub fn params_path(&self) -> Result<PathBuf> {
        match self.proof_kind {
            Kind::PorepSealCommit => self.commit_phase1()?.registered_proof.cache_params_path(),
            Kind::SnapDealsUpdate => {
                let config = registered::<RegisteredUpdateProof>(self.registered_proof)?.as_v1_config();
                let params = storage_proofs_update::PublicParams::from_sector_size(config.sector_size.into());
                let name = <UpdateCompound as CacheableParameters<_, _>>::cache_identifier(&params);
                Ok(parameter_cache_params_path(&name))
            }
            _ => registered::<RegisteredPoStProof>(self.registered_proof)?.cache_params_path(),
        }
    }
}

type UpdateCompound = storage_proofs_update::EmptySectorUpdateCompound<filecoin_proofs::SectorShapeBase>;
