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

// IsValid reports whether a pattern is well formed.
func IsValid(pattern string) bool { return doublestar.ValidatePattern(pattern) }

// Split returns the folder that a pattern spells out before its first wildcard, and the rest of the pattern.
func Split(pattern string) (folder, rest string) { return doublestar.SplitPattern(pattern) }

// Match reports whether a pattern matches the whole of a path.
func Match(pattern, name string) bool {
	// Most paths differ from a pattern in its plain text, which is far quicker to look for.
	if !mayMatch(pattern, name) {
		return false
	}
	return doublestar.MatchUnvalidated(pattern, name)
}

// mayMatch reports whether a path holds the text that a pattern starts with, after any **/ and up to a wildcard.
func mayMatch(pattern, name string) bool {
	plain := strings.TrimPrefix(pattern, "**/")
	for end := range len(plain) {
		switch plain[end] {
		case '*', '?', '[', '{', '\\', '/':
			return strings.Contains(name, plain[:end])
		}
	}
	return strings.Contains(name, plain)
}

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

// MayCoverBelow reports whether a file, a folder or a pattern could take in some file that lies in a folder.
func MayCoverBelow(pattern, folder string) bool {
	wanted := strings.Split(path.Clean(pattern), "/")
	for i, part := range strings.Split(folder, "/") {
		switch {
		case i == len(wanted):
			return false
		case wanted[i] == "**" || strings.Contains(wanted[i], "{"): // braces may hold slashes
			return true
		case !Match(wanted[i], part):
			return false
		}
	}
	return true
}

// Overlap returns one pattern of each list such that the two may take in the same file, or "".
func Overlap(these, those []string) (string, string) {
	for _, a := range these {
		for _, b := range those {
			oneCoversOther := Covers(a, path.Clean(b)) || Covers(b, path.Clean(a))
			if oneCoversOther || IsPattern(a) && IsPattern(b) && endsAgree(a, b) {
				return a, b
			}
		}
	}
	return "", ""
}

// endsAgree reports whether nothing in the fixed start and end of two patterns keeps them apart.
func endsAgree(a, b string) bool {
	start := func(pattern string) string { return pattern[:strings.IndexAny(pattern, "*?[{")] }
	end := func(pattern string) string { return pattern[strings.LastIndexAny(pattern, "*?]}")+1:] }
	startsAgree := strings.HasPrefix(start(a), start(b)) || strings.HasPrefix(start(b), start(a))
	return startsAgree && (strings.HasSuffix(end(a), end(b)) || strings.HasSuffix(end(b), end(a)))
}
