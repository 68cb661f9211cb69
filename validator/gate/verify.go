package gate

import (
	"context"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// Verify checks a record, its report and each file that the report read, and then runs the report again.
// Only the record may lie outside the project. The only error is that of ctx.
func Verify(ctx context.Context, recordPath string, options engine.Options) (*reports.Report, error) {
	files, part := tree.New(options.Files, options.Limits), reports.NewPart("", "")
	if unconfined, ok := options.Files.(tree.Unconfined); ok {
		options.Files = unconfined.Dir
	}
	draft := reports.Draft{Kind: reports.KindVerify, Parts: []*reports.Part{part}}
	record := tree.Ref{Path: recordPath, Typed: true}
	var e *evidence
	if _, err := files.Stat(record); err != nil {
		part.Unreadable(evidencePresent.Rule(), files.Name(recordPath), "record", err)
	} else {
		e = examine(ctx, record, files, options, part)
	}
	switch {
	case e == nil:
	case e.own == nil:
		part.Tally.Add(assured.Rule(), reports.Review, reports.Violation{
			Position: at(e.report.Path),
			Message:  "another program wrote this report, so it is bound to no files and cannot be run again",
			Hint:     "write it with `validator --input`, or have a person judge it",
		})
	default:
		r := replayer{e, options, part}
		today, err := r.replay(ctx)
		if err != nil {
			return nil, err
		}
		r.matches(today)
		draft.Parts, draft.Bindings = append(draft.Parts, today.Parts()...), today.Bindings
	}
	draft.Bindings = append(draft.Bindings, files.Bindings()...)
	return reports.Assemble(draft), context.Cause(ctx)
}
