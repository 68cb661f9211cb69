package engine

import (
	"context"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

const lookupKind = "lookup"

// loadLookups fills the contract's tables. It reports whether all could be read.
func (r *jobRun) loadLookups(ctx context.Context) bool {
	if r.Tables != nil {
		r.tables = r.Tables
		return true
	}
	r.tables = map[string]expr.Table{}
	for name, lookup := range r.Contract.Lookups {
		r.tables[name] = expr.Table{}
		for i, key := range lookup.Values.Names() {
			r.tables[name][key] = lookup.Values.Items()[i]
		}
	}
	allRead := true
	for _, a := range r.Lookups {
		if err := r.loadLookup(ctx, a); err != nil {
			r.blockOn(a, err)
			allRead = false
		}
	}
	if watcher, ok := r.feed.(Watcher); ok {
		watcher.LookedUp(r.JobTerms, r.tables)
	}
	return allRead
}

func (r *jobRun) loadLookup(ctx context.Context, a Artifact) error {
	key := r.Contract.Lookups[a.group].Key
	records, summary, err := r.readWhole(ctx, a, []string{key})
	if err != nil {
		return err
	}
	if err := fillTable(r.tables[a.group], records.Items(), key, a.Path); err != nil {
		return err
	}
	r.part.Read(a.Path, summary)
	return nil
}

// fillTable files records under their key, which each must have and none may repeat.
func fillTable(table expr.Table, records []data.Value, key, path string) error {
	if len(records) == 0 {
		return reports.Problemf(reports.Position{Path: path}, "the lookup has no records").
			WithHint("check the step that writes it")
	}
	for _, record := range records {
		at := record.Position(path)
		value := record.Field(key)
		if value.IsEmpty() {
			hint := "give it one, or remove it"
			if value.Kind() == data.Absent {
				hint = suggest.Hint(key, record.Names())
			}
			return reports.Problemf(at, "this record of the lookup has no %s", key).WithHint(hint)
		}
		text := string(expr.AppendKey(nil, value))
		if first, repeated := table[text]; repeated {
			return reports.Problemf(at, "this record of the lookup repeats the %s at %s", key, first.Position(path)).
				WithHint("keep one record for each key")
		}
		table[text] = record
	}
	return nil
}
