package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A consumer makes the sink of one goroutine, which counts in tally. It may return nil.
type consumer func(tally *reports.Tally) func(data.Batch) error

// A scanned is what one pass over a data set found.
type scanned struct {
	Surroundings
	records int
	fields  []string // nil if there are more than the limit on columns
	head    []data.Value
	tally   reports.Tally
}

// scan feeds a data set to all consumers in one pass, and keeps its first few records.
func (r *jobRun) scan(ctx context.Context, records Records, keep int, consumers ...consumer) (*scanned, error) {
	var observers []*observer
	surroundings, err := records.Scan(ctx, func() func(data.Batch) error {
		o := &observer{names: map[string]bool{}, limit: r.plan.options.Limits.Of(data.Columns), keep: keep}
		for _, consume := range consumers {
			if sink := consume(&o.tally); sink != nil {
				o.sinks = append(o.sinks, sink)
			}
		}
		observers = append(observers, o)
		return o.batch
	})
	if err != nil {
		return nil, err
	}
	result, all := &scanned{Surroundings: surroundings}, observers[0]
	for _, o := range observers {
		result.records, result.head = result.records+o.records, append(result.head, o.head...)
		result.tally.Merge(o.tally.Entries()...)
		maps.Copy(all.names, o.names)
	}
	slices.SortFunc(result.head, func(a, b data.Value) int { return a.Position("").Compare(b.Position("")) })
	result.head = result.head[:min(len(result.head), keep)]
	if columns := records.Columns(); columns != nil {
		result.fields = columns.Names
	} else if len(all.names) <= all.limit {
		result.fields = slices.AppendSeq([]string{}, maps.Keys(all.names))
		slices.Sort(result.fields)
	}
	return result, nil
}

// An observer is one goroutine of a scan. It is fed pieces of the file in rising order.
type observer struct {
	sinks       []func(data.Batch) error
	tally       reports.Tally
	records     int
	shape       *data.Shape
	names       map[string]bool
	head        []data.Value
	limit, keep int
}

func (o *observer) batch(batch data.Batch) error {
	o.records += len(batch)
	for i := range batch {
		if shape := batch[i].Shape; shape != o.shape && shape != nil && len(o.names) <= o.limit {
			o.shape = shape
			for _, name := range shape.Names {
				if !o.names[name] {
					o.names[string([]byte(name))] = true // a copy: the reader reuses its text
				}
			}
		}
		if len(o.head) < o.keep && batch[i].Line > 0 { // the rows of a database have no order
			o.head = append(o.head, batch[i].Value().Clone())
		}
	}
	for _, sink := range o.sinks {
		if err := sink(batch); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanned) summary(kind string) reports.Summary {
	return reports.Summary{Kind: kind, Records: &s.records, Fields: s.fields, SkippedRows: s.SkippedRows}
}

// document returns the data set as a rule's path sees it: with its first records only, if it was streamed.
func (s *scanned) document() data.Value {
	list := data.Composite(data.List, &data.Parts{Items: s.head, Unread: s.records - len(s.head)})
	streamed := func(v data.Value) bool { return v.Kind() == data.List && v.Len() > len(v.Items()) }
	switch records := s.Document.Field("records"); {
	case streamed(records):
		at := records.Position("")
		return s.Document.With("records", list.At(at.Line, at.Column))
	case s.Document.Kind() == data.Absent || streamed(s.Document):
		return list
	default:
		return s.Document
	}
}

func summaryOf(kind string, documents []data.Value) reports.Summary {
	switch first := documents[0]; {
	case len(documents) > 1:
		return reports.Summary{Kind: kind, Records: new(len(documents))}
	case first.Kind() == data.Object:
		names := slices.Clone(first.Names())
		for i, name := range names {
			names[i] = strings.Clone(name) // or it would keep the whole file in memory
		}
		slices.Sort(names)
		return reports.Summary{Kind: kind, TopLevelFields: names}
	default:
		return reports.Summary{Kind: kind, JSONType: first.Kind().String()}
	}
}
