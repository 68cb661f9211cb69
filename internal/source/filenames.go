package source

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/stream"
)

// This file tells from their names which files in a folder or an archive make up which table.

var (
	// marker matches the files that Spark, Hadoop, git and desktops leave beside data. They hold none.
	marker = lazyregexp.New(
		`(^|/)(__MACOSX/.*|_SUCCESS|_(common_)?metadata|_(started|committed)_\d+|\.[^/]*\.crc|` +
			`\._[^/]*|~\$[^/]*|\.DS_Store|Thumbs\.db|\.git(keep|ignore|attributes))$`,
	)
	prose = lazyregexp.New(`(?i)(^|/)((readme|licen[cs]e|notice|copying)(\.txt)?|[^/]*\.(md|rst))$`)
	// partFile matches the names that Spark, Arrow, Dask, DuckDB and Hive give to the pieces of one table.
	partFile = lazyregexp.New(`^(part[-.](r-|m-)?\d|data_\d+(_\d+)*\.|\d{6}_\d)[^/]*$`)
	tableLog = lazyregexp.New(`(^|/)(_delta_log/|\.hoodie/|metadata/[^/]*\.metadata\.json$)`)
)

// IsMarker reports whether a file is one that programs leave beside data, such as _SUCCESS.
func IsMarker(name string) bool { return marker().MatchString(name) }

func isProse(name string) bool { return prose().MatchString(name) }

// stem returns a name without the extensions of its format and compression.
func stem(name string) string {
	if stream.IsCompressed(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// isOneTable reports whether the files below a folder, given by their paths from it, are pieces of one table.
func isOneTable(names []string) bool {
	for _, name := range names {
		top, _, inFolder := strings.Cut(name, "/")
		_, isColumn := parsePartition(top)
		isPiece := inFolder && isColumn || partFile().MatchString(name)
		if !isPiece {
			return false
		}
	}
	return len(names) > 0
}

// A tableGroup is the file, or the folder of files, that holds one table.
type tableGroup struct {
	name     string
	path     string
	isFolder bool
	files    []string
}

// groupTables sorts the files below a folder into tables and prose.
func groupTables(names []string) (groups []tableGroup, prose []string) {
	var tabular []string
	for _, name := range names {
		if isProse(name) {
			prose = append(prose, name)
		} else {
			tabular = append(tabular, name)
		}
	}
	groups = groupBelow("", tabular)
	uses := map[string]int{}
	for _, group := range groups {
		uses[group.name]++
	}
	for i, group := range groups {
		if uses[group.name] > 1 { // orders.csv beside orders.json
			groups[i].name = group.path
		}
	}
	return groups, prose
}

func groupBelow(folder string, names []string) []tableGroup {
	var groups []tableGroup
	subfolders := map[string][]string{}
	for _, name := range names {
		top, rest, inFolder := strings.Cut(name, "/")
		if inFolder {
			subfolders[top] = append(subfolders[top], rest)
			continue
		}
		file := path.Join(folder, name)
		groups = append(groups, tableGroup{name: stem(file), path: file, files: []string{file}})
	}
	for _, top := range slices.Sorted(maps.Keys(subfolders)) {
		subfolder := path.Join(folder, top)
		if !isOneTable(subfolders[top]) {
			groups = append(groups, groupBelow(subfolder, subfolders[top])...)
			continue
		}
		group := tableGroup{name: subfolder, path: subfolder, isFolder: true}
		for _, name := range subfolders[top] {
			group.files = append(group.files, path.Join(subfolder, name))
		}
		groups = append(groups, group)
	}
	return groups
}
