package reconcile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// Names are the top-level fields of one side.
type Names struct {
	// List is nil if they are not known.
	List []string
	// Columns is set for a table, whose names answer to any letter case.
	Columns bool
	// Usual is how many fields a usual record of a stream has, or 0 if that is not known.
	Usual int
}

// A nameSet finds names by their spelling or, where a table is involved, in any letter case.
type nameSet struct {
	anyCase   bool
	spellings map[string][]string // a stream of objects may have both x and X
}

func newNameSet(anyCase bool, lists ...[]string) nameSet {
	set := nameSet{anyCase, map[string][]string{}}
	for _, name := range slices.Concat(lists...) {
		set.spellings[set.fold(name)] = append(set.spellings[set.fold(name)], name)
	}
	return set
}

func (s nameSet) fold(name string) string {
	if s.anyCase {
		return data.FoldName(name)
	}
	return name
}

// find returns the set's own spelling of a name, or "".
func (s nameSet) find(name string) string {
	spellings := s.spellings[s.fold(name)]
	switch {
	case len(spellings) == 0:
		return ""
	case slices.Contains(spellings, name):
		return name
	default:
		return spellings[len(spellings)-1]
	}
}

func (s nameSet) has(name string) bool { return s.find(name) != "" }

// remove takes out the spelling that find gives for a name.
func (s nameSet) remove(name string) {
	found := s.find(name)
	isFound := func(spelling string) bool { return spelling == found }
	s.spellings[s.fold(name)] = slices.DeleteFunc(s.spellings[s.fold(name)], isFound)
}

// respell returns a name as the set spells it. A longer path stays as it is.
func (s nameSet) respell(path string) string {
	if strings.ContainsAny(path, ".[") {
		return path
	}
	return cmp.Or(s.find(path), path)
}

// mapSameNames adds a mapping for each source field that has none. A field that the derived side lacks is mapped
// all the same, and so fails, unless the contract reads or drops it.
func (p *Plan) mapSameNames(source, derived Names) {
	c := p.contract
	anyCase := source.Columns || derived.Columns
	inUse := newNameSet(anyCase, p.Columns(reports.RoleSource), p.Columns(reports.RoleDerived))
	leftOut := newNameSet(anyCase, c.Dropped, c.Ignore)
	patterns := topLevelPatterns(slices.Concat(c.Dropped, c.Ignore))
	unmapped := newNameSet(anyCase, derived.List)
	respellNames(c, newNameSet(anyCase, source.List), unmapped)
	for _, m := range c.Mappings {
		name := m.DerivedPath
		if path := pathOrName(name); len(path) == 1 {
			name = path[0].Name // ["a.b"] is the column a.b
		}
		unmapped.remove(name)
	}
	for _, name := range source.List {
		matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(data.FoldName(name)) }
		if leftOut.find(name) != "" || slices.ContainsFunc(patterns, matches) {
			continue
		}
		target := unmapped.find(name)
		if target == "" && inUse.find(name) != "" {
			continue
		}
		c.Mappings = append(c.Mappings, contracts.Mapping{
			At:          c.At("record_key"),
			Inferred:    true,
			SourcePath:  data.FieldPath(name).String(),
			DerivedPath: data.FieldPath(cmp.Or(target, name)).String(),
		})
	}
}

// respellNames lets a name that was typed as one side's header has it find the other side's field too.
// It also applies ignore to the source.
func respellNames(c *contracts.Contract, source, derived nameSet) {
	c.RecordKey = slices.Clone(c.RecordKey)
	for i, key := range c.RecordKey {
		if c.Mappings[indexOf(c.Mappings, key)].Inferred {
			c.RecordKey[i] = derived.respell(key)
		}
	}
	c.Ignore = slices.Clone(c.Ignore)
	c.Dropped = slices.Clone(c.Dropped)
	for i, ignored := range c.Ignore {
		c.Ignore[i] = derived.respell(ignored)
		c.Dropped = append(c.Dropped, source.respell(ignored))
	}
	for i := range c.Mappings {
		if m := &c.Mappings[i]; m.Inferred {
			m.SourcePath = source.respell(m.SourcePath)
			m.DerivedPath = derived.respell(m.DerivedPath)
		}
	}
}

func topLevelPatterns(listed []string) []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, text := range listed {
		if path := pathOrName(text); isPattern(text) && len(path) == 1 {
			patterns = append(patterns, patternOf(path[0].Name))
		}
	}
	return patterns
}

// IsListed reports whether a column is among the entries of ignore or dropped: by name, in any letter case, or by
// a pattern.
func IsListed(listed []string, column string) bool {
	covered := coverOf(nil, listed)
	node := covered.named(column, covered.folded[data.FoldName(column)])
	return node != nil && node.whole
}
