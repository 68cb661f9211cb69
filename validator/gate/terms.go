package gate

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// shownTermBytes bounds the files whose first changed line is looked for.
const shownTermBytes = 4 << 20

// checkTerms asks for approval of every term that the change edits, whether or not it claims any work.
func (g *gate) checkTerms() {
	if g.repository == nil {
		return
	}
	g.own.Tally.Checked(termsKept.Rule(), ".")
	if len(g.changes) == 0 {
		return
	}
	g.checkTicketTerms()
	g.move(contracts.ProjectFile, "the policy")
	for _, pattern := range Protected(g.basePolicy) {
		for _, name := range g.touched(pattern) {
			g.move(name, "a protected file")
		}
	}
	for _, binding := range g.baseTerms.Terms() {
		g.move(binding.Path, termName(binding.Role))
		if binding.Role == reports.RoleImport && path.Ext(binding.Path) == ".cue" {
			for _, name := range slices.Concat(g.touched(path.Join(path.Dir(binding.Path), "*.cue")), g.touched("cue.mod/**/*.cue")) {
				g.move(name, "a file of a package that a contract imports")
			}
		}
	}
}

func termName(role reports.Role) string {
	return cmp.Or(map[reports.Role]string{
		reports.RoleContract: "a contract", reports.RoleInput: "a validator input", reports.RoleImport: "a file that a contract imports", reports.RoleSource: sourceTerm,
	}[role], "the policy")
}

const sourceTerm = "the source data of an open ticket"

// move asks for approval, once, if the change has added, edited or deleted a term.
func (g *gate) move(name, what string) {
	edit := g.editOf(name)
	if edit == kept || g.moved[name] {
		return
	}
	g.moved[name] = true
	v := reports.Violation{Position: at(name), Message: what + " was " + string(edit)}
	if edit == added {
		v.Message, v.Hint = what+" is not in the base", "land it in a change of its own first, or "+approve
	}
	if line, before, now := g.firstChange(name); edit == edited && line > 0 {
		v.Line = line
		if what != sourceTerm { // data may hold values that a contract hides
			v.Expected, v.Observed = cmp.Or(before, "(nothing)"), cmp.Or(now, "(nothing)")
		}
	}
	g.add(g.own, termsKept, reports.Review, v)
}

// firstChange returns the first line of a text file that differs from the base's, or 0.
func (g *gate) firstChange(name string) (line int, before, now string) {
	var texts [2][]string
	for i, files := range []fs.FS{g.base, g.view} {
		opener := tree.New(files, g.Engine.Limits)
		if info, err := opener.Stat(tree.Ref{Path: name}); err != nil || info.Size() > shownTermBytes {
			return 0, "", ""
		}
		content, err := opener.ReadFile(tree.Ref{Path: name})
		if err != nil || slices.Contains(content, 0) {
			return 0, "", ""
		}
		texts[i] = append(strings.Split(string(content), "\n"), "")
	}
	for i := range min(len(texts[0]), len(texts[1])) {
		before, now = strings.TrimSpace(texts[0][i]), strings.TrimSpace(texts[1][i])
		if before != now {
			return i + 1, before, now
		}
	}
	return 0, "", ""
}

func (g *gate) checkTicketTerms() {
	present := map[string]bool{}
	for _, t := range g.tickets {
		present[t.Path] = t.before != nil
		if t.before == nil {
			g.checkSuperseding(t)
			continue
		}
		g.compareTicket(t)
		g.guardSources(t, t.before)
	}
	before, _ := tree.New(g.base, g.Engine.Limits).Glob(tree.Ref{Path: ticketFiles}) // a commit can always be listed
	for _, name := range before {
		if present[name] {
			continue
		}
		g.move(name, "a ticket")
		if old, err := g.readTicket(g.base, name); err == nil && NeedsEvidence(old) {
			g.orderOf(old, g.baseTerms) // its contracts are terms still
		}
	}
}

// guardSources also covers a ticket that is not in play, or its source could be bent in a change of its own.
func (g *gate) guardSources(t *ticket, before *railyard.Ticket) {
	if !NeedsEvidence(before) {
		return
	}
	for _, location := range g.orderOf(before, g.baseTerms).sources() {
		if touched := g.touched(location); len(touched) > 0 && g.isOpen(t) {
			for _, name := range touched {
				g.move(name, sourceTerm)
			}
		}
	}
}

// checkSuperseding asks for approval of a new ticket that would lift what a ticket of the base still requires.
func (g *gate) checkSuperseding(t *ticket) {
	for _, old := range g.tickets {
		if old.ID == t.SupersedesID && old.before != nil && (NeedsEvidence(old.before) || g.isOpen(old)) {
			g.add(
				g.own,
				termsKept,
				reports.Review,
				reports.Violation{Position: t.FieldAt("supersedes_ticket_id"), Key: t.ID, Related: at(old.Path),
					Message: "this new ticket supersedes " + old.ID + ", and so lifts its terms"},
			)
		}
	}
}

// compareTicket asks for approval of an edit to what a ticket requires. Ticking a box is none.
func (g *gate) compareTicket(t *ticket) {
	before, list := t.before, func(items []string) string { return strings.Join(items, "; ") }
	for _, term := range [][3]string{
		{"validator_required", string(before.Requirement), string(t.Requirement)},
		{"validator_gate_reason", before.GateReason, t.GateReason},
		{"validator_risk_level", string(before.Risk), string(t.Risk)},
		{"validator_contract_source", before.ContractSource, t.ContractSource},
		{"validator_expected_artifacts", list(before.ExpectedArtifacts), list(t.ExpectedArtifacts)},
		{"validator_evidence_pack", list(before.EvidencePack), list(t.EvidencePack)},
		{"validator_failure_behavior", before.FailureBehavior, t.FailureBehavior},
		{"write_paths", list(before.WritePaths), list(t.WritePaths)},
		{"supersedes_ticket_id", before.SupersedesID, t.SupersedesID},
		{"epic_id", before.EpicID, t.EpicID},
		{"outbox_result_path", before.ResultPath, t.ResultPath},
		{"Scope", untick(before.Scope), untick(t.Scope)},
	} {
		if term[1] != term[2] {
			g.add(g.own, termsKept, reports.Review, reports.Violation{
				Position: t.FieldAt(term[0]),
				Key:      t.ID,
				Field:    term[0],
				Expected: cmp.Or(
					term[1],
					"(nothing)",
				),
				Observed: cmp.Or(term[2], "(nothing)"),
				Message:  "the ticket's terms were edited",
			})
		}
	}
	if was, is := acceptanceOf(before), acceptanceOf(&t.Ticket); was != is {
		v := reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Field:    "Acceptance Checks",
			Expected: cmp.Or(was, "(nothing)"),
			Observed: cmp.Or(is, "(nothing)"),
			Message:  "the acceptance checks were edited",
		}
		for _, check := range slices.Backward(before.Acceptance) {
			if !slices.ContainsFunc(t.Acceptance, func(now railyard.Acceptance) bool {
				return now.Text == check.Text
			}) {
				v.Expected, v.Observed, v.Message = check.Text, "(nothing)", "an acceptance check was removed or reworded"
			}
		}
		g.add(g.own, termsKept, reports.Review, v)
	}
}

func acceptanceOf(t *railyard.Ticket) string {
	text := untick(t.Value.Field("sections").Field("Acceptance Checks").Field("text").Text())
	boxes := len(
		slices.DeleteFunc(slices.Clone(t.Acceptance), func(check railyard.Acceptance) bool { return !check.Box }),
	)
	if boxes == 0 {
		return text
	}
	return fmt.Sprintf("%s (%d boxes)", text, boxes) // spacing alone can turn a box into prose
}

var unticker = strings.NewReplacer("[x]", "[ ]", "[X]", "[ ]")

// untick returns text without what ticking a box or wrapping a line would change.
func untick(text string) string { return strings.Join(strings.Fields(unticker.Replace(text)), " ") }
