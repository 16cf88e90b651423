//! Streams a circuit's rows, keeping none of them, so that even the 64 GiB circuits need little memory.

use std::{
    io::{stdout, BufWriter, Write},
    ops::Range,
};

use anyhow::Result;
use bellperson::{ConstraintSystem, Index, LinearCombination, SynthesisError, Variable};
use blstrs::Scalar as Fr;
use ff::Field;
use sha2::{Digest, Sha256};

use crate::circuit::CircuitId;

type Lc = LinearCombination<Fr>;

/// Counts variables and rows, and builds only the selected rows.
struct Rows<'a> {
    inputs: usize,
    aux: usize,
    rows: usize,
    selected_rows: Range<usize>,
    visit: &'a mut (dyn FnMut(usize, [Lc; 3]) + Send),
}

/// Returns the counts of inputs, auxiliary variables and rows.
fn stream(
    circuit: &CircuitId,
    selected_rows: Range<usize>,
    visit: &mut (dyn FnMut(usize, [Lc; 3]) + Send),
) -> Result<[usize; 3]> {
    let mut cs = Rows { inputs: 1, aux: 0, rows: 0, selected_rows, visit };
    circuit.synthesize(&mut cs)?;
    Ok([cs.inputs, cs.aux, cs.rows])
}

/// A linear combination already holds each variable once, inputs first, in rising order.
fn terms(lc: &Lc) -> impl Iterator<Item = (u8, usize, &Fr)> {
    lc.iter().filter(|(_, coefficient)| !coefficient.is_zero_vartime()).map(|(variable, coefficient)| {
        match variable.get_unchecked() {
            Index::Input(index) => (b'I', index, coefficient),
            Index::Aux(index) => (b'A', index, coefficient),
        }
    })
}

/// The digest is SHA-256 over the bytes that bellpepper's TestConstraintSystem hashes, with the counts moved to the end.
pub fn print_shape(circuit: CircuitId) -> Result<()> {
    let mut hash = Sha256::new();
    let mut bytes = Vec::new();
    let [inputs, aux, rows] = stream(&circuit, 0..usize::MAX, &mut |_, row| {
        bytes.clear();
        for lc in &row {
            bytes.extend_from_slice(&(terms(lc).count() as u64).to_be_bytes());
            for (letter, index, coefficient) in terms(lc) {
                bytes.push(letter);
                bytes.extend_from_slice(&(index as u64).to_be_bytes());
                bytes.extend_from_slice(&coefficient.to_bytes_be());
            }
        }
        hash.update(&bytes);
    })?;
    for count in [inputs, aux, rows] {
        hash.update((count as u64).to_be_bytes());
    }
    println!("{circuit}\t{rows}\t{inputs}\t{aux}\t{}", hex::encode(hash.finalize()));
    Ok(())
}

/// Prints `row: A | B | C`, each term as `I0*1` or `A17*ff`, with the coefficient in hexadecimal.
pub fn print_rows(circuit: CircuitId, selected_rows: Range<usize>) -> Result<()> {
    let mut out = BufWriter::new(stdout());
    stream(&circuit, selected_rows, &mut |number, row| {
        let sides = row.map(|lc| {
            let terms: Vec<_> = terms(&lc)
                .map(|(letter, index, coefficient)| format!("{}{index}*{}", letter as char, short_hex(coefficient)))
                .collect();
            terms.join(" ")
        });
        writeln!(out, "{number}: {}", sides.join(" | ")).expect("standard output is closed");
    })?;
    Ok(out.flush()?)
}

pub fn short_hex(value: &Fr) -> String {
    format!("{:0>1}", hex::encode(value.to_bytes_be()).trim_start_matches('0'))
}

impl ConstraintSystem<Fr> for Rows<'_> {
    type Root = Self;

    fn alloc<F, A, AR>(&mut self, _: A, _: F) -> Result<Variable, SynthesisError> {
        self.aux += 1;
        Ok(Variable::new_unchecked(Index::Aux(self.aux - 1)))
    }

    fn alloc_input<F, A, AR>(&mut self, _: A, _: F) -> Result<Variable, SynthesisError> {
        self.inputs += 1;
        Ok(Variable::new_unchecked(Index::Input(self.inputs - 1)))
    }

    fn enforce<A, AR, LA, LB, LC>(&mut self, _: A, a: LA, b: LB, c: LC)
    where
        LA: FnOnce(Lc) -> Lc,
        LB: FnOnce(Lc) -> Lc,
        LC: FnOnce(Lc) -> Lc,
    {
        if self.selected_rows.contains(&self.rows) {
            (self.visit)(self.rows, [a(Lc::zero()), b(Lc::zero()), c(Lc::zero())]);
        }
        self.rows += 1;
    }

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self) {}

    fn get_root(&mut self) -> &mut Self {
        self
    }
}
