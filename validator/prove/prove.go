// Package prove shows that a contract which passes can also fail. It corrupts a
// sample of the artifacts in memory, and has the engine judge each mutant.
package prove

import (
	"context"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

var (
	corruptionCaught = &checks.Check{
		ID:    "corruption_caught",
		Title: "each corruption of the derived data is caught",
		Fix:   "tighten the contract until it refuses the mutant",
		Doc: "`validator prove` changes, negates, doubles and empties each derived field, and drops, repeats and " +
			"invents a record. With `allowed_mismatches` at zero, each mutant must keep the run from passing: a " +
			"warning is not enough.",
	}
	dataCompared = &checks.Check{
		ID:    "data_compared",
		Title: "the contract has data to judge, and cannot excuse all of it",
		Fix:   "correct the contract, or prove it on data that has records",
		Doc: "`validator prove` fails on an optional mapping whose field no record of a side has, a filter that " +
			"selects no record, and an `allowed_mismatches` as large as the data. With no files or no records it " +
			"is inconclusive.",
	}
	ruleCanFail = &checks.Check{
		ID:    "rule_can_fail",
		Title: "each rule has been seen to fail",
		Fix:   "tighten the rule, or remove it",
		Doc: "`validator prove` tries to break each schema constraint, rule, assertion and control total. " +
			"It fails on one that accepts every value tried, and is inconclusive on a check of " +
			"whole documents that no mutant made fail. A proof that has nothing to corrupt is blocked.",
	}
)

// Checks documents the rules that a proof reports.
func Checks() []*checks.Check {
	return []*checks.Check{corruptionCaught, dataCompared, ruleCanFail}
}

// Run proves the contracts that a request names. The only error is that of ctx.
func Run(ctx context.Context, request reports.Request, options engine.Options) (*reports.Report, error) {
	return Report(ctx, engine.NewPlan(request, options))
}

// Report is Run for a request that is planned already. If the plain run does not pass, its findings are the report.
func Report(ctx context.Context, plan *engine.Plan) (*reports.Report, error) {
	results, samplers, err := runPlan(ctx, plan)
	if err != nil {
		return nil, err
	}
	run := engine.PartsOf(results)
	draft := reports.Draft{Kind: reports.KindProof, Request: new(plan.Request()), Parts: run, Bindings: plan.Bindings()}
	if report := reports.Assemble(draft); report.Verdict != reports.Pass {
		return report, nil
	}
	proof, err := proveJobs(ctx, results, samplers)
	if err != nil {
		return nil, err
	}
	draft.Parts = slices.Concat(run, proof)
	return reports.Assemble(draft), nil
}

// Parts runs a plan once, as Plan.Parts does, and then proves each job that passed.
func Parts(ctx context.Context, plan *engine.Plan) (run, proof []*reports.Part, err error) {
	results, samplers, err := runPlan(ctx, plan)
	if err == nil {
		proof, err = proveJobs(ctx, results, samplers)
	}
	return engine.PartsOf(results), proof, err
}

func runPlan(ctx context.Context, plan *engine.Plan) ([]engine.Result, map[engine.Job]*sampler, error) {
	samplers := map[engine.Job]*sampler{}
	run, err := plan.Results(ctx, func(job engine.Job, feed engine.Feed) engine.Feed {
		samplers[job] = newSampler(feed, job)
		return samplers[job]
	})
	return run, samplers, err
}

func proveJobs(
	ctx context.Context,
	results []engine.Result,
	samplers map[engine.Job]*sampler,
) ([]*reports.Part, error) {
	var parts []*reports.Part
	provedAny := false
	for _, result := range results {
		job := result.Job
		// A migration is proved table by table, and has no sample of its own.
		if samplers[job] == nil || result.Part.Verdict() != reports.Pass {
			continue
		}
		part := reports.NewPart(job.Terms().Contract.ID, job.Terms().Contract.Version)
		p := &prover{ctx: ctx, sampler: samplers[job], run: result.Part, part: part}
		p.prove(job)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if p.triedSomething {
			provedAny = true
		} else {
			part.Notef("Not proven, because it has nothing that a mutant could break: %s.", part.ContractID)
		}
		parts = append(parts, part)
	}
	// A fault of the run or of the proof is the better explanation.
	if !provedAny && !anyStops(slices.Concat(engine.PartsOf(results), parts)) {
		parts = append(parts, emptyProof())
	}
	return parts, nil
}

// anyStops reports whether one of some parts keeps a report from passing.
func anyStops(parts []*reports.Part) bool {
	return slices.ContainsFunc(parts, func(part *reports.Part) bool {
		return part.Tally.Has((*reports.Entry).IsFault) && part.Verdict() != reports.Pass
	})
}

// emptyProof blocks a proof that has planted no mutant, and so has shown nothing.
func emptyProof() *reports.Part {
	part := reports.NewPart("", "")
	part.Tally.Add(ruleCanFail.Rule(), reports.OutcomeBlocked, reports.Violation{
		Message: "no mutant was planted, since no contract here has a schema, a rule, " +
			"an assertion or a mapping to break",
		Hint: "prove a contract that has one, with --contract; " +
			"commands and checklists are put to the test by `validator gate --run`",
	})
	return part
}

// A prover proves one job that has passed.
type prover struct {
	ctx context.Context
	*sampler
	run, part *reports.Part
	// failed holds the ids of the rules that the job's contract has been seen to break.
	failed map[string]bool
	// triedSomething is set once a mutant has been judged, or a reference has been seen to apply.
	triedSomething bool
}

func (p *prover) prove(job engine.Job) {
	c := job.Terms().Contract
	if len(job.Artifacts()) == 0 && engine.InputOf(job) == nil {
		p.report(dataCompared, reports.OutcomeInconclusive, reports.Violation{
			Position: c.At("allow_empty"),
			Message:  "the contract " + c.ID + " has no file to corrupt",
			Hint:     "check its file patterns, or prove it once there are files",
		})
		return
	}
	for _, member := range engine.MembersOf(job) {
		p.prove(member)
	}
	p.failed = map[string]bool{}
	p.noteFailures(p.run)
	p.proveReferences(c)
	sample := p.sample(job)
	if p.reconciliation != nil && !p.proveReconciliation(sample) {
		return
	}
	p.proveSchemas(sample)
	p.proveAssertions(sample)
	p.proveRules(sample)
	if onlyWarns(job) {
		p.report(ruleCanFail, reports.Failed, reports.Violation{
			Position: c.At("rules"),
			Field:    c.ID,
			Message:  "every rule is only a warning, so no data can fail the contract",
			Hint:     "make a rule an error, or set warnings_as_errors",
		})
	}
	if compared := p.run.Reconciliation; compared != nil && len(compared.Ignored) > 0 {
		p.part.Notef("Unprotected, because %s ignores them: %s.", c.ID, strings.Join(compared.Ignored, ", "))
	}
}

func (p *prover) report(check *checks.Check, outcome reports.Outcome, v reports.Violation) {
	p.part.Tally.Add(check.Rule(), outcome, v)
}

// judge has the engine run a trial. Once the context has ended it finds nothing, and the proof is thrown away.
func (p *prover) judge(t *trial) *reports.Part {
	p.triedSomething = true
	part, err := t.job.Run(p.ctx, t)
	if err != nil {
		return &reports.Part{}
	}
	return part
}

// breaks reports whether a rule fails in a trial. One that is blocked has judged nothing, unless that is how it
// says that it fails.
func (p *prover) breaks(t *trial, ruleID string) bool {
	blocks := slices.ContainsFunc(t.job.Terms().Rules, func(rule contracts.Rule) bool {
		return rule.Args.Field("otherwise").Text() == string(reports.OutcomeBlocked)
	})
	return p.judge(t).Tally.Has(func(e *reports.Entry) bool {
		_, inData := t.pieces[place{part: documents, role: reports.RoleArtifact, path: e.Artifact}]
		fails := e.Outcome == reports.Failed || e.Outcome == reports.OutcomeInconclusive
		failsByBlocking := e.Outcome == reports.OutcomeBlocked && blocks && inData
		return e.Rule.ID == ruleID && (fails || failsByBlocking)
	})
}

func (p *prover) noteFailures(part *reports.Part) {
	for _, entry := range part.Tally.Entries() {
		p.failed[entry.Rule.ID] = p.failed[entry.Rule.ID] || entry.IsFault()
	}
}
