package main

import (
	"cmp"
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

func (y *yard) ticket(id, epic, front string) {
	y.write(
		"docs/"+laneOf(id)+"/inbox/"+id+".md",
		fmt.Sprintf("---\nticket_id: %s\nepic_id: %s\ntask_mode: general\ntask_type: change\npriority: low\n%s\n---\n"+
			"# %[1]s - Work\n## Task\nWork.\n## Scope\nAll.\n## Acceptance Checks\n- It works.\n", id, epic, front),
	)
}

func (y *yard) epic(id, status, more string) {
	y.write(
		"docs/"+laneOf(id)+"/epics/"+id+".md",
		fmt.Sprintf("---\nepic_id: %s\nlane: %s\nstatus: %s\npriority: low\n---\n"+
			"# %[1]s - Work\n## Summary\nWork.\n## Done Definition\n"+
			"- Customers are happy.\n%[4]s\n", id, laneOf(id), status, more),
	)
}

func (y *yard) result(id, status, more string) {
	y.write("docs/"+laneOf(id)+"/outbox/"+id+".result.json", fmt.Sprintf(
		`{%s "ticket_id": %q, "runner_status": %q, "summary": "Worked.",
		"files_changed": [], "validation": [], "notes": [], "created_at": "today"}`,
		more,
		id,
		status,
	))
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

// moves gives each step's action, new status, other effects on the row, and payload.
var moves = map[string][4]string{
	"sync": {"sync-mailbox", "ready", "", `{"preserve_lifecycle": true}`},
	"reset": {
		"sync-mailbox",
		"awaiting_review",
		", claimed_by = NULL, review_result = NULL",
		`{"preserve_lifecycle": false}`,
	},
	"claim": {"claim", "running", ", claimed_by = 'runner-1'", `{"expected_statuses": ["ready"]}`},
	"stale": {
		"recover-stale-running",
		"ready",
		", claimed_by = NULL, runner_result = NULL, review_result = NULL",
		`{"reason": "lost"}`,
	},
	"done": {
		"mark-runner-result",
		"awaiting_review",
		", runner_result = 'done', review_result = NULL",
		`{"runner_result": "done"}`,
	},
	"partial": {
		"mark-runner-result",
		"awaiting_review",
		", runner_result = 'partial', review_result = NULL",
		`{"runner_result": "partial"}`,
	},
	"blocked": {
		"mark-runner-result",
		"awaiting_review",
		", runner_result = 'blocked', review_result = NULL",
		`{"runner_result": "blocked"}`,
	},
	"review": {"start-review", "in_review", ", claimed_by = 'architect-1'", `{}`},
	"reject": {
		"mark-review-result",
		"ready",
		", claimed_by = NULL, review_result = 'reject'",
		`{"review_result": "reject", "validator_gate": null, "validator_report": null}`,
	},
	"redesign": {
		"mark-review-result",
		"drafted",
		", claimed_by = NULL, review_result = 'redesign'",
		`{"review_result": "redesign"}`,
	},
	"accept": {
		"mark-review-result",
		"finalised",
		", claimed_by = NULL, review_result = 'accept'",
		`{"review_result": "accept", "supersedes_ticket_id": null,
		"validator_gate": {"state": "not_required"}, "validator_report": null}`,
	},
	"accept-on-report": {
		"mark-review-result",
		"finalised",
		", claimed_by = NULL, review_result = 'accept'",
		`{"review_result": "accept", "validator_gate": {"state": "required",
		"inbox_path": "C:\\reviewer\\shop\\docs\\domain\\inbox\\$ID.md"},
		"validator_report": {"record_path": "C:\\reviewer\\shop\\evidence\\$ID.validator-record.json",
		"report_sha256": "$SHA", "overall_verdict": "pass"}}`,
	},
}

var epicLine = regexp.MustCompile(`epic_id: (.*)`)

func (y *yard) move(id string, steps ...string) {
	lane := laneOf(id)
	table, inbox := lane+"_ticket", "docs/"+lane+"/inbox/"+id+".md"
	ticket, err := os.ReadFile(filepath.Join(y.dir, inbox))
	y.check(err)
	report, _ := os.ReadFile(filepath.Join(y.dir, "evidence", id+".validator-report.json")) // most steps need none
	for _, step := range steps {
		move, known := moves[step]
		if !known {
			y.check(fmt.Errorf("unknown step %q", step))
		}
		actor := cmp.Or(map[string]string{"claim": "runner-1", "mark-runner-result": "runner-1"}[move[0]],
			"architect-1")
		y.exec(
			`INSERT INTO workflow_event
				(lane, object_type, object_id, actor, action, from_status, to_status, payload_json, created_at)
			VALUES (?1, 'ticket', ?2, ?3, ?4, (SELECT status FROM `+table+` WHERE ticket_id = ?2), ?5, ?6, 'then')`,
			lane,
			id,
			actor,
			move[0],
			move[1],
			strings.NewReplacer("$ID", id, "$SHA", reports.Digest(report)).Replace(move[3]),
		)
		y.exec(
			`INSERT OR IGNORE INTO `+table+` (ticket_id, epic_id, task_mode, priority, inbox_path,
				outbox_path, status, next_actor, created_at, updated_at)
			VALUES (?, ?, 'general', 'low', ?, ?, '', '', 'then', 'now')`,
			id,
			string(epicLine.FindSubmatch(ticket)[1]),
			inbox,
			"docs/"+lane+"/outbox/"+id+".result.json",
		)
		next := cmp.Or(map[string]string{"ready": "runner", "running": "runner", "finalised": "none"}[move[1]],
			"architect")
		y.exec(`UPDATE `+table+` SET status = ?, next_actor = ?`+move[2]+` WHERE ticket_id = ?`, move[1], next, id)
	}
}
