package contracts

import (
	"cmp"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// unmarshal fills a struct from a document that has the right shape.
func unmarshal[T any](document data.Value, path string, into *T) error {
	if err := json.Unmarshal(document.AppendJSON(nil), into); err != nil {
		return reports.Problemf(document.Position(path), "%s", reports.JSONFault(err))
	}
	return nil
}

// decodeContract turns a document that conforms to #Contract into a Contract.
func decodeContract(file loaded, path string) (*Contract, error) {
	document := file.document
	c := &Contract{
		Path:     path,
		Document: document,
		Schema:   file.schema,
		open:     file.open,
		Version:  document.Field("version").Text(),
	}
	if err := unmarshal(document, path, c); err != nil {
		return nil, err
	}
	for i, written := range document.Field("field_mappings").Items() {
		c.Mappings[i].resolve(written, path)
	}
	if c.Focus != nil {
		c.Focus.resolve(document.Field("derived_field"), path)
	}
	for i, written := range document.Field("totals").Items() {
		c.Totals[i].At = written.Position(path)
		c.Totals[i].Expected = written.Field("expected")
	}
	for i, written := range document.Field("assertions").Items() {
		c.Assertions[i].At = written.Position(path)
	}
	for i, written := range document.Field("references").Items() {
		c.References[i].At = written.Position(path)
	}
	c.Where = cmp.Or(c.Where, c.Source.Where)
	comparisons, err := decodeComparisons(document.Field("compare"), path)
	if err != nil {
		return nil, err
	}
	c.Comparisons = comparisons
	c.Rules = decodeRules(document.Field("rules"), path)
	c.addSemanticChecks()
	if c.Mappings == nil && !c.Has("map_same_names") {
		c.MapSameNames = c.Keyless || c.RecordKey != nil
	}
	return c, errors.Join(c.resolveLookups(), c.checkRuleIDs(), c.checkEffects())
}

func decodeRules(list data.Value, path string) []Rule {
	var rules []Rule
	for _, written := range list.Items() {
		id := written.Field("rule_id").Text()
		args := written.Field("check")
		rules = append(rules, Rule{
			At:          written.Position(path),
			ID:          id,
			Type:        cmp.Or(args.Field("type").Text(), id),
			Args:        args,
			Description: written.Field("description").Text(),
			Fix:         written.Field("fix").Text(),
			Severity:    reports.Severity(written.Field("severity").Text()),
		})
	}
	return rules
}

func (c *Contract) resolveLookups() error {
	var problems []error
	written := c.Document.Field("lookups")
	for i, name := range written.Names() {
		lookup := c.Lookups[name]
		lookup.At = written.Items()[i].Position(c.Path)
		lookup.Values = written.Items()[i].Field("values")
		inline := lookup.Values.Kind() == data.Object
		if inline == (lookup.Path != "") || inline == (lookup.Key != "") {
			problem := reports.Problemf(lookup.At, "the lookup %q needs either values, or a path and a key", name).
				WithHint(`write {values: {US: "United States"}} or {path: "customers.csv", key: "id"}`)
			problems = append(problems, problem)
		}
		if inline && len(written.Items()[i].Names()) > 1 && lookup.Path+lookup.Key == "" {
			problem := reports.Problemf(lookup.At, "the lookup %q has values, so it takes nothing else", name).
				WithHint("its other settings are for a lookup with a path")
			problems = append(problems, problem)
		}
		if lookup.Where != "" && len(lookup.Summaries) == 0 {
			problem := reports.Problemf(lookup.At, "where has no effect in a lookup with no aggregates").
				WithHint("test the entry in the formula that reads it")
			problems = append(problems, problem)
		}
		c.Lookups[name] = lookup
	}
	return errors.Join(problems...)
}

func (c *Contract) checkRuleIDs() error {
	var problems []error
	first := map[string]reports.Position{}
	declare := func(id string, at reports.Position) {
		if earlier, repeated := first[id]; repeated {
			problem := reports.Problemf(at, "the rule id %q is already used on line %d", id, earlier.Line).
				WithHint("give each rule an id of its own")
			problems = append(problems, problem)
		}
		first[id] = at
	}
	for _, rule := range c.Rules {
		declare(rule.ID, rule.At)
	}
	for _, assertion := range c.Assertions {
		declare(assertion.ID, assertion.At)
	}
	return errors.Join(problems...)
}
