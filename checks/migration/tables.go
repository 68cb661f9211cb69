package migration

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Side is the source or the derived data of a migration.
type Side struct {
	// Location is the database, workbook or folder.
	Location string
	Tables   []catalog.Table
	// IsFile is set for a workbook, an archive or a SQLite file.
	IsFile bool
}

// Names returns what reports and contracts call each table: its own name, with its schema if another has it too.
func (s Side) Names() []string {
	uses := map[string]int{}
	for _, table := range s.Tables {
		uses[table.Name]++
	}
	names := make([]string, len(s.Tables))
	for i, table := range s.Tables {
		names[i] = table.Name
		if uses[table.Name] > 1 {
			names[i] = table.QualifiedName()
		}
	}
	return names
}

// spellings lists the ways to name a table, in the order in which they are tried.
var spellings = []func(catalog.Table) string{
	func(table catalog.Table) string {
		if table.Schema == "" {
			return "" // or it would be paired before a table that has the very same name in a schema
		}
		return table.QualifiedName()
	},
	func(table catalog.Table) string { return table.Name },
	catalog.Table.QualifiedName,
}

// spelt returns a name for each table that is wanted, and "" for each other.
func (s Side) spelt(spell func(catalog.Table) string, wanted func(catalog.Table) bool) []string {
	names := make([]string, len(s.Tables))
	for i, table := range s.Tables {
		if wanted(table) {
			names[i] = spell(table)
		}
	}
	return names
}

func isStored(table catalog.Table) bool { return !table.View }
func isView(table catalog.Table) bool   { return table.View }
func isAny(catalog.Table) bool          { return true }

// find pairs names that a contract gives with the side's tables.
func (s Side) find(names ...string) catalog.Pairing {
	found := catalog.NewPairing()
	for _, spell := range spellings {
		found.ByName(names, s.spelt(spell, isAny))
	}
	return found
}

// A Pair is a source table and the derived table that it was moved to.
type Pair struct {
	// Name is what reports call the source table.
	Name            string
	Source, Derived catalog.Table
	// Terms is the contract's entry for the table, or nil.
	Terms *contracts.Table
}

// A Match accounts for every table of both sides, once.
type Match struct {
	Pairs   []Pair
	LeftOut []reports.TableLeftOut

	contract        *contracts.Contract
	source, derived Side
}

// MatchTables pairs the tables of two sides. An error means that the contract names a table that is not there.
func MatchTables(c *contracts.Contract, source, derived Side) (*Match, error) {
	entries, err := findEntries(c, source, derived)
	if err != nil {
		return nil, err
	}
	pairing := pairTables(entries, source, derived)
	m := &Match{contract: c, source: source, derived: derived}
	for i, name := range source.Names() {
		table, terms := source.Tables[i], entries.ofSource[i]
		at, paired := pairing.Of(i)
		switch {
		case terms != nil && terms.Skip != "":
			m.leaveOut(name, table, reports.TableSkipped, terms.Skip)
		case paired:
			m.Pairs = append(m.Pairs, Pair{Name: name, Source: table, Derived: derived.Tables[at], Terms: terms})
		case table.View && terms == nil:
			m.leaveOut(name, table, reports.TableIsView, "")
		default:
			m.leaveOut(name, table, reports.TableLost, "")
		}
	}
	sharedViews := pairViews(pairing, source, derived)
	for i, name := range derived.Names() {
		table, terms := derived.Tables[i], entries.ofDerived[i]
		switch {
		case pairing.IsTaken(i):
		case terms != nil:
			m.leaveOut(name, table, reports.TableSkipped, terms.Skip)
		case table.View && sharedViews.IsTaken(i): // it is listed as the source's
		case table.View:
			m.leaveOut(name, table, reports.TableIsView, "")
		default:
			m.leaveOut(name, table, reports.TableAdded, "")
		}
	}
	return m, nil
}

func (m *Match) leaveOut(name string, table catalog.Table, why reports.TableFate, reason string) {
	m.LeftOut = append(m.LeftOut, reports.TableLeftOut{Table: name, Path: table.Locations[0], Why: why, Reason: reason})
}

// entries holds the contract's entry for each table that has one, by the table's place in its side.
type entries struct {
	ofSource map[int]*contracts.Table
	// ofDerived holds those that skip a table which only the derived side has.
	ofDerived map[int]*contracts.Table
}

func findEntries(c *contracts.Contract, source, derived Side) (entries, error) {
	found := entries{ofSource: map[int]*contracts.Table{}, ofDerived: map[int]*contracts.Table{}}
	var problems []error
	for _, entry := range c.Tables {
		side, into := source, found.ofSource
		at, there := source.find(entry.Name).Of(0)
		if !there && entry.Skip != "" {
			side, into = derived, found.ofDerived
			at, there = derived.find(entry.Name).Of(0)
		}
		switch {
		case !there && entry.Skip != "":
			problems = append(problems, reports.Problemf(entry.At, "neither side has a table %q to skip", entry.Name).
				WithHint("remove the entry; "+suggest.Hint(entry.Name, slices.Concat(source.Names(), derived.Names()))))
		case !there:
			problems = append(problems, reports.Problemf(entry.At, "the source has no table %q", entry.Name).
				WithHint(suggest.Hint(entry.Name, source.Names())))
		case into[at] != nil:
			problems = append(problems, reports.Problemf(entry.At, "the table %s has two entries", side.Names()[at]).
				WithHint("join this one with "+strconv.Quote(into[at].Name)))
		default:
			into[at] = entry
		}
	}
	return found, errors.Join(problems...)
}

func pairTables(entries entries, source, derived Side) catalog.Pairing {
	pairing := catalog.NewPairing()
	var settled []int // the source tables for which the contract decides
	for i, entry := range entries.ofSource {
		if entry.To == "" {
			continue
		}
		settled = append(settled, i)
		if at, there := derived.find(entry.To).Of(0); there {
			pairing.Add(i, at)
		}
	}
	byName := func(ofSource, ofDerived func(catalog.Table) bool) {
		for _, spell := range spellings {
			sourceNames := source.spelt(spell, ofSource)
			derivedNames := derived.spelt(spell, ofDerived)
			for _, i := range settled {
				sourceNames[i] = ""
			}
			for i := range entries.ofDerived {
				derivedNames[i] = ""
			}
			pairing.ByName(sourceNames, derivedNames)
		}
	}
	// A view is compared where it stands for a table of the other side, or where the contract names it.
	isNamed := func(table catalog.Table) bool {
		for i := range entries.ofSource {
			if source.Tables[i].QualifiedName() == table.QualifiedName() {
				return true
			}
		}
		return false
	}
	byName(isStored, isStored)
	byName(isStored, isView)
	byName(isView, isStored)
	byName(isNamed, isView)
	// The name of a file's only table, such as Sheet1, need not mean anything.
	if areSingleTables(source, derived) && len(settled)+len(entries.ofDerived) == 0 {
		pairing.Add(0, 0)
	}
	return pairing
}

// pairViews pairs the views that both sides have, and that are not compared.
func pairViews(compared catalog.Pairing, source, derived Side) catalog.Pairing {
	views := catalog.NewPairing()
	for _, spell := range spellings {
		sourceNames := source.spelt(spell, isView)
		for i := range sourceNames {
			if _, isCompared := compared.Of(i); isCompared {
				sourceNames[i] = ""
			}
		}
		views.ByName(sourceNames, derived.spelt(spell, isView))
	}
	return views
}

func areSingleTables(source, derived Side) bool {
	return source.IsFile && derived.IsFile && len(source.Tables) == 1 && len(derived.Tables) == 1
}

// Judge fails each table that was lost or added.
func (m *Match) Judge(tally *reports.Tally) {
	tally.Checked(Tables.Rule(), m.derived.Location)
	for _, table := range m.LeftOut {
		violation := reports.Violation{Position: reports.Position{Path: table.Path}, Table: table.Table}
		entry := "tables: " + contracts.Label(table.Table) + ": "
		switch table.Why {
		case reports.TableLost:
			violation.Message = "the table is lost: the derived side has none for it"
			violation.Hint = fmt.Sprintf(
				`if it was renamed, write %sto: %q in a contract; if it was left behind, %sskip: "why"`,
				entry,
				m.LikelyTarget(table.Table, "NAME"),
				entry,
			)
		case reports.TableAdded:
			violation.Message = "the table was added: the source has none for it"
			violation.Hint = "if that is right, write " + entry + `skip: "why" in a contract`
		default:
			continue
		}
		tally.Add(Tables.Rule(), reports.Failed, violation)
	}
}

// LikelyTarget returns the added table whose name is nearest to that of a lost one, or else a placeholder.
func (m *Match) LikelyTarget(lost, placeholder string) string {
	var added []string
	for _, table := range m.LeftOut {
		if table.Why == reports.TableAdded {
			added = append(added, table.Table)
		}
	}
	return cmp.Or(catalog.Nearest(lost, added), placeholder)
}

// ParentOf returns the pair whose source table a foreign key refers to.
func (m *Match) ParentOf(key catalog.ForeignKey) (Pair, bool) {
	at := slices.IndexFunc(m.Pairs, func(pair Pair) bool {
		return pair.Source.Schema == key.ParentSchema && pair.Source.Name == key.Parent
	})
	if at < 0 {
		return Pair{}, false
	}
	return m.Pairs[at], true
}
