// Package workflow holds the checks that workflows are written over. Each takes
// a list of items, which a contract's CUE computes from what was read.
package workflow

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// Checks lists the checks of this package.
func Checks() []*checks.Check {
	return []*checks.Check{
		MustHold, RequiredSet, UniqueValues, ReferenceGraph, WithinCap, PathsAllowed, PathsDisjoint,
		GitAncestor, GitDelivered, GitPublished, GitSubjectsLack,
	}
}

// placeDoc ends the documentation of each check.
const placeDoc = " Each item also has `at`, the `at` of a document in `given` or any path, and may " +
	"have `field` (a path into that document), " +
	"`find` (a text on the line meant, in a file read as text), `key`, `message` and " +
	"`hint`. With no items, the rule is not applicable."

// A place says where an item is written, and how to word its violation.
type place struct {
	At      string `json:"at"`
	Field   string `json:"field"`
	Find    string `json:"find"`
	Key     string `json:"key"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
}

// Addressed yields the documents of a set, each with its `at`: its path and, after the first of a file, its number.
func Addressed(set []checks.Document) iter.Seq2[string, checks.Document] {
	return func(yield func(string, checks.Document) bool) {
		count := map[string]int{}
		for _, document := range set {
			at := document.Path
			count[at]++
			if count[at] > 1 {
				at += "#" + strconv.Itoa(count[at])
			}
			if !yield(at, document) {
				return
			}
		}
	}
}

// A pass is a checks.Pass that can find the place of an item.
type pass struct {
	*checks.Pass
	documents map[string]checks.Document
}

// overItems makes a check of a rule's items, each of which must have the required keys.
func overItems[T any](required []string, judge func(*pass, []T) error) func(*checks.Pass) error {
	return func(p *checks.Pass) error {
		written := p.Rule.Args.Field("items")
		if written.Kind() != data.List || written.Len() == 0 {
			return reports.Problemf(p.Rule.At, "the check %s needs a list of items", p.Rule.Type).
				WithHint("compute it from given, in a contract with sets")
		}
		items := make([]T, written.Len())
		for i, item := range written.Items() {
			for _, name := range append([]string{"at"}, required...) {
				if item.Field(name).Kind() <= data.Null {
					return reports.Problemf(p.Rule.At, "an item of the check %s has no %s", p.Rule.Type, name).
						WithHint("give each item at, " + strings.Join(required, ", "))
				}
			}
			if err := json.Unmarshal(item.AppendJSON(nil), &items[i], json.RejectUnknownMembers(true)); err != nil {
				const format = "an item of the check %s is malformed: %s"
				return reports.Problemf(p.Rule.At, format, p.Rule.Type, reports.JSONFault(err)).
					WithHint("`validator explain " + p.Rule.Type + "` describes its items")
			}
		}
		located := &pass{p, map[string]checks.Document{}}
		for _, set := range p.Sets {
			for at, document := range Addressed(set) {
				// Of a file that two sets read, keep the same reading in every run.
				if earlier, seen := located.documents[at]; !seen || document.Value.Kind() > earlier.Value.Kind() {
					located.documents[at] = document
				}
			}
		}
		return judge(located, items)
	}
}

// value returns what is written at a place. A missing field is absent, with the position of the object that lacks it.
func (p *pass) value(at place) data.Value {
	value := p.documents[at.At].Value
	if path, err := data.ParsePath(at.Field); err == nil {
		path.Walk(value, func(_ data.Path, found data.Value) { value = found })
	} else if before, _, found := strings.Cut(value.Text(), at.Find); found {
		line := 1 + strings.Count(before, "\n")
		column := len(before) - strings.LastIndexByte(before, '\n')
		value = value.At(line, column)
	}
	return value
}

func (p *pass) position(at place) reports.Position {
	return p.value(at).Position(cmp.Or(p.documents[at.At].Path, at.At))
}

// violation words a fault at a place. The item's own message replaces the check's.
func (p *pass) violation(at place, message string) reports.Violation {
	return reports.Violation{
		Position: p.position(at),
		Field:    at.Field,
		Key:      at.Key,
		Message:  cmp.Or(at.Message, message),
		Hint:     at.Hint,
	}
}

// mismatch counts a fault that has an expected and an observed value.
func (p *pass) mismatch(at place, expected, observed string) {
	violation := p.violation(at, "")
	violation.Expected = expected
	violation.Observed = observed
	p.Fail(violation)
}

// choice returns an argument that must be one of some words. The first is the default.
func (p *pass) choice(name string, words ...string) (string, error) {
	written := p.Rule.Args.Field(name)
	if written.Kind() <= data.Null {
		return words[0], nil
	}
	if !slices.Contains(words, written.Text()) {
		return "", reports.Problemf(p.Rule.At, "%s cannot be %s", name, written).
			WithHint(suggest.Hint(written.Text(), words))
	}
	return written.Text(), nil
}
