package reports

// A TableLeftOut is a table or view of a migration whose rows were not compared.
type TableLeftOut struct {
	Table string    `json:"table"`
	Path  string    `json:"path"`
	Why   TableFate `json:"why"`
	// Reason is the contract's, for a table that it skips.
	Reason string `json:"reason,omitempty"`
}

// A TableFate says why a table's rows were not compared.
type TableFate string

// The fates of such a table. Only a skipped table or a view can be part of a pass.
const (
	TableLost    TableFate = "lost"    // only the source has it
	TableAdded   TableFate = "added"   // only the derived side has it
	TableStopped TableFate = "stopped" // a finding says what kept it from being compared
	TableSkipped TableFate = "skipped"
	TableIsView  TableFate = "view"
)
