// Package gate decides whether a change may be accepted. It takes its terms from
// the base, and believes no report that it can run again.
package gate

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// A Decision is what the reviewer means to record.
type Decision = ticket.Decision

// The decisions. Only the first two accept work, and so need evidence.
const (
	Accept            = ticket.Accept
	AcceptWithChanges = ticket.AcceptWithChanges
	Reject            = ticket.Reject
	Redesign          = ticket.Redesign
)

// A Request says which change to judge. The zero Request judges the working tree against the default branch.
type Request struct {
	Base string
	// BaseName is what messages call the base, where Base is a commit id.
	BaseName string
	// Tickets are in play whether or not the change touches them.
	Tickets []string
	// Record is the record of the one ticket in Tickets, if it is not in the usual place.
	Record string
	// Run makes the evidence and runs the policy's commands, in place of looking for records and receipts.
	Run        bool
	ApprovedBy string
	Decision   Decision
	// Producer is named in the records that Run writes.
	Producer string
}

// Options holds what the gate is handed. Only Dir is required.
type Options struct {
	// Dir is the project root. No path can leave it.
	Dir string
	// Engine holds the options of every run, but for its files.
	Engine engine.Options
	// Runner runs commands under Request.Run. Without it, none is run, and receipts must stand in.
	// See [ProcessRunner].
	Runner proc.Runner
	// Output receives what commands print.
	Output io.Writer
	// Write stores evidence at a path from the project root. Without it, none is kept.
	Write func(path string, content []byte) error
	// KeepsEvidence says that Write does not replace the project's own evidence. What the
	// change commits is then examined under Request.Run too, or a forgery would be merged.
	KeepsEvidence bool
	// Now is when records are created.
	Now time.Time
	// Approver is asked only if approval is needed and Request.ApprovedBy is empty. It returns
	// who has approved under the base's policy, or else why nobody has.
	Approver func(context.Context, contracts.Policy) (name string, err error)
	// Outputs lists files in the project that this run itself replaces. They are no part of the change.
	Outputs []string
}

// Run judges a change. Bad input gives a blocked report.
// An error means that ctx ended, or that evidence could not be written.
func Run(ctx context.Context, request Request, options Options) (*reports.Report, error) {
	request.Decision = cmp.Or(request.Decision, Accept)
	out := newLedger(request.Decision)
	s, err := openSubject(ctx, request, options)
	if err != nil {
		out.own.Tally.AddError(baseKnown.Rule(), reports.OutcomeBlocked, "", err)
		return out.report(), context.Cause(ctx)
	}
	defer s.change.Close()
	checkNamedTickets(s, out)
	if request.Decision.Accepts() {
		err = judge(ctx, s, out)
	} else {
		decline(s, out)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	report := out.report()
	if report.Verdict == reports.Pass {
		report.Gate.Next = reviewCommands(s, out)
	}
	return report, out.writeFiles(options.Write)
}

// judge takes the gate's steps. Each reads the subject and writes to the ledger, which no step
// reads findings from until approval. What one step needs of another is passed to it here.
func judge(ctx context.Context, s *subject, out *ledger) error {
	if !checkBase(s, out) {
		return nil
	}
	proofs, err := judgeTickets(ctx, s, out)
	if err != nil {
		return err
	}
	claims, err := findClaims(ctx, s, out)
	if err != nil {
		return err
	}
	underReview := checkTerms(s, out, proofs, claims)
	if err := checkProject(ctx, s, out, underReview); err != nil {
		return err
	}

	work := workEdits(s, proofs)
	checkResultsAgainstDiff(s, out, work, underReview)
	checkOutsideEdits(s, out)
	checkDiffRules(s, out, work)
	checkAddedLines(s, out, work)

	// Commands come after all that reads the project, so that none can repair a file before it is judged.
	commands := runCommands(ctx, s, out, work)
	verdicts := judgeCriteria(ctx, out, claims, commands)
	commands.finish(out)
	weighCriteria(s, out, proofs, verdicts, work)

	seekApproval(ctx, s, out)
	return makeEvidence(s, out, proofs)
}

// decline handles a decision that accepts nothing, and so needs only its tickets.
func decline(s *subject, out *ledger) {
	for _, t := range s.tickets.inPlay {
		out.of(t).Tally.Checked(ticketUsable.Rule(), t.Path)
	}
	out.own.Notef("The decision is %s. It needs no report, and accepts no work.", s.request.Decision)
}

// reviewCommands returns the commands that record the decision in the project's workflow.
func reviewCommands(s *subject, out *ledger) []string {
	var commands []string
	for _, t := range s.tickets.inPlay {
		if !t.open && !s.names(t) {
			continue
		}
		if command := s.format.ReviewCommand(t.Ticket, s.request.Decision, out.account(t).recordPath()); command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}

// Verify checks a record, its report and each file that the report read, and then runs the report again.
// Only the record may lie outside the project. The only error is that of ctx.
func Verify(ctx context.Context, recordPath string, options engine.Options) (*reports.Report, error) {
	return evidence.Verify(ctx, recordPath, options)
}

// RecordPath returns the usual place of a ticket's record.
func RecordPath(ticketID string) string { return evidence.RecordPath(ticketID) }

// Changed returns the files of the work, as a result's files_changed must list them.
// Tickets, results and evidence are left out. Outside git there are none.
func Changed(ctx context.Context, base string, options Options) ([]string, error) {
	s, err := openSubject(ctx, Request{Base: base, Decision: Accept}, options)
	if err != nil {
		return nil, err
	}
	defer s.change.Close()
	var names []string
	for _, edit := range workEdits(s, nil) {
		names = append(names, edit.Path)
	}
	return names, nil
}
