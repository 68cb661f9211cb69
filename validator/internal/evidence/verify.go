package evidence

import (
	"context"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// Verify checks a record, its report and each file that the report read, and then runs the report again.
// Only the record may lie outside the project. The only error is that of ctx.
func Verify(ctx context.Context, recordPath string, options engine.Options) (*reports.Report, error) {
	files := tree.New(options.Files, options.Limits)
	if unconfined, ok := options.Files.(tree.Unconfined); ok {
		options.Files = unconfined.Dir
	}
	part := reports.NewPart("", "")
	draft := reports.Draft{Kind: reports.KindVerify, Parts: []*reports.Part{part}}
	record := tree.Ref{Path: recordPath, Typed: true}
	var evidence *stored
	if _, err := files.Stat(record); err != nil {
		part.Unreadable(presentCheck.Rule(), files.Name(recordPath), "record", err)
	} else {
		evidence = examiner{files, options, part}.examine(ctx, record)
	}
	switch {
	case evidence == nil:
	case evidence.own == nil:
		part.Tally.Add(assuredCheck.Rule(), reports.Review, reports.Violation{
			Position: at(evidence.report.Path),
			Message:  "another program wrote this report, so it is bound to no files and cannot be run again",
			Hint:     "write it with `validator --input`, or have a person judge it",
		})
	case !evidence.replayable():
		part.Tally.Add(assuredCheck.Rule(), reports.Review, reports.Violation{
			Position: at(evidence.report.Path),
			Message:  "this report is of tests and commands, which verify does not run",
			Hint:     "run " + RemakeCommand(evidence.field("ticket_id")),
		})
	default:
		r := replay{evidence, options, part}
		today, err := r.run(ctx)
		if err != nil {
			return nil, err
		}
		r.agrees(today)
		draft.Parts = append(draft.Parts, today.Parts()...)
		draft.Bindings = today.Bindings
	}
	draft.Bindings = append(draft.Bindings, files.Bindings()...)
	return reports.Assemble(draft), context.Cause(ctx)
}
