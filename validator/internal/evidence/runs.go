package evidence

import (
	"context"
	"fmt"
	"strings"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/prove"
)

// A Run is one request that the engine has judged.
type Run struct {
	Report *reports.Report
	// Parts holds the report's parts and, if the run was proved, those of the proof.
	Parts []*reports.Part
}

// Runs judges each request once, however many tickets ask for it. It belongs to one goroutine.
type Runs struct {
	options engine.Options
	byKey   map[string]*Run
	all     []*Run
	// jobs holds the signatures of the jobs that were run. A job itself would hold on to its CUE.
	jobs map[string]bool
}

// NewRuns returns an empty set of runs.
func NewRuns(options engine.Options) *Runs {
	return &Runs{options: options, byKey: map[string]*Run{}, jobs: map[string]bool{}}
}

// Run judges a request. With proved, it also shows that its contracts can fail. The only error is that of ctx.
func (r *Runs) Run(ctx context.Context, request reports.Request, proved bool) (*Run, error) {
	text, err := reports.Encode(&request)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint(proved, string(text))
	if run := r.byKey[key]; run != nil {
		return run, nil
	}
	plan := engine.NewPlan(request, r.options)
	var parts, proof []*reports.Part
	if proved {
		parts, proof, err = prove.Parts(ctx, plan)
	} else {
		parts, err = plan.Parts(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, job := range plan.Jobs {
		r.jobs[signature(job)] = true
	}
	run := &Run{Report: plan.Report(parts), Parts: append(parts, proof...)}
	r.byKey[key] = run
	r.all = append(r.all, run)
	return run, nil
}

// All lists the runs so far.
func (r *Runs) All() []*Run { return r.all }

// Includes reports whether a job that would find the same as this one has been run.
func (r *Runs) Includes(job engine.Job) bool { return len(r.jobs) > 0 && r.jobs[signature(job)] }

func signature(job engine.Job) string {
	parts := []string{job.Terms().Contract.Path}
	if input := engine.InputOf(job); input != nil {
		parts = append(parts, input.Path)
	}
	for _, artifact := range job.Artifacts() {
		parts = append(parts, string(artifact.Role), artifact.Path)
	}
	return strings.Join(parts, "\x00")
}

// Verdict returns the worst verdict of the run and its proof.
func (r *Run) Verdict() reports.Verdict { return WorstOf(r.Report.Verdict, r.Parts) }

// WorstOf combines a verdict with those of the parts that found a fault.
func WorstOf(verdict reports.Verdict, parts []*reports.Part) reports.Verdict {
	for _, part := range parts {
		if part.Tally.Has((*reports.Entry).IsFault) {
			verdict = reports.Worst(verdict, part.Verdict())
		}
	}
	return verdict
}
