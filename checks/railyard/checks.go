package railyard

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// Checks lists the checks of this package.
func Checks() []*checks.Check {
	return []*checks.Check{
		IDMatchesFileName, TitleNamesID, DoneHasNoFailure, VerdictAgrees,
		IDsUnique, ResultHasTicket, ReferencesResolve, ReferencesHaveNoCycle,
	}
}

// eachDocument makes a check of the one document in scope.
func eachDocument(judge func(*checks.Pass, checks.Document)) func(*checks.Pass) error {
	return func(p *checks.Pass) error {
		if p.Scope.Within == nil {
			return reports.Problemf(p.Rule.At, "%s judges one document at a time", p.Rule.Type).
				WithHint("use it in a contract that is applied to files, with no sets and no field mappings")
		}
		judge(p, *p.Scope.Within)
		return nil
	}
}

// missingID ends the documentation of each check that eachID makes.
const missingID = "An absent or blank id fails, unless `optional: true` leaves it to the schema."

// eachID makes a check of the ids that the rule's path leads to.
func eachID(judge func(*checks.Pass, checks.Found)) func(*checks.Pass) error {
	return func(p *checks.Pass) error {
		found, err := p.Scope.Select(p.Rule.Path())
		if err != nil {
			return err
		}
		optional := p.Rule.Args.Field("optional").Text() == "true"
		if len(found) == 0 && !optional && !p.AllowEmpty {
			p.Report(reports.OutcomeInconclusive, reports.Violation{
				Position: p.Rule.At,
				Field:    p.Rule.Path(),
				Message:  "the path leads to no id",
			})
		}
		for _, id := range found {
			if trimmed(id.Value) != "" {
				judge(p, id)
			} else if !optional {
				p.Fail(id.Violation("an id"))
			}
		}
		return nil
	}
}

// A project is the tickets, epics and results in a contract's sets.
type project struct {
	tickets []Ticket
	epics   []Epic
	results []Result
	// unreadable holds the ids that the names of unreadable files give.
	unreadable map[Kind][]string
}

// wholeProject makes a check of the sets of tickets, epics and results.
func wholeProject(judge func(project) []reports.Violation) func(*checks.Pass) error {
	return func(p *checks.Pass) error {
		for _, name := range []string{TicketSet, EpicSet, ResultSet} {
			// The scope has every set that is declared, and Sets only those with files.
			if _, err := p.Scope.Select(name); err != nil || p.Sets == nil {
				const sets = TicketSet + ", " + EpicSet + " and " + ResultSet
				return reports.Problemf(p.Rule.At, "%s needs the set %q, which the contract lacks", p.Rule.Type, name).
					WithHint("declare the sets " + sets + ", as builtin:railyard does")
			}
		}
		all := project{
			tickets:    readAll(p.Sets[TicketSet], TicketOf),
			epics:      readAll(p.Sets[EpicSet], EpicOf),
			results:    readAll(p.Sets[ResultSet], ResultOf),
			unreadable: map[Kind][]string{},
		}
		for _, file := range p.Unreadable {
			kind, id := Classify(file)
			all.unreadable[kind] = append(all.unreadable[kind], id)
		}
		for _, violation := range judge(all) {
			p.Fail(violation)
		}
		return nil
	}
}

func readAll[T any](documents []checks.Document, read func(checks.Document) T) []T {
	all := make([]T, len(documents))
	for i, document := range documents {
		all[i] = read(document)
	}
	return all
}

// ticketIDs lists every id that a ticket goes by. A file that is unreadable or
// misnamed is reported once, and not again for each reference to it.
func (p project) ticketIDs() []string {
	ids := slices.Clone(p.unreadable[KindTicket])
	for i := range p.tickets {
		ids = append(ids, p.tickets[i].ID, stem(p.tickets[i].Path))
	}
	return ids
}

// epicIDs is ticketIDs for epics.
func (p project) epicIDs() []string {
	ids := slices.Clone(p.unreadable[KindEpic])
	for i := range p.epics {
		ids = append(ids, p.epics[i].ID, stem(p.epics[i].Path))
	}
	return ids
}
