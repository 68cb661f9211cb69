package git

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Tags that `git ls-files -v` puts before an entry. An assume-unchanged entry has its tag in lower case.
const (
	tagOrdinary      = "H"
	tagNotCheckedOut = "S"
)

// modeSparseFolder marks a whole folder that a sparse index holds as one entry.
const modeSparseFolder mode = "040000"

// Untracked returns the files of the whole repository that are neither in the index nor ignored.
// A nested repository is one path.
func (r *Repo) Untracked() ([]string, error) {
	paths, err := r.untracked()
	return r.allRelative(paths), err
}

// untracked returns paths from the top of the repository. flags go to `git ls-files`.
func (r *Repo) untracked(flags ...string) ([]string, error) {
	args := append([]string{"ls-files", "-z", "--sparse", "--others", "--exclude-standard"}, flags...)
	paths, err := r.git.records("", args...)
	for i := range paths {
		paths[i] = strings.TrimSuffix(paths[i], "/")
	}
	return paths, err
}

// candidates lists the paths that are in the index or untracked, unread.
func (r *Repo) candidates(untracked []string) ([]*workFile, error) {
	indexed, err := r.indexed()
	if err != nil {
		return nil, err
	}
	files := make([]*workFile, 0, len(indexed)+len(untracked))
	seen := make(map[string]bool, cap(files))
	add := func(file *workFile) {
		if !seen[file.path] { // a path in conflict is listed once for each side
			seen[file.path] = true
			files = append(files, file)
		}
	}
	for _, file := range indexed {
		add(file)
	}
	for _, name := range untracked {
		add(&workFile{entry: entry{path: name}})
	}
	// A new .gitignore that ignores itself would hide files without a trace. It counts wherever it lies
	// beside files that do; in a folder that it hides whole, such as .venv, it is left alone.
	for _, folder := range foldersOf(files) {
		add(&workFile{entry: entry{path: path.Join(folder, ".gitignore")}})
	}
	return files, r.distrustIdents(files)
}

// foldersOf returns every folder that holds one of the files, at any depth.
func foldersOf(files []*workFile) []string {
	var folders []string
	seen := map[string]bool{}
	for _, file := range files {
		for folder := parentOf(file.path); !seen[folder]; folder = parentOf(folder) {
			seen[folder] = true
			folders = append(folders, folder)
		}
	}
	return folders
}

// parentOf returns the folder of a clean path. That of the top is "".
func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// indexed lists the entries of the index.
func (r *Repo) indexed() ([]*workFile, error) {
	// Without --sparse git would expand a sparse index, and write trees as it does.
	rest, err := r.git.output("", "ls-files", "-z", "-v", "--sparse", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	var files []*workFile
	for rest != "" {
		var record, details string
		record, rest, _ = strings.Cut(rest, "\x00")
		details, rest = cutIndented(rest)
		tag, record, _ := strings.Cut(record, " ")
		staged := parseStaged(record)
		if staged.mode == modeSparseFolder {
			entries, err := r.listTree(staged.id, staged.path)
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				files = append(files, &workFile{entry: entry{path: e.path}, staged: e, skipped: true})
			}
			continue
		}
		file := &workFile{entry: entry{path: staged.path}, staged: staged}
		file.skipped = strings.EqualFold(tag, tagNotCheckedOut)
		if tag == tagOrdinary { // git does not keep the stamps of the others true
			file.recorded = parseStamp(details)
		}
		files = append(files, file)
	}
	return files, nil
}

// cutIndented splits text after the indented lines that it starts with.
func cutIndented(text string) (indented, rest string) {
	rest = text
	for strings.HasPrefix(rest, " ") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return text[:len(text)-len(rest)], rest
}

// parseStaged reads "MODE ID STAGE\tPATH".
func parseStaged(record string) entry {
	facts, name, _ := strings.Cut(record, "\t")
	kind, facts, _ := strings.Cut(facts, " ")
	id, _, _ := strings.Cut(facts, " ")
	return entry{path: name, mode: mode(kind), id: id}
}

// distrustIdents has the files with the `ident` attribute read. `git add` drops whatever stands inside
// their $Id: ... $, and then records them as unchanged.
func (r *Repo) distrustIdents(files []*workFile) error {
	attributesOf, err := r.currentAttributes(pathsOf(files))
	for _, file := range files {
		if attributesOf[file.path]["ident"] != "" {
			file.recorded = stamp{}
		}
	}
	return err
}

// indexWritten returns when the index was last written, in nanoseconds, or 0 if there is none.
func (r *Repo) indexWritten() (int64, error) {
	private, err := r.PrivateDir()
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(filepath.Join(private, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	return info.ModTime().UnixNano(), nil
}
