// Package glob decides whether a path, a folder or a pattern takes in a file. Paths are parted by slashes and
// start at the project root. In a pattern, * stays within a folder and ** crosses folders.
package glob

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// IsPattern reports whether a path has wildcards.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }

// Match reports whether a pattern matches the whole of a path.
func Match(pattern, name string) bool { return doublestar.MatchUnvalidated(pattern, name) }

// MatchAny reports whether one of the patterns matches the whole of a path.
func MatchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, name) })
}

// Within reports whether a path is a folder, or lies in it. No character of the folder is a wildcard.
func Within(folder, name string) bool {
	rest, ok := strings.CutPrefix(name, path.Clean(folder))
	return ok && (rest == "" || rest[0] == '/')
}

// Covers reports whether a file, a folder or a pattern takes in a file. The folder "." covers the whole project.
func Covers(pattern, name string) bool {
	pattern = path.Clean(pattern)
	return pattern == "." || Within(pattern, name) || Match(pattern, name)
}

// CoversAny reports whether one of the files, folders or patterns takes in a file.
func CoversAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Covers(pattern, name) })
}
