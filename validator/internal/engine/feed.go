package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// An Artifact is a file, or a table of a database, that a job judges or draws on.
type Artifact struct {
	Path string
	Role reports.Role
	Kind string
	contracts.Storage

	origin origin
	group  string // the set or lookup that it belongs to
	// folder is what the locations of its data set spell out. The name=value folders below that are columns.
	folder    string
	redaction redaction
	beside    stream.Beside
	// unread is source.Options.Unread. It is set only while the artifact is opened.
	unread func(*data.Shape, []bool) []bool
}

// HoldsDocuments reports whether the artifact is judged whole outside a reconciliation, and not record by record.
func (a Artifact) HoldsDocuments() bool {
	return source.ParseLocation(a.Path).HoldsDocuments(source.As(a.Format))
}

// IsLookup reports whether the artifact is one of a contract's lookups, or its known differences.
func (a Artifact) IsLookup() bool {
	return a.Role == reports.RoleSource && (a.Kind == lookupKind || a.Kind == acceptedKind)
}

func (a Artifact) ref() tree.Ref {
	return tree.Ref{Path: a.Path, Role: a.Role, Typed: a.origin == byCaller}
}

// A Feed hands artifacts to a job. It is safe for concurrent use.
type Feed interface {
	// Documents returns at least one document.
	Documents(Artifact) ([]data.Value, error)
	// Open starts reading records. columns are the names that the contract uses, which find a table's header.
	Open(ctx context.Context, artifact Artifact, columns []string) (DataSet, error)
	// Identify says where a table or query of a server leads.
	Identify(ctx context.Context, artifact Artifact) (sql.Identity, error)
}

// A DataSet is a *source.Set, or something that stands in for one. Scan it at most once, and always Close it.
type DataSet interface {
	Columns() *data.Shape
	Scan(ctx context.Context, newSink func() source.Sink) (source.Facts, error)
	Close()
}

// A Watcher is a Feed that is also told what a job makes of its artifacts.
type Watcher interface {
	Feed
	// LookedUp gives the lookups of the job, or of one of its members.
	LookedUp(terms *JobTerms, tables expr.Tables)
	// Computed gives the rules that apply, with the arguments that the contract has computed.
	Computed([]contracts.Rule)
	// Reconciling is called before the records of the sides are compared.
	Reconciling(*reconcile.Run)
	// Reconciled is called once they have been. A run is large, so keep only what is needed of it.
	Reconciled(*reconcile.Run)
}

// Feed returns the feed that reads the project's files and binds them to the report.
func (p *Plan) Feed() Feed { return projectFeed{env: p.env} }

// cachingFeed is Feed for a job that may read several tables of one file. The caller must close its cache.
func (p *Plan) cachingFeed() projectFeed { return projectFeed{env: p.env, cache: &source.Cache{}} }

type projectFeed struct {
	env   *environment
	cache *source.Cache // may be nil
}

func (f projectFeed) options(a Artifact, columns []string) source.Options {
	side := source.Side{Role: a.Role}
	if a.IsLookup() {
		side.Lookup = a.group
	}
	isNoColumn := func(name string) bool { return !slices.Contains(columns, name) }
	return source.Options{
		Storage:     a.Storage,
		Side:        side,
		Wanted:      columns,
		Unread:      a.unread,
		Beside:      a.beside,
		Folder:      a.folder,
		HidesValues: a.redaction.inForce,
		Redacted:    slices.DeleteFunc(slices.Clone(a.redaction.columns), isNoColumn),
		Getenv:      f.env.Getenv,
		Cache:       f.cache,
	}
}

func (f projectFeed) Documents(a Artifact) ([]data.Value, error) {
	return source.Documents(f.env.files, a.ref(), f.options(a, nil))
}

func (f projectFeed) Open(ctx context.Context, a Artifact, columns []string) (DataSet, error) {
	set, err := source.Open(ctx, f.env.files, a.ref(), f.options(a, columns))
	if err != nil {
		return nil, err
	}
	return set, nil
}

func (a Artifact) isSame(other Artifact) bool {
	return a.Path == other.Path && a.Role == other.Role && a.Kind == other.Kind
}
