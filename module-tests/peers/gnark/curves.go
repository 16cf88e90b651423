package main

import (
	"github.com/consensys/gnark-crypto/ecc"
	bls "github.com/consensys/gnark-crypto/ecc/bls12-381"
	blsfr "github.com/consensys/gnark-crypto/ecc/bls12-381/fr"
	blsfft "github.com/consensys/gnark-crypto/ecc/bls12-381/fr/fft"
	bn "github.com/consensys/gnark-crypto/ecc/bn254"
	bnfr "github.com/consensys/gnark-crypto/ecc/bn254/fr"
	bnfft "github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	"github.com/consensys/gnark/constraint"
	blscs "github.com/consensys/gnark/constraint/bls12-381"
	bncs "github.com/consensys/gnark/constraint/bn254"
)

type curve struct {
	id                ecc.ID
	msmG1, msmG2, ntt func(work string, size int)
	newR1CS           func() constraint.R1CS[constraint.U64]
}

var (
	_, _, bnG1, bnG2   = bn.Generators()
	_, _, blsG1, blsG2 = bls.Generators()
)

var curves = map[string]curve{
	"bn254": {
		id:    ecc.BN254,
		msmG1: func(work string, size int) { timeMsm[bnfr.Element](work, size, bnG1) },
		msmG2: func(work string, size int) { timeMsm[bnfr.Element](work, size, bnG2) },
		ntt: func(work string, size int) {
			domain := bnfft.NewDomain(uint64(size))
			timeNtt(work, size, domain.Generator, func(v []bnfr.Element) { domain.FFT(v, bnfft.DIF) })
		},
		newR1CS: func() constraint.R1CS[constraint.U64] { return bncs.NewR1CS(0) },
	},
	"bls12-381": {
		id:    ecc.BLS12_381,
		msmG1: func(work string, size int) { timeMsm[blsfr.Element](work, size, blsG1) },
		msmG2: func(work string, size int) { timeMsm[blsfr.Element](work, size, blsG2) },
		ntt: func(work string, size int) {
			domain := blsfft.NewDomain(uint64(size))
			timeNtt(work, size, domain.Generator, func(v []blsfr.Element) { domain.FFT(v, blsfft.DIF) })
		},
		newR1CS: func() constraint.R1CS[constraint.U64] { return blscs.NewR1CS(0) },
	},
}
