package engine

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// readWhole returns an artifact as one value: its document, or else the list of its documents or records.
func (r *jobRun) readWhole(ctx context.Context, a Artifact, columns []string) (data.Value, reports.Summary, error) {
	if a.HoldsDocuments() && !a.IsLookup() {
		documents, err := r.feed.Documents(a)
		if err != nil {
			return data.Value{}, reports.Summary{}, err
		}
		if len(documents) > 1 {
			return data.NewList(documents...), summaryOf(a.Kind, documents), nil
		}
		return documents[0], summaryOf(a.Kind, documents), nil
	}
	dataSet, err := r.feed.Open(ctx, a, columns)
	if err != nil {
		return data.Value{}, reports.Summary{}, err
	}
	defer dataSet.Close()
	var held holder
	result, err := r.scan(ctx, dataSet, 0, held.consumer(r.env.Limits, a.Path))
	if err != nil {
		return data.Value{}, reports.Summary{}, err
	}
	return data.NewList(held.records()...), result.summary(a.Kind), nil
}

// A holder keeps every record of a data set in memory, up to the limit on a document.
type holder struct {
	lists  []*[]data.Value // one for each goroutine
	bytes  atomic.Int64    // of the records as JSON
	memory atomic.Int64
}

func (h *holder) consumer(limits data.Limits, path string) consumer {
	limit := int64(limits.Of(data.DocumentBytes))
	return func(*reports.Tally) source.Sink {
		list := new([]data.Value)
		h.lists = append(h.lists, list)
		var text []byte
		var names []string
		return func(batch data.Batch) error {
			records := batch.Records()
			for i := range records {
				value := records[i].Value()
				text = value.AppendJSON(text[:0])
				if h.bytes.Add(int64(len(text))) > limit {
					at := reports.Position{Path: path}
					return limits.Exceeded(data.DocumentBytes, at, "the data set is too large to hold whole")
				}
				held := int(h.memory.Add(int64(heldBytes(value))))
				if err := stream.CheckMemory(limits, held, reports.Position{Path: path}); err != nil {
					return err
				}
				kept := cloneSharing(value, names)
				names = kept.Names()
				*list = append(*list, kept)
			}
			return nil
		}
	}
}

// cloneSharing returns a lasting copy of a record, which uses the names given if they are its own.
func cloneSharing(record data.Value, names []string) data.Value {
	if record.Kind() != data.Object || !slices.Equal(record.Names(), names) {
		return record.Clone()
	}
	items := make([]data.Value, len(names))
	for i, item := range record.Items() {
		items[i] = item.Clone()
	}
	at := record.Position("")
	return data.NewObject(names, items).At(at.Line, at.Column)
}

// heldBytes reckons the memory that a copy of a value takes.
func heldBytes(v data.Value) int {
	size := stream.ValueBytes + len(v.Text())
	if v.Kind() >= data.List {
		size += stream.CompositeBytes
	}
	for _, item := range v.Items() {
		size += heldBytes(item)
	}
	return size
}

// records returns the records in file order or, from a database, in the order of their content.
func (h *holder) records() []data.Value {
	var all []data.Value
	for _, list := range h.lists {
		all = append(all, *list...)
	}
	slices.SortFunc(all, func(a, b data.Value) int {
		if order := compareByPosition(a, b); order != 0 {
			return order
		}
		return bytes.Compare(a.AppendJSON(nil), b.AppendJSON(nil))
	})
	return all
}
