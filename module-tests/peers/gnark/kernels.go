package main

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc"
)

type scalar[S any] interface {
	*S
	MustSetRandom() *S
	Add(a, b *S) *S
	Mul(a, b *S) *S
	BigInt(out *big.Int) *big.Int
}

type point[S, P any] interface {
	*P
	Add(a, b *P) *P
	ScalarMultiplication(a *P, s *big.Int) *P
	MultiExp(points []P, scalars []S, config ecc.MultiExpConfig) (*P, error)
}

func randomScalars[S any, PS scalar[S]](size int) []S {
	scalars := make([]S, size)
	for i := range scalars {
		PS(&scalars[i]).MustSetRandom()
	}
	return scalars
}

// timeMsm sums points whose logarithms start at random and rise by one.
func timeMsm[S any, P comparable, PS scalar[S], PP point[S, P]](work string, size int, generator P) {
	scalars, points := randomScalars[S, PS](size), make([]P, size)
	logarithm := PS(new(S))
	logarithm.MustSetRandom()
	var next, sum, expected P
	PP(&next).ScalarMultiplication(&generator, logarithm.BigInt(new(big.Int)))
	// Σ i·scalars[i] is the sum of the running sums from the end.
	var running, total S
	for i := range points {
		points[i] = next
		PP(&next).Add(&next, &generator)
		PS(&total).Add(&total, &running)
		PS(&running).Add(&running, &scalars[size-1-i])
	}
	PS(&total).Add(&total, PS(&running).Mul(&running, logarithm))
	PP(&expected).ScalarMultiplication(&generator, PS(&total).BigInt(new(big.Int)))
	reportTimes(work, size,
		func() { must(PP(&sum).MultiExp(points, scalars, ecc.MultiExpConfig{})) },
		func() bool { return sum == expected })
}

// timeNtt leaves the result in bit-reversed order, as gnark's prover does. Grotto's row includes the reordering.
func timeNtt[S comparable, PS scalar[S]](work string, size int, root S, transform func([]S)) {
	coefficients := randomScalars[S, PS](size)
	var atRoot S
	for _, coefficient := range slices.Backward(coefficients) {
		PS(&atRoot).Add(PS(&atRoot).Mul(&atRoot, &root), &coefficient)
	}
	values := slices.Clone(coefficients)
	reportTimes(work, size,
		func() { transform(values) },
		func() bool {
			defer copy(values, coefficients)
			return values[size/2] == atRoot
		})
}
