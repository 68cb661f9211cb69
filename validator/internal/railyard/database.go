package railyard

import (
	"cmp"
	"context"
	"database/sql"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	sourcesql "github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// Lanes lists Railyard's lanes.
func Lanes() []string { return []string{"domain", "system"} }

// A Row is a ticket as the database holds it. A nil field is NULL.
type Row struct {
	TicketID     string  `json:"ticket_id"`
	EpicID       string  `json:"epic_id"`
	TaskMode     string  `json:"task_mode"`
	TaskType     *string `json:"task_type"`
	Priority     string  `json:"priority"`
	InboxPath    string  `json:"inbox_path"`
	OutboxPath   *string `json:"outbox_path"`
	Status       string  `json:"status"`
	NextActor    string  `json:"next_actor"`
	RunnerResult *string `json:"runner_result"`
	ReviewResult *string `json:"review_result"`
	SupersedesID *string `json:"supersedes_ticket_id"`
	ParentID     *string `json:"parent_ticket_id"`
	Summary      *string `json:"summary"`
	ClaimedBy    *string `json:"claimed_by"`
	ClaimedAt    *string `json:"claimed_at"`
	CreatedAt    string  `json:"created_at"`
	UpdatedAt    string  `json:"updated_at"`
}

func orEmpty(column *string) string { return *cmp.Or(column, new("")) }

type epicRow struct {
	status, linkedTicketID string
	// These three are JSON arrays of text.
	blockedByEpics, blockedByExternal, doneDefinition string
}

// A key names a row or a file of one lane.
type key struct{ lane, id string }

func (k key) compare(other key) int {
	return cmp.Or(strings.Compare(k.lane, other.lane), strings.Compare(k.id, other.id))
}

// A Database is all that a workflow database held at one moment. A nil Database holds nothing.
type Database struct {
	// name is the file as reports spell it.
	name     string
	bindings []reports.Binding
	tickets  map[key]*Row
	epics    map[key]*epicRow
	events   map[key][]event
}

// OpenDatabase reads the project's workflow database from a private copy. It returns nil if the project has none.
func OpenDatabase(ctx context.Context, options Options) (*Database, error) {
	found, err := locate(options)
	if err != nil || found.database == "" {
		return nil, err
	}
	return readDatabase(ctx, options.Engine, found.database)
}

// Row returns a ticket's row, or nil.
func (d *Database) Row(lane, ticketID string) *Row {
	if d == nil {
		return nil
	}
	return d.tickets[key{lane, ticketID}]
}

// runners returns the names that have claimed a ticket as its Runner.
func (d *Database) runners(ticketID string) (names []string) {
	for _, lane := range Lanes() {
		row := d.Row(lane, ticketID)
		if row == nil {
			continue
		}
		if stage := Stage(row.Status); stage == Running || stage == AwaitingReview {
			names = append(names, orEmpty(row.ClaimedBy))
		}
		for _, e := range d.events[key{lane, ticketID}] {
			if e.to == Running || e.action == markRunnerResult {
				names = append(names, e.actor)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func readDatabase(ctx context.Context, engine engine.Options, name string) (*Database, error) {
	files := tree.New(engine.Files, engine.Limits)
	if isAbsolute(name) { // reports then know it by its base name alone
		folder, err := tree.OpenDir(filepath.Dir(name))
		name = filepath.Base(name)
		if err != nil {
			return nil, reports.Problemf(at(name), "the folder of the database cannot be opened").WithHint("check --db")
		}
		defer folder.Close()
		files = tree.New(folder, engine.Limits)
	}
	db, err := sourcesql.OpenSQLite(ctx, files, tree.Ref{Path: name, Role: reports.RoleEvidence})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	d := &Database{
		name:     name,
		bindings: files.Bindings(),
		tickets:  map[key]*Row{},
		epics:    map[key]*epicRow{},
		events:   map[key][]event{},
	}
	if err := d.read(ctx, db); err != nil {
		return nil, reports.Problemf(
			at(name),
			"this is no Railyard workflow database: %v",
			err,
		).WithHint(
			"name the right file with --db",
		)
	}
	return d, nil
}

func (d *Database) read(ctx context.Context, db *sql.DB) error {
	for _, lane := range Lanes() {
		var r Row
		err := eachRow(
			ctx,
			db,
			`SELECT ticket_id, epic_id, task_mode, task_type, priority, inbox_path, outbox_path, status, next_actor, runner_result, review_result,
			supersedes_ticket_id, parent_ticket_id, summary, claimed_by, claimed_at, created_at, updated_at FROM `+lane+`_ticket`,
			func() { d.tickets[key{lane, r.TicketID}] = new(r) },
			&r.TicketID,
			&r.EpicID,
			&r.TaskMode,
			&r.TaskType,
			&r.Priority,
			&r.InboxPath,
			&r.OutboxPath,
			&r.Status,
			&r.NextActor,
			&r.RunnerResult,
			&r.ReviewResult,
			&r.SupersedesID,
			&r.ParentID,
			&r.Summary,
			&r.ClaimedBy,
			&r.ClaimedAt,
			&r.CreatedAt,
			&r.UpdatedAt,
		)
		if err != nil {
			return err
		}
		var id string
		var e epicRow
		err = eachRow(
			ctx,
			db,
			`SELECT epic_id, lower(trim(status)), ifnull(linked_ticket_id, ''), blocked_by_epic_ids_json, blocked_by_external_json, done_definition_json FROM `+lane+`_epic`,
			func() { d.epics[key{lane, id}] = new(e) },
			&id,
			&e.status,
			&e.linkedTicketID,
			&e.blockedByEpics,
			&e.blockedByExternal,
			&e.doneDefinition,
		)
		if err != nil {
			return err
		}
	}
	var of key
	var e event
	var content []byte
	return eachRow(
		ctx,
		db,
		`SELECT id, lane, object_id, ifnull(actor, ''), action, ifnull(from_status, ''), ifnull(to_status, ''), payload_json
		FROM workflow_event WHERE object_type = 'ticket' ORDER BY id`,
		func() {
			e.payload = payload{}
			e.garbled = json.Unmarshal(content, &e.payload) != nil
			d.events[of] = append(d.events[of], e)
		},
		&e.id,
		&of.lane,
		&of.id,
		&e.actor,
		&e.action,
		&e.from,
		&e.to,
		&content,
	)
}

// eachRow calls keep after it has scanned each row of a query into columns.
func eachRow(ctx context.Context, db *sql.DB, query string, keep func(), columns ...any) error {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		keep()
	}
	return rows.Err()
}
