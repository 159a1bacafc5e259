// Package study asks questions that take many runs. A study is a fixed series of runs, each in its
// own subfolder, so it resumes as they do and needs no checkpoint of its own.
package study

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/icagpu/icagpu/internal/store"
	"github.com/icagpu/icagpu/internal/stream"
	"github.com/icagpu/icagpu/internal/table"
	"github.com/icagpu/icagpu/runner"
)

// A Header opens every study's JSON.
type Header struct {
	Version       string   `json:"version"`
	FormatVersion int      `json:"format_version"`
	StreamVersion int      `json:"stream_version"`
	Warnings      []string `json:"warnings,omitempty"`
}

// A series runs experiments one after another, in a folder if the options name one.
type series struct {
	Header
	options     runner.Options
	folder      *store.Folder
	done, total float64 // draws, for progress
}

func newSeries(identify func() (store.Job, error), o runner.Options) (*series, error) {
	s := &series{options: o, Header: Header{Version: store.Version, FormatVersion: store.FormatVersion, StreamVersion: stream.Version}}
	if o.Out == "" {
		return s, nil
	}
	job, err := identify()
	if err == nil {
		s.folder, err = store.Claim(o.Out, job, o.Overwrite)
	}
	return s, err
}

func (s *series) close() {
	if s.folder != nil {
		s.folder.Release()
	}
}

func draws(e runner.Experiment) float64 {
	return float64(e.Replicas) * float64(e.Steps) * float64(e.Dim)
}

// expect makes progress refer to these experiments.
func (s *series) expect(experiments ...runner.Experiment) {
	s.done, s.total = 0, 0
	for _, e := range experiments {
		s.total += draws(e)
	}
}

func (s *series) run(ctx context.Context, parent string, e runner.Experiment) (*runner.Result, error) {
	o := s.options
	if o.Overwrite = false; s.folder != nil {
		o.Out = s.folder.Path(subfolder(parent, e))
	}
	if o.Progress != nil {
		o.Progress = func(fraction float64) { s.options.Progress((s.done + fraction*draws(e)) / s.total) }
	}
	result, err := runner.Run(ctx, e, o)
	if err != nil {
		return nil, err
	}
	s.done += draws(e)
	s.noteWarnings(result)
	return result, nil
}

func (s *series) noteWarnings(result *runner.Result) {
	for _, warning := range result.Warnings {
		if !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

func subfolder(parent string, e runner.Experiment) string {
	return filepath.Join(parent, fmt.Sprintf("d%d-T%d-%d", e.Dim, e.Steps, e.Seed))
}

// save writes the tables, and last the summary.
func (s *series) save(summary any, tables map[string]*table.Table) error {
	if s.folder == nil {
		return nil
	}
	for name, t := range tables {
		if err := t.Save(s.folder.Path(name)); err != nil {
			return err
		}
	}
	return store.WriteJSON(s.folder.Path(store.SummaryFile), summary)
}

// seeded resolves an experiment and gives it a seed of its own, from the study's seed, the purpose
// and the settings that decide its paths. The seed has 48 bits, which a spreadsheet keeps exactly.
func seeded(e runner.Experiment, purpose string) (runner.Experiment, error) {
	e, err := e.Resolve()
	hash := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %d %d %s %x %x %x %s %x",
		e.Seed, purpose, e.Source, e.Dim, e.Steps, e.Schedule, e.Eta, e.FirstFactor, e.SecondFactor, e.Init, e.InitError))
	e.Seed = binary.BigEndian.Uint64(hash[:]) >> 16
	return e, err
}
