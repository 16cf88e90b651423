//! Really seals 2 KiB sectors and makes the requests that Curio would send for them. The output is always the same.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::Result;
use filecoin_proofs_api::{
    post, seal, update, ApiFeature, Commitment, PieceInfo, PrivateReplicaInfo, RegisteredSealProof, SectorId,
    UnpaddedBytesAmount,
};
use rand::{rngs::StdRng, Rng, RngCore, SeedableRng};

use crate::{
    circuit::{registered, Kind},
    request::{prover_id, Request, WrappedC1},
};

const MINER: u64 = 1000;
const SECTOR_SIZE: u64 = 2048;
/// The bytes of user data that fill a sector once they are padded.
const PIECE_SIZE: usize = 2032;

struct Sector {
    number: u64,
    cache: PathBuf,
    replica: PathBuf,
    comm_r: Commitment,
}

struct Sealer<'a> {
    work: &'a Path,
    out: &'a Path,
    random: StdRng,
}

pub fn write_requests(out: &Path) -> Result<()> {
    fs::create_dir_all(out)?;
    let work = tempfile::tempdir()?;
    let mut sealer = Sealer { work: work.path(), out, random: StdRng::seed_from_u64(1) };
    let sectors =
        [sealer.seal("porep-2k", 5, 1)?, sealer.seal("porep-2k-v1", 0, 2)?, sealer.seal("porep-2k-synthetic", 10, 3)?];
    sealer.seal("porep-2k-non-interactive", 15, 4)?;
    sealer.post(&["winning-2k"], Kind::WinningPost, 0, &sectors[..1])?;
    sealer.post(&["wpost-2k", "wpost-2k-second"], Kind::WindowPostPartition, 10, &sectors)?;
    sealer.post(&["wpost-2k-v1", "wpost-2k-v1-second"], Kind::WindowPostPartition, 5, &sectors)?;
    sealer.update("snap-2k", &sectors[0])
}

impl Sealer<'_> {
    fn seal(&mut self, name: &str, registered_proof: u64, number: u64) -> Result<Sector> {
        let proof: RegisteredSealProof = registered(registered_proof)?;
        let (cache, replica, staged, pieces) = self.stage(name)?;
        let (prover, id, ticket, seed) =
            (prover_id(MINER), SectorId::from(number), self.random.gen(), self.random.gen());
        let labels = seal::seal_pre_commit_phase1(proof, &cache, &staged, &replica, prover, id, ticket, &pieces)?;
        let commitments = seal::seal_pre_commit_phase2(labels, &cache, &replica)?;
        if proof.feature_enabled(ApiFeature::SyntheticPoRep) {
            seal::generate_synth_proofs(&cache, &replica, prover, id, ticket, commitments.clone(), &pieces)?;
        }
        let c1 = seal::seal_commit_phase1(&cache, &replica, prover, id, ticket, seed, commitments, &pieces)?;
        let wrapped = WrappedC1 { sector_num: number, phase1_out: serde_json::to_vec(&c1)?, sector_size: SECTOR_SIZE };
        let vanilla_proof = serde_json::to_vec(&wrapped)?;
        self.write(name, Request { registered_proof, sector_number: number, vanilla_proof, ..Default::default() })?;
        Ok(Sector { number, cache, replica, comm_r: c1.comm_r })
    }

    /// Writes one request for each partition, under the given names.
    fn post(&mut self, names: &[&str], proof_kind: Kind, registered_proof: u64, sectors: &[Sector]) -> Result<()> {
        let proof = registered(registered_proof)?;
        let mut randomness: [u8; 32] = self.random.gen();
        randomness[31] &= 0x3f;
        let ids: Vec<_> = sectors.iter().map(|sector| SectorId::from(sector.number)).collect();
        let challenges = post::generate_fallback_sector_challenges(proof, &randomness, &ids, prover_id(MINER))?;
        for (partition_index, partition) in sectors.chunks(proof.sector_count()).enumerate() {
            let mut vanilla_proofs = Vec::new();
            for sector in partition {
                let replica =
                    PrivateReplicaInfo::new(proof, sector.comm_r, sector.cache.clone(), sector.replica.clone());
                let id = sector.number.into();
                vanilla_proofs.push(post::generate_single_vanilla_proof(proof, id, &replica, &challenges[&id])?);
            }
            let randomness = randomness.to_vec();
            let request = Request {
                proof_kind,
                registered_proof,
                partition_index,
                randomness,
                vanilla_proofs,
                ..Default::default()
            };
            self.write(names[partition_index], request)?;
        }
        Ok(())
    }

    fn update(&mut self, name: &str, old: &Sector) -> Result<()> {
        let proof = registered(0)?;
        let (cache, replica, staged, pieces) = self.stage(name)?;
        let new = update::empty_sector_update_encode_into(
            proof,
            &replica,
            &cache,
            &old.replica,
            &old.cache,
            staged,
            &pieces,
        )?;
        let partitions = update::generate_partition_proofs(
            proof,
            old.comm_r,
            new.comm_r_new,
            new.comm_d_new,
            &old.replica,
            &old.cache,
            replica,
            cache,
        )?;
        let request = Request {
            proof_kind: Kind::SnapDealsUpdate,
            sector_number: old.number,
            comm_r_old: old.comm_r.to_vec(),
            comm_r_new: new.comm_r_new.to_vec(),
            comm_d_new: new.comm_d_new.to_vec(),
            vanilla_proofs: partitions.into_iter().map(|partition| partition.0).collect(),
            ..Default::default()
        };
        self.write(name, request)
    }

    /// Makes an empty cache directory, a blank replica, and a file of padded random data with its one piece.
    fn stage(&mut self, name: &str) -> Result<(PathBuf, PathBuf, PathBuf, [PieceInfo; 1])> {
        let [cache, replica, staged] = ["cache", "replica", "staged"].map(|part| self.work.join(name).join(part));
        fs::create_dir_all(&cache)?;
        File::create(&replica)?.set_len(SECTOR_SIZE)?;
        let mut data = [0; PIECE_SIZE];
        self.random.fill_bytes(&mut data);
        let size = UnpaddedBytesAmount(PIECE_SIZE as u64);
        let (piece, _) = seal::add_piece(registered(0)?, &data[..], File::create_new(&staged)?, size, &[])?;
        Ok((cache, replica, staged, [piece]))
    }

    fn write(&self, name: &str, request: Request) -> Result<()> {
        let request = Request { sector_size: SECTOR_SIZE, miner_id: MINER, ..request };
        Ok(fs::write(self.out.join(format!("{name}.json")), serde_json::to_vec(&request)?)?)
    }
}
