package gate

import (
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
)

// makeEvidence queues a report and a record for each ticket that needs them. It does so
// whatever the verdict, so that no old pass is left in their place.
func makeEvidence(s *subject, out *ledger, proofs []proof) error {
	out.bindings = append(out.bindings, s.judge.Files.Bindings()...)
	if !s.request.Run {
		return nil
	}
	var made []evidence.File
	for _, p := range proofs {
		t, report := p.ticket, reportFor(s, out, p)
		if report == nil {
			continue
		}
		files, err := evidence.Write(t.ID, report, t.recordPath, s.request.Producer, s.options.Now)
		if err != nil {
			return err
		}
		made = append(made, files...)
		out.account(t).reportPath = evidence.ReportPath(t.ID)
		if s.request.Producer != "" {
			evidence.RequireIndependent(out.of(t), s.caseOf(t), s.request.Producer, at(t.recordPath))
		}
	}
	for _, file := range made {
		out.files = append(out.files, file)
		out.bindings = append(out.bindings, reports.Binding{
			Path:   file.Path,
			Role:   file.Role,
			SHA256: reports.Digest(file.Content),
		})
	}
	return nil
}

// reportFor returns the report that is a ticket's new evidence, or nil if it gets none.
func reportFor(s *subject, out *ledger, p proof) *reports.Report {
	t := p.ticket
	switch {
	case p.run != nil && (s.needsCurrentEvidence(t) || s.names(t)):
		return p.run.Report
	case p.byCriteria && t.open:
		isOfOthers := func(c reports.Criterion) bool { return c.Ticket != t.ID }
		return reports.Assemble(reports.Draft{
			Kind:     reports.KindCriteria,
			Parts:    slices.Concat([]*reports.Part{out.own, out.of(t)}, out.account(t).runs),
			Criteria: slices.DeleteFunc(slices.Clone(out.trail.Criteria), isOfOthers),
		})
	default:
		return nil
	}
}
