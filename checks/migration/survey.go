package migration

// A Survey is how the tables and columns of two sides pair by name alone. A contract is drafted from it.
type Survey struct {
	*Match
	// Columns holds the columns of each of the Pairs.
	Columns []Columns
}

// IsOneTable reports whether each side is a file with one table, for which a contract needs no `tables`.
func (s *Survey) IsOneTable() bool { return areSingleTables(s.source, s.derived) }
