package tree

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/validator/validator/reports"
)

// A folder such as ssn=123 may hold a redacted value in its name. A run then calls it ssn=(hidden-2), if it is the
// second in its parent whose name starts with ssn=. Any Tree opens a path that is spelt in this way, so it can stand
// for the real one everywhere: in findings, in bindings and in a stored request.

const hiddenMark = "=(hidden-"

// Hide returns a path in which each name=value folder that isSecret picks has its number in place of its value.
// What does not exist stays as it is.
func (t *Tree) Hide(ref Ref, isSecret func(folder string) bool) string {
	steps := strings.Split(ref.Path, "/")
	for i, step := range steps {
		name, _, hasValue := strings.Cut(step, "=")
		if !hasValue || !isSecret(step) {
			continue
		}
		siblings := t.siblings(parentOf(steps, i, ref.Typed), name)
		at, found := slices.BinarySearchFunc(siblings, step, compareName)
		if isLast := i == len(steps)-1; found && (!isLast || siblings[at].IsDir()) {
			steps[i] = fmt.Sprintf("%s%s%d)", name, hiddenMark, at+1)
		}
	}
	return strings.Join(steps, "/")
}

// Reveal returns the real path for one that Hide gave. Any other stays as it is.
func (t *Tree) Reveal(ref Ref) string {
	revealed, _ := t.reveal(ref) // opening the file gives the error
	return revealed
}

func (t *Tree) reveal(ref Ref) (string, error) {
	if !strings.Contains(ref.Path, hiddenMark) {
		return ref.Path, nil
	}
	steps := strings.Split(ref.Path, "/")
	for i, step := range steps {
		name, rest, isHidden := strings.Cut(step, hiddenMark)
		number, err := strconv.Atoi(strings.TrimSuffix(rest, ")"))
		if !isHidden || err != nil {
			continue
		}
		siblings := t.siblings(parentOf(steps, i, ref.Typed), name)
		if _, isReal := slices.BinarySearchFunc(siblings, step, compareName); isReal {
			at := reports.Position{Path: ref.Path}
			return ref.Path, reports.Problemf(at, "a folder has a name that reports keep for a redacted one").
				WithHint("rename " + step)
		}
		if number >= 1 && number <= len(siblings) {
			steps[i] = siblings[number-1].Name()
		}
	}
	return strings.Join(steps, "/"), nil
}

func parentOf(steps []string, i int, typed bool) Ref {
	return Ref{Path: path.Dir(strings.Join(steps[:i+1], "/")), Typed: typed}
}

func compareName(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) }

// A family is the entries of one folder that start with one name and an equals sign.
type family struct {
	parent Ref
	name   string
}

// siblings lists a family, sorted, and lists it only once.
func (t *Tree) siblings(parent Ref, name string) []fs.DirEntry {
	t.mutex.Lock()
	list := t.families[family{parent, name}]
	if list == nil {
		list = sync.OnceValue(func() []fs.DirEntry {
			entries, _ := t.List(parent) // then nothing below it can be opened either
			return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
				return !strings.HasPrefix(entry.Name(), name+"=")
			})
		})
		t.families[family{parent, name}] = list
	}
	t.mutex.Unlock()
	return list()
}
