package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// ticketText leaves empty what only its author knows. `validator check` refuses the ticket until that is filled in.
const ticketText = `---
ticket_id: %[1]s
epic_id: %[1]s
task_mode: general
task_type: change
priority: medium
write_paths:
validator_required: false
validator_gate_reason:
validator_risk_level: medium
---

# %[1]s - TODO: a title

## Task

TODO: what is to be done.

## Scope

TODO: what is left alone. List the files that may change as write_paths, such as src/**; tests/**.

## Acceptance Checks

- [ ] TODO: what must hold. ` + "`test: NameOfItsTest`" + `
`

// Ticket drafts a ticket, with a criterion for each command of the policy.
func Ticket(id string, policy contracts.Policy) string {
	text := fmt.Sprintf(ticketText, id)
	for _, name := range slices.Sorted(maps.Keys(policy.Commands)) {
		text += fmt.Sprintf("- [ ] The command %[1]s is green. `command: %[1]s`\n", name)
	}
	return text
}

// TicketFile returns the usual place of the ticket with an id.
func TicketFile(id string) string { return laneOf(id) + "/inbox/" + id + ".md" }

// ResultFile returns the usual place of a ticket's result.
func ResultFile(id string) string { return laneOf(id) + "/outbox/" + id + ".result.json" }

func laneOf(id string) string {
	if strings.HasPrefix(id, "SYSTEM-") {
		return "docs/system"
	}
	return "docs/domain"
}

// Result drafts a ticket's result. Its summary is empty, so the gate refuses it until somebody has written one.
func Result(id string, changed []string, now time.Time) ([]byte, error) {
	return reports.Encode(&struct {
		TicketID     string   `json:"ticket_id"`
		Status       string   `json:"runner_status"`
		Summary      string   `json:"summary"`
		FilesChanged []string `json:"files_changed"`
		Validation   []string `json:"validation"`
		Notes        []string `json:"notes"`
		CreatedAt    string   `json:"created_at"`
	}{TicketID: id, Status: "done", FilesChanged: changed, CreatedAt: now.UTC().Format(time.RFC3339)})
}
