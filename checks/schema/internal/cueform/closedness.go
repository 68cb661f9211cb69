package cueform

import (
	"math/bits"
	"slices"
)

// closedness says which groups an expression belongs to, one bit for each. Every
// use of a definition or of close starts a group, which a literal that embeds it
// joins. A field is allowed if each group has a member that declares it.
type closedness struct {
	groups uint64
	// shallow holds those groups that do not reach into fields.
	shallow uint64
	// embedded is set below an embedding or a condition. There CUE allows more
	// than the groups do, by rules of its own, so only the evaluator refuses a field.
	embedded bool
}

// inherited returns the closedness of a field or item.
func (c closedness) inherited() closedness {
	return closedness{groups: c.groups &^ c.shallow, embedded: c.embedded}
}

// firstGroups returns the set of the first so many groups.
func firstGroups(count int) uint64 { return 1<<count - 1 }

// newGroup returns no group once the bits have run out, and leaves closedness to the evaluator.
func (f *flat) newGroup() uint64 {
	if f.groups == 64 {
		f.loose = true
		return 0
	}
	f.groups++
	return 1 << (f.groups - 1)
}

// renumber drops groups that repeat another, so that a recursive definition comes back to the same terms.
func renumber(terms []term) []term {
	renumbered := slices.Clone(terms)
	var all uint64
	for i, t := range terms {
		all = all | t.groups
		renumbered[i].groups = 0
	}
	var seen []string
	for ; all != 0; all &= all - 1 {
		members := make([]byte, len(terms))
		for i, t := range terms {
			members[i] = byte(t.groups >> bits.TrailingZeros64(all) & 1)
		}
		if slices.Contains(seen, string(members)) {
			continue
		}
		for i, member := range members {
			renumbered[i].groups |= uint64(member) << len(seen)
		}
		seen = append(seen, string(members))
	}
	return renumbered
}
