package main

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"

	"github.com/filecoin-project/go-jsonrpc"
	"github.com/filecoin-project/go-jsonrpc/auth"
	"github.com/google/uuid"
)

const adminToken = "admin.token.value"

type callResult struct {
	id    callID
	proof []byte
	err   *callError
}

// miner implements the part of api.StorageMiner that a worker calls, behind Lotus's RPC library.
type miner struct {
	session  uuid.UUID
	address  string
	server   *http.Server
	workers  chan *workerClient
	results  chan callResult
	openings map[int64][]byte
}

func startMiner(address string, openings map[int64][]byte) *miner {
	listener := must(net.Listen("tcp", address))
	m := &miner{
		session:  uuid.New(),
		address:  listener.Addr().String(),
		workers:  make(chan *workerClient, 8),
		results:  make(chan callResult, 8),
		openings: openings,
	}
	rpc := jsonrpc.NewServer()
	rpc.Register("Filecoin", m)
	routes := http.NewServeMux()
	routes.Handle("/rpc/v0", rpc)
	routes.HandleFunc("POST /remote/vanilla/single", m.serveOpening)
	m.server = &http.Server{Handler: &auth.Handler{Verify: m.AuthVerify, Next: routes.ServeHTTP}}
	go m.server.Serve(listener)
	return m
}

func (m *miner) Session(context.Context) (uuid.UUID, error) {
	return m.session, nil
}

func (m *miner) AuthVerify(_ context.Context, token string) ([]auth.Permission, error) {
	if token != adminToken {
		return nil, errors.New("JWT Verification failed")
	}
	return []auth.Permission{"read", "write", "sign", "admin"}, nil
}

func (m *miner) WorkerConnect(ctx context.Context, url string) error {
	header := http.Header{"Authorization": {"Bearer " + adminToken}}
	worker := &workerClient{}
	_, err := jsonrpc.NewClient(context.Background(), url, "Filecoin", worker, header)
	if err != nil {
		return err
	}
	version, err := worker.Version(ctx)
	if err != nil || version&^0xff != workerAPIVersion {
		return errors.Join(err, errors.New("unsupported worker API version"))
	}
	m.workers <- worker
	return nil
}

func (m *miner) ReturnSealCommit2(_ context.Context, id callID, proof []byte, err *callError) error {
	m.results <- callResult{id, proof, err}
	return nil
}

func (m *miner) ReturnProveReplicaUpdate2(_ context.Context, id callID, proof []byte, err *callError) error {
	m.results <- callResult{id, proof, err}
	return nil
}

func (m *miner) StorageFindSector(_ context.Context, _ sectorID, types int, _ int64, _ bool) ([]sectorStorageInfo, error) {
	if types != sealedAndCache {
		return nil, nil
	}
	return []sectorStorageInfo{{BaseURLs: []string{"http://" + m.address + "/remote"}}}, nil
}

// serveOpening replaces paths.FetchHandler, which needs filecoin-ffi and sealed files.
func (m *miner) serveOpening(w http.ResponseWriter, r *http.Request) {
	var parameters struct {
		Miner     int64
		Sector    postSectorChallenge
		ProofType int64
	}
	err := json.NewDecoder(r.Body).Decode(&parameters)
	opening, found := m.openings[parameters.Sector.SectorNumber]
	if err != nil || !found || len(parameters.Sector.Challenge) == 0 || !auth.HasPerm(r.Context(), nil, "admin") {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	w.Write(opening)
}
