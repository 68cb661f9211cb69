package railyard

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

const (
	authorityRecord = ".railyard-workflow.json"
	usualRoot       = "railyard"
	workflowFolder  = ".workflow"
	// scriptDatabase is what Railyard's scripts open, or create, when they are given no --db.
	scriptDatabase = workflowFolder + "/workflow.db"
)

// A place is where Railyard and its database are.
type place struct {
	// root is the folder of Railyard's scripts.
	root string
	// database is a path from the project root, or an absolute one that the caller typed. It is "" if there is none.
	database string
}

// locate finds the database. Only one that the caller names may lie outside the project.
func locate(options Options) (place, error) {
	// The authority record is read through a tree of its own, so that no report is bound to it.
	// It only points at the database, and it holds paths that differ from machine to machine.
	files := tree.New(options.Engine.Files, options.Engine.Limits)
	found := place{root: usualRoot}
	// A folder that cannot be listed is taken to hold no record.
	records, _ := files.Glob(tree.Ref{Path: "{" + authorityRecord + ",*/" + authorityRecord + "}"})
	if usual := path.Join(usualRoot, authorityRecord); files.Has(usual) {
		records = []string{usual}
	}
	if len(records) == 1 {
		found.root = path.Dir(records[0])
	}
	var err error
	switch {
	case options.Database != "":
		found.database = typedDatabase(options.Dir, options.Database)
	case len(records) > 1:
		err = reports.Problemf(at(records[0]), "%s is an authority record too", records[1]).
			WithHint("remove one of them, or name the database with --db")
	case len(records) == 1:
		found.database, err = recordedDatabase(files, options.Dir, records[0])
	case files.Has(path.Join(usualRoot, scriptDatabase)):
		found.database = path.Join(usualRoot, scriptDatabase)
	case files.Has(scriptDatabase):
		found.database = scriptDatabase
	}
	return found, err
}

// typedDatabase returns the database that the caller named. It follows links, which may lead anywhere.
func typedDatabase(dir, name string) string {
	if !filepath.IsAbs(name) {
		name, _ = filepath.Abs(filepath.Join(dir, name)) // the project has been opened by this path
	}
	// If the links cannot be followed, reading the file will say why.
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	name, _ = Within(dir, name)
	return name
}

// recordedDatabase returns the database that an authority record names, which must lie inside the project.
func recordedDatabase(files *tree.Tree, dir, name string) (string, error) {
	record, err := readDocument(files, name, reports.RoleEvidence, "json")
	if err != nil {
		return "", err
	}
	entry := record.Value.Field("workflow_db")
	written := strings.ReplaceAll(entry.Field("path").Text(), `\`, "/")
	switch base := entry.Field("base").Text(); {
	case strings.TrimSpace(written) == "" || base != "railyard_root" && base != "absolute":
		return "", reports.Problemf(record.At(entry),
			"workflow_db needs a path, and the base railyard_root or absolute")
	case base == "railyard_root" && !isAbsolute(written):
		written = path.Join(path.Dir(name), written)
	}
	database, inside := Within(dir, written)
	if !inside {
		return "", reports.Problemf(record.At(entry), "the database that this names is outside the project").
			WithHint("name it with --db")
	}
	return database, nil
}

// Within returns a path from the project root if it lies inside, and else an absolute one.
func Within(dir, name string) (_ string, inside bool) {
	root, _ := filepath.Abs(dir) // the project has been opened by this path
	name = filepath.FromSlash(name)
	if !filepath.IsAbs(name) {
		if isAbsolute(name) {
			return name, false
		}
		name = filepath.Join(root, name)
	}
	resolved, _ := filepath.EvalSymlinks(root) // Railyard writes paths with their links resolved
	for _, folder := range []string{root, resolved} {
		if relative, err := filepath.Rel(folder, name); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative), true
		}
	}
	return name, false
}

var absolutePath = lazyregexp.New(`^([A-Za-z]:)?[/\\]`)

// isAbsolute goes by the rules of every system, since a row may have been written on any.
func isAbsolute(name string) bool { return absolutePath().MatchString(name) }

// slashed cleans a path that may have been written on Windows.
func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// shown keeps the folders of someone's machine out of a report.
func shown(name string) string {
	if isAbsolute(name) {
		return ".../" + path.Base(slashed(name))
	}
	return name
}

func readDocument(files *tree.Tree, name string, role reports.Role, format string) (checks.Document, error) {
	content, err := files.ReadFile(tree.Ref{Path: name, Role: role})
	if err != nil {
		return checks.Document{Path: name}, err
	}
	value, err := source.ParseOne(name, content, source.As(format), files.Limits())
	return checks.Document{Path: name, Value: value}, err
}

func at(name string) reports.Position { return reports.Position{Path: name} }
