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

// orEmpty returns a column's text, or "" for NULL.
func orEmpty(column *string) string {
	if column == nil {
		return ""
	}
	return *column
}

// An epicRow is an epic as the database holds it.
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

func readDatabase(ctx context.Context, options engine.Options, name string) (*Database, error) {
	files := tree.New(options.Files, options.Limits)
	// A database outside the project is read from its own folder, and reports know it by its base name alone.
	if isAbsolute(name) {
		folder, err := tree.OpenDir(filepath.Dir(name))
		name = filepath.Base(name)
		if err != nil {
			return nil, reports.Problemf(at(name), "the folder of the database cannot be opened").WithHint("check --db")
		}
		defer folder.Close()
		files = tree.New(folder, options.Limits)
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
		return nil, reports.Problemf(at(name), "this is no Railyard workflow database: %v", err).
			WithHint("name the right file with --db")
	}
	return d, nil
}

func (d *Database) read(ctx context.Context, db *sql.DB) error {
	for _, lane := range Lanes() {
		if err := d.readTickets(ctx, db, lane); err != nil {
			return err
		}
		if err := d.readEpics(ctx, db, lane); err != nil {
			return err
		}
	}
	return d.readEvents(ctx, db)
}

func (d *Database) readTickets(ctx context.Context, db *sql.DB, lane string) error {
	var row Row
	columns := []column{
		{"ticket_id", &row.TicketID},
		{"epic_id", &row.EpicID},
		{"task_mode", &row.TaskMode},
		{"task_type", &row.TaskType},
		{"priority", &row.Priority},
		{"inbox_path", &row.InboxPath},
		{"outbox_path", &row.OutboxPath},
		{"status", &row.Status},
		{"next_actor", &row.NextActor},
		{"runner_result", &row.RunnerResult},
		{"review_result", &row.ReviewResult},
		{"supersedes_ticket_id", &row.SupersedesID},
		{"parent_ticket_id", &row.ParentID},
		{"summary", &row.Summary},
		{"claimed_by", &row.ClaimedBy},
		{"claimed_at", &row.ClaimedAt},
		{"created_at", &row.CreatedAt},
		{"updated_at", &row.UpdatedAt},
	}
	return eachRow(ctx, db, columns, lane+"_ticket", func() {
		d.tickets[key{lane, row.TicketID}] = new(row)
	})
}

func (d *Database) readEpics(ctx context.Context, db *sql.DB, lane string) error {
	var id string
	var row epicRow
	columns := []column{
		{"epic_id", &id},
		{"lower(trim(status))", &row.status},
		{"ifnull(linked_ticket_id, '')", &row.linkedTicketID},
		{"blocked_by_epic_ids_json", &row.blockedByEpics},
		{"blocked_by_external_json", &row.blockedByExternal},
		{"done_definition_json", &row.doneDefinition},
	}
	return eachRow(ctx, db, columns, lane+"_epic", func() {
		d.epics[key{lane, id}] = new(row)
	})
}

func (d *Database) readEvents(ctx context.Context, db *sql.DB) error {
	var ticketKey key
	var e event
	var payloadJSON []byte
	columns := []column{
		{"id", &e.id},
		{"lane", &ticketKey.lane},
		{"object_id", &ticketKey.id},
		{"ifnull(actor, '')", &e.actor},
		{"action", &e.action},
		{"ifnull(from_status, '')", &e.from},
		{"ifnull(to_status, '')", &e.to},
		{"payload_json", &payloadJSON},
	}
	return eachRow(ctx, db, columns, "workflow_event WHERE object_type = 'ticket' ORDER BY id", func() {
		e.payload = payload{}
		e.garbled = json.Unmarshal(payloadJSON, &e.payload) != nil
		d.events[ticketKey] = append(d.events[ticketKey], e)
	})
}

// A column is an expression to select, and the variable that its value is scanned into.
type column struct {
	expression string
	into       any
}

// eachRow selects columns, and calls keep after it has scanned each row. from is all that follows the word FROM.
func eachRow(ctx context.Context, db *sql.DB, columns []column, from string, keep func()) error {
	var expressions []string
	var variables []any
	for _, c := range columns {
		expressions = append(expressions, c.expression)
		variables = append(variables, c.into)
	}
	rows, err := db.QueryContext(ctx, "SELECT "+strings.Join(expressions, ", ")+" FROM "+from)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(variables...); err != nil {
			return err
		}
		keep()
	}
	return rows.Err()
}
