package catalog

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports/suggest"
)

var wordBreaks = strings.NewReplacer("_", "", " ", "")

// Fold returns the form in which InvoiceLine, invoice_line and "Invoice Line" are one name.
func Fold(name string) string { return wordBreaks.Replace(data.FoldName(name)) }

// Nearest returns the choice that a name was most likely changed to, or "". It is for hints, and pairs nothing.
func Nearest(name string, choices []string) string {
	folded := make([]string, len(choices))
	for i, choice := range choices {
		folded[i] = Fold(choice)
	}
	nearest := suggest.Closest(Fold(name), folded)
	if nearest == "" {
		return ""
	}
	return choices[slices.Index(folded, nearest)]
}

// A Pairing holds, for some places in a list of source names, the place of the derived name that goes with each.
type Pairing struct {
	derivedOf map[int]int
	taken     map[int]bool
}

// NewPairing returns a Pairing with no pairs.
func NewPairing() Pairing { return Pairing{derivedOf: map[int]int{}, taken: map[int]bool{}} }

// Add pairs two places.
func (p Pairing) Add(source, derived int) {
	p.derivedOf[source] = derived
	p.taken[derived] = true
}

// Of returns the derived place that goes with a source place.
func (p Pairing) Of(source int) (derived int, paired bool) {
	derived, paired = p.derivedOf[source]
	return derived, paired
}

// IsTaken reports whether a derived place is in a pair.
func (p Pairing) IsTaken(derived int) bool { return p.taken[derived] }

// ByName pairs the names that are not paired yet: first those that are the same, then those that differ in
// letter case, and then those that differ in underscores and spaces too. A name that two names of a side could
// answer to is left alone, and so is an empty one.
func (p Pairing) ByName(source, derived []string) {
	asItIs := func(name string) string { return name }
	for _, fold := range []func(string) string{asItIs, data.FoldName, Fold} {
		sources := map[string][]int{}
		for i, name := range source {
			if _, paired := p.Of(i); !paired && name != "" {
				sources[fold(name)] = append(sources[fold(name)], i)
			}
		}
		targets := map[string][]int{}
		for i, name := range derived {
			if !p.IsTaken(i) && name != "" {
				targets[fold(name)] = append(targets[fold(name)], i)
			}
		}
		for folded, places := range sources {
			if len(places) == 1 && len(targets[folded]) == 1 {
				p.Add(places[0], targets[folded][0])
			}
		}
	}
}
