package rules

import (
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// Claims stands for the semantic claims of a contract.
var Claims = judgement(
	"semantic_claims",
	reports.Error,
	"a person has judged each of the contract's claims",
	"Each entry of `claims` counts as one.",
)

// judgements are Railyard's primitives that no program can decide.
var judgements = []*checks.Check{
	Claims,
	judgement(
		"formula_declaration_consistency",
		reports.Warn,
		"the declared formula is the one that the code implements",
		"",
	),
	judgement("claim_source_grounding", reports.Error, "each assertion traces to the source", ""),
	judgement("claim_precision_grounding", reports.Warn, "no claim is more precise than its source", ""),
	judgement("claim_chain_integrity", reports.Error, "the derivation has no gap", ""),
	judgement("semantic_coherence", reports.Error, "the artifacts agree with each other", ""),
	judgement("semantic_contradiction", reports.Error, "no two assertions are opposed", ""),
	judgement("semantic_completeness", reports.Warn, "the required concepts are addressed", ""),
	judgement(
		"semantic_plausibility",
		reports.Warn,
		"the values are plausible",
		"A range in `plausibility_rules` is run, as an assertion; an entry of any other kind comes here.",
	),
}

func judgement(id string, severity reports.Severity, title, more string) *checks.Check {
	return &checks.Check{
		ID:       id,
		Severity: severity,
		Title:    title,
		Fix:      "have a person judge this, or replace the rule with one that can be run",
		Doc: strings.TrimSpace(
			"As a rule this takes judgement: it gives `human_review_required` and never passes. " + more,
		),
		Args: []string{"path", "expected"},
		Run: func(pass *checks.Pass) error {
			pass.Report(reports.Review, reports.Violation{Message: "no program can decide this"})
			return nil
		},
	}
}
