//! The twenty circuits, by the names that Grotto gives them.

use std::{fmt, str::FromStr};

use anyhow::{bail, ensure, Context, Result};
use bellperson::{Circuit, ConstraintSystem};
use blstrs::Scalar as Fr;
use filecoin_proofs::{
    parameters::{public_params, window_post_public_params, winning_post_public_params},
    DefaultPieceHasher, MerkleTreeTrait, PoStType, SectorShapeBase, SectorShapeSub8, SectorShapeTop2, TreeRHasher,
};
use filecoin_proofs_api::{RegisteredPoStProof, RegisteredSealProof};
use rand::rngs::OsRng;
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use storage_proofs_core::compound_proof::CompoundProof;
use storage_proofs_porep::stacked::StackedCompound;
use storage_proofs_post::fallback::{self, FallbackPoStCompound};
use storage_proofs_update::EmptySectorUpdateCompound;

pub trait Tree: 'static + MerkleTreeTrait<Hasher = TreeRHasher> {}
impl<T: 'static + MerkleTreeTrait<Hasher = TreeRHasher>> Tree for T {}

/// Named as cuzk's ProofKind.
#[derive(Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Kind {
    #[default]
    PorepSealCommit,
    SnapDealsUpdate,
    WindowPostPartition,
    WinningPost,
}

const SIZES: [&str; 5] = ["2k", "8m", "512m", "32g", "64g"];

#[derive(Clone)]
pub struct CircuitId {
    name: String,
    kind: Kind,
    size: u64,
}

/// Registered proof numbers are the variants' positions, which is also how bincode encodes them.
pub fn registered<T: DeserializeOwned>(number: u64) -> Result<T> {
    bincode::deserialize(&u32::try_from(number)?.to_le_bytes()).context("unknown registered proof")
}

pub fn post_params<T: Tree>(proof: RegisteredPoStProof) -> Result<fallback::PublicParams> {
    match proof.typ() {
        PoStType::Winning => winning_post_public_params::<T>(&proof.as_v1_config()),
        PoStType::Window => window_post_public_params::<T>(&proof.as_v1_config()),
    }
}

impl CircuitId {
    pub fn synthesize<CS: ConstraintSystem<Fr>>(&self, cs: &mut CS) -> Result<()> {
        match self.size {
            3 => self.synthesize_with::<SectorShapeSub8, CS>(cs),
            4 => self.synthesize_with::<SectorShapeTop2, CS>(cs),
            _ => self.synthesize_with::<SectorShapeBase, CS>(cs),
        }
    }

    fn synthesize_with<T: Tree, CS: ConstraintSystem<Fr>>(&self, cs: &mut CS) -> Result<()> {
        Ok(match self.kind {
            Kind::PorepSealCommit => {
                let params = public_params::<T>(&self.seal()?.as_v1_config())?;
                StackedCompound::<T, DefaultPieceHasher>::blank_circuit(&params).synthesize(cs)
            }
            Kind::SnapDealsUpdate => EmptySectorUpdateCompound::<T>::blank_circuit(&self.update()?).synthesize(cs),
            _ => FallbackPoStCompound::<T>::blank_circuit(&post_params::<T>(self.post()?)?).synthesize(cs),
        }?)
    }

    /// Writes the .params file, which asking for the missing verifying key does, and the .vk file.
    pub fn setup(&self) -> Result<()> {
        type T = SectorShapeBase;
        ensure!(self.size < 3, "{self} is too large for this setup");
        let mut random = OsRng;
        let random = Some(&mut random);
        match self.kind {
            Kind::PorepSealCommit => {
                let params = public_params::<T>(&self.seal()?.as_v1_config())?;
                StackedCompound::<T, DefaultPieceHasher>::verifying_key(random, &params)
            }
            Kind::SnapDealsUpdate => EmptySectorUpdateCompound::<T>::verifying_key(random, &self.update()?),
            _ => FallbackPoStCompound::<T>::verifying_key(random, &post_params::<T>(self.post()?)?),
        }?;
        Ok(())
    }

    fn seal(&self) -> Result<RegisteredSealProof> {
        registered(5 + self.size)
    }

    fn post(&self) -> Result<RegisteredPoStProof> {
        registered(if self.kind == Kind::WinningPost { self.size } else { 10 + self.size })
    }

    fn update(&self) -> Result<storage_proofs_update::PublicParams> {
        Ok(storage_proofs_update::PublicParams::from_sector_size(self.seal()?.sector_size().into()))
    }
}

impl FromStr for CircuitId {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let (kind, size) = name.split_once('-').context("expected KIND-SIZE")?;
        let kind = match kind {
            "porep" => Kind::PorepSealCommit,
            "snap" => Kind::SnapDealsUpdate,
            "wpost" => Kind::WindowPostPartition,
            "winning" => Kind::WinningPost,
            _ => bail!("unknown kind"),
        };
        let size = SIZES.iter().position(|known| *known == size).context("unknown size")? as u64;
        Ok(CircuitId { name: name.to_owned(), kind, size })
    }
}

impl fmt::Display for CircuitId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}
