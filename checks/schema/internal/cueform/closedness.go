package cueform

import (
	"math/bits"
	"slices"
)

// closedness says which groups an expression belongs to, one bit for each. Every
// use of a definition or of close starts a group. A field is allowed if each
// group that closes the struct has a member that declares it.
type closedness struct {
	// closes holds the groups that the expression stands in.
	closes uint64
	// joins holds those that are embedded beside it: it may add to them.
	joins uint64
	// shallow holds those of either that do not reach into fields.
	shallow uint64
}

// inherited returns the closedness of a field or item.
func (c closedness) inherited() closedness {
	return closedness{closes: c.closes &^ c.shallow, joins: c.joins &^ c.shallow}
}

func (c closedness) count() int { return bits.Len64(c.closes | c.joins) }

// newGroup returns no group once the bits have run out, and leaves closedness to the evaluator.
func (f *flat) newGroup() uint64 {
	if f.groups == 64 {
		f.loose = true
		return 0
	}
	f.groups++
	return 1 << (f.groups - 1)
}

// renumber drops groups that close nothing or repeat another, so that a recursive definition comes back to the same terms.
func renumber(terms []term) []term {
	renumbered := slices.Clone(terms)
	var all closedness
	for i, t := range terms {
		all.closes |= t.closes
		renumbered[i].closedness = closedness{}
	}
	var seen []string
	for rest := all.closes; rest != 0; rest &= rest - 1 {
		group := bits.TrailingZeros64(rest)
		members := make([]byte, len(terms))
		for i, t := range terms {
			members[i] = byte(t.closes>>group&1 | t.joins>>group&1<<1)
		}
		if slices.Contains(seen, string(members)) {
			continue
		}
		for i, member := range members {
			renumbered[i].closes |= uint64(member&1) << len(seen)
			renumbered[i].joins |= uint64(member>>1) << len(seen)
		}
		seen = append(seen, string(members))
	}
	return renumbered
}
