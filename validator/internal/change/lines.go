package change

import (
	"cmp"
	"io/fs"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/tree"
)

// textBytes bounds the files whose lines are compared.
const textBytes = 4 << 20

// A Line is one line of a file.
type Line struct {
	Number int
	// Text lacks the spaces around the line, and Whole only its ending.
	Text, Whole string
}

// Text returns the content of a file. It reports false for one that is missing or too large to compare.
func Text(files fs.FS, name string) (string, bool) {
	opener := tree.New(files, nil)
	if info, err := opener.Stat(tree.Ref{Path: name}); err != nil || info.Size() > textBytes {
		return "", false
	}
	content, err := opener.ReadFile(tree.Ref{Path: name})
	return string(content), err == nil
}

// trimmedLines ignores indentation and line endings, so that moving a block of code edits none of its lines.
func trimmedLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// MayQuote reports whether a report may show the text of a file.
// One under a git filter may be stored encrypted, and must not be shown as it is on disk.
func (c *Change) MayQuote(name string) bool {
	return !c.files[name].Filtered && tree.LinkOn(c.Before, name) == "" && tree.LinkOn(c.After, name) == ""
}

// A Difference is the first place at which two versions of a file differ.
type Difference struct {
	// Line is 0 if no such place can be named.
	Line int
	// Before and After are "" where the line is blank, is not there, or may not be quoted.
	Before, After string
}

// FirstDifference compares a text file with the base's.
func (c *Change) FirstDifference(name string) Difference {
	before, hasBefore := Text(c.Before, name)
	after, hasAfter := Text(c.After, name)
	if !hasBefore || !hasAfter || !c.MayQuote(name) || strings.Contains(before+after, "\x00") {
		return Difference{}
	}
	old := append(trimmedLines(before), "")
	now := append(trimmedLines(after), "")
	for i := range min(len(old), len(now)) {
		if old[i] != now[i] {
			return Difference{Line: i + 1, Before: old[i], After: now[i]}
		}
	}
	return Difference{}
}

// A Hunk is a run of lines that an edit removes, and those that it puts in their place.
type Hunk struct {
	// OldLine and Line are where it starts, in the old file and in the new.
	OldLine, Line  int
	Removed, Added []Line
}

// Hunks returns how an edit changes a file's lines. It reports false if the file is too large to compare.
func (c *Change) Hunks(edit git.Change) ([]Hunk, bool) {
	var before, after string
	readable := true
	if edit.Kind != git.Added {
		before, readable = Text(c.Fork, cmp.Or(edit.OldPath, edit.Path))
	}
	if edit.Kind != git.Deleted && readable {
		after, readable = Text(c.After, edit.Path)
	}
	if !readable {
		return nil, false
	}
	return compareLines(before, after), true
}

// compareLines has the library compare the lines, and reads its unified diff.
func compareLines(before, after string) []Hunk {
	join := func(text string) []byte { return []byte(strings.Join(append(trimmedLines(text), ""), "\n")) }
	oldLines, newLines := strings.Split(before, "\n"), strings.Split(after, "\n")
	lineOf := func(lines []string, number int) Line {
		whole := strings.TrimSuffix(lines[number-1], "\r")
		return Line{Number: number, Text: strings.TrimSpace(whole), Whole: whole}
	}
	var hunks []Hunk
	var oldNumber, newNumber int
	inHunk := false
	for line := range strings.Lines(string(diff.Diff("a", join(before), "b", join(after)))) {
		if numbers := hunkHeader().FindStringSubmatch(line); numbers != nil {
			oldNumber, _ = strconv.Atoi(numbers[1]) // the pattern matched digits
			newNumber, _ = strconv.Atoi(numbers[2])
			inHunk = false
			continue
		}
		if oldNumber+newNumber == 0 {
			continue // the names of the files
		}
		mark := line[0]
		if mark != ' ' && !inHunk {
			hunks = append(hunks, Hunk{OldLine: oldNumber, Line: max(newNumber, 1)})
		}
		inHunk = mark != ' '
		switch mark {
		case '-':
			last := &hunks[len(hunks)-1]
			last.Removed = append(last.Removed, lineOf(oldLines, oldNumber))
			oldNumber++
		case '+':
			last := &hunks[len(hunks)-1]
			last.Added = append(last.Added, lineOf(newLines, newNumber))
			newNumber++
		default:
			oldNumber++
			newNumber++
		}
	}
	return hunks
}

var hunkHeader = lazyregexp.New(`^@@ -(\d+),\d+ \+(\d+),\d+ @@`)

// AddedLines returns the lines that hunks add. A line that they also remove has only moved, and is left out.
func AddedLines(hunks []Hunk) []Line {
	removed := map[string]int{}
	for _, hunk := range hunks {
		for _, line := range hunk.Removed {
			removed[line.Text]++
		}
	}
	var added []Line
	for _, hunk := range hunks {
		for _, line := range hunk.Added {
			if removed[line.Text] > 0 {
				removed[line.Text]--
			} else {
				added = append(added, line)
			}
		}
	}
	return added
}
