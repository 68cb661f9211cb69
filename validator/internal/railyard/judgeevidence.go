package railyard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// newJudge returns a judge of the files as they are. They set their own terms, and no record is excused for being old.
func newJudge(options engine.Options) *evidence.Judge {
	return evidence.NewJudge(change.None(options.Files, options.Limits), evidence.NewCatalog(options, nil))
}

// weigh judges a ticket's criteria and, once its work is handed in, its evidence. The only error is that of ctx.
func (p *project) weigh(ctx context.Context, t *workItem) error {
	if !t.hasFile() {
		return nil
	}
	neutral := t.neutral()
	handedIn := t.accepted || t.result != nil && !isStopped(t.result.Status)
	if err := p.listCriteria(ctx, t, neutral, handedIn); err != nil || !handedIn {
		return err
	}
	if !neutral.NeedsEvidence() {
		if t.Requirement == model.Unknown {
			t.part.Notef("%s is a legacy ticket: whether it needs a validator is unknown.", t.ID)
		}
		return nil
	}
	ticketFormat := format{database: func() *Database { return p.db }}
	c := evidence.Case{
		Ticket:         neutral,
		RecordPath:     t.recordPath,
		Runners:        ticket.RunnerNames(ticketFormat, t.ID, t.neutralResult()),
		Open:           true,
		Examine:        true,
		AllowOutOfDate: p.acceptedEvidence(t),
	}
	c.Prove = t.Risk == contracts.High && !c.AllowOutOfDate
	if err := p.weighEvidence(ctx, t, c); err != nil {
		return err
	}
	p.applyApproval(t.evidence.Part, c.Runners)
	return nil
}

func (p *project) weighEvidence(ctx context.Context, t *workItem, c evidence.Case) (err error) {
	if p.judge.RestsOnCriteria(ctx, c.Ticket, t.recordPath) {
		// A merge went through the gate, which ran what the criteria name.
		t.evidence = p.judge.WeighCriteria(ctx, c, t.accepted && p.base != nil)
		if t.evidence.Criteria != nil {
			t.criteria = t.evidence.Criteria
		}
		return nil
	}
	order := p.judge.Catalog.OrderOf(c.Ticket)
	t.evidence, err = p.judge.Weigh(ctx, c, order)
	if err != nil {
		return err
	}
	if t.evidence.Run != nil {
		t.runs = append(t.runs, t.evidence.Run.Parts...)
	}
	if order.Runs() && len(order.Prose) > 0 {
		t.evidence.Part.Notef("%s: nothing checked %q.", t.ID, strings.Join(order.Prose, "; "))
	}
	return nil
}

// applyApproval lets the caller's approver accept recorded evidence.
func (p *project) applyApproval(part *reports.Part, runners []string) {
	name := strings.TrimSpace(p.ApprovedBy)
	catalog := p.judge.Catalog
	// A policy that cannot be read may name other approvers.
	if name == "" || !evidence.NeedsApproval(part) || catalog.PolicyError() != nil {
		return
	}
	if err := evidence.RefuseApprover(name, catalog.Policy().Approvers, runners); err != nil {
		part.Notef("There is no approval: %v.", err)
		return
	}
	evidence.Approve(name, part)
}

// listCriteria says what can be known of each criterion without running a command.
func (p *project) listCriteria(ctx context.Context, t *workItem, neutral *ticket.Ticket, handedIn bool) error {
	for _, c := range neutral.Criteria {
		status, detail, err := p.judgeCriterion(ctx, t, c, handedIn)
		if err != nil {
			return err
		}
		t.criteria = append(t.criteria, c.Entry(t.ID, status, detail))
	}
	return nil
}

func (p *project) judgeCriterion(
	ctx context.Context, t *workItem, c ticket.Criterion, handedIn bool,
) (status reports.Standing, detail string, err error) {
	if len(c.Bindings) == 0 {
		return reports.Unchecked, "it is prose", nil
	}
	status = reports.Verified
	detail = "its contract passed"
	for _, binding := range c.Bindings {
		switch fault := binding.Fault(p.judge.Catalog.Policy()); {
		case fault != nil: // the ticket's own contract reports that
			return reports.Refuted, fault.Message, nil //nolint:nilerr // the fault is the result
		case !handedIn:
			status = reports.Unchecked
			detail = "the work is not handed in"
		case binding.Kind != ticket.ContractBinding:
			status = reports.Unchecked
			detail = "only `validator gate --run` runs tests and commands"
		default:
			run, err := p.judge.Runs.Run(ctx, p.judge.Catalog.RequestFor(binding.Name), false)
			if err != nil {
				return "", "", err
			}
			t.runs = append(t.runs, run.Parts...)
			if run.Verdict() != reports.Pass {
				return reports.Refuted, cmp.Or(run.Report.WhatToFix...), nil
			}
		}
	}
	return status, detail, nil
}

// evidenceBindings lists all that was read to weigh evidence.
func (p *project) evidenceBindings() []reports.Binding {
	bindings := slices.Concat(p.judge.Files.Bindings(), p.judge.Catalog.Terms())
	for _, run := range p.judge.Runs.All() {
		bindings = append(bindings, run.Report.Bindings...)
	}
	return bindings
}
