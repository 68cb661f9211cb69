package contracts

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Table is an entry under `tables`: what a contract for a whole migration says of one table.
type Table struct {
	At   reports.Position
	Name string
	// To names the derived table, where the two names do not pair.
	To string
	// Skip is the reason why the table is not compared, and SkipForeignKeys that why its foreign keys are not checked.
	Skip, SkipForeignKeys string
	// Contract holds the rest of the entry, without what it takes from the whole contract.
	Contract *Contract
}

var (
	// entryFields are those of an entry that are not fields of a contract.
	entryFields = []string{"to", "skip", "skip_foreign_keys"}
	// wholeFields may stand only beside tables, and sharedFields there or in an entry.
	wholeFields = []string{
		"$schema", "contract_id", "version", "applies_to", "warnings_as_errors", "show_values", "accepted", "tables",
	}
	sharedFields = []string{
		"description", "allow_empty", "source", "derived", "tolerance", "ignore", "dropped", "transforms",
		"missing_mapping_policy", "stream",
	}
)

// IsMigration reports whether the contract is for all the tables of its two sides.
func (c *Contract) IsMigration() bool { return c.Has("tables") }

// Streams reports whether the contract wants every row read, even where a database could compare its two sides.
func (c *Contract) Streams() bool { return c.Document.Field("stream").Text() == "true" }

// LeavesKeyToCatalog reports whether a primary key, and not Railyard's rule, stands in for a key that is not given.
func (c *Contract) LeavesKeyToCatalog() bool {
	sumsUp := slices.ContainsFunc(c.Mappings, func(m Mapping) bool { return m.Aggregate != "" })
	return c.RecordKey == nil && !c.Keyless && !sumsUp && (c.Path == "" || c.Table != "")
}

// isTableSchema reports whether a value is the schema of an entry, which is constraints and not data.
func isTableSchema(value cue.Value) bool {
	path := value.Path().Selectors()
	return len(path) == 3 && path[0].String() == "tables" && path[2].String() == "schema"
}

// loadTables fills in the entries of a contract for a whole migration.
func (l *Loader) loadTables(c *Contract, file loaded) error {
	if !c.IsMigration() {
		return nil
	}
	problems := []error{c.checkBesideTables()}
	written := c.Document.Field("tables")
	for i, name := range written.Names() {
		var schema cue.Value
		if file.whole.Exists() {
			schema = file.whole.LookupPath(cue.MakePath(cue.Str("tables"), cue.Str(name), cue.Str("schema")))
		}
		table, err := l.loadTable(name, written.Items()[i], schema, c.Path)
		c.Tables = append(c.Tables, table)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func (c *Contract) checkBesideTables() error {
	names := c.Document.Names()
	if c.Schema.Exists() {
		names = append(slices.Clone(names), "schema")
	}
	if c.Computes() {
		names = []string{"given"}
	}
	for _, name := range names {
		isFree := strings.HasPrefix(name, "x_")
		if !isFree && !slices.Contains(wholeFields, name) && !slices.Contains(sharedFields, name) {
			return reports.Problemf(c.At(name), "%s cannot stand beside tables", name).
				WithHint("move it into the entry of the table that it is for")
		}
	}
	if c.Source.Where+c.Derived.Where != "" {
		return reports.Problemf(c.At("tables"), "one where cannot select the rows of every table").
			WithHint("move it into the entry of the table that it is for")
	}
	return nil
}

func (l *Loader) loadTable(name string, written data.Value, schema cue.Value, path string) (*Table, error) {
	table := &Table{
		At:              written.Position(path),
		Name:            name,
		To:              written.Field("to").Text(),
		Skip:            written.Field("skip").Text(),
		SkipForeignKeys: written.Field("skip_foreign_keys").Text(),
	}
	if table.Skip != "" && (written.Len() > 1 || schema.Exists()) {
		const message = "the table %s is skipped, so nothing else in its entry has an effect"
		return nil, reports.Problemf(table.At, message, name).WithHint("remove skip, or the rest")
	}
	document := without(written, entryFields)
	if err := l.Conform("#Contract", document, path); err != nil {
		return nil, err
	}
	if err := checkEntry(document, path); err != nil {
		return nil, err
	}
	if document.Field("map_same_names").Kind() == data.Absent {
		document = document.With("map_same_names", data.NewBool(true))
	}
	var err error
	table.Contract, err = l.contractOf(loaded{document: document, schema: schema}, path)
	return table, err
}

func without(object data.Value, unwanted []string) data.Value {
	var names []string
	var items []data.Value
	for i, name := range object.Names() {
		if !slices.Contains(unwanted, name) {
			names = append(names, name)
			items = append(items, object.Items()[i])
		}
	}
	at := object.Position("")
	return data.NewObject(names, items).At(at.Line, at.Column)
}

func checkEntry(document data.Value, path string) error {
	for i, name := range document.Names() {
		if slices.Contains(wholeFields, name) {
			return reports.Problemf(document.Items()[i].Position(path), "%s is for the whole migration", name).
				WithHint("move it out of tables")
		}
	}
	for _, location := range []data.Value{
		document.Field("source").Field("path"),
		document.Field("derived").Field("path"),
		document.Field("source_path"),
	} {
		if location.Kind() != data.Absent {
			return reports.Problemf(location.Position(path), "a table takes no path of its own").
				WithHint("the entry's name is the source table, and to: names the derived one")
		}
	}
	return nil
}

// ForTable returns the contract for one table of a migration: its entry, which may be nil, and what the whole
// contract says of every table. name is what reports call the table.
func (c *Contract) ForTable(name string, entry *Table) *Contract {
	at := c.At("tables")
	own := Contract{Path: c.Path, Document: data.NewObject(nil, nil).At(at.Line, at.Column), MapSameNames: true}
	if entry != nil {
		own = *entry.Contract
	}
	own.Table = name
	own.ID = c.ID
	own.Version = c.Version
	own.WarningsAsErrors = c.WarningsAsErrors
	own.ShowValues = c.ShowValues
	if c.Streams() && !own.Has("stream") {
		own.Document = own.Document.With("stream", data.NewBool(true))
	}
	own.Accepted = c.Accepted
	own.Source.inherit(c.Source)
	own.Derived.inherit(c.Derived)
	own.Tolerance = cmp.Or(own.Tolerance, c.Tolerance)
	own.MappingPolicy = cmp.Or(own.MappingPolicy, c.MappingPolicy, PolicyFail)
	own.Ignore = slices.Concat(c.Ignore, own.Ignore)
	own.Dropped = slices.Concat(c.Dropped, own.Dropped)
	transforms := map[string]string{}
	maps.Copy(transforms, c.Transforms)
	maps.Copy(transforms, own.Transforms)
	own.Transforms = transforms
	// A table may be empty. But a filter or a rule that finds nothing is as suspect here as anywhere.
	selects := own.Where+own.Derived.Where != "" || own.Has("record_selector") || len(own.Rules) > 0
	own.AllowEmpty = own.AllowEmpty || c.AllowEmpty || !selects
	return &own
}

// inherit gives a table's side the settings of the whole side that it has none of its own for.
func (s *Side) inherit(whole Side) {
	s.Add(whole.Storage)
	s.Decimal = cmp.Or(s.Decimal, whole.Decimal)
	s.DateFormat = cmp.Or(s.DateFormat, whole.DateFormat)
	s.Zone = cmp.Or(s.Zone, whole.Zone)
	if s.NullValues == nil {
		s.NullValues = whole.NullValues
	}
}

var plainLabel = regexp.MustCompile(`^[A-Za-z]\w*$`)

// Label spells a name as a field's label in CUE.
func Label(name string) string {
	if plainLabel.MatchString(name) {
		return name
	}
	return strconv.Quote(name)
}
