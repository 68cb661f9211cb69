package git

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A Kind says what became of a path.
type Kind string

// The kinds of change. A new mode, or a link in a file's place, is Modified.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
	Renamed  Kind = "renamed"
)

// A Change is one file that differs from a commit.
type Change struct {
	Path    string
	OldPath string // set only when Renamed
	Kind    Kind
	// Added and Deleted count lines, in binary files too: else one NUL byte would hide any amount of text.
	Added, Deleted int
	// Outside is set when Path lies outside the project root. No rename crosses that
	// border (it is a deletion and an addition), so such a change can simply be skipped.
	Outside bool
}

// Changes compares the working tree with a commit. The result is sorted by path.
func (w *WorkTree) Changes(from string) ([]Change, error) {
	before, err := w.repo.list(from)
	if err != nil {
		return nil, err
	}
	before, after := w.differing(before)
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	scratch, err := w.repo.newScratch("true") // only files that were found to convert are handed to git
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	if err := scratch.override("-ident diff"); err != nil {
		return nil, err
	}
	if err := w.repo.storeFiles(scratch, after); err != nil {
		return nil, err
	}
	var old, current [2][]entry // inside the project root, then outside
	for _, e := range before {
		side := w.repo.side(e)
		old[side] = append(old[side], e)
	}
	for _, file := range after {
		side := w.repo.side(file.entry)
		current[side] = append(current[side], file.entry)
	}
	inside, insideErr := w.repo.diff(scratch, old[0], current[0])
	outside, outsideErr := w.repo.diff(scratch, old[1], current[1])
	if err := cmp.Or(insideErr, outsideErr); err != nil {
		return nil, err
	}
	changes := append(inside, outside...)
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

func (r *Repo) side(e entry) int {
	if strings.HasPrefix(e.path, r.prefix) {
		return 0
	}
	return 1
}

// differing returns both sides less the entries that they share.
func (w *WorkTree) differing(committed []entry) (before []entry, after []*workFile) {
	unmatched := make(map[string]*workFile, len(w.files))
	for _, file := range w.files {
		unmatched[file.path] = file
	}
	for _, e := range committed {
		if file := unmatched[e.path]; file != nil && file.id == e.id && file.mode == e.mode {
			delete(unmatched, e.path)
		} else {
			before = append(before, e)
		}
	}
	for _, file := range w.files {
		if unmatched[file.path] != nil {
			after = append(after, file)
		}
	}
	return before, after
}

// storeFiles stores the content that the user's repository may lack.
func (r *Repo) storeFiles(s *scratch, files []*workFile) error {
	var converted strings.Builder
	for _, file := range files {
		var err error
		switch {
		case file.id == file.staged.id, file.mode == modeSubmodule:
		case file.literal != nil:
			err = s.storeBytes("blob", file.id, file.literal)
		case file.id == file.rawID:
			err = s.store("blob", file.id, file.size, func(to io.Writer) error { return r.copyFile(to, file) })
		default:
			converted.WriteString(quote(file.path) + "\n")
		}
		if err != nil {
			return r.unreadable(file, err)
		}
	}
	if converted.Len() == 0 {
		return nil
	}
	_, err := s.writer.output(converted.String(), "hash-object", "-w", "--stdin-paths")
	return err
}

// diff has git pair renames and count lines.
func (r *Repo) diff(s *scratch, before, after []entry) ([]Change, error) {
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	args := []string{
		"diff-tree",
		"-r",
		"-z",
		"--raw",
		"--numstat",
		"--find-renames",
		"-l1000",
		"--ignore-submodules=none",
		"--no-ext-diff",
		"--no-textconv",
	}
	for _, entries := range [][]entry{before, after} {
		root, trees := r.format.tree(entries)
		for id, content := range trees {
			if err := s.storeBytes("tree", id, content); err != nil {
				return nil, err
			}
		}
		args = append(args, root)
	}
	records, err := s.reader.records("", append(args, "--")...)
	if err != nil {
		return nil, err
	}
	return r.parseDiff(records), nil
}

// parseDiff reads a raw record for each change, and then a count for each in the same order.
func (r *Repo) parseDiff(records []string) []Change {
	next := func() (record string) {
		record, records = records[0], records[1:]
		return record
	}
	var changes []Change
	for len(records) > 0 && strings.HasPrefix(records[0], ":") {
		change := Change{Kind: Modified}
		switch status := strings.Fields(next())[4]; status[0] {
		case 'A':
			change.Kind = Added
		case 'D':
			change.Kind = Deleted
		case 'R':
			change.Kind, change.OldPath = Renamed, r.relative(next())
		}
		change.Path = r.relative(next())
		change.Outside = strings.HasPrefix(change.Path, "../")
		changes = append(changes, change)
	}
	for i := range changes {
		counts := strings.SplitN(next(), "\t", 3)
		changes[i].Added, _ = strconv.Atoi(counts[0]) // never "-": the scratch repository takes every file for text
		changes[i].Deleted, _ = strconv.Atoi(counts[1])
		if changes[i].Kind == Renamed {
			records = records[2:]
		}
	}
	return changes
}
