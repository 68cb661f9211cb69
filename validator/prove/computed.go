package prove

import (
	"iter"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/validator/internal/engine"
)

// fileOf returns the file that an item of a computed rule is about.
func fileOf(item data.Value) string {
	file, _, _ := strings.Cut(item.Field("at").Text(), "#")
	return file
}

// mutantsOfItems returns mutants for a rule whose items are computed. It corrupts the fields that the items point
// at, and then the other fields of those files that the rule's CUE names. The wrong values that it tries are the
// words that occur in the rule and in the files' schemas.
func mutantsOfItems(t *trial, rule contracts.Rule, items []data.Value) iter.Seq[*trial] {
	if len(items) == 0 {
		return concat()
	}
	words := t.job.Terms().Contract.RuleWords(rule.ID)
	about, named := t.spotsOf(items, words)
	generic := slices.Concat(
		genericEdits,
		[]change{to(number("1000000")), to(data.NewObject(nil, nil)), withoutText(items[0].Field("find").Text())},
	)
	var written, allowed []change
	for _, name := range []string{"value", "from", "paths"} { // to repeat a value, close a cycle or share a path
		written = append(written, to(items[0].Field(name)))
	}
	written = append(written, toEach(words)...)
	for _, member := range engine.MembersOf(t.job) {
		allowed = append(allowed, toEach(member.Contract.SchemaWords())...)
	}
	astray := t.withTerms(func(j *engine.JobTerms) {
		j.WrapHistory(func(h checks.History) checks.History { return strayed{h} })
	})
	return concat(
		slices.Values([]*trial{astray}), t.mutantsOf(about, generic), t.mutantsOf(about, written), mutantsOfFiles(t),
		t.mutantsOf(about, allowed), t.mutantsOf(named, generic), t.mutantsOf(named, written),
	)
}

func toEach(words []string) (edits []change) {
	for _, word := range words {
		edits = append(edits, to(data.NewText(word)))
	}
	return edits
}

// spotsOf returns what items are about, and the fields of their files that have one of some names.
func (t *trial) spotsOf(items []data.Value, names []string) (about, named []spot) {
	for _, at := range t.places() {
		before := len(about)
		for _, item := range items {
			if at.path == fileOf(item) {
				field, _ := data.ParsePath(item.Field("field").Text()) // an item may be about the whole file
				about = append(about, spot{at, append(data.Path{each}, field...)})
			}
		}
		if len(about) > before {
			walk(data.NewList(t.pieces[at].values...), nil, func(within data.Path, _ data.Value) {
				if len(within) > 1 && slices.Contains(names, within[len(within)-1].Name) {
					named = append(named, spot{at, slices.Clone(within)})
				}
			})
		}
	}
	return about, named
}

// withoutText removes a part of a file that is read as text.
func withoutText(part string) change {
	return func(v data.Value) data.Value { return data.NewText(strings.ReplaceAll(v.Text(), part, "")) }
}

// strayed is a history in which the change touches one more file, and no commit has reached its branch or
// changed anything.
type strayed struct{ checks.History }

func (h strayed) Changed() ([]string, error) {
	paths, err := h.History.Changed()
	return slices.Sorted(slices.Values(append(slices.Clone(paths), invented))), err
}

func (strayed) Reached(_, _ string) (bool, error)       { return false, nil }
func (strayed) Delivered(_, _ string) ([]string, error) { return nil, nil }
func (strayed) Texts(_, _ string) ([]string, error)     { return nil, nil }
