package railyard

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/reports/suggest"
)

// A Board says where tickets stand.
type Board struct {
	// Basis says what counts as accepted.
	Basis string `json:"basis"`
	// Blockers are those that belong to the workflow as a whole, and to no single ticket.
	Blockers []Blocker `json:"blockers"`
	Tickets  []Card    `json:"tickets"`
}

// A Card says where one ticket stands.
type Card struct {
	ID           string `json:"ticket_id"`
	Lane         string `json:"lane"`
	EpicID       string `json:"epic_id,omitempty"`
	Stage        Stage  `json:"stage"`
	SupersededBy string `json:"superseded_by,omitempty"`
	// Blockers are in the order in which to fix them.
	Blockers []Blocker `json:"blockers"`
	// Criteria are the ticket's acceptance checks.
	Criteria []reports.Criterion `json:"criteria,omitempty"`
	Step
}

// A Blocker is one rule that keeps a ticket from being accepted.
type Blocker struct {
	RuleID string `json:"rule_id"`
	// Message is the first of Count violations.
	Message string `json:"message"`
	Count   int    `json:"count"`
	Fix     string `json:"fix"`
	layer   layer
}

// A layer groups blockers. Fixing one may clear those of later layers, and never those of earlier ones.
type layer int

const (
	ticketLayer   layer = iota // the ticket cannot be understood
	databaseLayer              // its recorded state cannot be trusted
	attemptsLayer              // it has failed too often
	epicLayer                  // its epic is blocked
	resultLayer                // its result is missing, malformed or not done
	workLayer                  // its contract does not hold
	evidenceLayer              // its evidence is missing or does not verify
)

var ruleLayers = map[string]layer{
	transitionsLegal.ID:   databaseLayer,
	rowsMatchEvents.ID:    databaseLayer,
	rowsMatchFiles.ID:     databaseLayer,
	acceptedNotBlocked.ID: databaseLayer,
	attemptsLimited.ID:    attemptsLayer,
	resultPresent.ID:      resultLayer,
	acceptedOnReport.ID:   evidenceLayer,
}

// Status returns the board of all tickets or, with an id, of one ticket or one epic's. It fails on an unknown
// id and an unusable database.
func Status(ctx context.Context, id string, options Options) (*Board, error) {
	p := open(ctx, options)
	defer p.close()
	if p.databaseErr != nil {
		return nil, p.databaseErr
	}
	tickets, err := p.ticketsFor(id)
	if err != nil {
		return nil, err
	}
	if err := p.judgeTickets(ctx, tickets); err != nil {
		return nil, err
	}
	for _, e := range p.epics {
		p.checkDependencies(e)
		e.checkBlockers()
	}
	p.auditFolders()
	if p.db != nil {
		p.auditOrphans()
	}
	board := &Board{
		Basis:    p.basis(),
		Blockers: blockersOf(p.own, func(reports.Entry) layer { return databaseLayer }),
	}
	for _, t := range tickets {
		board.Tickets = append(board.Tickets, p.card(t))
	}
	return board, context.Cause(ctx)
}

// ticketsFor returns the ticket that has an id, the tickets of the epic that has it, or all tickets for "".
func (p *project) ticketsFor(id string) ([]*workItem, error) {
	switch {
	case id == "":
		return p.tickets, nil
	case p.ticketOf[id] != nil:
		return []*workItem{p.ticketOf[id]}, nil
	case p.epicOf[id] != nil:
		return p.epicOf[id].tickets, nil
	default:
		known := slices.AppendSeq(slices.Collect(maps.Keys(p.ticketOf)), maps.Keys(p.epicOf))
		hint := cmp.Or(suggest.Hint(id, known), "check --project-root")
		return nil, reports.Problemf(reports.Position{}, "there is no ticket or epic %q", id).WithHint(hint)
	}
}

func (p *project) card(t *workItem) Card {
	card := Card{ID: t.ID, Lane: t.Lane, Stage: t.stage}
	if epics := t.epicIDs(); len(epics) > 0 {
		card.EpicID = epics[0]
	}
	if t.replacement != nil {
		card.Stage = Superseded
		card.SupersededBy = t.replacement.ID
		card.Step = Step{Actor: Nobody}
		return card
	}
	card.Blockers = p.blockers(t)
	card.Criteria = t.criteria
	card.Step = p.nextStep(t, card.Blockers)
	return card
}

// blockers returns all that keeps a ticket from being accepted, in the order in which to fix it.
func (p *project) blockers(t *workItem) []Blocker {
	all := blockersOf(t.part, func(e reports.Entry) layer {
		if known, ok := ruleLayers[e.Rule.ID]; ok {
			return known
		}
		if e.Artifact == t.ResultPath {
			return resultLayer
		}
		return ticketLayer
	})
	add := func(part *reports.Part, in layer) {
		all = append(all, blockersOf(part, func(reports.Entry) layer { return in })...)
	}
	if t.isOutOfAttempts() && !hasLayer(all, attemptsLayer) {
		all = append(all, Blocker{
			RuleID:  attemptsLimited.ID,
			Message: "three attempts have failed",
			Count:   1,
			Fix:     attemptsLimited.Fix,
			layer:   attemptsLayer,
		})
	}
	for _, id := range t.epicIDs() {
		if e := p.epicOf[id]; e != nil && !t.accepted && !e.Closed() {
			add(e.part, epicLayer)
		}
	}
	for _, part := range t.runs {
		add(part, workLayer)
	}
	if t.evidence.Part != nil {
		add(t.evidence.Part, evidenceLayer)
	}
	slices.SortStableFunc(all, func(a, b Blocker) int { return cmp.Compare(a.layer, b.layer) })
	return all
}

// hasLayer reports whether any of the blockers is in a layer.
func hasLayer(blockers []Blocker, in layer) bool {
	return slices.ContainsFunc(blockers, func(b Blocker) bool { return b.layer == in })
}

// isOutOfAttempts reports whether the ticket needs another attempt and may not have one.
func (t *workItem) isOutOfAttempts() bool {
	handedIn := !t.stage.isWork() && t.says(model.StatusDone)
	return !t.accepted && !handedIn && t.failures() >= maxFailedAttempts
}

// blockersOf returns a blocker for each rule and artifact that keeps a part from passing.
func blockersOf(part *reports.Part, layerOf func(reports.Entry) layer) (all []Blocker) {
	if !part.Tally.Has((*reports.Entry).IsFault) || part.Verdict() == reports.Pass {
		return nil
	}
	for _, e := range part.Tally.Entries() {
		onlyWarns := e.Outcome == reports.Failed && e.Rule.Severity != reports.Error && !part.WarningsAsErrors
		if !e.IsFault() || onlyWarns {
			continue
		}
		first := reports.Violation{Message: e.Rule.Title}
		if len(e.Violations) > 0 {
			first = e.Violations[0]
		}
		all = append(all, Blocker{
			RuleID:  e.Rule.ID,
			Message: first.String(),
			Count:   e.Count,
			Fix:     cmp.Or(first.Hint, e.Rule.Fix),
			layer:   layerOf(e),
		})
	}
	return all
}

// Text writes the board for a terminal. Users' text stays text.
func (b *Board) Text() string {
	var text strings.Builder
	line := func(words ...string) { text.WriteString(render.Plain(strings.Join(words, "")) + "\n") }
	list := func(blockers []Blocker) {
		for i, blocker := range blockers {
			more := ""
			if blocker.Count > 1 {
				more = " (and " + strconv.Itoa(blocker.Count-1) + " more)"
			}
			line("  ", strconv.Itoa(i+1), ". [", blocker.RuleID, "] ", blocker.Message, more)
			line("     fix: ", blocker.Fix)
		}
	}
	if len(b.Blockers) > 0 {
		line("The workflow")
		list(b.Blockers)
	}
	for _, card := range b.Tickets {
		if card.SupersededBy != "" {
			line(card.ID, "  superseded by ", card.SupersededBy)
		} else {
			line(card.ID, "  ", string(card.Stage))
		}
		list(card.Blockers)
		for _, c := range card.Criteria {
			line("  ", string(c.Status), ": ", c.Text, " (", c.Detail, ")")
		}
		if card.Actor != Nobody {
			line("  next: the ", string(card.Actor), " ", card.Action)
			line("    ", card.Command)
		}
	}
	if len(b.Tickets) == 0 {
		line("There are no tickets.")
	}
	line()
	line(b.Basis)
	return text.String()
}

// command returns a command of this program for a ticket.
func command(verb string, t *workItem) string { return "validator " + verb + " " + shell.Quote(t.ID) }
