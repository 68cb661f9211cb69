package reports

// A Request says what to judge. It is plain data: the command line, a replay,
// the Action and the MCP server all build one. The zero Request checks the whole project.
type Request struct {
	// Input is a Railyard validator input file.
	Input string `json:"input,omitempty"`
	// Contract is a contract file, or "builtin:NAME".
	Contract string `json:"contract,omitempty"`
	// Schema is a JSON Schema for Paths, in place of a contract. SchemaRefs is as a contract's json_schema_refs.
	Schema     string            `json:"schema,omitempty"`
	SchemaRefs map[string]string `json:"schema_refs,omitempty"`
	// Paths are the files, folders or patterns to check.
	Paths []string `json:"paths,omitempty"`
	// Workflow names a workflow whose state to check, in place of detecting it.
	Workflow string `json:"workflow,omitempty"`

	// Source and Derived are the two sides of a reconciliation. Several files are one data set.
	Source  []string `json:"source,omitempty"`
	Derived []string `json:"derived,omitempty"`
	// Key lists key columns, each NAME or SOURCE_NAME=DERIVED_NAME.
	Key []string `json:"key,omitempty"`
	// Map lists other columns that have two names, each SOURCE_NAME=DERIVED_NAME.
	Map []string `json:"map,omitempty"`
	// Keyless compares the rows as a multiset.
	Keyless bool `json:"keyless,omitzero"`
	// Ignore lists columns that are not compared.
	Ignore []string `json:"ignore,omitempty"`
	// Tolerance is the absolute tolerance of every number, as a decimal.
	Tolerance string `json:"tolerance,omitempty"`

	// Encoding, Decimal, DateFormat and Zone settle what a file leaves ambiguous,
	// where the contract does not. In a reconciliation the first three are the source's.
	Encoding   string `json:"encoding,omitempty"`
	Decimal    string `json:"decimal,omitempty"`
	DateFormat string `json:"date_format,omitempty"`
	Zone       string `json:"zone,omitempty"`
	// DerivedEncoding is Encoding for the derived side.
	DerivedEncoding string `json:"derived_encoding,omitempty"`
	// Storage says how the source, or the checked files, were saved. DerivedStorage is for the derived side.
	Storage        Storage `json:"storage,omitzero"`
	DerivedStorage Storage `json:"derived_storage,omitzero"`

	// Also lists more contracts or inputs to judge in the same report.
	Also []Request `json:"also,omitempty"`

	// Shard limits the run to one slice of the work.
	Shard Shard `json:"shard,omitzero"`
}

// A Shard is slice Index, counted from 1, of Count. The zero Shard is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// IsWhole reports whether the shard is all of the work.
func (s Shard) IsWhole() bool { return s.Count <= 1 }

// Owns reports whether the piece of work with this hash or number is in the shard.
func (s Shard) Owns(piece uint64) bool {
	return s.IsWhole() || piece%uint64(s.Count) == uint64(s.Index-1)
}
