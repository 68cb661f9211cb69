// Package suggest words the hint for a misspelt name.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// listed bounds the choices that a hint spells out.
const listed = 12

// Closest returns the choice that name is most likely a misspelling of, or "".
func Closest(name string, choices []string) string {
	allowedSlips := min(len(name)/3+1, 4) // a longer name may have more
	best := ""
	bestDistance := allowedSlips + 1
	for _, choice := range slices.Sorted(slices.Values(choices)) {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(choice))
		if distance == 2 && len(name) == len(choice) && slices.Equal(sortedBytes(name), sortedBytes(choice)) {
			distance = 1 // two letters swapped are one slip
		}
		if distance < bestDistance && distance < len(choice) {
			best, bestDistance = choice, distance
		}
	}
	return best
}

func sortedBytes(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }

// Hint names the closest choice or, when none is close, lists them.
func Hint(name string, choices []string) string {
	if closest := Closest(name, choices); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	choices = slices.Compact(slices.Sorted(slices.Values(choices)))
	switch {
	case len(choices) == 0:
		return ""
	case len(choices) > listed:
		return fmt.Sprintf("choose from %s and %d more", strings.Join(choices[:listed], ", "), len(choices)-listed)
	default:
		return "choose from " + strings.Join(choices, ", ")
	}
}
