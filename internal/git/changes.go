package git

import (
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
	// Filtered is set when the working tree or the commit puts either name under a git filter other than LFS.
	// The file may be the plain text of a secret, so it must never be quoted.
	Filtered bool

	// Submodule is set when the path is a submodule, or was one.
	Submodule bool
	// Inside lists the files that differ within a submodule. It is flat: a nested submodule is
	// followed by its files, and has no Inside of its own.
	Inside []Change
	// Opaque is set when Inside may lack files, because this submodule or one within it is not
	// checked out, or lacks its old commit.
	Opaque bool
}

// Changes compares the working tree with a commit. The result is sorted by path.
func (w *WorkTree) Changes(from string) ([]Change, error) {
	commit, err := w.repo.list(from)
	if err != nil {
		return nil, err
	}
	changes, err := w.changesFrom(commit)
	if err != nil {
		return nil, err
	}
	w.repo.makeRelative(changes)
	return changes, nil
}

// makeRelative turns the paths of changes into paths from the project root, and sorts by them.
func (r *Repo) makeRelative(changes []Change) {
	for i := range changes {
		change := &changes[i]
		change.Outside = !strings.HasPrefix(change.Path, r.prefix)
		change.Path = r.relative(change.Path)
		if change.OldPath != "" {
			change.OldPath = r.relative(change.OldPath)
		}
		r.makeRelative(change.Inside)
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
}

// changesFrom compares the working tree with the entries of a commit. Paths are from the top of the repository.
func (w *WorkTree) changesFrom(commit []entry) ([]Change, error) {
	before, after := w.differing(commit)
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	changes, err := w.repo.compare(before, after)
	if err != nil {
		return nil, err
	}
	if err := w.repo.markFiltered(changes, commit); err != nil {
		return nil, err
	}
	return changes, w.lookInside(changes, commit)
}

// differing returns both sides less the entries that they share. It walks them in step, by path.
func (w *WorkTree) differing(committed []entry) (before []entry, after []*workFile) {
	files := w.files
	for _, e := range committed {
		for len(files) > 0 && files[0].path < e.path {
			after = append(after, files[0])
			files = files[1:]
		}
		if len(files) > 0 && files[0].entry == e {
			files = files[1:]
		} else {
			before = append(before, e)
		}
	}
	return before, append(after, files...)
}

// compare describes how old entries became files.
func (r *Repo) compare(before []entry, after []*workFile) ([]Change, error) {
	scratch, err := r.newScratch("true") // only files that were found to convert are handed to git
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	if err := scratch.override("-ident diff"); err != nil {
		return nil, err
	}
	if err := r.storeFiles(scratch, after); err != nil {
		return nil, err
	}
	current := make([]entry, len(after))
	for i, file := range after {
		current[i] = file.entry
	}
	// The two sides of the project's border are compared apart, so that no rename crosses it.
	beforeInside, beforeOutside := r.splitAtRoot(before)
	currentInside, currentOutside := r.splitAtRoot(current)
	inside, err := r.diff(scratch, beforeInside, currentInside)
	if err != nil {
		return nil, err
	}
	outside, err := r.diff(scratch, beforeOutside, currentOutside)
	return append(inside, outside...), err
}

func (r *Repo) splitAtRoot(entries []entry) (inside, outside []entry) {
	for _, e := range entries {
		if strings.HasPrefix(e.path, r.prefix) {
			inside = append(inside, e)
		} else {
			outside = append(outside, e)
		}
	}
	return inside, outside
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
		"diff-tree", "-r", "-z", "--raw", "--numstat", "--find-renames", "-l1000",
		"--ignore-submodules=none", "--no-ext-diff", "--no-textconv",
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
	return parseDiff(records), nil
}

// parseDiff reads a raw record for each change, and then a count for each in the same order.
func parseDiff(records []string) []Change {
	next := func() string {
		record := records[0]
		records = records[1:]
		return record
	}
	var changes []Change
	for len(records) > 0 && strings.HasPrefix(records[0], ":") {
		change := Change{Kind: Modified}
		status := strings.Fields(next())[4] // after two modes and two ids
		switch status[0] {
		case 'A':
			change.Kind = Added
		case 'D':
			change.Kind = Deleted
		case 'R':
			change.Kind = Renamed
			change.OldPath = next()
		}
		change.Path = next()
		changes = append(changes, change)
	}
	for i := range changes {
		counts := strings.SplitN(next(), "\t", 3)
		changes[i].Added, _ = strconv.Atoi(counts[0]) // never "-": the scratch repository takes every file for text
		changes[i].Deleted, _ = strconv.Atoi(counts[1])
		if changes[i].Kind == Renamed {
			records = records[2:] // its two names again
		}
	}
	return changes
}
