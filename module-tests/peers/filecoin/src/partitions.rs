//! Checks a request's openings with the library's plain verifiers, and turns it into circuits and public inputs.

use anyhow::{ensure, Result};
use bellperson::Circuit;
use blstrs::Scalar as Fr;
use filecoin_proofs::{
    as_safe_commitment, parameters::public_params, single_partition_vanilla_proofs, DefaultPieceHasher, PartitionProof,
    SectorShapeBase, SectorShapeSub8, SectorShapeTop2, SectorUpdateConfig, VanillaSealProof,
};
use filecoin_proofs_api::{seal::get_seal_inputs, RegisteredPoStProof, RegisteredUpdateProof};
use storage_proofs_core::{compound_proof::CompoundProof, proof::ProofScheme};
use storage_proofs_porep::stacked::{self, StackedCompound, StackedDrg};
use storage_proofs_post::fallback::{self, FallbackPoStCompound};
use storage_proofs_update::{EmptySectorUpdate, EmptySectorUpdateCompound};

use crate::{
    circuit::{post_params, registered, Kind, Tree},
    request::{bytes32, Request},
};

/// Each partition's circuit and public inputs.
pub type Partitions<C> = Vec<(C, Vec<Fr>)>;

pub trait Action {
    fn apply<C: Circuit<Fr> + Send>(self, partitions: Partitions<C>) -> Result<()>;
}

pub fn run(request: &Request, action: impl Action) -> Result<()> {
    match request.registered_proof % 5 {
        3 => run_with::<SectorShapeSub8>(request, action),
        4 => run_with::<SectorShapeTop2>(request, action),
        _ => run_small(request, action),
    }
}

pub fn run_small(request: &Request, action: impl Action) -> Result<()> {
    ensure!(request.registered_proof % 5 < 3, "the sector is larger than 512 MiB");
    run_with::<SectorShapeBase>(request, action)
}

fn run_with<T: Tree>(request: &Request, action: impl Action) -> Result<()> {
    match request.proof_kind {
        Kind::PorepSealCommit => action.apply(porep::<T>(request)?),
        Kind::SnapDealsUpdate => action.apply(snap::<T>(request)?),
        _ => action.apply(post::<T>(request)?),
    }
}

fn porep<T: Tree>(request: &Request) -> Result<Partitions<impl Circuit<Fr> + Send>> {
    let c1 = request.commit_phase1()?;
    let params = public_params::<T>(&c1.registered_proof.as_v1_config())?;
    let tau = stacked::Tau {
        comm_d: as_safe_commitment(&c1.comm_d, "comm_d")?,
        comm_r: as_safe_commitment(&c1.comm_r, "comm_r")?,
    };
    let public = stacked::PublicInputs { replica_id: c1.replica_id, seed: Some(c1.seed), tau: Some(tau), k: None };
    let proofs: Vec<Vec<VanillaSealProof<T>>> = c1.vanilla_proofs.try_into()?;
    ensure!(StackedDrg::<T, DefaultPieceHasher>::verify_all_partitions(&params, &public, &proofs)?, "bad openings");
    let (prover, sector) = (request.prover_id(), request.sector_number.into());
    let inputs = get_seal_inputs(c1.registered_proof, c1.comm_r, c1.comm_d, prover, sector, c1.ticket, c1.seed)?;
    ensure!(inputs.len() == proofs.len(), "wrong number of partitions");
    (proofs.iter().zip(inputs).enumerate())
        .map(|(k, (proof, inputs))| Ok((StackedCompound::circuit(&public, (), proof, &params, Some(k))?, inputs)))
        .collect()
}

fn snap<T: Tree>(request: &Request) -> Result<Partitions<impl Circuit<Fr> + Send>> {
    let config = registered::<RegisteredUpdateProof>(request.registered_proof)?.as_v1_config();
    let params = storage_proofs_update::PublicParams::from_sector_size(config.sector_size.into());
    let [comm_r_old, comm_r_new, comm_d_new] = request.update_commitments()?;
    let public = storage_proofs_update::PublicInputs {
        k: 0,
        comm_r_old: as_safe_commitment(&comm_r_old, "comm_r_old")?,
        comm_d_new: as_safe_commitment(&comm_d_new, "comm_d_new")?,
        comm_r_new: as_safe_commitment(&comm_r_new, "comm_r_new")?,
        h: SectorUpdateConfig::from_porep_config(&config).h,
    };
    let proofs: Vec<PartitionProof<T>> =
        request.vanilla_proofs.iter().map(|bytes| bincode::deserialize(bytes)).collect::<Result<_, _>>()?;
    ensure!(EmptySectorUpdate::<T>::verify_all_partitions(&params, &public, &proofs)?, "bad openings");
    (proofs.iter().enumerate())
        .map(|(k, proof)| {
            let inputs = EmptySectorUpdateCompound::<T>::generate_public_inputs(&public, &params, Some(k))?;
            Ok((EmptySectorUpdateCompound::circuit(&public, (), proof, &params, Some(k))?, inputs))
        })
        .collect()
}

fn post<T: Tree>(request: &Request) -> Result<Partitions<impl Circuit<Fr> + Send>> {
    let proof: RegisteredPoStProof = registered(request.registered_proof)?;
    let params = post_params::<T>(proof)?;
    let vanilla = request.post_sectors::<T>()?;
    let mut sectors: Vec<_> =
        vanilla.iter().map(|sector| fallback::PublicSector { id: sector.sector_id, comm_r: sector.comm_r }).collect();
    if request.proof_kind == Kind::WinningPost {
        sectors = vec![sectors[0].clone(); params.sector_count];
    }
    let k = request.partition_index;
    let mut public = fallback::PublicInputs {
        randomness: as_safe_commitment(&bytes32(&request.randomness)?, "randomness")?,
        prover_id: as_safe_commitment(&request.prover_id(), "prover_id")?,
        sectors,
        k: Some(k),
    };
    let partition = single_partition_vanilla_proofs::<T>(&proof.as_v1_config(), &params, &public, &vanilla)?;
    let circuit = FallbackPoStCompound::<T>::circuit(&public, Default::default(), &partition, &params, Some(0))?;
    // The verifier sees the sectors of all partitions. Those of earlier partitions are only placeholders.
    public.sectors.splice(0..0, vec![public.sectors[0].clone(); k * params.sector_count]);
    Ok(vec![(circuit, FallbackPoStCompound::<T>::generate_public_inputs(&public, &params, Some(k))?)])
}
