package reconcile

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// primitives are the names in Railyard's registry and examples for what a reconciliation checks anyway.
var primitives = []*checks.Check{
	follows("truth_hierarchy", reports.Error, TruthSource),
	follows("mapped_value_comparison", reports.Error, Values),
	follows("sign_preservation", reports.Error, Sign),
	follows("source_value_preservation", reports.Error, Values),
	follows("formula_recompute_match", reports.Error, Values),
	follows("numeric_precision_preservation", reports.Warn, Values),
	follows("record_key_set_match", reports.Error, Identity),
	follows("record_count_reconciliation", reports.Warn, Identity),
	follows("field_mapping_target_resolution", reports.Error, Mapping),
	follows("field_identity_preservation", reports.Warn, Unmapped),
	follows("field_mapping_no_undeclared", reports.Warn, DeclaredTransform, Unmapped),
	follows("source_replay_provenance", reports.Error, TruthSource, Materialization),
	follows("source_replay_completeness", reports.Error, Materialization),
	follows("source_availability", reports.Error, Materialization),
	follows("source_replay_fidelity", reports.Warn, Values, DeclaredTransform),
}

func follows(id string, severity reports.Severity, followed ...*checks.Check) *checks.Check {
	// Railyard's examples give these a path or an expectation, as a label.
	return &checks.Check{
		ID:       id,
		Severity: severity,
		Title:    followed[0].Title,
		Fix:      followed[0].Fix,
		Args:     []string{"path", "expected"},
		Follows:  followed,
	}
}
