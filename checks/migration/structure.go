package migration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A Link is a foreign key of a source table, in the names of the derived side.
type Link struct {
	Columns       []string
	Parent        Pair
	ParentColumns []string
}

// LinkOf moves a foreign key to the derived side. It reports false if one of its columns is not there.
func LinkOf(key catalog.ForeignKey, child Columns, parent Pair, ofParent Columns) (Link, bool) {
	link := Link{
		Columns:       child.movedTo(key.Columns),
		Parent:        parent,
		ParentColumns: ofParent.movedTo(key.ParentColumns),
	}
	return link, link.Columns != nil && link.ParentColumns != nil
}

// Reference returns the link as the contract of its derived table would state it.
func (l Link) Reference(child catalog.Table) contracts.Reference {
	reference := contracts.Reference{Fields: pathsOf(l.Columns), Key: pathsOf(l.ParentColumns)}
	if !slices.Equal(l.Parent.Derived.Locations, child.Locations) {
		reference.To = l.Parent.Derived.Locations[0]
	}
	return reference
}

func pathsOf(names []string) contracts.Texts {
	paths := make(contracts.Texts, len(names))
	for i, name := range names {
		paths[i] = data.FieldPath(name).String()
	}
	return paths
}

// JudgeStructure warns of each type and constraint that the source declares and the derived table does not.
// links are the source's foreign keys.
func (c Columns) JudgeStructure(links []Link, tally *reports.Tally) {
	if !c.source.Declared || !c.derived.Declared || c.source.View || c.derived.View {
		return
	}
	path := c.derived.Locations[0]
	warn := func(check *checks.Check, columns []string, message string) {
		tally.Add(check.Rule(), reports.Failed, reports.Violation{
			Position: reports.Position{Path: path},
			Table:    c.contract.Table,
			Field:    strings.Join(columns, ", "),
			Message:  message,
		})
	}
	tally.Checked(Types.Rule(), path)
	tally.Checked(Constraints.Rule(), path)
	for _, pair := range c.pairs {
		name := []string{pair.derived.Name}
		if !pair.leftOut && !pair.transformed && changesClass(pair.source, pair.derived) {
			warn(Types, name, fmt.Sprintf("%s (%s) became %s (%s)",
				pair.source.Class, pair.source.Type, pair.derived.Class, pair.derived.Type))
		}
		if pair.source.NotNull && !pair.derived.NotNull {
			warn(Constraints, name, "NOT NULL is lost")
		}
	}
	if key := c.movedTo(c.source.Key); key != nil && !c.isUnique(key) {
		warn(Constraints, key, "the primary key is lost")
	}
	for _, unique := range c.source.Unique {
		if columns := c.movedTo(unique); columns != nil && !c.isUnique(columns) {
			warn(Constraints, columns, "the unique constraint is lost")
		}
	}
	for _, link := range links {
		if !slices.ContainsFunc(c.derived.ForeignKeys, link.isDeclaredBy) {
			warn(Constraints, link.Columns, "the foreign key to "+link.Parent.Derived.Name+" is lost")
		}
	}
}

// storedAs gives the class in which an emulated one is stored.
var storedAs = map[catalog.Class]catalog.Class{
	catalog.Boolean: catalog.Number,
	catalog.JSON:    catalog.Text,
	catalog.Time:    catalog.Text,
}

func changesClass(from, to catalog.Column) bool {
	if from.Class == to.Class || from.Class == catalog.Unknown || to.Class == catalog.Unknown {
		return false
	}
	// A tinyint(1) that becomes a smallint is the number that it always was.
	return !from.Emulated || storedAs[from.Class] != to.Class
}

// isUnique reports whether the derived table declares some columns unique, or a part of them.
func (c Columns) isUnique(columns []string) bool {
	return slices.ContainsFunc(append([][]string{c.derived.Key}, c.derived.Unique...), func(declared []string) bool {
		return len(declared) > 0 && containsAll(columns, declared)
	})
}

func (l Link) isDeclaredBy(key catalog.ForeignKey) bool {
	parent := l.Parent.Derived
	return key.Parent == parent.Name && key.ParentSchema == parent.Schema && containsAll(key.Columns, l.Columns)
}

func containsAll(set, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(set, name) })
}
