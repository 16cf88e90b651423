// Command lotus-peer drives "grotto lotus-worker" through Lotus's RPC library.
//
// Usage: lotus-peer REQUEST_DIRECTORY PROOF_DIRECTORY WORKER_COMMAND...
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	commcid "github.com/filecoin-project/go-fil-commcid"
)

// request is protobuf's JSON form of SubmitProofRequest.
type request struct {
	RegisteredProof              json.Number
	MinerId, SectorNumber        json.Number
	VanillaProof, Randomness     []byte
	VanillaProofs                [][]byte
	CommROld, CommRNew, CommDNew []byte
}

var ctx = context.Background()

func must[T any](value T, err error) T {
	require(err == nil, "%v", err)
	return value
}

func require(condition bool, format string, arguments ...any) {
	if !condition {
		panic(fmt.Sprintf(format, arguments...))
	}
}

func toInt(number json.Number) int64 {
	value, _ := number.Int64()
	return value
}

func readRequest(circuit string) (r request) {
	err := json.Unmarshal(must(os.ReadFile(filepath.Join(os.Args[1], circuit+".json"))), &r)
	return must(r, err)
}

func writeProof(circuit string, proof []byte) {
	must(0, os.WriteFile(filepath.Join(os.Args[2], circuit+".proof"), proof, 0o644))
}

// acceptWorkers sorts three connecting workers by task type, as sealer.Manager.AddWorker does.
func acceptWorkers(m *miner) map[string]*workerClient {
	workers := map[string]*workerClient{}
	sessions := map[string]bool{}
	for range 3 {
		worker := <-m.workers
		sessions[must(worker.Session(ctx)).String()] = true
		resources := must(worker.Info(ctx)).Resources
		for task := range must(worker.TaskTypes(ctx)) {
			workers[task] = worker
			needs := resources.Resources[task][seal32GiBV1_1]
			require(needs.MaxConcurrent > 1 && needs.GPUUtilization == 0 && needs.MaxMemory == 0, "%s needs %+v", task, needs)
		}
	}
	require(len(sessions) == 3 && len(workers) == 4, "%d sessions, %d task types", len(sessions), len(workers))
	return workers
}

func awaitProof(m *miner, id callID) []byte {
	result := <-m.results
	require(result.id == id && result.err == nil, "call %v returned %v for %v", id, result.err, result.id)
	return result.proof
}

// listSectors reads the sector number and comm_r with which each bincode opening starts.
func listSectors(r request) (sectors []postSectorChallenge, openings map[int64][]byte) {
	openings = map[int64][]byte{}
	for _, opening := range r.VanillaProofs {
		number := int64(binary.LittleEndian.Uint64(opening))
		openings[number] = opening
		sealed := must(commcid.ReplicaCommitmentV1ToCID(opening[8:40]))
		sectors = append(sectors, postSectorChallenge{SectorNumber: number, SealedCID: sealed, Challenge: []uint64{0}})
	}
	return sectors, openings
}

func provePosts(m *miner, workers map[string]*workerClient) {
	r := readRequest("winning-2k")
	sectors, openings := listSectors(r)
	m.openings = openings
	proofs := must(workers[winningTask].GenerateWinningPoSt(
		ctx, toInt(r.RegisteredProof), toInt(r.MinerId), sectors, r.Randomness))
	writeProof("winning-2k", proofs[0].ProofBytes)

	r = readRequest("wpost-2k")
	sectors, m.openings = listSectors(r)
	proofType := toInt(r.RegisteredProof)
	prove := func() windowPostResult {
		return must(workers[windowTask].GenerateWindowPoSt(
			ctx, proofType, toInt(r.MinerId), sectors, 0, r.Randomness))
	}
	result := prove()
	require(len(result.Skipped) == 0 && result.PoStProofs.PoStProof == proofType, "WindowPoSt returned %+v", result)
	writeProof("wpost-2k", result.PoStProofs.ProofBytes)
	delete(m.openings, sectors[1].SectorNumber)
	skipped := prove().Skipped
	require(len(skipped) == 1 && skipped[0].Number == sectors[1].SectorNumber, "skipped %v", skipped)
}

func toSectorRef(r request) sectorRef {
	return sectorRef{
		ID:        sectorID{Miner: toInt(r.MinerId), Number: toInt(r.SectorNumber)},
		ProofType: toInt(r.RegisteredProof),
	}
}

func main() {
	m := startMiner("127.0.0.1:0", nil)
	process := exec.Command(os.Args[3], os.Args[4:]...)
	multiaddress := "/ip4/" + strings.Replace(m.address, ":", "/tcp/", 1) + "/http"
	process.Env = append(os.Environ(), "MINER_API_INFO="+adminToken+":"+multiaddress)
	process.Stderr = os.Stderr
	must(0, process.Start())
	defer process.Process.Kill()
	workers := acceptWorkers(m)
	provePosts(m, workers)

	r := readRequest("snap-2k")
	sector := toSectorRef(r)
	sector.ProofType = seal2KiBV1_1
	id := must(workers[updateTask].ProveReplicaUpdate2(ctx, sector,
		must(commcid.ReplicaCommitmentV1ToCID(r.CommROld)), must(commcid.ReplicaCommitmentV1ToCID(r.CommRNew)),
		must(commcid.DataCommitmentV1ToCID(r.CommDNew)), r.VanillaProofs))
	writeProof("snap-2k", awaitProof(m, id))

	// The miner restarts while the PoRep is proved.
	r = readRequest("porep-2k")
	var envelope struct{ Phase1Out []byte }
	must(0, json.Unmarshal(r.VanillaProof, &envelope))
	if envelope.Phase1Out == nil {
		envelope.Phase1Out = r.VanillaProof
	}
	id = must(workers[commitTask].SealCommit2(ctx, toSectorRef(r), envelope.Phase1Out))
	m.server.Close()
	time.Sleep(10 * time.Second)
	m = startMiner(m.address, nil)
	sealing := acceptWorkers(m)[commitTask]
	writeProof("porep-2k", awaitProof(m, id))

	must(0, sealing.SetEnabled(ctx, false))
	_, err := sealing.Session(ctx)
	require(err != nil && !must(sealing.Enabled(ctx)), "a disabled worker has a session")
	must(0, sealing.WaitQuiet(ctx))
	must(0, sealing.Shutdown(ctx))
	must(0, process.Wait())
}
