package main

import (
	"bufio"
	"encoding/binary"
	"math/big"
	"os"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/backend/witness"
	"github.com/consensys/gnark/constraint"
)

const scalarBytes = 32

// timeProof proves the same circuit and witness as Grotto. Every wire is an input, so gnark's
// solver only evaluates the rows. Verification is outside the timed interval.
func timeProof(work string, id ecc.ID, system constraint.R1CS[constraint.U64], stem string) {
	public := readCircuit(stem+".r1cs", system)
	full := readWitness(stem+".wtns", id, public)
	provingKey, verifyingKey := loadKeys(stem+".gnark", id, system)
	var proof groth16.Proof
	reportTimes(work, int(ecc.NextPowerOfTwo(uint64(system.GetNbConstraints()))),
		func() { proof = must(groth16.Prove(system, provingKey, full)) },
		func() bool { return groth16.Verify(proof, verifyingKey, must(full.Public())) == nil })
}

// loadKeys caches a real setup in a file. DummySetup is unsuitable: it repeats one point.
func loadKeys(file string, id ecc.ID, system constraint.ConstraintSystem) (groth16.ProvingKey, groth16.VerifyingKey) {
	if saved, err := os.Open(file); err == nil {
		defer saved.Close()
		provingKey, verifyingKey, in := groth16.NewProvingKey(id), groth16.NewVerifyingKey(id), bufio.NewReader(saved)
		must(verifyingKey.ReadFrom(in))
		check(provingKey.ReadDump(in))
		return provingKey, verifyingKey
	}
	provingKey, verifyingKey, err := groth16.Setup(system)
	check(err)
	out := must(os.Create(file + ".partial"))
	must(verifyingKey.WriteTo(out))
	check(provingKey.WriteDump(out))
	check(out.Close())
	check(os.Rename(out.Name(), file))
	return provingKey, verifyingKey
}

// readCircuit returns the number of public wires, without the constant 1.
func readCircuit(file string, system constraint.R1CS[constraint.U64]) int {
	parts := readSections(file)
	header, body := parts[1], parts[2]
	header.take(4 + scalarBytes)
	wires, public := header.u32(), header.u32()+header.u32()
	for wire := range wires {
		if wire <= public {
			system.AddPublicVariable("")
		} else {
			system.AddSecretVariable("")
		}
	}
	blueprint := system.AddBlueprint(&constraint.BlueprintGenericR1C{})
	side := func() (terms constraint.LinearExpression) {
		for range body.u32() {
			wire := body.u32()
			terms = append(terms, system.MakeTerm(system.FromInterface(body.scalar()), wire))
		}
		return terms
	}
	for len(*body) > 0 {
		system.AddR1C(constraint.R1C{L: side(), R: side(), O: side()}, blueprint)
	}
	return public
}

func readWitness(file string, id ecc.ID, public int) witness.Witness {
	body := readSections(file)[2]
	body.take(scalarBytes)
	values := make(chan any, len(*body)/scalarBytes)
	for len(*body) > 0 {
		values <- body.scalar()
	}
	close(values)
	full := must(witness.New(id.ScalarField()))
	check(full.Fill(public, len(values)-public, values))
	return full
}

// cursor is the unread part of a section of a circom file.
type cursor []byte

func readSections(file string) map[int]*cursor {
	in := cursor(must(os.ReadFile(file))[8:])
	found := map[int]*cursor{}
	for range in.u32() {
		id := in.u32()
		section := in.take(int(binary.LittleEndian.Uint64(in.take(8))))
		found[id] = &section
	}
	return found
}

func (c *cursor) take(length int) (taken cursor) {
	taken, *c = (*c)[:length], (*c)[length:]
	return taken
}

func (c *cursor) u32() int {
	return int(binary.LittleEndian.Uint32(c.take(4)))
}

func (c *cursor) scalar() *big.Int {
	digits := c.take(scalarBytes)
	slices.Reverse(digits)
	return new(big.Int).SetBytes(digits)
}
