package rules

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// Follows reports whether the rule has no code of its own, and takes its results from other checks.
func (r *Rule) Follows() bool { return r.followed() != nil }

// followed returns the checks whose results are the rule's, if it has no code of its own.
func (r *Rule) followed() []*checks.Check {
	switch {
	case r.Check.Test != nil || r.Check.Run != nil:
		return nil
	case r.Check.Follows != nil:
		return r.Check.Follows
	default:
		return []*checks.Check{r.Check}
	}
}

// Follow gives the rules that name a check of the reconciliation or the schema
// that check's results. A rule with the check's own id sets its severity, but
// only a rule in the contract file at owner may lower it. With complete set, a
// rule whose check did not run is blocked, unless something else explains that.
func Follow(rules []*Rule, owner string, complete bool, part *reports.Part) {
	if !slices.ContainsFunc(rules, (*Rule).Follows) {
		return
	}
	entries := part.Tally.Entries()
	explained := part.Tally.Has(func(e *reports.Entry) bool { return e.IsFault() && e.Rule.Severity == reports.Error })
	var added reports.Tally
	reworded := map[string][]*Rule{}
	for _, rule := range rules {
		followed := rule.followed()
		ran := false
		for _, entry := range entries {
			if !slices.ContainsFunc(followed, func(c *checks.Check) bool { return c.ID == entry.Rule.ID }) {
				continue
			}
			ran = true
			if rule.ID != entry.Rule.ID {
				entry.Rule = rule.Reported()
				added.Merge(entry)
			}
		}
		if slices.ContainsFunc(followed, func(c *checks.Check) bool { return c.ID == rule.ID }) {
			reworded[rule.ID] = append(reworded[rule.ID], rule)
		} else if part.Reconciliation != nil && len(followed) > 0 && followed[0].ID == reports.RuleValues {
			part.Reconciliation.Budgeted = append(part.Reconciliation.Budgeted, rule.ID)
		}
		if followed != nil && !ran && complete && !explained {
			const format = "the check %s did not run: the contract has nothing for it to judge"
			problem := reports.Problemf(rule.At, format, rule.Type).
				WithHint("give the contract field_mappings, a source and a derived file, or remove the rule")
			rule.block(&added, problem)
		}
	}
	part.Tally.Rewrite(func(e reports.Entry) ([]reports.Entry, bool) {
		for _, rule := range reworded[e.Rule.ID] { // the owner's rules come first
			if rule.At.Path == owner || rule.Reported().Severity == reports.Error {
				e.Rule = rule.Reported()
			}
		}
		return []reports.Entry{e}, reworded[e.Rule.ID] != nil
	})
	part.Tally.Absorb(&added)
}
