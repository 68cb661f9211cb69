package reconcile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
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
	first := &mappings[at]
	first.PreserveSign = first.PreserveSign || focus.PreserveSign
	first.Redact = first.Redact || focus.Redact

	second := *first
	second.SourcePath = cmp.Or(focus.SourcePath, first.SourcePath)
	second.Formula = cmp.Or(focus.Formula, first.Formula)
	second.Aggregate = cmp.Or(focus.Aggregate, first.Aggregate)
	second.Tolerance = cmp.Or(focus.Tolerance, first.Tolerance)
	second.Factor = cmp.Or(focus.Factor, first.Factor)
	second.Decimal = cmp.Or(focus.Decimal, first.Decimal)
	second.DateFormat = cmp.Or(focus.DateFormat, first.DateFormat)
	second.Zone = cmp.Or(focus.Zone, first.Zone)
	if focus.Transforms != nil {
		second.Transforms = focus.Transforms
	}
	if focus.DerivedTransforms != nil {
		second.DerivedTransforms = focus.DerivedTransforms
	}
	if focus.NullValues != nil {
		second.NullValues = focus.NullValues
	}
	if reflect.DeepEqual(second, *first) {
		return mappings
	}
	second.At = focus.At
	return append(mappings, second)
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
