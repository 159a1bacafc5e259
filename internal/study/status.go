package study

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/icagpu/icagpu/internal/store"
	"github.com/icagpu/icagpu/runner"
)

// States of a job.
const (
	NotStarted = "not started"
	Running    = "running"
	Stopped    = "stopped"
	Finished   = "finished"
)

// A Status says how far the job in a folder was at its last checkpoint.
type Status struct {
	Kind  string `json:"kind"`
	State string `json:"state"`
	// Fraction is of the draws. A budget has none until it ends, since its trials depend on each other.
	Fraction runner.Number `json:"fraction"`
	Detail   string        `json:"detail"`
}

// ReadStatus changes nothing in the folder. The error matches fs.ErrNotExist if it holds no job.
func ReadStatus(dir string) (s Status, err error) {
	job, err := store.ReadJob(dir)
	if err != nil {
		return s, err
	}
	s = Status{Kind: job.Kind, State: Stopped, Fraction: 1}
	switch job.Kind {
	case store.Run:
		var p runProgress
		p, err = readProgress(dir)
		s.Fraction, s.Detail = runner.Number(p.fraction), fmt.Sprintf("%d of %d replicas finished", p.finished, p.replicas)
	case store.Sweep, store.Reproduce:
		err = s.readCells(dir, job)
	case store.Budget:
		trials, _ := os.ReadDir(filepath.Join(dir, trialsDir)) // none yet, if it cannot be read
		if s.Detail = fmt.Sprintf("%d trials begun", len(trials)); !store.HasSummary(dir) {
			s.Fraction = runner.Number(math.NaN())
		}
	}
	if store.InUse(dir) {
		s.State = Running
	} else if s.Fraction == 1 && store.HasSummary(dir) {
		s.State = Finished
	}
	return s, err
}

type runProgress struct {
	finished, replicas int64
	fraction           float64
}

func readProgress(dir string) (runProgress, error) {
	job, err := store.ReadJob(dir)
	var e runner.Experiment
	var saved *store.Checkpoint
	if err == nil {
		err = job.Decode(&e)
	}
	if err == nil {
		saved, err = store.LoadCheckpoint(dir, job)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return runProgress{}, nil
	case err != nil:
		return runProgress{}, err
	}
	return runProgress{saved.Counts.Replicas, saved.Replicas, saved.Fraction(e.Steps)}, nil
}

func (s *Status) readCells(dir string, job store.Job) error {
	var g Grid
	if err := job.Decode(&g); err != nil {
		return err
	}
	g.Replicas = 1 // the cells' folders do not depend on it
	list := g.Experiments
	if job.Kind == store.Reproduce {
		list = func(o runner.Options) ([]runner.Experiment, error) { return paperExperiments(g.Experiment, o) }
	}
	experiments, err := list(runner.Options{})
	if err != nil {
		return err
	}
	var done, total float64
	var replicas int64 // the first cell is the first to be raised
	finished := 0
	for _, e := range experiments {
		p, err := readProgress(filepath.Join(dir, subfolder(cellsDir, e)))
		if err != nil {
			return err
		}
		if replicas = max(replicas, p.replicas, 1); p.finished == replicas {
			finished++
		}
		done, total = done+p.fraction*(float64(p.replicas)/float64(replicas))*draws(e), total+draws(e)
	}
	s.Fraction, s.Detail = runner.Number(done/total), fmt.Sprintf("%d of %d cells finished", finished, len(experiments))
	return nil
}
