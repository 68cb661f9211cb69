package evidence

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/ticket"
)

// A Judge weighs the evidence of tickets. It belongs to one goroutine.
type Judge struct {
	Change *change.Change
	// Catalog is that of the project as the change has it.
	Catalog *Catalog
	Runs    *Runs
	// Files reads records and reports, and binds them.
	Files *tree.Tree
}

// NewJudge returns a judge of the project as a change has it.
func NewJudge(c *change.Change, catalog *Catalog) *Judge {
	options := catalog.Options()
	return &Judge{Change: c, Catalog: catalog, Runs: NewRuns(options), Files: tree.New(options.Files, options.Limits)}
}

// A Case is one ticket whose evidence is to be weighed, and how.
type Case struct {
	Ticket     *ticket.Ticket
	RecordPath string
	// Runners holds the names of whoever did the work. None of them may be the evidence's producer.
	Runners []string
	// Open is set while the ticket's work is still to be accepted.
	Open bool
	// Examine requires a record, and holds its report to today's run.
	Examine bool
	// AllowOutOfDate lets today's run stand in for an honest report whose files have changed since.
	AllowOutOfDate bool
	// Prove requires that the ticket's contracts can fail.
	Prove bool
}

// An Outcome is what became of a ticket's evidence.
type Outcome struct {
	// Part holds the findings on the evidence itself.
	Part *reports.Part
	// Run is today's run of the ticket's order, or nil.
	Run       *Run
	Assurance reports.Assurance
	// ReportPath is empty unless a record and its report belong together.
	ReportPath string
	// Criteria is what a stored report says of the ticket's criteria.
	Criteria []reports.Criterion
}

// A weighing is one case that is being judged.
type weighing struct {
	*Judge
	Case
	order Order
	// remakable is set if the gate can write the ticket's evidence itself.
	remakable bool
	Outcome
}

func (j *Judge) newWeighing(c Case, order Order) *weighing {
	outcome := Outcome{Part: reports.NewPart("", ""), Assurance: reports.NoAssurance}
	return &weighing{Judge: j, Case: c, order: order, remakable: order.Runs(), Outcome: outcome}
}

// Weigh judges a ticket's evidence: by running its order or, if that runs nothing, by its record alone.
// The only error is that of ctx.
func (j *Judge) Weigh(ctx context.Context, c Case, order Order) (Outcome, error) {
	w := j.newWeighing(c, order)
	var err error
	if order.Runs() {
		err = w.replayOrder(ctx)
	} else {
		err = w.weighRecord(ctx)
	}
	return w.Outcome, err
}

func (w *weighing) add(check *checks.Check, outcome reports.Outcome, v reports.Violation) {
	w.Part.Tally.Add(check.Rule(), outcome, v)
}

func (w *weighing) replayOf(evidence *stored) replay {
	return replay{evidence, w.Catalog.Options(), w.Part}
}

// replayOrder runs what the ticket names, and holds its evidence to that run.
func (w *weighing) replayOrder(ctx context.Context) (err error) {
	var evidence *stored
	if w.Examine {
		evidence = w.examine(ctx)
	}
	request, ok := w.request(w.evidenceOfSides(ctx, evidence))
	if !ok {
		return nil
	}
	if w.Run, err = w.Runs.Run(ctx, request, w.Prove); err != nil {
		return err
	}
	today := w.Run.Report
	sound := today.Verdict == reports.Pass && w.coversExpected(today.Bindings)
	switch {
	case !w.Examine:
	case evidence == nil:
		sound = false
	case w.AllowOutOfDate && evidence.replayable() && isOutOfDate(evidence.own, today):
		w.Part.Notef("%s: files have changed since its report was written, "+
			"so today's run of its contract stands in for a replay.", w.Ticket.ID)
	default:
		var honest bool
		honest, err = w.isReportOf(ctx, evidence, today)
		sound = sound && honest
	}
	if sound {
		w.Assurance = reports.Replayed
		w.Part.Tally.Checked(assuredCheck.Rule(), w.Ticket.Path)
	}
	return err
}

// examine reads the ticket's record. It returns nil if there is none, or none that is sound.
func (w *weighing) examine(ctx context.Context) *stored {
	id := w.Ticket.ID
	w.Part.Tally.Checked(presentCheck.Rule(), w.RecordPath)
	if !w.Files.Has(w.RecordPath) {
		w.add(presentCheck, reports.OutcomeBlocked, reports.Violation{
			Position: at(
				w.RecordPath,
			),
			Key:     id,
			Message: "the ticket needs a record, and has none",
			Hint:    w.howToMakeRecord(),
		})
		return nil
	}
	evidence := examiner{w.Files, w.Catalog.Options(), w.Part}.examine(ctx, tree.Ref{Path: w.RecordPath})
	if evidence == nil {
		return nil
	}
	w.ReportPath = evidence.report.Path
	if evidence.record.Value.Field("ticket_id").Text() != id {
		w.add(soundCheck, reports.Failed, reports.Violation{
			Position: evidence.fieldAt("ticket_id"),
			Field:    "ticket_id",
			Expected: id,
			Observed: evidence.field("ticket_id"),
			Message:  "the record is of another ticket",
		})
		return nil
	}
	if !RequireIndependent(w.Part, w.Case, evidence.field("producer_identity"), evidence.fieldAt("producer_identity")) {
		return nil
	}
	return evidence
}

// RequireIndependent fails evidence that the author of the work has produced. It reports whether someone else has.
func RequireIndependent(part *reports.Part, c Case, producer string, where reports.Position) bool {
	if !ticket.IsAmong(producer, c.Runners) {
		return true
	}
	part.Tally.Add(soundCheck.Rule(), reports.Failed, reports.Violation{
		Position: where,
		Field:    "producer_identity",
		Expected: "someone other than the Runner",
		Observed: producer,
		Hint:     "have the Architect run " + RemakeCommand(c.Ticket.ID),
	})
	return false
}

func (w *weighing) howToMakeRecord() string {
	if w.remakable {
		return "run " + RemakeCommand(w.Ticket.ID) + ", and commit what it writes under " + Folder
	}
	return "the ticket names no contract file to run, so bind its criteria to tests, or have its validator write a " +
		"report and run `validator record --ticket " + shell.Quote(w.Ticket.ID) + " --report FILE --producer NAME`"
}

// isReportOf reports whether stored evidence is an honest report of the ticket's own run.
func (w *weighing) isReportOf(ctx context.Context, evidence *stored, ticketRun *reports.Report) (bool, error) {
	fault := reports.Violation{
		Position: at(evidence.report.Path), Key: w.Ticket.ID, Hint: "run " + RemakeCommand(w.Ticket.ID),
	}
	if !evidence.replayable() {
		fault.Message = "the ticket names a contract to run, and this report was not written by running it"
		w.add(replaysCheck, reports.Failed, fault)
		return false, nil
	}
	for _, binding := range ticketRun.Bindings {
		sameReading := func(b reports.Binding) bool { return b.Path == binding.Path && b.Role == binding.Role }
		if !slices.ContainsFunc(evidence.own.Bindings, sameReading) {
			fault.Message = fmt.Sprintf(
				"the ticket's run reads %s as %s, and the report does not",
				binding.Path,
				binding.Role,
			)
			w.add(coversCheck, reports.Failed, fault)
			return false, nil
		}
	}
	r := w.replayOf(evidence)
	readAlike := evidence.own.TriedServerJoin() == ticketRun.TriedServerJoin()
	if readAlike && reflect.DeepEqual(evidence.own.Request, ticketRun.Request) {
		return r.agrees(ticketRun), nil
	}
	if ticketRun.Verdict != reports.Pass { // nothing that the author chose to run can make up for that
		r.isFresh(ticketRun.Bindings)
		return false, nil
	}
	today, err := r.run(ctx)
	if err != nil {
		return false, err
	}
	return r.agrees(today), nil
}

// coversExpected reports whether every expected artifact was read: all files of a folder or a pattern.
func (w *weighing) coversExpected(read []reports.Binding) bool {
	w.Part.Tally.Checked(coversCheck.Rule(), w.Ticket.Path)
	covered := true
	for _, expected := range w.order.expected {
		for _, name := range w.filesAt(expected) {
			if slices.ContainsFunc(read, func(b reports.Binding) bool { return isReadingOf(b.Path, name) }) {
				continue
			}
			covered = false
			w.add(coversCheck, reports.Failed, reports.Violation{
				Position: w.Ticket.Fields.ExpectedArtifacts.At,
				Key:      w.Ticket.ID,
				Related:  at(name),
				Message:  "the expected artifact " + name + " was not validated",
				Hint:     "have the ticket's contract or input name it, or have its Architect take it off the list",
			})
		}
	}
	return covered
}

// isReadingOf reports whether a binding is of an artifact. A workbook is bound whole, and a database by its tables.
func isReadingOf(bound, artifact string) bool {
	isTable := source.ParseLocation(bound).IsDatabase() && strings.HasPrefix(bound, artifact+"#")
	return bound == artifact || isTable || strings.HasPrefix(artifact, bound+"#")
}

// filesAt returns the files of a folder or a pattern. Anything else, and one with no files, stands for itself.
func (w *weighing) filesAt(location string) []string {
	ref := tree.Ref{Path: location}
	var names []string
	if info, err := w.Files.Stat(ref); err == nil && info.IsDir() {
		names, _ = w.Files.Below(ref, "**") // with none, the folder itself is not covered
	} else if err != nil && glob.IsPattern(location) {
		names, _ = w.Files.Glob(ref)
	}
	if len(names) == 0 {
		return []string{location}
	}
	return names
}
