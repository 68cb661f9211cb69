package migration

import (
	"cmp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
)

// A columnPair is a source column and the derived column that it was moved to.
type columnPair struct {
	source, derived catalog.Column
	// mapping is the place of the contract's mapping between the two, or -1 if they are paired by name.
	mapping int
	// leftOut is set if the contract ignores or drops the column, and transformed if it says how its values change.
	leftOut, transformed bool
}

// answersTo reports whether a path is either name of the pair, in any letter case.
func (p columnPair) answersTo(path string) bool {
	name := data.FoldName(columnOf(path))
	return name == data.FoldName(p.source.Name) || name == data.FoldName(p.derived.Name)
}

func hasTransform(m contracts.Mapping) bool { return len(m.Transforms)+len(m.DerivedTransforms) > 0 }

// Columns pairs the columns of two tables.
type Columns struct {
	contract        *contracts.Contract
	source, derived catalog.Table
	pairs           []columnPair
}

// PairColumns pairs columns as a contract's mappings say, and the rest by name.
func PairColumns(c *contracts.Contract, source, derived catalog.Table) Columns {
	columns := Columns{contract: c, source: source, derived: derived}
	sourceShape := data.Shape{Names: source.ColumnNames(), Columns: true}
	derivedShape := data.Shape{Names: derived.ColumnNames(), Columns: true}
	freeNames := derived.ColumnNames()
	for i, mapping := range c.Mappings {
		from := sourceShape.Index(columnOf(mapping.SourcePath))
		to := derivedShape.Index(columnOf(cmp.Or(mapping.DerivedPath, mapping.SourcePath)))
		if to < 0 || from < 0 && isNameAlone(mapping) {
			continue
		}
		freeNames[to] = ""
		if from >= 0 && mapping.Formula == "" && mapping.Aggregate == "" {
			columns.pairs = append(columns.pairs, columnPair{
				source:      source.Columns[from],
				derived:     derived.Columns[to],
				mapping:     i,
				transformed: hasTransform(mapping),
			})
		}
	}
	pairing := catalog.NewPairing()
	pairing.ByName(sourceShape.Names, freeNames)
	for i, column := range source.Columns {
		at, paired := pairing.Of(i)
		if !paired {
			continue
		}
		pair := columnPair{source: column, derived: derived.Columns[at], mapping: -1}
		pair.transformed = slices.ContainsFunc(c.Mappings, func(m contracts.Mapping) bool {
			return isNameAlone(m) && pair.answersTo(m.SourcePath) && hasTransform(m)
		})
		pair.leftOut = columns.ignores(pair) || reconcile.IsListed(c.Dropped, column.Name)
		columns.pairs = append(columns.pairs, pair)
	}
	return columns
}

// columnOf returns the column that a path names. A path into a column names none.
func columnOf(path string) string {
	parsed, err := data.ParsePath(path)
	if err == nil && len(parsed) == 1 {
		return parsed[0].Name
	}
	return path
}

func pathOf(column catalog.Column) string { return data.FieldPath(column.Name).String() }

// isNameAlone reports whether a mapping gives one name for both sides, which either may spell in its own way.
func isNameAlone(m contracts.Mapping) bool {
	return m.SourcePath != "" && m.Formula == "" && (m.DerivedPath == "" || m.DerivedPath == m.SourcePath)
}

func (c Columns) ignores(pair columnPair) bool {
	return reconcile.IsListed(c.contract.Ignore, pair.source.Name) ||
		reconcile.IsListed(c.contract.Ignore, pair.derived.Name)
}

// Unpaired returns the columns of each side that have no counterpart.
func (c Columns) Unpaired() (lost, added []string) {
	lost = c.source.ColumnNames()
	added = c.derived.ColumnNames()
	for _, pair := range c.pairs {
		lost = slices.DeleteFunc(lost, func(name string) bool { return name == pair.source.Name })
		added = slices.DeleteFunc(added, func(name string) bool { return name == pair.derived.Name })
	}
	return lost, added
}

// pairsOf returns the pairs of some columns of one side, or nil if any has none.
func (c Columns) pairsOf(names []string, side func(columnPair) catalog.Column) []columnPair {
	var pairs []columnPair
	for _, name := range names {
		at := slices.IndexFunc(c.pairs, func(pair columnPair) bool { return side(pair).Name == name })
		if at < 0 {
			return nil
		}
		pairs = append(pairs, c.pairs[at])
	}
	return pairs
}

func sourceOf(pair columnPair) catalog.Column  { return pair.source }
func derivedOf(pair columnPair) catalog.Column { return pair.derived }

// movedTo returns the derived names of some source columns, or nil if any has none.
func (c Columns) movedTo(sourceNames []string) []string {
	var names []string
	for _, pair := range c.pairsOf(sourceNames, sourceOf) {
		names = append(names, pair.derived.Name)
	}
	return names
}

// key returns the first identifier, of the source or else of the derived table, whose columns are all compared.
func (c Columns) key() []columnPair {
	var candidates [][]columnPair
	for _, names := range c.source.Identifiers() {
		candidates = append(candidates, c.pairsOf(names, sourceOf))
	}
	for _, names := range c.derived.Identifiers() {
		candidates = append(candidates, c.pairsOf(names, derivedOf))
	}
	for _, pairs := range candidates {
		if pairs != nil && !slices.ContainsFunc(pairs, func(pair columnPair) bool { return pair.leftOut }) {
			return pairs
		}
	}
	return nil
}

// Key returns the derived columns that the catalogs give as the key, if any.
func (c Columns) Key() []string {
	var names []string
	for _, pair := range c.key() {
		names = append(names, pair.derived.Name)
	}
	return names
}

// Contract returns the contract with what the catalogs add to it: a mapping for each pair of columns, and a key
// if it leaves that open. A column with no counterpart is left to the reconciliation, which fails it.
func (c Columns) Contract() *contracts.Contract {
	completed := *c.contract
	completed.Mappings = slices.Clone(completed.Mappings)
	completed.RecordKey = slices.Clone(completed.RecordKey)
	completed.Ignore = slices.Clone(completed.Ignore)
	if completed.Table != "" {
		completed.Ignore = slices.DeleteFunc(completed.Ignore, c.isForOtherTables)
	}
	for _, pair := range c.pairs {
		switch {
		case pair.mapping >= 0:
			bridgeTypes(&completed.Mappings[pair.mapping], pair)
		case !pair.leftOut:
			bridgeTypes(mappingFor(&completed, pair), pair)
		case c.ignores(pair):
			// To ignore a column by either of its names is to ignore it by both.
			for _, column := range []catalog.Column{pair.source, pair.derived} {
				if !reconcile.IsListed(completed.Ignore, column.Name) {
					completed.Ignore = append(completed.Ignore, pathOf(column))
				}
			}
		}
	}
	completed.Identifiers = slices.Concat(completed.Identifiers, c.identifiers())
	if completed.LeavesKeyToCatalog() {
		for _, pair := range c.key() {
			path := pathOf(pair.derived)
			if pair.mapping >= 0 {
				written := completed.Mappings[pair.mapping]
				path = cmp.Or(written.DerivedPath, written.SourcePath)
			}
			completed.RecordKey = append(completed.RecordKey, path)
			bridgeTimeKey(&completed, pair)
		}
		completed.Keyless = completed.RecordKey == nil
		completed.KeyFromCatalog = !completed.Keyless
	}
	return &completed
}

// identifiers returns the derived paths of the columns that either table has in its primary key or a foreign key.
func (c Columns) identifiers() []string {
	identifies := func(table catalog.Table, column catalog.Column) bool {
		hasColumn := func(key catalog.ForeignKey) bool { return slices.Contains(key.Columns, column.Name) }
		return slices.Contains(table.Key, column.Name) || slices.ContainsFunc(table.ForeignKeys, hasColumn)
	}
	var paths []string
	for _, pair := range c.pairs {
		if identifies(c.source, pair.source) || identifies(c.derived, pair.derived) {
			paths = append(paths, pathOf(pair.derived))
		}
	}
	return paths
}

// isForOtherTables reports whether an entry of ignore has no effect on this table, and so should not be shown for it.
func (c Columns) isForOtherTables(ignored string) bool {
	isNested := columnOf(ignored) == ignored && strings.ContainsAny(ignored, ".[")
	names := slices.Concat(c.source.ColumnNames(), c.derived.ColumnNames())
	return !isNested && !slices.ContainsFunc(names, func(name string) bool {
		return reconcile.IsListed([]string{ignored}, name)
	})
}

// mappingFor returns the mapping of a pair that was found by name. A key or mapping that gives one of the
// pair's two names for both sides is respelt. Otherwise the mapping is a new one.
func mappingFor(c *contracts.Contract, pair columnPair) *contracts.Mapping {
	for i, path := range c.RecordKey {
		if pair.answersTo(path) {
			c.RecordKey[i] = pathOf(pair.derived)
		}
	}
	at := slices.IndexFunc(c.Mappings, func(m contracts.Mapping) bool {
		return isNameAlone(m) && pair.answersTo(m.SourcePath)
	})
	if at < 0 {
		at = len(c.Mappings)
		c.Mappings = append(c.Mappings, contracts.Mapping{At: c.At("record_key"), Inferred: true})
	}
	c.Mappings[at].SourcePath = pathOf(pair.source)
	c.Mappings[at].DerivedPath = pathOf(pair.derived)
	return &c.Mappings[at]
}

// emulations gives the transform that turns an emulated value into the real thing.
var emulations = map[catalog.Class]string{
	catalog.Boolean: "parse_boolean",
	catalog.JSON:    "parse_json",
}

// bridgeTypes lets a 1 in a column that is declared boolean equal a real true, and likewise text that is declared
// JSON. It loses nothing: a 2 is no boolean, and fails.
func bridgeTypes(mapping *contracts.Mapping, pair columnPair) {
	transform := emulations[pair.source.Class]
	if hasTransform(*mapping) || transform == "" || pair.source.Class != pair.derived.Class {
		return
	}
	switch {
	case pair.source.Emulated && !pair.derived.Emulated:
		mapping.Transforms = contracts.Texts{transform}
	case pair.derived.Emulated && !pair.source.Emulated:
		mapping.DerivedTransforms = contracts.Texts{transform}
	}
}

// bridgeTimeKey lets a key that is a real time on one side find the same time spelt as text on the other.
// Other fields need no help with that, but keys match by their spelling.
func bridgeTimeKey(c *contracts.Contract, pair columnPair) {
	isRealTime := func(column catalog.Column) bool { return column.Class == catalog.Time && !column.Emulated }
	hasOwn := slices.ContainsFunc(c.Comparisons, func(own contracts.Comparison) bool {
		return pair.answersTo(own.Field)
	})
	if isRealTime(pair.source) != isRealTime(pair.derived) && !pair.transformed && !hasOwn {
		comparison := contracts.Comparison{Field: pathOf(pair.derived), Transforms: []string{"parse_time"}}
		c.Comparisons = append(slices.Clip(c.Comparisons), comparison)
	}
}
