package slurm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/icagpu/icagpu/internal/study"
	"github.com/icagpu/icagpu/runner"
)

// A Status is how far the job in a folder is, with its shards if it was submitted.
type Status struct {
	study.Status
	Submission *Submission `json:"submission,omitempty"`
	Shards     []Task      `json:"shards,omitempty"`
	Merge      *Task       `json:"merge,omitempty"`
}

// A Task is one of Slurm's: what its folder says, and what the queue says.
type Task struct {
	study.Status
	Queue string `json:"queue"`
}

// ReadStatus describes any folder of results.
func ReadStatus(ctx context.Context, dir string) (*Status, error) {
	submission, err := ReadSubmission(dir)
	if errors.Is(err, fs.ErrNotExist) {
		own, err := study.ReadStatus(dir)
		return &Status{Status: own}, err
	} else if err != nil {
		return nil, err
	}
	s := &Status{Status: study.Status{Kind: "submit", State: study.Stopped}, Submission: &submission}
	shardStates, mergeState := submission.Queue(ctx)
	finished := 0
	for i, state := range append(shardStates, mergeState) {
		task, taskDir := Task{Queue: state}, dir
		if i < submission.Shards {
			taskDir = ShardDir(dir, i)
		}
		if task.Status, err = study.ReadStatus(taskDir); errors.Is(err, fs.ErrNotExist) {
			task.State = study.NotStarted
		} else if err != nil {
			return nil, err
		}
		if task.State == study.Running || state != "" {
			s.State = study.Running
		}
		if i == submission.Shards {
			s.Merge = &task
			break
		}
		if s.Shards, s.Fraction = append(s.Shards, task), s.Fraction+task.Fraction; task.State == study.Finished {
			finished++
		}
	}
	if s.Merge.State == study.Finished && finished == submission.Shards {
		s.State = study.Finished
	}
	s.Fraction /= runner.Number(submission.Shards)
	s.Detail = fmt.Sprintf("%d of %d shards finished", finished, submission.Shards)
	return s, nil
}
