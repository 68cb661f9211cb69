package engine

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

const lookupKind = "lookup"

// loadLookups fills the contract's tables. It reports whether all could be read.
func (r *jobRun) loadLookups(ctx context.Context) bool {
	r.tables = r.Tables
	if r.tables != nil {
		return true
	}
	r.tables = map[string]expr.Table{}
	if watcher, ok := r.feed.(Watcher); ok {
		defer watcher.LookedUp(r.Job, r.tables)
	}
	for name, lookup := range r.Contract.Lookups {
		r.tables[name] = expr.Table{}
		for i, key := range lookup.Values.Names() {
			r.tables[name][key] = lookup.Values.Items()[i]
		}
	}
	usable := true
	for _, a := range r.Lookups {
		key := r.Contract.Lookups[a.set].Key
		records, summary, err := r.whole(ctx, a, []string{key})
		if err == nil {
			err = fill(r.tables[a.set], records.Items(), key, a.Path)
		}
		if err != nil {
			r.unreadable(a, err)
			usable = false
		} else {
			r.part.Read(a.Path, summary)
		}
	}
	return usable
}

func fill(table expr.Table, records []data.Value, key, path string) error {
	if len(records) == 0 {
		return reports.Problemf(
			reports.Position{Path: path},
			"the lookup has no records",
		).WithHint(
			"check the step that writes it",
		)
	}
	for _, record := range records {
		value := record.Field(key)
		if value.IsEmpty() {
			problem := reports.Problemf(
				record.Position(path),
				"this record of the lookup has no %s",
				key,
			).WithHint(
				"give it one, or remove it",
			)
			if value.Kind() == data.Absent {
				problem.Hint = suggest.Hint(key, record.Names())
			}
			return problem
		}
		text := string(expr.AppendKey(nil, value))
		if first, repeated := table[text]; repeated {
			return reports.Problemf(
				record.Position(path),
				"this record of the lookup repeats the %s at %s",
				key,
				first.Position(path),
			).WithHint(
				"keep one record for each key",
			)
		}
		table[text] = record
	}
	return nil
}

// A holder keeps every record of a data set, up to the limit on a document.
type holder struct {
	lists []*[]data.Value
	bytes atomic.Int64
}

func (h *holder) consumer(limits data.Limits, path string) consumer {
	return func(*reports.Tally) func(data.Batch) error {
		list, spelt := new([]data.Value), []byte(nil)
		h.lists = append(h.lists, list)
		return func(batch data.Batch) error {
			for i := range batch {
				value := batch[i].Value()
				spelt = value.AppendJSON(spelt[:0])
				if h.bytes.Add(int64(len(spelt))) > int64(limits.Of(data.DocumentBytes)) {
					return limits.Exceeded(
						data.DocumentBytes,
						reports.Position{Path: path},
						"the data set is too large to hold whole",
					)
				}
				*list = append(*list, value.Clone())
			}
			return nil
		}
	}
}

// records returns them in file order or, from a database, in the order of their content.
func (h *holder) records() []data.Value {
	var all []data.Value
	for _, list := range h.lists {
		all = append(all, *list...)
	}
	slices.SortFunc(all, func(a, b data.Value) int {
		if order := a.Position("").Compare(b.Position("")); order != 0 {
			return order
		}
		return bytes.Compare(a.AppendJSON(nil), b.AppendJSON(nil))
	})
	return all
}
