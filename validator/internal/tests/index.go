package tests

import (
	"slices"
	"strings"
)

// An Index finds the results that a name matches, without trying all of them.
//
// A name can only match a test if it is the end of the test's id, or of the id of a test that it is a case of.
// The index holds those ids backwards and sorted, so that all with one ending lie together.
type Index struct {
	results []Result
	ids     []backwardID
	// runners holds one result for each separator, since that decides how a name is spelt.
	runners map[string]Result
}

type backwardID struct {
	text   string
	result int
}

// NewIndex indexes the results of a run.
func NewIndex(results []Result) *Index {
	index := &Index{results: results, runners: map[string]Result{}}
	for number, result := range results {
		index.runners[result.Separator] = result
		for _, own := range slices.Compact(result.namesOfCase()) {
			index.ids = append(index.ids, backwardID{backwards(result.suitePart() + own), number})
		}
	}
	slices.SortFunc(index.ids, func(a, b backwardID) int { return strings.Compare(a.text, b.text) })
	return index
}

// Matching returns each result that Matches a name, in the order of the run.
func (x *Index) Matching(name string) []Result {
	var candidates []int
	for _, runner := range x.runners {
		candidates = append(candidates, x.endingIn(runner.respell(strings.TrimSpace(name)))...)
	}
	slices.Sort(candidates)
	var matches []Result
	for _, number := range slices.Compact(candidates) {
		if x.results[number].Matches(name) {
			matches = append(matches, x.results[number])
		}
	}
	return matches
}

// endingIn returns the numbers of the results that have an id with some ending.
func (x *Index) endingIn(ending string) []int {
	start := backwards(ending)
	compare := func(id backwardID, text string) int { return strings.Compare(id.text, text) }
	first, _ := slices.BinarySearchFunc(x.ids, start, compare)
	var numbers []int
	for _, id := range x.ids[first:] {
		if !strings.HasPrefix(id.text, start) {
			break
		}
		numbers = append(numbers, id.result)
	}
	return numbers
}

func backwards(text string) string {
	reversed := []byte(text)
	slices.Reverse(reversed)
	return string(reversed)
}
