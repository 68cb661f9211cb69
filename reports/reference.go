package reports

// A Reference is a foreign key that was checked: the Fields of the data at From are a Key of the data at To.
type Reference struct {
	// Table is the name of the source's table that refers, in a run that compares several.
	Table  string   `json:"table,omitempty"`
	From   []string `json:"from"`
	Fields []string `json:"fields"`
	To     []string `json:"to"`
	Key    []string `json:"key"`
	// Checked counts the records that refer to something, and Null those that have null in one of Fields.
	Checked int `json:"checked"`
	Null    int `json:"null"`
}
