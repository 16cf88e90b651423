// Times gnark-crypto and gnark, and prints rows in the JSON form of `grotto bench`.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/consensys/gnark/logger"
)

const usage = `usage: gnark-peer [-runs N] [-seconds S] msm CURVE g1|g2 SIZE
       gnark-peer [-runs N] [-seconds S] ntt CURVE SIZE
       gnark-peer [-runs N] [-seconds S] proof CURVE NAME STEM    (reads STEM.r1cs and STEM.wtns)`

var (
	runs    = flag.Int("runs", 5, "minimum timed runs")
	seconds = flag.Float64("seconds", 0.3, "minimum total time of the runs")
)

func main() {
	log.SetFlags(0)
	logger.Disable()
	flag.Parse()
	curve, known := curves[flag.Arg(1)]
	work := flag.Arg(0) + " " + flag.Arg(1)
	switch {
	case known && flag.Arg(0) == "msm" && flag.Arg(2) == "g1":
		curve.msmG1(work+" G1 uniform", must(strconv.Atoi(flag.Arg(3))))
	case known && flag.Arg(0) == "msm" && flag.Arg(2) == "g2":
		curve.msmG2(work+" G2 uniform", must(strconv.Atoi(flag.Arg(3))))
	case known && flag.Arg(0) == "ntt":
		curve.ntt(work+" forward", must(strconv.Atoi(flag.Arg(2))))
	case known && flag.Arg(0) == "proof" && flag.NArg() == 4:
		timeProof("proof "+flag.Arg(2)+" "+flag.Arg(1), curve.id, curve.newR1CS(), flag.Arg(3))
	default:
		log.Fatal(usage)
	}
}

// reportTimes runs step once untimed and then times it. Each result is checked outside the timed interval.
func reportTimes(work string, size int, step func(), isCorrect func() bool) {
	var millis []float64
	var cpu, total time.Duration
	for run := -1; run < *runs || total.Seconds() < *seconds; run++ {
		runtime.GC()
		cpuBefore, start := cpuTime(), time.Now()
		step()
		if elapsed := time.Since(start); run >= 0 {
			total += elapsed
			cpu += cpuTime() - cpuBefore
			millis = append(millis, 1000*elapsed.Seconds())
		}
		if !isCorrect() {
			log.Fatalf("gnark gave a wrong result for %s of size %d", work, size)
		}
	}
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{
		"work": work, "size": size, "by": "gnark", "millis": millis,
		"details": map[string]float64{"processor ms": 1000 * cpu.Seconds() / float64(len(millis))},
	}))
}

func cpuTime() time.Duration {
	var used syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
