package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/prove"
)

// A run is one request that the gate has had the engine judge.
type run struct {
	jobs   []string // their signatures; a job itself holds on to its CUE
	parts  []*reports.Part
	report *reports.Report
}

// runFor judges a request once, however many tickets ask for it, and counts its findings against a ticket.
func (g *gate) runFor(ctx context.Context, t *ticket, request reports.Request, proven bool) (*run, error) {
	key := fmt.Sprintf("%t %#v", proven, request)
	r := g.runs[key]
	if r == nil {
		r = &run{}
		plan := engine.NewPlan(request, g.engine(g.view))
		for _, job := range plan.Jobs {
			r.jobs = append(r.jobs, signature(job))
		}
		var proof []*reports.Part
		var err error
		if proven {
			r.parts, proof, err = prove.Parts(ctx, plan)
		} else {
			r.parts, err = plan.Parts(ctx)
		}
		if err != nil {
			return nil, err
		}
		r.report = plan.Report(r.parts)
		r.parts = append(r.parts, proof...)
		g.runs[key], g.parts, g.bindings = r, append(g.parts, r.parts...), append(g.bindings, r.report.Bindings...)
	}
	t.ran = append(t.ran, r.parts...)
	return r, nil
}

// signature is the same for two jobs that would find the same.
func signature(job engine.Job) string {
	parts := []string{job.Terms().Contract.Path}
	if engine.InputOf(job) != nil {
		parts = append(parts, engine.InputOf(job).Path)
	}
	for _, artifact := range job.Artifacts() {
		parts = append(parts, string(artifact.Role), artifact.Path)
	}
	return strings.Join(parts, "\x00")
}

// checkProject runs what policy binds and each workflow's contracts. A workflow's faults that the base had too
// do not block.
func (g *gate) checkProject(ctx context.Context) error {
	plan := engine.NewPlan(reports.Request{}, g.engine(g.view))
	if plan.Complete() && len(plan.Jobs)+len(g.policy.Commands)+len(g.moved) == 0 && !g.hasPolicy() {
		g.add(g.own, baseKnown, reports.Unjudged, reports.Violation{
			Message: "the project has no tickets and nothing configured",
			Hint:    "bind a contract or require a command in " + contracts.ProjectFile + " (`validator init` writes one)",
		})
	}
	base := engine.NewPlan(reports.Request{}, g.engine(g.base))
	g.checkWorkflowsKept(base, plan)
	done := map[string]bool{}
	for _, r := range g.runs {
		for _, job := range r.jobs {
			done[job] = true
		}
	}
	plan.Jobs = slices.DeleteFunc(plan.Jobs, func(job engine.Job) bool {
		return len(done) > 0 && done[signature(job)]
	})
	parts, err := plan.Parts(ctx)
	if err != nil {
		return err
	}
	if g.repository != nil {
		if err := plan.ExcuseOldFaults(ctx, parts, func() *engine.Plan { return base }); err != nil {
			return err
		}
	}
	g.parts, g.bindings = append(g.parts, parts...), append(g.bindings, plan.Bindings()...)
	return nil
}

func (g *gate) hasPolicy() bool {
	p := g.policy
	return len(p.Protected)+len(p.TicketRequired)+len(p.Touching)+p.MaxChangedFiles+p.MaxChangedLines > 0
}

// checkWorkflowsKept asks for approval where the change removes all signs of a workflow, and with them its checks.
func (g *gate) checkWorkflowsKept(base, now *engine.Plan) {
	for _, before := range base.Jobs {
		gone := !slices.ContainsFunc(now.Jobs, func(job engine.Job) bool {
			return job.Terms().Contract.Path == before.Terms().Contract.Path
		})
		if gone && len(before.Terms().Contract.Detect) > 0 {
			for _, artifact := range before.Artifacts() {
				g.move(artifact.Path, "the state of the workflow "+before.Terms().Contract.ID)
			}
		}
	}
}
