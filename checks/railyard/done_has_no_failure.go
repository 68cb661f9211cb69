package railyard

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// DoneHasNoFailure reports a result that says it is done and that one of its checks failed.
var DoneHasNoFailure = &checks.Check{
	ID:    "done_has_no_failed_validation",
	Title: "a done result lists no failed validation",
	Doc: "Where `runner_status` is `done`, no entry of `validation` has the status `fail`, `failed`, `failing`, " +
		"`failure`, `error`, `errored` or `false`, in any case. Other statuses, such as `not_run`, and entries " +
		"written as text are not judged.",
	Fix: "fix what failed and run it again, or set runner_status to partial or blocked",
	Run: eachDocument(func(p *checks.Pass, document checks.Document) {
		result := ResultOf(document)
		for _, entry := range result.Validation {
			if result.Status == StatusDone && entry.Failed() {
				p.Fail(reports.Violation{
					Position: entry.At,
					Key:      entry.Command,
					Field:    "validation",
					Expected: "pass",
					Observed: entry.Status,
					Message:  "the result says that it is done",
					Related:  result.FieldAt("runner_status"),
				})
			}
		}
	}),
}
