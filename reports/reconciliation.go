package reports

import (
	"fmt"
	"slices"
)

// Counts accounts for every record of a reconciliation once. A matched or
// mismatched pair holds one record of each side; Duplicates are the records
// of either side beyond the first with their key.
type Counts struct {
	SourceRecords  int `json:"source_records"`
	DerivedRecords int `json:"derived_records"`
	Matched        int `json:"matched"`
	Mismatched     int `json:"mismatched"`
	Missing        int `json:"missing"`
	Orphaned       int `json:"orphaned"`
	Duplicates     int `json:"duplicates"`
	Filtered       int `json:"filtered"`
	// FilteredDerived counts the derived records that the derived side's own filter left out.
	FilteredDerived int `json:"filtered_derived,omitzero"`
	// Accepted counts the pairs and single records whose every difference is an accepted one.
	Accepted int `json:"accepted,omitzero"`
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.SourceRecords += other.SourceRecords
	c.DerivedRecords += other.DerivedRecords
	c.Matched += other.Matched
	c.Mismatched += other.Mismatched
	c.Missing += other.Missing
	c.Orphaned += other.Orphaned
	c.Duplicates += other.Duplicates
	c.Filtered += other.Filtered
	c.FilteredDerived += other.FilteredDerived
	c.Accepted += other.Accepted
}

// A Reconciliation sums up the comparison of one derived data set with its source.
type Reconciliation struct {
	ContractID string `json:"contract_id"`
	// Table is the name of the source's table, in a run that compares several.
	Table   string   `json:"table,omitempty"`
	Source  []string `json:"source"`
	Derived []string `json:"derived"`
	Key     []string `json:"key"` // empty when rows were compared as a multiset
	Counts  Counts   `json:"counts"`
	// Fields lists every compared field, in the contract's order.
	Fields []FieldCount `json:"fields"`
	// Ignored lists the derived fields that were left unchecked on purpose.
	Ignored []string `json:"ignored,omitempty"`
	// AllowedMismatches is the contract's budget of mismatched records.
	AllowedMismatches int `json:"allowed_mismatches,omitzero"`
	// Budgeted lists the contract's own names for RuleValues, which the budget covers too.
	Budgeted []string `json:"budgeted_rules,omitempty"`
	Totals   []Total  `json:"totals,omitempty"`
	// Causes groups every difference by its field and its explanation.
	Causes []Cause `json:"causes,omitempty"`
	// Tolerance is the contract's own, for numbers that have no other.
	Tolerance string `json:"tolerance,omitempty"`
	// Allowances lists the fields that are compared loosely, and those in which Tolerance absorbed something.
	Allowances []Allowance          `json:"allowances,omitempty"`
	Accepted   []AcceptedDifference `json:"accepted,omitempty"`
	// ServerJoin is set where both sides are in one PostgreSQL database or Trino cluster.
	ServerJoin *ServerJoin `json:"server_join,omitzero"`
}

// A FieldCount says how many pairs of records differ in a field.
type FieldCount struct {
	Field      string `json:"field"`
	Mismatches int    `json:"mismatches"`
}

// A Total is a control total as computed on each side.
type Total struct {
	Name    string `json:"name"`
	Source  string `json:"source"`
	Derived string `json:"derived"`
	Equal   bool   `json:"equal"`
	// Tolerance is how far apart the two may be, and Difference how far they are, if that is within it.
	Tolerance  string `json:"tolerance,omitempty"`
	Difference string `json:"difference,omitempty"`
}

// RuleValues is the rule that a budget of mismatches applies to.
const RuleValues = "value_transform_correctness"

// merge adds another shard of the same reconciliation. Every shard reads every
// record, so each holds the whole totals.
func (r *Reconciliation) merge(other *Reconciliation) error {
	sameField := func(a, b FieldCount) bool { return a.Field == b.Field }
	if !slices.EqualFunc(other.Fields, r.Fields, sameField) || !slices.Equal(other.Totals, r.Totals) ||
		other.AllowedMismatches != r.AllowedMismatches || len(other.Accepted) != len(r.Accepted) {
		return fmt.Errorf("the shards of %s differ in their fields, totals or budget", r.ContractID)
	}
	r.Counts.Add(other.Counts)
	for i := range r.Fields {
		r.Fields[i].Mismatches += other.Fields[i].Mismatches
	}
	r.Causes = MergeCauses(slices.Concat(r.Causes, other.Causes))
	r.Allowances = MergeAllowances(slices.Concat(r.Allowances, other.Allowances))
	r.Accepted = slices.Clone(r.Accepted)
	for i, accepted := range other.Accepted {
		r.Accepted[i].Occurs = r.Accepted[i].Occurs || accepted.Occurs
	}
	return nil
}

// excuses reports whether the budget covers the violations in entry.
func (r *Reconciliation) excuses(entry Entry) bool {
	if r == nil || entry.Outcome != Failed {
		return false
	}
	budgeted := entry.Rule.ID == RuleValues || slices.Contains(r.Budgeted, entry.Rule.ID)
	return budgeted && r.Counts.Mismatched > 0 && r.Counts.Mismatched <= r.AllowedMismatches
}

// revealed returns a copy with the database values that a stored report hides.
func (r Reconciliation) revealed() Reconciliation {
	r.Causes = slices.Clone(r.Causes)
	for i, cause := range r.Causes {
		if cause.Private != nil {
			r.Causes[i] = *cause.Private
		}
		r.Causes[i].Examples = revealViolations(cause.Examples)
	}
	return r
}
