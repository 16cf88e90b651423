package main

import (
	"context"

	"github.com/google/uuid"
	"github.com/ipfs/go-cid"
)

// These types have the JSON encoding of their namesakes in Lotus 1.39.

type sectorID struct{ Miner, Number int64 }

type sectorRef struct {
	ID        sectorID
	ProofType int64
}

type callID struct {
	Sector sectorID
	ID     uuid.UUID
}

type callError struct {
	Code    int
	Message string
}

type postSectorChallenge struct {
	SealProof    int64
	SectorNumber int64
	SealedCID    cid.Cid
	Challenge    []uint64
	Update       bool
}

type postProof struct {
	PoStProof  int64
	ProofBytes []byte
}

type windowPostResult struct {
	PoStProofs postProof
	Skipped    []sectorID
}

type sectorStorageInfo struct{ BaseURLs []string }

type workerInfo struct {
	Hostname  string
	Resources struct {
		MemPhysical, CPUs uint64
		GPUs              []string
		Resources         map[string]map[int64]struct {
			MaxMemory      uint64
			GPUUtilization float64
			MaxConcurrent  int
		}
	}
}

type workerClient struct {
	Version             func(context.Context) (uint32, error)
	Session             func(context.Context) (uuid.UUID, error)
	Info                func(context.Context) (workerInfo, error)
	TaskTypes           func(context.Context) (map[string]struct{}, error)
	SetEnabled          func(context.Context, bool) error
	Enabled             func(context.Context) (bool, error)
	WaitQuiet           func(context.Context) error
	Shutdown            func(context.Context) error
	SealCommit2         func(context.Context, sectorRef, []byte) (callID, error)
	ProveReplicaUpdate2 func(context.Context, sectorRef, cid.Cid, cid.Cid, cid.Cid, [][]byte) (callID, error)
	GenerateWinningPoSt func(context.Context, int64, int64, []postSectorChallenge, []byte) ([]postProof, error)
	GenerateWindowPoSt  func(context.Context, int64, int64, []postSectorChallenge, int, []byte) (windowPostResult, error)
}

const (
	commitTask  = "seal/v0/commit/2"
	updateTask  = "seal/v0/provereplicaupdate/2"
	windowTask  = "post/v0/windowproof"
	winningTask = "post/v0/winningproof"

	workerAPIVersion = 1<<16 | 7<<8
	sealedAndCache   = 2 | 4
	seal2KiBV1_1     = 5
	seal32GiBV1_1    = 8
)
