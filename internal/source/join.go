package source

import "github.com/validator/validator/internal/source/sql"

// NewJoin is sql.NewJoin for two data sets that are open on one database.
func NewJoin(source, derived *Set, pairs []sql.Pair) (_ *sql.Join, whyNot string) {
	return sql.NewJoin(source.stream.(*sql.Stream), derived.stream.(*sql.Stream), pairs)
}

// ShareSnapshot has the collection read its tables at the moment of another, which is of the same database.
func (c *Collection) ShareSnapshot(other *Collection) { c.snapshot.Share(other.snapshot) }
