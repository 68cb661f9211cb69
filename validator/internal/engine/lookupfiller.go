package engine

import (
	"cmp"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A lookupFiller files records under their key, which each must have and none may repeat. Many goroutines may feed it.
type lookupFiller struct {
	key, path string
	limits    data.Limits

	mutex sync.Mutex
	table *expr.Table
	// problem is the first in the file.
	problem *reports.Problem
}

func (f *lookupFiller) take(batch data.Batch) error {
	records := batch.Records()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var row data.Parts
	for i := range records {
		record := &records[i]
		if record.Shape == nil || !record.Shape.Columns {
			f.add(record.Value())
			continue
		}
		// The table copies the row, so it needs no value of its own.
		row = data.Parts{Names: record.Shape.Names, Items: record.Values}
		f.add(data.Composite(data.Object, &row).At(record.Line, record.Column))
	}
	content, memory := f.table.Bytes()
	at := reports.Position{Path: f.path}
	if content > f.limits.Of(data.DocumentBytes) {
		return f.limits.Exceeded(data.DocumentBytes, at, "the data set is too large to hold whole")
	}
	return stream.CheckMemory(f.limits, memory, at)
}

func (f *lookupFiller) add(record data.Value) {
	key := record.Field(f.key)
	if key.IsEmpty() {
		f.refuseKeyless(record, key)
		return
	}
	first, repeat, isRepeated := f.table.Add(key, record)
	first.Path = f.path
	repeat.Path = f.path
	if isRepeated && f.mayBeFirst(repeat) {
		f.refuse(reports.Problemf(repeat, "this record of the lookup repeats the %s at %s", f.key, first).
			WithHint("keep one record for each key"))
	}
}

func (f *lookupFiller) refuseKeyless(record, key data.Value) {
	at := record.Position(f.path)
	if !f.mayBeFirst(at) {
		return
	}
	hint := "give it one, or remove it"
	if key.Kind() == data.Absent {
		hint = suggest.Hint(f.key, record.Clone().Names())
	}
	f.refuse(reports.Problemf(at, "this record of the lookup has no %s", f.key).WithHint(hint))
}

func (f *lookupFiller) mayBeFirst(at reports.Position) bool {
	return f.problem == nil || at.Compare(f.problem.Position) <= 0
}

// refuse keeps the first problem. The rows of a database have no order, so there the message decides.
func (f *lookupFiller) refuse(problem *reports.Problem) {
	if f.problem == nil ||
		cmp.Or(problem.Compare(f.problem.Position), cmp.Compare(problem.Message, f.problem.Message)) < 0 {
		f.problem = problem
	}
}
