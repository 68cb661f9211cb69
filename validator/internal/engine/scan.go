package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A consumer makes the sink of one goroutine, which counts in tally. It may return nil.
type consumer func(tally *reports.Tally) source.Sink

// scanned is what one pass over a data set found.
type scanned struct {
	source.Facts
	records int
	fields  []string     // nil if there are more than the limit on columns
	head    []data.Value // the first few records
	tally   reports.Tally
}

// scan feeds a data set to all consumers in one pass, and keeps its first few records.
func (r *jobRun) scan(ctx context.Context, dataSet DataSet, keep int, consumers ...consumer) (*scanned, error) {
	maxFields := r.env.Limits.Of(data.Columns)
	var workers []*scanWorker
	facts, err := dataSet.Scan(ctx, func() source.Sink {
		w := &scanWorker{fields: map[string]bool{}, maxFields: maxFields, keep: keep, progress: r.env.Progress}
		for _, consume := range consumers {
			if sink := consume(&w.tally); sink != nil {
				w.sinks = append(w.sinks, sink)
			}
		}
		workers = append(workers, w)
		return w.take
	})
	if err != nil {
		return nil, err
	}
	result := &scanned{Facts: facts}
	fields := map[string]bool{}
	for _, w := range workers {
		result.records += w.records
		result.head = append(result.head, w.head...)
		result.tally.Merge(w.tally.Entries()...)
		maps.Copy(fields, w.fields)
	}
	slices.SortFunc(result.head, compareByPosition)
	result.head = result.head[:min(len(result.head), keep)]
	if columns := dataSet.Columns(); columns != nil {
		result.fields = columns.Names
	} else if len(fields) <= maxFields {
		result.fields = slices.AppendSeq([]string{}, maps.Keys(fields))
		slices.Sort(result.fields)
	}
	return result, nil
}

func compareByPosition(a, b data.Value) int { return a.Position("").Compare(b.Position("")) }

// A scanWorker is one goroutine of a scan. It is fed pieces of the file in rising order.
type scanWorker struct {
	sinks     []source.Sink
	progress  func(records int)
	maxFields int
	keep      int

	tally     reports.Tally
	records   int
	fields    map[string]bool
	lastShape *data.Shape
	head      []data.Value
}

func (w *scanWorker) take(batch data.Batch) error {
	w.records += batch.Len()
	if w.progress != nil {
		w.progress(batch.Len())
	}
	for rest := batch; rest.Len() > 0; {
		if rest.Shape() != w.lastShape {
			w.noteFields(rest.Shape())
		}
		_, rest = rest.Cut(rest.Len())
	}
	for row := 0; row < batch.Len() && len(w.head) < w.keep; row++ {
		// The rows of a database have no line and no order, so none of them is the first.
		if line, _ := batch.Start(row); line > 0 {
			w.head = append(w.head, batch.Record(row, new(data.Record)).Value().Clone())
		}
	}
	for _, sink := range w.sinks {
		if err := sink(batch); err != nil {
			return err
		}
	}
	return nil
}

func (w *scanWorker) noteFields(shape *data.Shape) {
	if shape == nil || len(w.fields) > w.maxFields {
		return
	}
	w.lastShape = shape
	for _, name := range shape.Names {
		if !w.fields[name] {
			w.fields[strings.Clone(name)] = true // the reader reuses its text
		}
	}
}

func (s *scanned) summary(kind string) reports.Summary {
	return reports.Summary{Kind: kind, Records: &s.records, Fields: s.fields, Skipped: s.Skipped, Hint: s.Hint}
}

// document returns the data set as a rule's path sees it: with its first records only, if it was streamed.
func (s *scanned) document() data.Value {
	list := data.Composite(data.List, &data.Parts{Items: s.head, Unread: s.records - len(s.head)})
	records := s.Document.Field("records")
	switch {
	case wasStreamed(records):
		at := records.Position("")
		return s.Document.With("records", list.At(at.Line, at.Column))
	case s.Document.Kind() == data.Absent || wasStreamed(s.Document):
		return list
	default:
		return s.Document
	}
}

// wasStreamed reports whether a value is a list of which only the length was kept.
func wasStreamed(v data.Value) bool { return v.Kind() == data.List && v.Len() > len(v.Items()) }

// summaryOf describes the documents of one file.
func summaryOf(kind string, documents []data.Value) reports.Summary {
	first := documents[0]
	switch {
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
