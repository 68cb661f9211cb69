package main

import (
	"database/sql"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/validator/validator/reports"
)

//go:embed testdata/railyard-schema.sql
var railyardSchema string

// A yard writes a Railyard project's files, and does to its database what Railyard's scripts do.
type yard struct {
	dir   string
	check func(error)
	db    *sql.DB
}

// railyardState is the script command railyard. The lane is the start of the id.
//
//	railyard ticket ID EPIC [FRONT MATTER]    write a ticket whose gate is not required
//	railyard epic ID STATUS [MORE SECTIONS]   write an epic
//	railyard result ID STATUS [MORE FIELDS]   write a result
//	railyard move ID STEP...                  take a ticket through steps (see moves), in the database
//	railyard sql STATEMENT                    edit the database by hand
func railyardState(ts *testscript.TestScript, _ bool, args []string) {
	y := &yard{dir: ts.MkAbs("."), check: ts.Check}
	defer y.close()
	more := unescape(ts, strings.Join(args[min(3, len(args)):], " "))
	switch args[0] {
	case "ticket":
		y.ticket(args[1], args[2], "validator_required: false\nvalidator_gate_reason: prose\n"+more)
	case "epic":
		y.epic(args[1], args[2], more)
	case "result":
		y.result(args[1], args[2], more)
	case "move":
		y.move(args[1], args[2:]...)
	case "sql":
		y.exec(args[1])
	default:
		ts.Fatalf("unknown subcommand %q", args[0])
	}
}

func laneOf(id string) string {
	lane, _, _ := strings.Cut(id, "-")
	return strings.ToLower(lane)
}

func (y *yard) write(name, content string) {
	name = filepath.Join(y.dir, name)
	y.check(os.MkdirAll(filepath.Dir(name), 0o777))
	y.check(os.WriteFile(name, []byte(content), 0o666))
}

const ticketTemplate = `---
ticket_id: %[1]s
epic_id: %[2]s
task_mode: general
task_type: change
priority: low
%[3]s
---
# %[1]s - Work
## Task
Work.
## Scope
All.
## Acceptance Checks
- It works.
`

func (y *yard) ticket(id, epic, front string) {
	y.write("docs/"+laneOf(id)+"/inbox/"+id+".md", fmt.Sprintf(ticketTemplate, id, epic, front))
}

const epicTemplate = `---
epic_id: %[1]s
lane: %[2]s
status: %[3]s
priority: low
---
# %[1]s - Work
## Summary
Work.
## Done Definition
- Customers are happy.
%[4]s
`

func (y *yard) epic(id, status, more string) {
	y.write("docs/"+laneOf(id)+"/epics/"+id+".md", fmt.Sprintf(epicTemplate, id, laneOf(id), status, more))
}

const resultTemplate = `{%s "ticket_id": %q, "runner_status": %q, "summary": "Worked.",
		"files_changed": [], "validation": [], "notes": [], "created_at": "today"}`

func (y *yard) result(id, status, more string) {
	y.write("docs/"+laneOf(id)+"/outbox/"+id+".result.json", fmt.Sprintf(resultTemplate, more, id, status))
}

func (y *yard) exec(statement string, args ...any) {
	if y.db == nil {
		name := filepath.Join(y.dir, "railyard/.workflow/workflow.db")
		_, missing := os.Stat(name)
		y.check(os.MkdirAll(filepath.Dir(name), 0o777))
		var err error
		y.db, err = sql.Open("sqlite", name+"?_pragma=synchronous(off)&_pragma=journal_mode(memory)")
		y.check(err)
		if missing != nil {
			y.exec(railyardSchema)
		}
	}
	_, err := y.db.Exec(statement, args...)
	y.check(err)
}

func (y *yard) close() {
	if y.db != nil {
		y.check(y.db.Close())
	}
}

// A move is what one of Railyard's scripts does to the database.
type move struct {
	action, status string
	// alsoSet is the rest of the SET clause that updates the ticket's row.
	alsoSet string
	// In the event's payload, $ID stands for the ticket's id and $SHA for the digest of its report.
	payload string
}

func (m move) actor() string {
	if m.action == "claim" || m.action == "mark-runner-result" {
		return "runner-1"
	}
	return "architect-1"
}

func (m move) nextActor() string {
	switch m.status {
	case "ready", "running":
		return "runner"
	case "finalised":
		return "none"
	default:
		return "architect"
	}
}

var moves = map[string]move{
	"sync": {
		action:  "sync-mailbox",
		status:  "ready",
		payload: `{"preserve_lifecycle": true}`,
	},
	"reset": {
		action:  "sync-mailbox",
		status:  "awaiting_review",
		alsoSet: ", claimed_by = NULL, review_result = NULL",
		payload: `{"preserve_lifecycle": false}`,
	},
	"claim": {
		action:  "claim",
		status:  "running",
		alsoSet: ", claimed_by = 'runner-1'",
		payload: `{"expected_statuses": ["ready"]}`,
	},
	"stale": {
		action:  "recover-stale-running",
		status:  "ready",
		alsoSet: ", claimed_by = NULL, runner_result = NULL, review_result = NULL",
		payload: `{"reason": "lost"}`,
	},
	"done": {
		action:  "mark-runner-result",
		status:  "awaiting_review",
		alsoSet: ", runner_result = 'done', review_result = NULL",
		payload: `{"runner_result": "done"}`,
	},
	"partial": {
		action:  "mark-runner-result",
		status:  "awaiting_review",
		alsoSet: ", runner_result = 'partial', review_result = NULL",
		payload: `{"runner_result": "partial"}`,
	},
	"blocked": {
		action:  "mark-runner-result",
		status:  "awaiting_review",
		alsoSet: ", runner_result = 'blocked', review_result = NULL",
		payload: `{"runner_result": "blocked"}`,
	},
	"review": {
		action:  "start-review",
		status:  "in_review",
		alsoSet: ", claimed_by = 'architect-1'",
		payload: `{}`,
	},
	"reject": {
		action:  "mark-review-result",
		status:  "ready",
		alsoSet: ", claimed_by = NULL, review_result = 'reject'",
		payload: `{"review_result": "reject", "validator_gate": null, "validator_report": null}`,
	},
	"redesign": {
		action:  "mark-review-result",
		status:  "drafted",
		alsoSet: ", claimed_by = NULL, review_result = 'redesign'",
		payload: `{"review_result": "redesign"}`,
	},
	"accept": {
		action:  "mark-review-result",
		status:  "finalised",
		alsoSet: ", claimed_by = NULL, review_result = 'accept'",
		payload: `{"review_result": "accept", "supersedes_ticket_id": null,
		"validator_gate": {"state": "not_required"}, "validator_report": null}`,
	},
	"accept-on-report": {
		action:  "mark-review-result",
		status:  "finalised",
		alsoSet: ", claimed_by = NULL, review_result = 'accept'",
		payload: `{"review_result": "accept", "validator_gate": {"state": "required",
		"inbox_path": "C:\\reviewer\\shop\\docs\\domain\\inbox\\$ID.md"},
		"validator_report": {"record_path": "C:\\reviewer\\shop\\evidence\\$ID.validator-record.json",
		"report_sha256": "$SHA", "overall_verdict": "pass"}}`,
	},
}

var epicLine = regexp.MustCompile(`epic_id: (.*)`)

func (y *yard) move(id string, steps ...string) {
	lane := laneOf(id)
	table := lane + "_ticket"
	inbox := "docs/" + lane + "/inbox/" + id + ".md"
	outbox := "docs/" + lane + "/outbox/" + id + ".result.json"
	ticket, err := os.ReadFile(filepath.Join(y.dir, inbox))
	y.check(err)
	epic := string(epicLine.FindSubmatch(ticket)[1])
	report, _ := os.ReadFile(filepath.Join(y.dir, "evidence", id+".validator-report.json")) // most steps need none
	placeholders := strings.NewReplacer("$ID", id, "$SHA", reports.Digest(report))

	addEvent := `INSERT INTO workflow_event
		(lane, object_type, object_id, actor, action, from_status, to_status, payload_json, created_at)
		VALUES (?1, 'ticket', ?2, ?3, ?4, (SELECT status FROM ` + table + ` WHERE ticket_id = ?2), ?5, ?6, 'then')`
	addRow := `INSERT OR IGNORE INTO ` + table + `
		(ticket_id, epic_id, task_mode, priority, inbox_path, outbox_path, status, next_actor, created_at, updated_at)
		VALUES (?, ?, 'general', 'low', ?, ?, '', '', 'then', 'now')`
	for _, step := range steps {
		m, known := moves[step]
		if !known {
			y.check(fmt.Errorf("unknown step %q", step))
		}
		y.exec(addEvent, lane, id, m.actor(), m.action, m.status, placeholders.Replace(m.payload))
		y.exec(addRow, id, epic, inbox, outbox)
		updateRow := `UPDATE ` + table + ` SET status = ?, next_actor = ?` + m.alsoSet + ` WHERE ticket_id = ?`
		y.exec(updateRow, m.status, m.nextActor(), id)
	}
}
