package reconcile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// mappingsOf returns a contract's mappings with what they leave unsaid filled in:
// a source path alone keeps its name, and so does a key that has no mapping.
func mappingsOf(c *contracts.Contract) []contracts.Mapping {
	mappings := slices.Clone(c.Mappings)
	for i := range mappings {
		if mappings[i].Formula == "" {
			mappings[i].DerivedPath = cmp.Or(mappings[i].DerivedPath, mappings[i].SourcePath)
		}
	}
	if c.Focus != nil {
		mappings = withFocus(mappings, *c.Focus)
	}
	for _, key := range c.RecordKey {
		if indexOf(mappings, key) < 0 {
			mappings = append(mappings, contracts.Mapping{
				At:          c.At("record_key"),
				SourcePath:  key,
				DerivedPath: key,
				Inferred:    true,
			})
		}
	}
	return mappings
}

func indexOf(mappings []contracts.Mapping, derivedPath string) int {
	return slices.IndexFunc(mappings, func(m contracts.Mapping) bool { return m.DerivedPath == derivedPath })
}

// withFocus applies Railyard's root derived_field. Where it says something else than the field's mapping, both
// must hold.
func withFocus(mappings []contracts.Mapping, focus contracts.Mapping) []contracts.Mapping {
	at := indexOf(mappings, focus.DerivedPath)
	if at < 0 {
		return append(mappings, focus)
	}
	mappings[at].PreserveSign = mappings[at].PreserveSign || focus.PreserveSign
	second := mappings[at]
	second.At, second.SourcePath = focus.At, cmp.Or(focus.SourcePath, second.SourcePath)
	if focus.Transforms != nil {
		second.Transforms = focus.Transforms
	}
	if second.SourcePath != mappings[at].SourcePath || !slices.Equal(second.Transforms, mappings[at].Transforms) {
		mappings = append(mappings, second)
	}
	return mappings
}

func complete(m contracts.Mapping) bool {
	return strings.TrimSpace(m.DerivedPath) != "" &&
		(m.SourcePath != "" || m.Formula != "" || m.Aggregate == contracts.Count)
}

// keyOf returns the derived paths of the key: as declared, every field that a summary groups by, or by Railyard's rule.
func keyOf(c *contracts.Contract, mappings []contracts.Mapping) []string {
	if c.Keyless || c.RecordKey != nil || len(mappings) == 0 {
		return c.RecordKey
	}
	var plain []string
	for _, m := range mappings {
		if m.Aggregate == "" {
			plain = append(plain, m.DerivedPath)
		}
	}
	if len(plain) < len(mappings) {
		return plain
	}
	at := slices.IndexFunc(plain, func(path string) bool {
		return path == "record_id" || path == "record_key" || path == "id"
	})
	if at < 0 {
		at = slices.IndexFunc(mappings, func(m contracts.Mapping) bool {
			return m.Formula == "" && (m.Transforms == nil || slices.Equal(m.Transforms, []string{"identity"}))
		})
	}
	return []string{plain[max(at, 0)]}
}

// Names are the top-level fields of one side.
type Names struct {
	// List is nil if they are not known.
	List []string
	// Columns is set for a table, whose names answer to any letter case.
	Columns bool
}

// WithSameNames returns the contract with a mapping for each source field that
// has none. A field that the derived side lacks is mapped all the same, and so fails,
// unless the contract reads or drops it.
func WithSameNames(c *contracts.Contract, source, derived Names) *contracts.Contract {
	fold := func(name string) string { return name }
	if source.Columns || derived.Columns {
		fold = data.FoldName
	}
	set := func(names []string) map[string]string {
		spellings := map[string]string{}
		for _, name := range names {
			spellings[fold(name)] = name
		}
		return spellings
	}
	read, taken := Columns(c, reports.RoleSource), Columns(c, reports.RoleDerived)
	isRead, isTaken, isDropped, there := set(read), set(taken), set(c.Dropped), set(derived.List)
	mapped := *c
	mapped.Mappings, mapped.RecordKey, mapped.Ignore = mappingsOf(c), slices.Clone(c.RecordKey), slices.Clone(c.Ignore)
	// A name that was typed as a table's header has it also finds the other side's field.
	here := set(source.List)
	respell := func(path *string, names map[string]string) {
		if name := names[fold(*path)]; name != "" && !strings.ContainsAny(*path, ".[") {
			*path = name
		}
	}
	for i := range mapped.RecordKey {
		if mapped.Mappings[indexOf(mapped.Mappings, mapped.RecordKey[i])].Inferred {
			respell(&mapped.RecordKey[i], there)
		}
	}
	mapped.Dropped = slices.Concat(c.Dropped, c.Ignore)
	for i := range mapped.Ignore {
		respell(&mapped.Ignore[i], there)
		respell(&mapped.Dropped[len(c.Dropped)+i], here)
	}
	for i := range mapped.Mappings {
		m := &mapped.Mappings[i]
		if m.Inferred {
			respell(&m.SourcePath, here)
			respell(&m.DerivedPath, there)
		}
		delete(there, fold(m.DerivedPath))
	}
	for _, name := range source.List {
		folded := fold(name)
		target := there[folded]
		if isDropped[folded] != "" ||
			slices.ContainsFunc(c.Ignore, func(ignored string) bool { return fold(ignored) == folded }) ||
			target == "" && (isRead[folded] != "" || isTaken[folded] != "") {
			continue
		}
		mapped.Mappings = append(mapped.Mappings, contracts.Mapping{
			At: c.At("record_key"), Inferred: true,
			SourcePath: data.FieldPath(name).String(), DerivedPath: data.FieldPath(cmp.Or(target, name)).String(),
		})
	}
	return &mapped
}
