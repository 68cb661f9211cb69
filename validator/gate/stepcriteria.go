package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/tests"
	"github.com/validator/validator/validator/internal/ticket"
)

// A judgement is what a run showed of a criterion, or of one of its bindings.
type judgement struct {
	status reports.Standing
	detail string
	// notRun is set if it is unchecked only because the gate did not run what it names.
	notRun bool
}

// A judgedClaim is a claim and what became of it.
type judgedClaim struct {
	claim
	judgement
}

// judgeCriteria finds out what became of everything that the claims name, and lists them all in the report.
func judgeCriteria(ctx context.Context, out *ledger, claims []claim, commands *commandSet) []judgedClaim {
	var judged []judgedClaim
	for _, c := range claims {
		j := judgeClaim(ctx, c, commands)
		judged = append(judged, judgedClaim{c, j})
		id := ""
		if c.ticket != nil {
			id = c.ticket.ID
		}
		out.trail.Criteria = append(out.trail.Criteria, c.Entry(id, j.status, j.detail))
		v := reports.Violation{Position: c.At, Key: id, Message: j.detail}
		switch tally := &out.of(c.ticket).Tally; {
		case j.status == reports.Verified:
			tally.Checked(criteriaHold.Rule(), c.At.Path)
		case j.status == reports.Refuted:
			tally.Add(criteriaHold.Rule(), reports.Failed, v)
		case j.notRun:
			v.Hint = "run `validator gate --run`, or " + evidence.ApprovalHint
			tally.Add(criteriaHold.Rule(), reports.Review, v)
		}
	}
	return judged
}

// judgeClaim gives a criterion the worst status of its bindings.
func judgeClaim(ctx context.Context, c claim, commands *commandSet) judgement {
	switch {
	case c.unclaimed:
		return judgement{status: reports.Unchecked, detail: "the result does not say that it is met"}
	case len(c.Bindings) == 0:
		return judgement{status: reports.Unchecked, detail: "it is prose"}
	}
	whole := judgement{status: reports.Verified}
	var details []string
	for _, binding := range c.Bindings {
		j := judgeBinding(ctx, c, binding, commands)
		details = append(details, binding.String()+": "+j.detail)
		whole.notRun = whole.notRun || j.notRun
		if j.status == reports.Refuted || whole.status == reports.Verified {
			whole.status = j.status
		}
	}
	whole.detail = strings.Join(details, "; ")
	return whole
}

func judgeBinding(ctx context.Context, c claim, binding ticket.Binding, commands *commandSet) judgement {
	if fault := binding.Fault(commands.policy); fault != nil {
		return judgement{status: reports.Refuted, detail: fault.Message + " (" + fault.Hint + ")"}
	}
	switch {
	case binding.Kind == ticket.ContractBinding:
		return judgeContract(c.contracts[binding.Name])
	case !commands.runsCommands():
		return judgement{status: reports.Unchecked, detail: "commands run only under --run", notRun: true}
	case binding.Kind == ticket.CommandBinding:
		return judgeCommand(commands.outcomeOf(ctx, binding.Name))
	default:
		return judgeTest(ctx, binding.Name, commands)
	}
}

func judgeContract(run *evidence.Run) judgement {
	if verdict := run.Verdict(); verdict != reports.Pass {
		return judgement{
			status: reports.Refuted,
			detail: cmp.Or(cmp.Or(run.Report.WhatToFix...), "it cannot be shown to fail"),
		}
	}
	return judgement{status: reports.Verified, detail: "passed"}
}

func judgeCommand(outcome *commandOutcome) judgement {
	if outcome.Status != reports.Verified {
		return judgement{status: outcome.Status, detail: outcome.Detail}
	}
	return judgement{status: reports.Verified, detail: "passed"}
}

// judgeTest looks for a test in the commands that have run, and then in the others that report tests.
func judgeTest(ctx context.Context, name string, commands *commandSet) judgement {
	var ran, others []string
	for _, command := range commands.policy.CommandNames() {
		switch {
		case commands.policy.Commands[command].Tests == "":
		case commands.outcomes[command] != nil:
			ran = append(ran, command)
		default:
			others = append(others, command)
		}
	}
	var searched [][]tests.Result
	incomplete := false
	for _, command := range slices.Concat(ran, others) {
		outcome := commands.outcomeOf(ctx, command)
		incomplete = incomplete || outcome.Status == reports.Unchecked && outcome.Tests == nil || outcome.trials == nil
		if outcome.trials == nil {
			continue
		}
		searched = append(searched, outcome.trials.Own.Results)
		if matches := outcome.testsCalled(name); len(matches) > 0 {
			return judgeMatches(ctx, matches, outcome, commands.change.InGit())
		}
	}
	if incomplete { // that has blocked the gate already
		return judgement{status: reports.Unchecked, detail: "the tests could not be run"}
	}
	detail := "no test of this name ran"
	commands.unknownTests++
	if commands.unknownTests <= mostSuggestions {
		detail += suggestTest(name, slices.Concat(searched...))
	}
	return judgement{status: reports.Refuted, detail: detail}
}

// mostSuggestions bounds the unknown names for which a like one is sought, since each is compared with every test.
const mostSuggestions = 20

// suggestTest returns the words that point to a test with nearly the name, or "".
func suggestTest(name string, results []tests.Result) string {
	var known []string
	for _, result := range results {
		known = append(known, result.Name)
	}
	closest := suggest.Closest(name, known)
	if closest == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", closest)
}

// testsCalled returns the tests that a name stands for, in a command that ran to its end.
func (o *commandOutcome) testsCalled(name string) []tests.Result {
	if o.index == nil {
		o.index = tests.NewIndex(o.trials.Own.Results)
	}
	return o.index.Matching(name)
}

// judgeMatches judges the tests that one name stands for, such as the cases of one table.
func judgeMatches(ctx context.Context, matches []tests.Result, outcome *commandOutcome, hasBase bool) judgement {
	var passed []tests.Result
	passingSuites := map[string]bool{}
	for _, test := range matches {
		if test.Status == tests.Failed {
			return judgement{status: reports.Refuted, detail: test.ID + " failed"}
		}
		if test.Status == tests.Passed {
			passed = append(passed, test)
			passingSuites[test.Suite] = true
		}
	}
	for _, test := range matches {
		// One case of a test may be skipped where others pass. A namesake in another suite makes up for nothing.
		if test.Status == tests.Skipped && !passingSuites[test.Suite] {
			return judgement{status: reports.Refuted, detail: test.ID + " was skipped"}
		}
	}
	if !hasBase {
		return judgement{status: reports.Verified, detail: "passed"}
	}
	proved, detail, err := outcome.trials.Prove(ctx, passed)
	switch {
	case err != nil:
		detail = "it could not be run without the change: " + reports.Violations("", err)[0].Message
		return judgement{status: reports.Unchecked, detail: detail}
	case proved:
		return judgement{status: reports.Verified, detail: detail}
	default:
		return judgement{status: reports.Unchecked, detail: detail}
	}
}

// weighCriteria asks for approval where too little shows that claimed work was done.
func weighCriteria(s *subject, out *ledger, proofs []proof, judged []judgedClaim, work []git.Change) {
	of := func(t *entry) []judgedClaim {
		return slices.DeleteFunc(slices.Clone(judged), func(j judgedClaim) bool { return j.ticket != t })
	}
	for _, t := range s.tickets.inPlay {
		if !t.open || !t.result.IsDone() || t.Requirement == ticket.Invalid {
			continue
		}
		at := slices.IndexFunc(proofs, func(p proof) bool { return p.ticket == t })
		if at >= 0 && proofs[at].byCriteria {
			weighAsEvidence(out.account(t), of(t))
		} else if at < 0 && !speaksForItself(of(t)) && isEmptyClaim(s, t, work) {
			requireWork(out.of(t), t.result.Fields.Status.At, t.ID)
		}
		// A ticket that binds none of its criteria leaves them to its contract, or to the report of its validator.
		if t.Risk == contracts.High && (at >= 0 && proofs[at].byCriteria || ticket.AnyBound(t.Criteria)) {
			requireChecked(out.of(t), of(t))
		}
	}
	boxes := of(nil)
	onlyTicks := !slices.ContainsFunc(work, func(edit git.Change) bool {
		return !slices.ContainsFunc(boxes, func(j judgedClaim) bool { return j.At.Path == edit.Path })
	})
	if len(boxes) > 0 && onlyTicks && len(s.change.Outside) == 0 &&
		!speaksForItself(boxes) {
		requireWork(out.own, boxes[0].At, "")
	}
}

// speaksForItself reports whether a criterion has failed, or one that the base set has been verified.
// The change can bind one of its own to anything that passes already.
func speaksForItself(judged []judgedClaim) bool {
	return slices.ContainsFunc(judged, func(j judgedClaim) bool {
		return j.status == reports.Refuted || j.status == reports.Verified && j.inBase
	})
}

func hasStatus(judged []judgedClaim, statuses ...reports.Standing) bool {
	return slices.ContainsFunc(judged, func(j judgedClaim) bool { return slices.Contains(statuses, j.status) })
}

// weighAsEvidence takes verified criteria as a ticket's independent evidence.
func weighAsEvidence(a *account, judged []judgedClaim) {
	t := a.ticket
	switch {
	case hasStatus(judged, reports.Refuted):
	case hasStatus(judged, reports.Verified) && !speaksForItself(judged):
		a.part.Tally.Add(evidence.TermsRule(), reports.Review, reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Message:  "the criteria that are this ticket's evidence are not in the base",
			Hint:     "land the ticket in a change of its own first, or " + evidence.ApprovalHint,
		})
	case hasStatus(judged, reports.Verified):
		a.assurance = reports.Replayed
		a.part.Tally.Checked(evidence.AssuredRule(), t.Path)
	case len(judged) == 0 || t.Risk != contracts.High: // at high risk each unchecked one asks for itself
		a.part.Tally.Add(evidence.AssuredRule(), reports.Review, reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Message:  "the ticket needs evidence, and none of its criteria was verified",
			Hint:     bindHint,
		})
	}
}

const bindHint = "bind it with `test: NAME`, `command: NAME` or `contract: FILE` in a change of its own, or " +
	evidence.ApprovalHint

// requireChecked asks for approval of each criterion that nothing checked.
func requireChecked(part *reports.Part, judged []judgedClaim) {
	for _, j := range judged {
		if j.status == reports.Unchecked && !j.notRun {
			part.Tally.Add(criteriaHold.Rule(), reports.Review, reports.Violation{
				Position: j.At,
				Key:      j.ticket.ID,
				Message:  "at high risk a person must judge this, since " + j.detail + ": " + j.Text,
				Hint:     bindHint,
			})
		}
	}
}

// isEmptyClaim reports whether the change says that a ticket is done, and holds no work that could be the ticket's.
func isEmptyClaim(s *subject, t *entry, work []git.Change) bool {
	if !s.change.InGit() || s.change.EditOf(t.ResultPath) == change.Kept {
		return false
	}
	mayBeOwn := func(edit git.Change) bool {
		isOfAnother := slices.ContainsFunc(s.tickets.inPlay, func(other *entry) bool {
			return other != t && other.result != nil && slices.Contains(other.result.FilesChanged, edit.Path)
		})
		return slices.Contains(t.result.FilesChanged, edit.Path) || !isOfAnother
	}
	listsWork := slices.ContainsFunc(t.result.FilesChanged, func(name string) bool {
		return s.isChanged(name) && !isWorkflowFile(name)
	})
	return !listsWork && !slices.ContainsFunc(work, mayBeOwn)
}

func requireWork(part *reports.Part, where reports.Position, ticketID string) {
	part.Tally.Add(workShown.Rule(), reports.Review, reports.Violation{
		Position: where, Key: ticketID, Message: "this says done, with no change and no verified criterion",
	})
}
