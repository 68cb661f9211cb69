package contracts

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Comparison loosens how one derived field is compared, whichever mapping makes it.
type Comparison struct {
	At reports.Position
	// Field is the derived path.
	Field     string
	Tolerance *Tolerance
	// Transforms names the transforms that both sides go through, in order.
	Transforms []string
}

func decodeComparisons(written data.Value, path string) ([]Comparison, error) {
	var comparisons []Comparison
	for i, field := range written.Names() {
		settings := written.Items()[i]
		comparison := Comparison{At: settings.Position(path), Field: field}
		for j, name := range settings.Names() {
			if name != "tolerance" {
				comparison.Transforms = append(comparison.Transforms, name)
				continue
			}
			if err := unmarshal(settings.Items()[j], path, &comparison.Tolerance); err != nil {
				return nil, err
			}
		}
		comparisons = append(comparisons, comparison)
	}
	return comparisons, nil
}

// A Reference is a foreign key: the Fields of each record of one data set are the Key of a record of another.
type Reference struct {
	At reports.Position `json:"-"`
	// From is the data set that refers. It is empty for the contract's derived data.
	From   string `json:"from"`
	Fields Texts  `json:"fields"`
	// To is the data set that is referred to. It is empty if that is the same one.
	To  string `json:"to"`
	Key Texts  `json:"key"`
	// RecordKey names a referring record in a report. For the derived data it defaults to the contract's key.
	RecordKey Texts `json:"record_key"`
}

// A Summary is one aggregate of the records of a lookup that share a key.
type Summary struct {
	Aggregate Aggregate `json:"aggregate"`
	// Formula is an expression over a record of the lookup. A count of records has none.
	Formula string `json:"formula"`
}
