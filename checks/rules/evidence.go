package rules

import (
	"cmp"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

var evidenceAvailability = &checks.Check{
	ID:       "evidence_availability",
	Severity: reports.Warn,
	Title:    "the required evidence is there",
	Fix:      "add the evidence to the evidence pack, or as an evidence file",
	Doc: "`expected` lists the paths of the evidence; without it, the input's `required_evidence_declaration` does. " +
		"Evidence that is absent or empty makes the run inconclusive.",
	Args: []string{"expected"},
	Run:  runEvidenceAvailability,
}

func runEvidenceAvailability(pass *checks.Pass) error {
	required := choicesOf(pass.Rule)
	if required == nil {
		declared, err := pass.Scope.Select("required_evidence_declaration[*]")
		if err != nil {
			return err
		}
		for _, each := range declared {
			required = append(required, each.Value)
		}
	}
	if len(required) == 0 {
		return reports.Problemf(pass.Rule.At, "no evidence is declared as required").
			WithHint(`add expected: ["runner_results"]`)
	}
	for _, path := range required {
		found, err := pass.Scope.Select(path.Text())
		there := err == nil && len(found) > 0
		for _, each := range found {
			there = there && hasContent(each.Value)
		}
		if !there {
			pass.Report(reports.OutcomeInconclusive, reports.Violation{
				Field:   path.Text(),
				Message: "this evidence is absent, empty or ambiguous",
			})
		}
	}
	return nil
}

// The checks of a set of reports. `validator merge` applies all three to reports that it has read itself.
var (
	GateAggregate = &checks.Check{
		ID:    "publish_gate_aggregate",
		Title: "every gate has passed",
		Fix:   "fix what each report that did not pass lists",
		Doc: "The worst verdict wins. As a rule it reads the list or object at `path` (default `gate_verdicts`): " +
			"verdicts, or objects with an `overall_verdict`.",
		Args: []string{"path"},
		Run:  runGateAggregate,
	}
	GateCompleteness = mergeCheck(
		"publish_gate_completeness",
		"each gate has one valid report",
		"merge one report of each shard and of each contract, all from one commit",
		"`validator merge` applies it: a missing, repeated or differently bound shard, or a "+
			"contract of validator.cue with no report, is blocked.",
	)
	GateIndependence = mergeCheck(
		"publish_gate_independence",
		"no gate relies on another's output",
		"give each contract the artifacts themselves, and not the report of another",
		"`validator merge` applies it: a report that read another of the merged reports fails.",
	)
)

// mergeCheck returns a check that merge can decide, and a rule cannot.
func mergeCheck(id, title, fix, more string) *checks.Check {
	check := judgement(id, reports.Error, title, more)
	check.Fix = fix
	check.Run = func(pass *checks.Pass) error {
		pass.Report(reports.Review, reports.Violation{
			Message: "no program can decide this",
			Hint:    "have a person judge this, or let `validator merge` decide it",
		})
		return nil
	}
	return check
}

// OutcomeOf returns the outcome that makes a rule of error severity give a verdict.
func OutcomeOf(verdict reports.Verdict) reports.Outcome {
	switch verdict {
	case reports.Pass:
		return reports.Passed
	case reports.Fail:
		return reports.Failed
	case reports.HumanReview:
		return reports.Review
	case reports.Inconclusive:
		return reports.OutcomeInconclusive
	default:
		return reports.OutcomeBlocked
	}
}

func runGateAggregate(pass *checks.Pass) error {
	found, err := pass.Scope.Select(cmp.Or(pass.Rule.Path(), "gate_verdicts"))
	if err != nil {
		return err
	}
	if len(found) != 1 || found[0].Value.Len() == 0 {
		return reports.Problemf(pass.Rule.At, "the path leads to no list of verdicts").
			WithHint(`give it a list such as ["pass", "pass"]`)
	}
	gates := found[0]
	for _, gate := range gates.Value.Items() {
		if gate.Kind() == data.Object {
			gate = gate.Field("overall_verdict")
		}
		if outcome := OutcomeOf(reports.Verdict(gate.Text())); outcome != reports.Passed {
			pass.Report(outcome, reports.Violation{
				Position: gates.At(gate),
				Field:    gates.Field,
				Expected: "pass",
				Observed: gate.String(),
			})
		}
	}
	return nil
}
