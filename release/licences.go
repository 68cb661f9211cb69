package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(
	`(?i)^([a-z0-9]+-)?(licen[cs]e|copying|copyright|notice|patents)([-_][\w-]+)?(\.(txt|md|rst))?$`,
)

// licences returns our licence, that of Go, and those that lie in or above each package linked for a platform.
func (b builder) licences(target platform) ([]file, error) {
	packages, listErr := b.goTool(target, "list", "-deps", "-pgo=off", "-buildvcs=false", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}\t{{$.ImportPath}}{{end}}{{end}}", mainPackage)
	goRoot, rootErr := b.goTool(target, "env", "GOROOT")
	if err := errors.Join(listErr, rootErr); err != nil {
		return nil, err
	}
	onDisk := map[string]string{
		"LICENSE":             filepath.Join(b.source, "LICENSE"),
		"licenses/go/LICENSE": filepath.Join(strings.TrimSpace(string(goRoot)), "LICENSE"),
	}
	for line := range strings.Lines(string(packages)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		module := fields[0]
		root := fields[1]
		names, err := licencesAbove(root, path.Join(".", strings.TrimPrefix(fields[2], module)))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			onDisk[path.Join("licenses", module, name)] = filepath.Join(root, name)
		}
	}
	var files []file
	for _, name := range slices.Sorted(maps.Keys(onDisk)) {
		content, err := os.ReadFile(onDisk[name])
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, mode: 0o644, content: content})
	}
	return files, nil
}

// licencesAbove lists the licence files from a folder of a module up to its root. None is an error.
func licencesAbove(root, folder string) (names []string, err error) {
	for ; ; folder = path.Dir(folder) {
		entries, err := os.ReadDir(filepath.Join(root, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
				names = append(names, path.Join(folder, entry.Name()))
			}
		}
		if folder == "." {
			break
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", root)
	}
	return names, nil
}
