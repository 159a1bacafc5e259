package main

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts this binary on PATH as icagpu.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"icagpu": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true})
}

// icagpu runs the command as a user would.
func icagpu(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errOut bytes.Buffer
	command := exec.CommandContext(t.Context(), "icagpu", args...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}

// refusals checks that each command line gets one line with the wanted text, and exit code 2.
func refusals(t *testing.T, cases map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for line, want := range cases {
		stdout, stderr, code := icagpu(t, strings.Fields(line)...)
		if code != 2 || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, want) {
			t.Errorf("icagpu %s: exit code %d, stdout %q, stderr %q; want %q", line, code, stdout, stderr, want)
		}
	}
}

func TestRunRefusesBadArguments(t *testing.T) {
	refusals(t, map[string]string{
		"walk": `"walk" is not a command`, "run extra": `stray argument "extra"`, "run --bogus 1": "--bogus", "run --dim": "--dim",
		"run --dim 1": "--dim must be from 2 to 1024", "run --dim 1025": "--dim must", "run --dim 2.5": `--dim "2.5": not a whole`,
		"run --dim 5 --dim 7": "already given", "run --steps 0": "--steps must", "run --steps 1.1e12": "--steps must",
		"run --steps 1e30": "too large", "run --replicas 100_000_001": "--replicas must", "run --replicas -1": "--replicas",
		"run --replicas 10,000": "--replicas", "run --seed 18446744073709551616": "--seed", "run --threads 0": "--threads",
		"run --eta 1e-13": "--eta must", "run --eta 2e6": "--eta must", "run --eta NaN": "--eta", "run --eta 0": "--eta",
		"run --eta 1 --schedule two-phase": "--eta contradicts", "run --schedule constant": "needs --eta", "run --schedule fast": "--schedule",
		"run --schedule corollary --steps 1e5": "368641", "run --schedule corollary --source laplace": "laplace has none",
		"run --init-error 0.1": "needs --init warm", "run --init warm --init-error 1.1": "--init-error", "run --init hot": "--init",
		"run --constant 1 --tolerance 1": "--constant and --tolerance", "run --confidence 95": "--confidence", "run --tolerance inf": "--tolerance",
		"run --source cauchy": "--source", "run --backend tpu": "--backend", "run --save all": "--save needs --out", "run --out x --save some": "--save",
		"run --out --json": "missing", "run --backend cpu --device 0": "--device", "run --eta 1 --first-factor 2": "--first-factor",
		"run --source gaussian-bernoulli:1": "μ₄ = 3", "run --source gaussian-mixture:0": "μ₄ = 3", "run --source uniform:2": "take a parameter",
		"run --source gaussian-bernoulli:0": "density", "run --source gaussian-mixture:nan": "separation",
		"run --shard 4/4 --out x": "--shard 4/4", "run --shard 1 --out x": "I/N", "run --shard 0/2": "needs --out",
		"run --replicas 3 --shard 0/4 --out x": "more shards", "run --checkpoint-every 30 --out x": "30s",
	})
}

func TestOtherCommandsRefuseBadArguments(t *testing.T) {
	refusals(t, map[string]string{
		"sweep --dim 5,5": "repeated", "sweep --dim 5,,6": "--dim", "sweep --dim 4,2000": "d = 2000", "sweep --out x --format gif": "--format",
		"sweep --source gaussian-bernoulli,gaussian-bernoulli:0.5": "twice", "sweep --schedule corollary --steps 1e7,1e4": "T = 10000",
		"budget --epsilon 0.3": "--epsilon", "budget --at start": "--at", "budget --replicas 10": "too few", "budget --dim 1": "--dim",
		"theory --dim 1": "--dim", "theory --schedule x": "--schedule", "reproduce": "--out is required", "reproduce --out x --replicas 0": "--replicas",
		"merge a b": "--out is required", "merge --out x": "SHARD", "merge --out x nowhere": "nowhere holds no results",
		"fit": "FILE is missing", "fit a b": "stray", "fit a --eta 1": "need --stream", "fit a --stream --out x --npy": "--npy", "fit a --wav": "--out",
		"fit a --decimal dot": "point, comma", "fit a --rate 8000": "--wav", "apply a": "FILE is missing", "apply a b --remove 0": "--remove",
		"status": "DIR is missing", "status a b": "stray", "submit -- run --out x": "--shards", "submit --shards 2 run": "after --",
		"submit --shards 2 -- run": "--out is required", "submit --shards 2 -- run --out x --dim 1": "--dim",
		"submit --shards 2 -- run --out x --overwrite": "requeued", "submit --shards 2 -- run --out x --shard 0/2": "--shard",
		"submit --shards 2 --sbatch time=1 -- run --out x": "--sbatch", "submit --shards 2 --sbatch --array=1 -- run --out x": "--array",
	})
}
