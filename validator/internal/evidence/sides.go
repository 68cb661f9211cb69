package evidence

import (
	"context"
	"slices"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
)

// sides is the source and the derived data of an order whose contracts leave them open.
type sides struct{ source, derived []string }

// evidenceOfSides returns the evidence that may say which side of the order is which. Its faults do not count
// here. For a closed ticket it is the base's, or a later change could swap the two.
func (w *weighing) evidenceOfSides(ctx context.Context, examined *stored) *stored {
	options, record := w.Catalog.Options(), w.RecordPath
	switch {
	case !w.order.named.NeedsSource && !w.order.named.NeedsDerived:
		return nil
	case !w.Open:
		options.Files, record = w.Change.Before, RecordPath(w.Ticket.ID)
	case w.Examine:
		return examined
	}
	return examiner{
		tree.New(options.Files, options.Limits),
		options,
		&reports.Part{},
	}.examine(ctx, tree.Ref{
		Path: record,
	})
}

// request turns the order into a request. It reports false if it cannot tell the source from the derived data.
func (w *weighing) request(evidence *stored) (reports.Request, bool) {
	open := w.openSides(evidence)
	var requests []reports.Request
	for _, s := range w.order.steps {
		if s.NeedsSource && len(open.source) == 0 || s.NeedsDerived && len(open.derived) == 0 {
			w.add(coversCheck, reports.OutcomeBlocked, reports.Violation{
				Position: w.Ticket.Fields.ExpectedArtifacts.At,
				Key:      w.Ticket.ID,
				Message:  "nothing says which artifact is the source of " + s.name + " and which is derived",
				Hint: "add source: path: and derived: path: to the contract, or list the " +
					"source and then the derived file here",
			})
			return reports.Request{}, false
		}
		request := s.request
		if s.NeedsFiles {
			request.Paths = w.order.expectedBesides(slices.Concat(w.order.Sources(), open.source))
		}
		if s.NeedsSource {
			request.Source = open.source
		}
		if s.NeedsDerived {
			request.Derived = open.derived
		}
		requests = append(requests, request)
	}
	return joinRequests(requests), true
}

// openSides places the expected artifacts that no contract names: as a report says, or else by
// which of them the base has, or else by their order.
func (w *weighing) openSides(evidence *stored) sides {
	named := w.order.named
	if !named.NeedsSource && !named.NeedsDerived {
		return sides{}
	}
	unplaced := w.order.expectedBesides(slices.Concat(w.order.Sources(), named.Derived, named.Files))
	if reported := w.reportedSides(evidence); len(reported.source) > 0 && len(reported.derived) > 0 {
		w.questionSwap(unplaced, reported)
		return reported
	}
	var byAge sides
	for _, location := range unplaced {
		if file := fileOf(location); file == "" || change.Exists(w.Change.Before, file) {
			byAge.source = append(byAge.source, location)
		} else {
			byAge.derived = append(byAge.derived, location)
		}
	}
	isDatabase := func(location string) bool { return source.ParseLocation(location).IsDatabase() }
	switch {
	case !named.NeedsSource:
		return sides{derived: unplaced}
	case !named.NeedsDerived:
		return sides{source: unplaced}
	case len(byAge.source) > 0 && len(byAge.derived) > 0 && !slices.ContainsFunc(unplaced, isDatabase):
		return byAge
	case len(unplaced) == 2:
		return sides{unplaced[:1], unplaced[1:]}
	default:
		return sides{}
	}
}

// reportedSides believes a report only as far as the ticket names the same artifacts.
func (w *weighing) reportedSides(evidence *stored) sides {
	if evidence == nil || evidence.own == nil || len(evidence.own.Reconciliations) == 0 {
		return sides{}
	}
	first := evidence.own.Reconciliations[0]
	reported := sides{first.Source, first.Derived}
	if first.Table != "" && evidence.replayable() { // each table is reported apart, and the request names the whole
		reported = sides{evidence.own.Request.Source, evidence.own.Request.Derived}
	}
	named := slices.Concat(w.order.expected, w.order.Sources(), w.order.Derived(), w.Ticket.EvidencePack)
	for _, name := range slices.Concat(reported.source, reported.derived) {
		switch {
		case isAmong(name, named):
		case len(w.order.expected) > 1 || slices.Contains(reported.derived, name):
			return sides{}
		case w.Open: // a file that was planted in an earlier change would do as well
			w.add(termsCheck, reports.Review, reports.Violation{
				Position: at(name),
				Key:      w.Ticket.ID,
				Message:  "only the report says that this is the source",
				Hint: "name it in the contract (source: path:) or in the " +
					"ticket's expected artifacts, or " + ApprovalHint,
			})
		}
	}
	return reported
}

// questionSwap asks for approval where the side that a report calls derived could be a source that was edited to fit.
func (w *weighing) questionSwap(listed []string, reported sides) {
	sourcePlace := slices.Index(listed, reported.source[0])
	for _, name := range reported.derived {
		place := slices.Index(listed, name)
		if w.Open && place >= 0 && place < sourcePlace && w.Change.EditOf(fileOf(name)) == change.Edited {
			w.add(termsCheck, reports.Review, reports.Violation{
				Position: at(fileOf(name)),
				Key:      w.Ticket.ID,
				Message:  "the ticket lists this first, as a source is, and the report takes it for the derived data",
				Hint:     "say which is which in the contract (source: path: and derived: path:), or " + ApprovalHint,
			})
		}
	}
}
