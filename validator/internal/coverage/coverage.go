// Package coverage reads which lines of a project's files ran, from Go profiles, LCOV and Cobertura XML.
package coverage

import (
	"bufio"
	"bytes"
	"io"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/projectfile"
)

// lastLine bounds line numbers, so that one block of a Go profile cannot fill the memory.
const lastLine = 5_000_000

// Lines holds the executable lines of a file, and says of each whether it ran.
type Lines map[int]bool

// A Report holds the coverage of a project's files. The zero Report knows no file.
type Report struct {
	files map[string]Lines
	// Foreign lists the names in the report that are no file of the project, sorted.
	Foreign []string
}

// Lines returns the lines of a file, and whether the report knows the file at all.
func (r *Report) Lines(file string) (Lines, bool) {
	lines, ok := r.files[file]
	return lines, ok
}

// Files lists the project files that the report knows, sorted.
func (r *Report) Files() []string { return slices.Sorted(maps.Keys(r.files)) }

// Merge adds another report. A line ran if it ran in either.
func (r *Report) Merge(other *Report) {
	for file, lines := range other.files {
		r.add(file, lines)
	}
	r.Foreign = slices.Concat(r.Foreign, other.Foreign)
	slices.Sort(r.Foreign)
	r.Foreign = slices.Compact(r.Foreign)
}

func (r *Report) add(file string, lines Lines) {
	if r.files == nil {
		r.files = map[string]Lines{}
	}
	if r.files[file] == nil {
		r.files[file] = Lines{}
	}
	for line, ran := range lines {
		r.files[file].note(line, ran)
	}
}

// note adds a line. It ran if any of the entries for it says so.
func (l Lines) note(line int, ran bool) { l[line] = l[line] || ran }

// A listing is a report with the files named as the tool names them.
type listing struct {
	files map[string]Lines
	// roots holds the folders that the tool says its names start from.
	roots []string
	// isGo says that names are import paths.
	isGo bool
}

func (l *listing) file(name string) Lines {
	if l.files == nil {
		l.files = map[string]Lines{}
	}
	if l.files[name] == nil {
		l.files[name] = Lines{}
	}
	return l.files[name]
}

// formats lists how each format starts, and its reader.
var formats = []struct {
	start *regexp.Regexp
	read  func(io.Reader) (*listing, error)
}{
	{regexp.MustCompile(`^mode: `), readGoProfile},
	{regexp.MustCompile(`^\s*(#.*\n\s*)*(TN|SF):`), readLCOV},
	{regexp.MustCompile(`^\s*<`), readCobertura},
}

// Read reads the coverage file that a command left. dir is the folder that the command ran in, and name is
// the file's path from there. It is an error if the report covers no file of the project.
func Read(dir, name string, content io.Reader) (*Report, error) {
	listed, err := readListing(content)
	if err != nil {
		return nil, reports.InFile(name, err)
	}
	finder := projectfile.New(dir)
	report := &Report{}
	for _, listedName := range slices.Sorted(maps.Keys(listed.files)) {
		if file, ok := listed.resolve(finder, listedName, path.Dir(name)); ok {
			lines := listed.files[listedName]
			if listed.isGo {
				dropLinesWithoutCode(lines, filepath.Join(dir, file))
			}
			report.add(file, lines)
		} else {
			report.Foreign = append(report.Foreign, listedName)
		}
	}
	at := reports.Position{Path: name}
	switch {
	case len(report.files) > 0:
		return report, nil
	case len(report.Foreign) > 0:
		return nil, reports.Problemf(at, "it covers no file of the project: its first is %s", report.Foreign[0]).
			WithHint("have the tool name files by their path from the project's folder")
	default:
		return nil, reports.Problemf(at, "it covers no file").WithHint("tell the tool which code to measure")
	}
}

func readListing(content io.Reader) (*listing, error) {
	const byteOrderMark = "\ufeff"
	buffered := bufio.NewReader(content)
	start, _ := buffered.Peek(1024) // a shorter file is seen whole
	if bytes.HasPrefix(start, []byte(byteOrderMark)) {
		start = start[len(byteOrderMark):]
		_, _ = buffered.Discard(len(byteOrderMark)) // they were peeked
	}
	for _, format := range formats {
		if format.start.Match(start) {
			return format.read(buffered)
		}
	}
	return nil, unknownFormat()
}

func unknownFormat() error {
	return reports.Problemf(reports.Position{}, "it is no Go profile, LCOV or Cobertura XML").
		WithHint("write one with go test -coverprofile=cover.out, pytest --cov --cov-report=xml, " +
			"or jest --coverage, which leaves coverage/lcov.info")
}

func malformed(line int, format string) error {
	return reports.Problemf(reports.Position{Line: line}, "this is not a line of %s", format).
		WithHint("have the command write the whole file anew")
}

// resolve returns the project file that a name in the listing stands for. folder holds the coverage file.
func (l *listing) resolve(finder *projectfile.Finder, name, folder string) (string, bool) {
	if l.isGo {
		if file, ok := finder.Go(name); ok {
			return file, true
		}
	}
	if l.isGo || path.IsAbs(name) {
		return finder.Exact(name)
	}
	var underRoots []string
	for _, root := range l.roots {
		if file, ok := finder.Exact(path.Join(root, name)); ok && !slices.Contains(underRoots, file) {
			underRoots = append(underRoots, file)
		}
	}
	if len(underRoots) > 0 {
		// With the name under two roots, nothing says which file the lines are of.
		return underRoots[0], len(underRoots) == 1
	}
	// A package of a monorepo names files from its own folder, and leaves its report below that folder.
	for {
		if file, ok := finder.Exact(path.Join(folder, name)); ok {
			return file, true
		}
		if folder == path.Dir(folder) {
			return finder.Ending(name)
		}
		folder = path.Dir(folder)
	}
}
