package engine

import (
	"context"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// An Artifact is a file, or a table of a database, that a job judges or draws on.
type Artifact struct {
	Path string
	Role reports.Role
	Kind string
	contracts.Storage

	typed bool
	set   string // the set or lookup that it belongs to
}

// HoldsDocuments reports whether the artifact is judged whole outside a reconciliation, and not record by record.
func (a Artifact) HoldsDocuments() bool {
	return source.ParseLocation(a.Path).HoldsDocuments(source.As(a.Format))
}

func (a Artifact) ref() tree.Ref { return tree.Ref{Path: a.Path, Role: a.Role, Typed: a.typed} }

// A Feed hands artifacts to a job. It is safe for concurrent use.
type Feed interface {
	// Documents returns at least one document.
	Documents(Artifact) ([]data.Value, error)
	// Open starts reading records. columns are the names that the contract uses, which find a table's header.
	Open(ctx context.Context, artifact Artifact, columns []string) (Records, error)
}

// Records is an open data set. Scan it at most once, and always Close it.
type Records interface {
	// Columns returns the shape of a table, or nil if records name their own fields.
	Columns() *data.Shape
	// Scan feeds every record, in no order, to the sinks. It makes one for each goroutine before any starts.
	Scan(ctx context.Context, newSink func() func(data.Batch) error) (Surroundings, error)
	Close()
}

// Surroundings is what a data set holds besides its records.
type Surroundings struct {
	// Document is the JSON or YAML around them, if any. A list that was streamed has only its length.
	Document    data.Value
	SkippedRows int
}

// Feed returns the feed that reads the project's files and binds them to the report.
func (p *Plan) Feed() Feed { return fileFeed{p} }

type fileFeed struct{ *Plan }

func (f fileFeed) readOptions(a Artifact, columns []string) source.Options {
	side := source.Side{Role: a.Role}
	if a.Kind == lookupKind {
		side.Lookup = a.set
	}
	return source.Options{Storage: a.Storage, Side: side, Wanted: columns, Getenv: f.options.Getenv}
}

func (f fileFeed) Documents(a Artifact) ([]data.Value, error) {
	return source.Documents(f.files, a.ref(), f.readOptions(a, nil))
}

func (f fileFeed) Open(ctx context.Context, a Artifact, columns []string) (Records, error) {
	set, err := source.Open(ctx, f.files, a.ref(), f.readOptions(a, columns))
	if err != nil {
		return nil, err
	}
	return fileRecords{set, f.options.Progress}, nil
}

type fileRecords struct {
	*source.Set
	progress func(int)
}

func (r fileRecords) Scan(ctx context.Context, newSink func() func(data.Batch) error) (Surroundings, error) {
	facts, err := r.Set.Scan(ctx, func() source.Sink {
		sink := newSink()
		if r.progress == nil {
			return sink
		}
		return func(batch data.Batch) error {
			r.progress(len(batch))
			return sink(batch)
		}
	})
	return Surroundings{facts.Document, facts.SkippedRows}, err
}
