package receipt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/tests"
)

// A noResults is an error that says what there was in place of results.
type noResults string

func (n noResults) Error() string { return string(n) }

// resultFiles reads the files of results that a run writes. It deletes nothing, and compares no time with a clock.
type resultFiles struct {
	dir, pattern string
	// earlier holds the files that were there before the run.
	earlier map[string]fs.FileInfo
}

// noteResultFiles notes the files that match a pattern before a run.
func noteResultFiles(dir, pattern string) (*resultFiles, error) {
	if !filepath.IsLocal(pattern) {
		return nil, problemf("the test results %q lie outside the folder that the command runs in", pattern).
			WithHint("give a relative path or pattern with no .., or stdout")
	}
	files := &resultFiles{dir: dir, pattern: pattern, earlier: map[string]fs.FileInfo{}}
	err := files.each(func(name string, info fs.FileInfo, _ fs.File) error {
		files.earlier[name] = info
		return nil
	})
	return files, err
}

// read returns the results in the files that were written since they were noted. A pattern may also take in
// files of another kind, such as a coverage report, as long as one file holds results.
func (f *resultFiles) read(reader *tests.Reader) ([]tests.Result, error) {
	var all []tests.Result
	var stale, foreign string
	found := false
	err := f.each(func(name string, info fs.FileInfo, file fs.File) error {
		if f.isUnchanged(name, info) {
			stale = cmp.Or(stale, name)
			return nil
		}
		results, err := reader.Read(file)
		if errors.Is(err, tests.ErrNoResults) {
			foreign = cmp.Or(foreign, name)
			return nil
		}
		all = append(all, results...)
		found = true
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case found:
		tests.Sort(all)
		return all, nil
	case foreign != "":
		return nil, noResults(foreign + " is in no format of test results")
	case stale != "":
		return nil, noResults(stale + " is from an earlier run")
	default:
		return nil, noResults(fmt.Sprintf("no file matches %q", f.pattern))
	}
}

func (f *resultFiles) isUnchanged(name string, now fs.FileInfo) bool {
	old, existed := f.earlier[name]
	return existed && os.SameFile(old, now) && old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size()
}

// each visits the file that the pattern names, or else the files that match it.
func (f *resultFiles) each(visit func(name string, info fs.FileInfo, file fs.File) error) error {
	root, err := tree.OpenDir(cmp.Or(f.dir, "."))
	if err != nil {
		return err
	}
	defer root.Close()
	files := tree.New(root, nil)
	names := []string{path.Clean(filepath.ToSlash(f.pattern))}
	if !files.Has(f.pattern) {
		names, err = files.Glob(tree.Ref{Path: f.pattern})
		if err != nil {
			return err
		}
	}
	var seen []fs.FileInfo
	for _, name := range names {
		info, err := files.Stat(tree.Ref{Path: name})
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return reports.Problemf(reports.Position{Path: name}, "this is not a file of test results").
				WithHint("for a folder, give a pattern such as " + name + "/*.xml")
		}
		if slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(other, info) }) {
			continue // a link such as latest.xml
		}
		seen = append(seen, info)
		file, err := root.Open(name)
		if err == nil {
			err = visit(name, info, file)
			file.Close()
		}
		if err != nil {
			return reports.InFile(name, err)
		}
	}
	return nil
}
