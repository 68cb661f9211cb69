package receipt

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// longestEvent is far above any line of `go test -json` that holds a result.
const longestEvent = 256 << 10

// watchStream returns a writer for test results, and the function that ends it and counts them.
func watchStream() (io.Writer, func() (Tests, error)) {
	reader, writer := io.Pipe()
	var tests Tests
	done := make(chan error, 1)
	go func() {
		var err error
		tests, err = countTests(reader)
		_, _ = io.Copy(io.Discard, reader) // the command must never wait for a reader that gave up
		done <- err
	}()
	return writer, func() (Tests, error) {
		writer.Close()
		err := <-done
		return tests, err
	}
}

// watchFiles notes the files that match a pattern now, and returns a function that counts
// the results in those written since. It deletes nothing, and compares no time with a clock.
func watchFiles(dir, pattern string) (func() (Tests, error), error) {
	if !filepath.IsLocal(pattern) {
		return nil, problemf("the test results %q lie outside the folder that the command runs in", pattern).
			WithHint("give a relative path or pattern with no .., or stdout")
	}
	earlier := map[string]fs.FileInfo{}
	err := eachResult(dir, pattern, func(name string, info fs.FileInfo, _ io.Reader) error {
		earlier[name] = info
		return nil
	})
	return func() (total Tests, err error) {
		err = eachResult(dir, pattern, func(name string, info fs.FileInfo, content io.Reader) error {
			old, was := earlier[name]
			if was && os.SameFile(old, info) && old.ModTime().Equal(info.ModTime()) && old.Size() == info.Size() {
				return nil
			}
			tests, err := countTests(content)
			total.Passed += tests.Passed
			total.Failed += tests.Failed
			total.Skipped += tests.Skipped
			return err
		})
		return total, err
	}, err
}

// eachResult visits the file that a pattern names, or else the files that match it.
func eachResult(dir, pattern string, visit func(name string, info fs.FileInfo, content io.Reader) error) error {
	root, err := tree.OpenDir(cmp.Or(dir, "."))
	if err != nil {
		return err
	}
	defer root.Close()
	files, names := tree.New(root, nil), []string{path.Clean(filepath.ToSlash(pattern))}
	if !files.Has(pattern) {
		names, err = files.Glob(tree.Ref{Path: pattern})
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
			return reports.Problemf(
				reports.Position{Path: name},
				"this is not a file of test results",
			).WithHint(
				"for a folder, give a pattern such as " + name + "/*.xml",
			)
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

// countTests counts JUnit XML or `go test -json` output, whichever starts first.
// Lines before it, such as a build tool's banner, are skipped; with neither there are no tests.
func countTests(content io.Reader) (Tests, error) {
	// PowerShell's > writes UTF-16. Bytes of any other encoding can only lie in names and messages.
	lines := bufio.NewReaderSize(
		transform.NewReader(content, textunicode.BOMOverride(textunicode.UTF8.NewDecoder())),
		longestEvent,
	)
	for {
		line, err := lines.ReadSlice('\n')
		line = bytes.TrimLeftFunc(line, unicode.IsSpace)
		rest := func() io.Reader { return io.MultiReader(bytes.NewReader(bytes.Clone(line)), lines) }
		if bytes.HasPrefix(line, []byte("<?xml")) || bytes.HasPrefix(line, []byte("<testsuite")) {
			return countJUnit(rest())
		}
		if _, ok := parseEvent(line); ok {
			return countGoTests(rest())
		}
		if more, err := readOn(err); !more {
			return Tests{}, err
		}
	}
}

// readOn says whether there is more after ReadSlice returned err. A long line comes in pieces.
func readOn(err error) (bool, error) {
	switch {
	case err == nil, errors.Is(err, bufio.ErrBufferFull):
		return true, nil
	case errors.Is(err, io.EOF):
		return false, nil
	default:
		return false, err
	}
}
