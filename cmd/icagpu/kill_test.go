//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func mustSucceed(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, code := icagpu(t, args...)
	if code != 0 {
		t.Fatalf("icagpu %q: exit code %d: %s", args, code, stderr)
	}
	return stdout
}

func sameFiles(t *testing.T, got, want string, names ...string) {
	t.Helper()
	for _, name := range names {
		a, errA := os.ReadFile(filepath.Join(got, name))
		b, errB := os.ReadFile(filepath.Join(want, name))
		if errA != nil || errB != nil || !bytes.Equal(a, b) {
			t.Errorf("%s differs from the uninterrupted one (%v, %v)", name, errA, errB)
		}
	}
}

func digest(t *testing.T, dir string) string {
	t.Helper()
	var summary struct{ Digest string }
	text, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	if err == nil {
		err = json.Unmarshal(text, &summary)
	}
	if err != nil {
		t.Fatal(err)
	}
	return summary.Digest
}

func TestKillsAtRandomMomentsChangeNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
	random := rand.New(rand.NewPCG(4, 4))
	for line, tables := range map[string][]string{
		"run --dim 20 --steps 5e4 --replicas 600":                {"replicas.csv", "u.npy", "trajectory.csv", "first_warm.csv"},
		"run --dim 30 --steps 301 --replicas 4e4":                {"replicas.csv", "u.npy", "trajectory.csv", "tolerance.csv"},
		"sweep --dim 5,20 --steps 300,1e4,4e4 --replicas 400":    {"cells.csv", "fits.csv"},
		"budget --dim 6,9 --epsilon 0.02 --replicas 3000 --json": {"trials.csv", "summary.json"},
	} {
		args, whole, began := strings.Fields(line+" --checkpoint-every 1ms --format svg --out"), t.TempDir(), time.Now()
		mustSucceed(t, append(args, whole)...)
		span, kills := time.Since(began), 0
		for kills < 25 {
			dir := t.TempDir()
			// Waits grow, so that the job ends however slow the machine is.
			for limit := span / 4; ; limit += span / 40 {
				var stderr bytes.Buffer
				process := exec.Command("icagpu", append(args, dir)...)
				process.Stderr = &stderr
				if err := process.Start(); err != nil {
					t.Fatal(err)
				}
				timer := time.AfterFunc(time.Duration(random.Int64N(int64(limit))), func() { _ = process.Process.Kill() })
				err := process.Wait()
				if timer.Stop(); err == nil {
					break
				} else if process.ProcessState.Exited() {
					t.Fatalf("%s, after %d kills: %s", line, kills, &stderr)
				}
				kills++
			}
			if sameFiles(t, dir, whole, tables...); digest(t, dir) != digest(t, whole) {
				t.Errorf("%s: the digest differs after %d kills", line, kills)
			}
		}
	}
}

type statusJSON struct {
	State    string
	Fraction float64
	Shards   []statusJSON
}

// awaitStatus polls a folder until its status is as wanted.
func awaitStatus(t *testing.T, dir string, wanted func(statusJSON) bool) {
	t.Helper()
	var stdout, stderr string
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		var status statusJSON
		if stdout, stderr, _ = icagpu(t, "status", "--json", dir); json.Unmarshal([]byte(stdout), &status) == nil && wanted(status) {
			return
		}
	}
	t.Fatalf("the status stays at %s%s", stdout, stderr)
}

func TestSignalsSaveACheckpoint(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		dir := t.TempDir()
		args := []string{"run", "--steps", "1e12", "--replicas", "64", "--checkpoint-every", "1h", "--out", dir}
		var stderr bytes.Buffer
		process := exec.CommandContext(t.Context(), "icagpu", args...)
		process.Stderr = &stderr
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		awaitStatus(t, dir, func(s statusJSON) bool { return s.State == "running" })
		// This takes a fifth of a second, in which the first process gets under way.
		if _, refusal, _ := icagpu(t, args...); !strings.Contains(refusal, "in use by another") {
			t.Errorf("a second process: %s", refusal)
		}
		if err := process.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if _ = process.Wait(); process.ProcessState.ExitCode() != 128+int(signal) || !strings.Contains(stderr.String(), "the same command carries on") {
			t.Errorf("%v: %v: %s", signal, process.ProcessState, &stderr)
		}
		if status := mustSucceed(t, "status", "--json", dir); !strings.Contains(status, `"stopped"`) || strings.Contains(status, `"fraction": 0,`) {
			t.Errorf("%v: %s", signal, status)
		}
	}
}
