package engine

import (
	"context"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/reports"
)

// inOneServer reports whether two artifacts are in one database that can join them.
func (e *environment) inOneServer(a, b Artifact) bool {
	one := source.ParseLocation(a.Path)
	other := source.ParseLocation(b.Path)
	return one.Scheme == other.Scheme && sql.CanJoin(one.Scheme) && e.sameServer(one.Variable, other.Variable)
}

// joinInServer has the server that holds both sides compare them, and feeds the comparison the rows that are not
// identical. It returns nil if no server holds both. Unless the result says that the join ran, no row has been read.
func (r *dataRun) joinInServer(ctx context.Context, sides [2]*side, comparison *reconcile.Run) *reports.ServerJoin {
	j := r.job
	if comparison == nil || len(j.Source) != 1 || len(j.Derived) != 1 || !r.env.inOneServer(j.Source[0], j.Derived[0]) {
		return nil
	}
	join, whyNot := r.planJoin(ctx, sides, comparison)
	if join == nil {
		return &reports.ServerJoin{WhyNot: whyNot}
	}
	var sinks [2]source.Sink
	for i, s := range sides {
		sinks[i] = comparison.SinkOfDifferences(s.role, s.artifacts[0].Path, s.opened.Columns())
	}
	joined, err := join.Run(ctx, sinks)
	for i, s := range sides {
		comparison.End(s.role)
		if err != nil {
			s.err = reports.InFile(s.artifacts[0].Path, err)
			continue
		}
		s.results = []*scanned{{records: joined.Rows[i], fields: s.opened.Columns().Names}}
	}
	comparison.LeaveOutIdentical(joined.Identical)
	return &reports.ServerJoin{Ran: true, Identical: joined.Identical}
}

// planJoin opens both sides and prepares their join. If it returns nil, it says why they must be streamed.
func (r *dataRun) planJoin(
	ctx context.Context,
	sides [2]*side,
	comparison *reconcile.Run,
) (_ *sql.Join, whyNot string) {
	if why := r.whyEveryRow(); why != "" {
		return nil, why
	}
	var sets [2]*source.Set
	for i, s := range sides {
		opened, err := s.open(ctx, r.feed, s.artifacts[0])
		if err != nil {
			return nil, "a side cannot be opened" // streaming it gives the error
		}
		s.opened = opened
		set, isPlain := opened.(*source.Set)
		if !isPlain {
			return nil, reports.EveryRowWanted
		}
		sets[i] = set
	}
	copies, whyNot := comparison.Copies(sets[0].Columns(), sets[1].Columns())
	if whyNot != "" {
		return nil, whyNot
	}
	pairs := make([]sql.Pair, len(copies))
	for i, copied := range copies {
		pairs[i] = sql.Pair(copied)
	}
	return source.NewJoin(sets[0], sets[1], pairs)
}

// whyEveryRow says what else needs the rows that a join would leave out, or returns "".
func (r *dataRun) whyEveryRow() string {
	_, isWatched := r.feed.(Watcher)
	switch {
	// This reason comes first, so that a replay which is told to stream words its report alike.
	case r.env.Stream || isWatched || r.env.shard.Count > 0:
		return reports.EveryRowWanted
	case r.Contract.Streams():
		return "the contract has stream: true"
	case len(r.Schemas)+len(r.Rules)+len(r.Contract.Assertions) > 0:
		return "the contract has a schema, rules or assertions"
	case len(r.Contract.References) > 0:
		return "foreign keys are checked"
	default:
		return ""
	}
}
