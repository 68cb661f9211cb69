package prove

import (
	"iter"
	"path"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/validator/internal/engine"
)

// A change makes a wrong value of a right one.
type change = func(data.Value) data.Value

func to(v data.Value) change { return func(data.Value) data.Value { return v } }

// repeated repeats the first item of a list.
func repeated(v data.Value) data.Value {
	if v.Kind() != data.List || len(v.Items()) == 0 {
		return changed(v)
	}
	return data.NewList(append(slices.Clone(v.Items()), v.Items()[0])...)
}

// edited returns the trial with a change at a path within the list of a piece's values.
func (t *trial) edited(at place, within data.Path, edit change) *trial {
	return t.with(at, put(data.NewList(t.pieces[at].values...), within, edit).Items()...)
}

// each is the step to every value of a piece.
var each = data.Step{Index: data.Every}

// starts are the places within a piece at which the engine lets a rule's path start.
var starts = []data.Path{
	{each}, {},
	{each, {Name: "evidence_pack", Index: data.Named}}, {each, {Name: "validation_contract", Index: data.Named}},
	{each, {Name: "records", Index: data.Named}}, {each, {Name: "tickets", Index: data.Named}},
}

// locate returns where a rule's path may lead within a piece. Up to two of its first steps may name the piece
// itself, as in derived[*].price, so it is tried with each number of them skipped.
func locate(kept piece, written data.Path) (found []data.Path) {
	whole := data.NewList(kept.values...)
	for skipped := range min(len(written), 2) + 1 {
		for _, start := range starts {
			rest := written[skipped:]
			fits := false
			start.Walk(whole, func(_ data.Path, v data.Value) {
				switch {
				case len(rest) == 0:
					fits = len(written) == 1 && len(start) < 2
				case rest[0].Index == data.Named:
					fits = fits || v.Field(rest[0].Name).Kind() != data.Absent
				default:
					fits = fits || v.Kind() == data.List
				}
			})
			if fits {
				found = append(found, slices.Concat(start, rest))
			}
		}
	}
	return found
}

// mutantsAt makes each change where a rule's path may lead: in one piece at a time and,
// since a path that several files share must lead to the same value in each, in all at once.
func mutantsAt(t *trial, text string, edits ...change) iter.Seq[*trial] {
	written, _ := data.ParsePath(text) // a rule may have no path
	return func(yield func(*trial) bool) {
		for _, edit := range edits {
			all := t
			for _, at := range t.places() {
				for _, within := range locate(t.pieces[at], written) {
					if !yield(t.edited(at, within, edit)) {
						return
					}
					if len(within) > 1 {
						all = all.edited(at, within, edit)
					}
				}
			}
			if all != t && !yield(all) {
				return
			}
		}
	}
}

// genericEdits drop, empty, change and repeat a value.
var genericEdits = []change{
	changed,
	to(data.Value{}),
	to(data.NewText("")),
	repeated,
	to(data.NewList()),
	to(data.NewText("fail")),
}

// mutantsOfDocuments returns the mutants for a check of whole documents, the likeliest first.
func mutantsOfDocuments(t *trial, rule contracts.Rule, check *checks.Check, items []data.Value) iter.Seq[*trial] {
	if check.ID == "equal_counts" { // it refuses any value that is no count, even where it compares a count with itself
		return mutantsAt(t, rule.Path(), repeated)
	}
	return concat(
		slices.Values(tailored(t, rule, check)),
		mutantsOfItems(t, rule, items),
		mutantsAt(t, rule.Path(), genericEdits...),
		mutantsOfFiles(t),
		mutantsAnywhere(t),
	)
}

func concat(sequences ...iter.Seq[*trial]) iter.Seq[*trial] {
	return func(yield func(*trial) bool) {
		for _, sequence := range sequences {
			for mutant := range sequence {
				if !yield(mutant) {
					return
				}
			}
		}
	}
}

// mutantsOfFiles drops and repeats each file of each set.
func mutantsOfFiles(t *trial) iter.Seq[*trial] {
	return func(yield func(*trial) bool) {
		for i, member := range engine.MembersOf(t.job) {
			for n, file := range member.Files {
				withFiles := func(t *trial, files []engine.Artifact) *trial {
					return withJob(t, func(j *engine.SetJob) { j.Members[i].Files = files })
				}
				copied, twin := t.copied(file, path.Join(path.Dir(file.Path), invented, path.Base(file.Path)))
				if !yield(withFiles(t, slices.Concat(member.Files[:n], member.Files[n+1:]))) ||
					!yield(withFiles(copied, append(slices.Clone(member.Files), twin))) {
					return
				}
			}
		}
	}
}

// copied returns the trial with the content of a file under a second name too, and the artifact of that name.
func (t *trial) copied(file engine.Artifact, name string) (*trial, engine.Artifact) {
	twin := file
	twin.Path = name
	for _, part := range []part{documents, records} {
		if kept, ok := t.pieces[placeOf(file, part)]; ok {
			t = t.with(placeOf(twin, part))
			t.pieces[placeOf(twin, part)] = kept
		}
	}
	return t, twin
}

// A spot is a place within the list of a piece's values.
type spot struct {
	place
	within data.Path
}

// mutantsOf makes each edit at each spot.
func (t *trial) mutantsOf(spots []spot, edits []change) iter.Seq[*trial] {
	return func(yield func(*trial) bool) {
		for _, edit := range edits {
			for _, s := range spots {
				if !yield(t.edited(s.place, s.within, edit)) {
					return
				}
			}
		}
	}
}

// mutantsAnywhere is the last resort. It makes each generic edit to each field, in two files of a folder at most.
// Then it gives each field the texts of the fields beside it.
func mutantsAnywhere(t *trial) iter.Seq[*trial] {
	return func(yield func(*trial) bool) {
		var spots []spot
		var swaps []iter.Seq[*trial]
		seen := map[string]int{}
		for _, at := range t.places() {
			whole := data.NewList(t.pieces[at].values...)
			walk(whole, nil, func(within data.Path, _ data.Value) {
				kind := path.Dir(at.path) + " " + general(within)
				seen[kind]++
				if len(within) == 0 || seen[kind] > 2 {
					return
				}
				var siblings []change
				for _, sibling := range trimmed(within[:len(within)-1].Get(whole)).Items() {
					if sibling.IsText() {
						siblings = append(siblings, to(sibling))
					}
				}
				here := spot{at, slices.Clone(within)}
				spots = append(spots, here)
				swaps = append(swaps, t.mutantsOf([]spot{here}, siblings))
			})
		}
		concat(t.mutantsOf(spots, genericEdits), concat(swaps...))(yield)
	}
}
