package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/icagpu/icagpu/runner"
)

// watch does a job with its warnings, and on a terminal its progress, going to stderr.
func watch[T any](o runner.Options, work func(runner.Options) (T, error)) (T, error) {
	m := &meter{warned: map[string]bool{}}
	o.Warn = m.warn
	if term.IsTerminal(int(os.Stderr.Fd())) {
		o.Progress = m.update
	}
	result, err := work(o)
	m.erase()
	if errors.Is(err, context.Canceled) {
		err = stopNotice{err, o.Out}
	}
	return result, err
}

type stopNotice struct {
	error
	dir string
}

func (n stopNotice) Unwrap() error { return n.error }

func (n stopNotice) Error() string {
	if n.dir == "" {
		return "interrupted; with --out a job can be resumed"
	}
	return "interrupted; the work so far is saved in " + n.dir + ", and the same command carries on"
}

type meter struct {
	began, drawn time.Time
	first, last  float64 // fractions; a resumed job does not begin at 0
	warned       map[string]bool
}

func (m *meter) update(fraction float64) {
	now := time.Now()
	if m.began.IsZero() || fraction < m.last {
		m.began, m.first = now, fraction
	}
	m.last = fraction
	if elapsed := now.Sub(m.began); fraction > m.first && elapsed > time.Second/2 && now.Sub(m.drawn) > time.Second/5 {
		left := min(elapsed.Seconds()*(1-fraction)/(fraction-m.first), 9e9)
		fmt.Fprintf(os.Stderr, "\r\x1b[K%5.1f%% done, %v left", 100*fraction, time.Duration(left)*time.Second)
		m.drawn = now
	}
}

func (m *meter) erase() {
	if !m.drawn.IsZero() {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

func (m *meter) warn(message string) {
	if !m.warned[message] {
		m.warned[message] = true
		m.erase()
		warn(message)
	}
}

func warn(message string) { fmt.Fprintln(os.Stderr, "icagpu: warning:", message) }
