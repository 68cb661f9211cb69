// Package contracts loads Validation Contracts, validator inputs and a
// project's validator.cue, and holds the built-in contracts as CUE.
package contracts

import (
	"cmp"
	"slices"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Contract says what must hold of some artifacts. core/contract.cue describes each field.
type Contract struct {
	// Path is the file that holds the contract, or builtin:NAME.
	Path string `json:"-"`
	// Document is the contract as plain data, without its schema.
	Document data.Value `json:"-"`
	// Schema exists if the contract has CUE constraints.
	Schema cue.Value `json:"-"`
	// SchemaRefs gives the local folder or file for each remote address that json_schema refers to.
	SchemaRefs map[string]string `json:"json_schema_refs"`
	// open is the whole contract, if it waits for `given`.
	open cue.Value

	ID               string `json:"contract_id"`
	Version          string `json:"-"`
	Description      string `json:"description"`
	WarningsAsErrors bool   `json:"warnings_as_errors"`
	AllowEmpty       bool   `json:"allow_empty"`
	ShowValues       bool   `json:"show_values"`

	Files []string `json:"files"`
	Storage
	Sets       map[string]Set `json:"sets"`
	Detect     []string       `json:"detect"`
	DetectText string         `json:"detect_text"`
	Criteria   string         `json:"criteria"`
	GitFacts   []string       `json:"git_facts"`

	Rules      []Rule      `json:"-"`
	Assertions []Assertion `json:"assertions"`

	Source            Side              `json:"source"`
	Derived           Side              `json:"derived"`
	RecordKey         []string          `json:"record_key"`
	Keyless           bool              `json:"keyless"`
	Where             string            `json:"where"`
	Mappings          []Mapping         `json:"field_mappings"`
	MapSameNames      bool              `json:"map_same_names"`
	MappingPolicy     MappingPolicy     `json:"missing_mapping_policy"`
	Ignore            []string          `json:"ignore"`
	Dropped           []string          `json:"dropped"`
	AllowedMismatches int               `json:"allowed_mismatches"`
	Totals            []Total           `json:"totals"`
	Transforms        map[string]string `json:"transforms"`
	Lookups           map[string]Lookup `json:"lookups"`
	// Tolerance applies to every number that has none of its own.
	Tolerance   *Tolerance   `json:"tolerance"`
	Comparisons []Comparison `json:"-"`
	// Accepted is the path of a table of known differences.
	Accepted   string      `json:"accepted"`
	References []Reference `json:"references"`
	// Table names the table that the contract is for, in a run that compares several.
	Table string `json:"-"`
	// Tables holds the entries of a contract for a whole migration.
	Tables []*Table `json:"-"`
	// KeyFromCatalog is set where RecordKey is a key that a database declares, of which empty text may be a part.
	KeyFromCatalog bool `json:"-"`
	// Identifiers are the derived paths that name a record, as a foreign key does. Tolerance does not apply to them.
	Identifiers []string `json:"-"`

	Scope      string   `json:"validation_scope"`
	SourceFile string   `json:"source_path"`
	Focus      *Mapping `json:"derived_field"`
}

// At returns the position of a top-level field, or of the contract if it lacks the field.
func (c *Contract) At(field string) reports.Position {
	if value := c.Document.Field(field); value.Kind() != data.Absent {
		return value.Position(c.Path)
	}
	return c.Document.Position(c.Path)
}

// Has reports whether a top-level field is set to something other than null.
func (c *Contract) Has(field string) bool { return c.Document.Field(field).Kind() > data.Null }

// Reconciles reports whether the contract compares derived data with its source.
func (c *Contract) Reconciles() bool {
	return c.Mappings != nil || c.MapSameNames || c.Focus != nil || c.IsMigration()
}

// HasSchema reports whether the contract has a schema of either language.
func (c *Contract) HasSchema() bool { return c.Schema.Exists() || c.Has("json_schema") }

// HasCheck reports whether the contract asks for anything at all.
func (c *Contract) HasCheck() bool {
	return c.Reconciles() || c.HasSchema() || c.Criteria != "" ||
		len(c.Rules)+len(c.Assertions)+len(c.References)+c.Document.Field("claims").Len() > 0 ||
		slices.ContainsFunc(c.Document.Field("sets").Items(), func(set data.Value) bool {
			return !set.Field("contract").IsEmpty()
		})
}

// A MappingPolicy says what a derived field with no mapping makes of a run.
type MappingPolicy string

// The mapping policies, mildest first.
const (
	PolicyInconclusive MappingPolicy = "inconclusive"
	PolicyReview       MappingPolicy = "human_review_required"
	PolicyFail         MappingPolicy = "fail"
)

// Stricter returns the stricter of two policies. Any policy is stricter than none.
func (p MappingPolicy) Stricter(q MappingPolicy) MappingPolicy {
	order := []MappingPolicy{PolicyInconclusive, PolicyReview, PolicyFail}
	if slices.Index(order, q) > slices.Index(order, p) {
		return q
	}
	return p
}

// Storage says how a data set was saved.
type Storage = reports.Storage

// A Side is the source or the derived data of a reconciliation.
type Side struct {
	Paths Texts `json:"path"`
	Storage
	Decimal    string   `json:"decimal"`
	DateFormat string   `json:"date_format"`
	Zone       string   `json:"zone"`
	NullValues []string `json:"null_values"`
	Where      string   `json:"where"`
}

// A Mapping says how one derived field comes from the source. Railyard's aliases are resolved.
type Mapping struct {
	At           reports.Position `json:"-"`
	SourcePath   string           `json:"source_path"`
	DerivedPath  string           `json:"derived_path"`
	Transforms   Texts            `json:"transform"`
	Formula      string           `json:"formula"`
	Aggregate    Aggregate        `json:"aggregate"`
	Optional     bool             `json:"-"`
	PreserveSign bool             `json:"preserve_sign"`
	Tolerance    *Tolerance       `json:"tolerance"`
	NullValues   []string         `json:"null_values"`
	Redact       bool             `json:"redact"`
	Factor       *Number          `json:"factor"`
	Decimal      string           `json:"decimal"`
	DateFormat   string           `json:"format"`
	Zone         string           `json:"zone"`
	// DerivedTransforms are applied to the derived value before it is compared.
	DerivedTransforms Texts `json:"derived_transform"`
	// Comparison is the contract's entry for the derived field under compare, once a run has found it.
	Comparison *Comparison `json:"-"`
	// Inferred marks a mapping between fields of the same name. An absent value is then a value like any other.
	Inferred bool `json:"-"`
}

// resolve takes from the mapping as written what its JSON tags cannot say.
func (m *Mapping) resolve(written data.Value, path string) {
	m.At = written.Position(path)
	m.Optional = written.Field("required").Text() == "false"
	m.SourcePath = cmp.Or(m.SourcePath, written.Field("source_location").Text())
	m.DerivedPath = cmp.Or(m.DerivedPath, written.Field("derived_field").Text())
	if m.Transforms == nil {
		m.Transforms = textsOf(written.Field("expected_transform"))
	}
}

// An Aggregate sums up many values in one.
type Aggregate string

// The aggregates.
const (
	Sum           Aggregate = "sum"
	Count         Aggregate = "count"
	CountDistinct Aggregate = "count_distinct"
	Min           Aggregate = "min"
	Max           Aggregate = "max"
	Average       Aggregate = "avg"
)

// A Total is a control total.
type Total struct {
	At        reports.Position `json:"-"`
	Name      string           `json:"name"`
	Aggregate Aggregate        `json:"aggregate"`
	Source    string           `json:"source"`
	Derived   string           `json:"derived"`
	Expected  data.Value       `json:"-"`
	Tolerance *Tolerance       `json:"tolerance"`
}

// A Lookup is a table for expressions to index: Values, or the records at Path by their Key.
type Lookup struct {
	At     reports.Position `json:"-"`
	Values data.Value       `json:"-"`
	Path   string           `json:"path"`
	Key    string           `json:"key"`
	// Summaries, if set, makes each entry the aggregates of the records with its key that Where selects.
	Summaries map[string]Summary `json:"aggregates"`
	Where     string             `json:"where"`
	Storage
}

// An Assertion is an expression that must be true of every record.
type Assertion struct {
	At          reports.Position `json:"-"`
	ID          string           `json:"rule_id"`
	Assert      string           `json:"assert"`
	On          reports.Role     `json:"on"`
	Severity    reports.Severity `json:"severity"`
	Description string           `json:"description"`
}

// A Rule applies a named check.
type Rule struct {
	At          reports.Position
	ID          string
	Description string
	Fix         string
	Severity    reports.Severity // empty for the check's own
	// Type names the check, and Args is the whole check object: path, expected and any others.
	Type string
	Args data.Value
}

// Path returns the rule's path, or "".
func (r *Rule) Path() string { return r.Args.Field("path").Text() }

// A Set is the files of one kind, in a contract that judges several kinds together.
type Set struct {
	Files      []string `json:"files"`
	Exclude    []string `json:"exclude"`
	Contract   string   `json:"contract"`
	Format     string   `json:"format"`
	AllowEmpty bool     `json:"allow_empty"`
}
