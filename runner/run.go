package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/icagpu/icagpu/internal/engine"
	"github.com/icagpu/icagpu/internal/ica"
	"github.com/icagpu/icagpu/internal/pace"
	"github.com/icagpu/icagpu/internal/parallel"
	"github.com/icagpu/icagpu/internal/tally"
)

const (
	// legTime bounds the wait for a cancellation, a checkpoint or progress.
	legTime                = 250 * time.Millisecond
	defaultCheckpointEvery = 30 * time.Second
)

// Run simulates the experiment. When ctx ends it saves a checkpoint, if Options.Out is set, and
// returns an error that matches ctx's.
func Run(ctx context.Context, e Experiment, o Options) (*Result, error) {
	p, s, err := prepare(e, o)
	if err != nil {
		return nil, err
	}
	offset, count := share(p.Replicas, o.Shard, o.Shards)
	sim := &simulation{ledger: newLedger(p, s, count), options: o, first: p.FirstReplica + offset, pacer: pace.Pacer{Target: legTime}}
	defer sim.close()
	sim.warn(p.sizes.Warning)
	if o.Out != "" {
		if err := sim.attach(ctx, o.Out, o.Overwrite, true); err != nil {
			return nil, err
		}
	}
	sim.iterates = newIterates(p, o, count)
	if !sim.Finished() {
		if err := sim.simulate(ctx); err != nil {
			return nil, err
		}
	}
	result, err := sim.conclude(ctx)
	if err == nil {
		sim.iterates.addTo(result)
	}
	return result, err
}

// A simulation steps one batch at a time, in legs. Between legs all state is on the host, so that
// any back end can take over from a checkpoint.
type simulation struct {
	*ledger
	options  Options
	first    int64 // replica of this run's share
	engine   *engine.Engine
	observer tally.Observer
	pacer    pace.Pacer
	iterates *iterates
}

func (s *simulation) warn(message string) {
	if message == "" {
		return
	}
	if s.warnings = append(s.warnings, message); s.options.Warn != nil {
		s.options.Warn(message)
	}
}

func (s *simulation) simulate(ctx context.Context) (err error) {
	p := &s.plan
	if s.engine, err = engine.Open(s.options.choice(), ica.NewProcess(p.source, p.Dim, p.Steps, p.sizes, p.Seed)); err != nil {
		return err
	}
	defer s.engine.Close()
	s.warn(s.engine.Fallback)
	s.observer = tally.Observer{Marks: s.marks, Seed: p.Seed, WarmError: p.InitError, FirstReplica: p.FirstReplica, Counts: &s.Counts}

	saved := time.Now()
	for s.report(); !s.Finished() && ctx.Err() == nil; s.report() {
		if time.Since(saved) >= cmp.Or(s.options.CheckpointEvery, defaultCheckpointEvery) {
			if err := s.checkpoint(); err != nil {
				return s.stopped(err)
			}
			saved = time.Now()
		}
		// No checkpoint follows an error: the counts may hold half a leg.
		if err := s.walkLeg(); err != nil {
			return s.stopped(err)
		}
	}
	if err := s.checkpoint(); err != nil || s.Finished() {
		return s.stopped(err)
	}
	return ctx.Err()
}

// stopped adds to an error how to go on.
func (s *simulation) stopped(err error) error {
	if err == nil || s.folder == nil {
		return err
	}
	const advice = "%w; the last checkpoint in %s is whole: run the same command again to carry on%s"
	if s.engine.Name == engine.CUDA {
		return fmt.Errorf(advice, err, s.folder.Dir, ", with another --device or --backend if need be")
	}
	return fmt.Errorf(advice, err, s.folder.Dir, "")
}

func (s *simulation) report() {
	if s.options.Progress != nil {
		s.options.Progress(s.Fraction(s.plan.Steps))
	}
}

// walkLeg advances the first unfinished batch, and finishes it if it has reached the end.
func (s *simulation) walkLeg() error {
	began := time.Now()
	b := s.nextBatch()
	from, to := b.Step, s.pacer.End(b.Count(), b.Step, s.plan.Steps)
	firstMark, _ := slices.BinarySearch(s.marks.Steps, from+1)
	endMark, _ := slices.BinarySearch(s.marks.Steps, to+1)
	stops := slices.Compact(append(slices.Clone(s.marks.Steps[firstMark:endMark]), to))
	err := s.engine.Advance(b.Columns, ica.Leg{From: from, Stops: stops, Observe: func(stop int, c ica.Columns) {
		if mark := firstMark + stop; mark < endMark {
			s.observer.Observe(*b, mark, c)
		}
	}})
	if err != nil {
		return err
	}
	s.pacer.Took(to-from, time.Since(began))
	draws := float64(b.Count()) * float64(to-from) * float64(b.Dim)
	if b.Step = to; to == s.plan.Steps {
		err = s.finish(*b)
		s.Pending = slices.Delete(s.Pending, 0, 1)
	}
	s.credit([]string{s.engine.Name}, s.engine.Hardware, draws, time.Since(began).Seconds())
	return err
}

// nextBatch starts new replicas if none is under way. It splits a batch that a larger back end left.
func (s *simulation) nextBatch() *tally.Batch {
	capacity := s.engine.Capacity()
	if len(s.Pending) == 0 {
		count := int(min(int64(capacity), s.Replicas-s.Counts.Replicas))
		b := tally.Batch{Columns: ica.NewColumns(s.plan.Dim, s.first+s.Counts.Replicas, count), Outcomes: make([]tally.Outcome, count)}
		s.inParallel(b, s.observer.Start)
		s.Pending = append(s.Pending, b)
	}
	if b := s.Pending[0]; b.Count() > capacity {
		s.Pending = slices.Replace(s.Pending, 0, 1, b.Slice(0, capacity), b.Slice(capacity, b.Count()))
	}
	return &s.Pending[0]
}

func (s *simulation) finish(b tally.Batch) error {
	var digest tally.Digest
	var adding sync.Mutex
	s.inParallel(b, func(part tally.Batch) {
		sum := tally.DigestOf(part.Columns)
		adding.Lock()
		defer adding.Unlock()
		digest.Add(sum)
	})
	if err := s.add(b, digest); err != nil {
		return err
	}
	return s.iterates.add(b, b.First-s.first)
}

func (s *simulation) inParallel(b tally.Batch, work func(tally.Batch)) {
	const replicasPerTask = 128
	parallel.Chunks(s.engine.Threads, b.Count(), replicasPerTask, func() func(from, to int) {
		return func(from, to int) { work(b.Slice(from, to)) }
	})
}
