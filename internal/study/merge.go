package study

import (
	"context"
	"path/filepath"

	"github.com/icagpu/icagpu/internal/store"
	"github.com/icagpu/icagpu/runner"
)

// MergeSweep joins the shards of a sweep, cell by cell.
func MergeSweep(ctx context.Context, shards *store.Shards, o runner.MergeOptions) (*SweepResult, error) {
	var setting sweepSetting
	if err := shards.Job.Decode(&setting); err != nil {
		return nil, err
	}
	setting.Replicas, setting.share = shards.Total, shards.Merged
	experiments, err := setting.Experiments(runner.Options{})
	if err != nil {
		return nil, err
	}
	s, err := newSeries(setting.job, runner.Options{Out: o.Out, Overwrite: o.Overwrite})
	if err != nil {
		return nil, err
	}
	defer s.close()
	var cells []Cell
	for _, e := range experiments {
		var parts []string
		for _, dir := range shards.Dirs {
			parts = append(parts, filepath.Join(dir, subfolder(cellsDir, e)))
		}
		result, err := runner.Merge(ctx, parts, runner.MergeOptions{Out: s.folder.Path(subfolder(cellsDir, e)), Partial: len(setting.share.Missing) > 0})
		if err != nil {
			return nil, err
		}
		s.noteWarnings(result)
		cells = append(cells, newCell(result))
	}
	return s.concludeSweep(setting, cells)
}
