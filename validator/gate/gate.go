// Package gate decides whether a change may be accepted. It takes its terms from
// the base, and believes no report that it can run again.
package gate

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// A Decision is what the reviewer means to record.
type Decision string

// Railyard's review results. Only the first two accept work, and so need evidence.
const (
	Accept            Decision = "accept"
	AcceptWithChanges Decision = "accept_with_changes"
	Reject            Decision = "reject"
	Redesign          Decision = "redesign"
)

// A Request says which change to judge. The zero Request judges the working tree against the default branch.
type Request struct {
	Base string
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
	// Runners returns more names that a ticket's Runner is known by than its result holds.
	Runners func(ticketID string) []string
	// Script is how Railyard's ticket.py is run, for the command that a pass ends with.
	Script string
	// Outputs lists files in the project that this run itself replaces. They are no part of the change.
	Outputs []string
}

// A gate is one run.
type gate struct {
	Request
	Options
	*state
	files *tree.Tree // the change's files, as the gate itself reads them

	basePolicy, policy contracts.Policy
	baseTerms, terms   *loadedTerms
	named              map[string]namedFile

	own      *reports.Part
	parts    []*reports.Part
	bindings []reports.Binding
	runs     map[string]*run
	moved    map[string]bool // the terms that are under review
	evidence []file          // to be written once every command has ended
	tickets  []*ticket
	inPlay   []*ticket
	unusable map[string]error // the tickets that cannot be read, by path
	trail    *reports.Gate
}

type file struct {
	path    string
	content []byte
}

// Run judges a change. Bad input gives a blocked report; an error means that ctx ended or that evidence could
// not be written.
func Run(ctx context.Context, request Request, options Options) (*reports.Report, error) {
	request.Decision = cmp.Or(request.Decision, Accept)
	g := &gate{
		Request:  request,
		Options:  options,
		own:      reports.NewPart("", ""),
		trail:    &reports.Gate{Decision: string(request.Decision)},
		named:    map[string]namedFile{},
		runs:     map[string]*run{},
		moved:    map[string]bool{},
		unusable: map[string]error{},
	}
	var err error
	g.state, err = openState(ctx, options, request.Base, request.Decision.accepts())
	if err != nil {
		g.own.Tally.AddError(baseKnown.Rule(), reports.Unjudged, "", err)
		return g.assemble(), context.Cause(ctx)
	}
	defer g.close()
	g.files = tree.New(g.view, options.Engine.Limits)
	g.trail.Base, g.trail.MergeBase, g.trail.Head = g.baseID, g.forkID, g.headID
	if !request.Decision.accepts() {
		g.decline()
	} else if err := g.judge(ctx); err != nil {
		return nil, err
	}
	return g.assemble(), context.Cause(ctx)
}

func (d Decision) accepts() bool { return d != Reject && d != Redesign }

func (g *gate) judge(ctx context.Context) error {
	g.readPolicy()
	g.readTickets()
	g.findTicketsInPlay()
	g.checkTerms()
	for _, t := range g.inPlay {
		if err := g.judgeTicket(ctx, t); err != nil {
			return err
		}
	}
	if err := g.checkProject(ctx); err != nil {
		return err
	}
	g.checkClaims()
	g.checkPolicy()
	// Commands come last, so that none can repair an artifact before it is judged.
	g.checkCommands(ctx)
	g.seekApproval(ctx)
	for _, f := range g.evidence {
		if g.Write != nil && ctx.Err() == nil {
			if err := g.Write(f.path, f.content); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *gate) readPolicy() {
	g.baseTerms, g.terms = newLoadedTerms(g.engine(g.base)), newLoadedTerms(g.engine(g.view))
	if project := g.baseTerms.Project(); project != nil {
		g.basePolicy = project.Policy
	}
	if project := g.terms.Project(); project != nil {
		g.policy = project.Policy
	}
	switch {
	case g.repository == nil:
		g.own.Notef("This is no git repository, so the working tree set its own terms and no diff was checked.")
	case len(g.ahead) > 0:
		g.own.Notef(
			"The base has moved on. Contracts saw the files that only it changed (%d) as it "+
				"has them; commands saw the working tree.",
			len(g.ahead),
		)
	}
}

func (g *gate) add(part *reports.Part, check *checks.Check, outcome reports.Outcome, violation reports.Violation) {
	part.Tally.Add(check.Rule(), outcome, violation)
}

func at(path string) reports.Position { return reports.Position{Path: path} }

func (g *gate) assemble() *reports.Report {
	parts := append([]*reports.Part{g.own}, g.parts...)
	for _, t := range g.inPlay {
		parts = append(parts, t.part)
	}
	if g.files != nil {
		g.bindings = append(g.bindings, g.files.Bindings()...)
	}
	for _, t := range g.inPlay {
		g.trail.Tickets = append(g.trail.Tickets, t.entry())
	}
	report := reports.Assemble(reports.Draft{Kind: reports.KindGate, Parts: parts, Bindings: g.bindings, Gate: g.trail})
	if report.Verdict == reports.Pass {
		for _, t := range g.inPlay {
			if t.open || slices.Contains(g.Tickets, t.ID) {
				g.trail.Next = append(
					g.trail.Next,
					t.reviewCommand(cmp.Or(g.Script, "python railyard/scripts/ticket.py"), g.Decision),
				)
			}
		}
	}
	return report
}
