package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const checksIntroduction = "# Checks\n\n" +
	"<!-- Generated from the text that each check carries: go test ./cmd/validator -run TestChecksPage -update -->\n" +
	"\n" +
	"`validator explain RULE` prints the same text. A contract's rule can name any check under \"Contracts\",\n" +
	"as its `check.type` or, with no `check`, as its `rule_id`. Each of Railyard's primitives is there: it\n" +
	"runs, or it is another name for a check that runs, or it takes judgement and gives `human_review_required`.\n"

func TestChecksPage(t *testing.T) {
	page := checksIntroduction
	for _, f := range families() {
		page += "\n## " + f.title + "\n"
		for _, check := range f.sorted() {
			page += "\n### " + check.ID + "\n\n" + check.Explanation()
		}
	}
	const path = "../../docs/checks.md"
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile(path)
	if diff := cmp.Diff(page, string(stored)); err != nil || diff != "" {
		t.Errorf("docs/checks.md is stale (%v); run this test with -update:\n%s", err, diff)
	}
}

func TestEveryCheckIsDocumented(t *testing.T) {
	seen := map[string]bool{}
	for _, check := range allChecks() {
		if check.Title == "" || check.Fix == "" || check.Doc == "" && check.Follows == nil {
			t.Errorf("%s lacks a title, a fix or its doc", check.ID)
		}
		if strings.HasSuffix(check.Title, ".") || strings.HasSuffix(check.Fix, ".") {
			t.Errorf("%s: a title or fix ends with a full stop", check.ID)
		}
		for _, name := range append([]string{check.ID}, check.Aliases...) {
			if seen[name] {
				t.Errorf("two checks are named %s", name)
			}
			seen[name] = true
		}
	}
	// Railyard's registry of primitives, and the one more that its protocol names.
	for _, primitive := range strings.Fields(`
		source_replay_provenance source_replay_completeness source_replay_fidelity field_mapping_required
		field_mapping_target_resolution field_mapping_no_undeclared source_value_preservation
		signed_numeric_preservation value_transform_correctness numeric_precision_preservation
		formula_recompute_match formula_input_availability formula_declaration_consistency
		record_identity_preservation record_key_set_match record_count_reconciliation unmapped_field_availability
		evidence_availability source_availability claim_source_grounding claim_precision_grounding
		claim_chain_integrity publish_gate_aggregate publish_gate_completeness publish_gate_independence
		semantic_coherence
		semantic_contradiction semantic_completeness semantic_plausibility field_identity_preservation`) {
		if !seen[primitive] {
			t.Errorf("no check is named %s", primitive)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, build := range append(commands, rootCommand) {
		command := build(&app{})
		if !command.Hidden && (command.Short == "" || !strings.Contains(command.Example, command.Name())) {
			t.Errorf("%s --help has no summary or no example", command.Name())
		}
	}
}
