package engine

import (
	"context"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// decimalMarks returns the marks of the data set that some artifacts make up. columns gives the names that find
// its header, which may not all be known yet.
func (r *jobRun) decimalMarks(ctx context.Context, columns func() []string, artifacts ...Artifact) *expr.DecimalMarks {
	return expr.NewDecimalMarks(func(look func(string, data.Batch)) error {
		for _, a := range artifacts {
			consume := func(*reports.Tally) source.Sink {
				return func(batch data.Batch) error {
					look(a.Path, batch)
					return nil
				}
			}
			if _, err := r.scanArtifact(ctx, a, columns(), consume); err != nil {
				return err
			}
		}
		return nil
	})
}

// sampler shows marks the first batch of each goroutine, which nearly always spares a second reading.
func sampler(marks *expr.DecimalMarks) consumer {
	return func(*reports.Tally) source.Sink {
		sampled := false
		return func(batch data.Batch) error {
			if !sampled {
				marks.Sample(batch)
				sampled = true
			}
			return nil
		}
	}
}
