package gate

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// An Inspector verifies tickets' evidence as the gate does, but with no change in view:
// the files as they are set the terms, and no record is excused for being old. It belongs to one goroutine.
type Inspector struct{ g *gate }

// A Subject is a ticket to inspect.
type Subject struct {
	Ticket railyard.Ticket
	// Result is nil if the ticket has none.
	Result     *railyard.Result
	RecordPath string
	// Closed lets the ticket's data have moved on since its report, if its contract still holds.
	Closed bool
}

// An Inspection is what became of a ticket's evidence.
type Inspection struct {
	// Evidence holds the gate's findings, and Runs those of the ticket's contracts. Tickets may share a part of Runs.
	Evidence  *reports.Part
	Runs      []*reports.Part
	Assurance reports.Assurance
	// ReportPath is empty unless the record and its report belong together.
	ReportPath string
}

// NewInspector returns an Inspector of engine.Files. runners and approvedBy are as in Options and Request.
func NewInspector(opts engine.Options, runners func(ticketID string) []string, approvedBy string) *Inspector {
	g := &gate{
		Request: Request{ApprovedBy: approvedBy},
		Options: Options{Engine: opts, Runners: runners},
		state:   &state{base: opts.Files, view: opts.Files, options: opts},
		files:   tree.New(opts.Files, opts.Limits),
		own: reports.NewPart(
			"",
			"",
		),
		trail: &reports.Gate{},
		named: map[string]namedFile{},
		runs:  map[string]*run{},
		moved: map[string]bool{},
	}
	g.terms = newLoadedTerms(opts)
	if project := g.terms.Project(); project != nil {
		g.policy, g.basePolicy = project.Policy, project.Policy
	} else if g.files.Has(contracts.ProjectFile) {
		g.ApprovedBy = "" // a policy that cannot be read may name other approvers
	}
	return &Inspector{g}
}

// Inspect verifies the evidence of a ticket that needs some. The only error is that of ctx.
func (i *Inspector) Inspect(ctx context.Context, subject Subject) (Inspection, error) {
	g := i.g
	t := &ticket{
		Ticket:     subject.Ticket,
		result:     subject.Result,
		recordPath: subject.RecordPath,
		open:       true,
		part:       reports.NewPart("", ""),
		assurance:  reports.NoAssurance,
	}
	var err error
	switch o := g.orderOf(&t.Ticket, g.terms); {
	case len(o.steps) == 0:
		err = g.weighRecorded(ctx, t, o)
	case len(o.prose) > 0:
		t.part.Notef("%s: nothing checked %q.", t.ID, strings.Join(o.prose, "; "))
		fallthrough
	default:
		if subject.Closed {
			err = g.replayClosed(ctx, t, o)
		} else {
			err = g.replayOrder(ctx, t, o)
		}
	}
	g.inPlay, g.own = []*ticket{t}, t.part
	g.seekApproval(ctx)
	return Inspection{Evidence: t.part, Runs: t.ran, Assurance: t.assurance, ReportPath: t.reportPath}, err
}

// replayClosed runs a ticket's contract on today's data. Its report must replay too, unless the same run now
// reads other bytes.
func (g *gate) replayClosed(ctx context.Context, t *ticket, o order) error {
	e := g.evidenceOf(ctx, t, true)
	request, placed := g.requestFor(t, o, e)
	if !placed {
		return nil
	}
	r, err := g.runFor(ctx, t, request, false)
	if err != nil || e == nil {
		return err
	}
	sound := r.report.Verdict == reports.Pass && g.coversExpected(t, o, r.report.Bindings)
	if e.own != nil && movedOn(e.own, r.report) {
		t.part.Notef(
			"%s: files have changed since its report was written, so today's run of "+
				"its contract stands in for a replay.",
			t.ID,
		)
	} else {
		var same bool
		same, err = g.bearsOut(ctx, t, e, r.report)
		sound = sound && same
	}
	if sound {
		t.assurance = reports.Replayed
		t.part.Tally.Checked(assured.Rule(), t.Path)
	}
	return err
}

// movedOn reports whether an old report is of the same work as today's, and of other bytes.
func movedOn(old, today *reports.Report) bool {
	digests := map[reports.Binding]string{}
	for _, b := range old.Bindings {
		digests[reports.Binding{Path: b.Path, Role: b.Role}] = b.SHA256
	}
	var shared, changed int
	for _, b := range today.Bindings {
		if digest, known := digests[reports.Binding{Path: b.Path, Role: b.Role}]; known {
			shared++
			if digest != b.SHA256 {
				changed++
			}
		}
	}
	if shared == len(today.Bindings) && changed > 0 {
		return true
	}
	// A pattern may take in other files by now.
	return shared > 0 && reflect.DeepEqual(old.Request, today.Request) && !slices.Equal(old.Bindings, today.Bindings)
}

// Bindings lists what the inspections so far have read.
func (i *Inspector) Bindings() []reports.Binding {
	return slices.Concat(i.g.bindings, i.g.files.Bindings(), i.g.terms.Terms())
}

// Artifacts returns the locations that a ticket's contracts take their truth from, and those that its work must
// produce.
func (i *Inspector) Artifacts(t *railyard.Ticket) (sources, outputs []string) {
	o := i.g.orderOf(t, i.g.terms)
	return o.sources(), o.outputs()
}

// Terms returns patterns for the files that policy protects, and for each contract, import and input that has
// been loaded.
func (i *Inspector) Terms() []string {
	patterns := Protected(i.g.policy)
	for _, binding := range i.g.terms.Terms() {
		patterns = append(patterns, binding.Path)
	}
	return patterns
}
