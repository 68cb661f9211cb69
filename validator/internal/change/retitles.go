package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/lazyregexp"
)

// Retitles holds the tests, and groups of tests, to which a change gives a new title and leaves their text alone.
type Retitles struct {
	renamed []retitle
	// lost lists the titles that are gone in any other way.
	lost []string
}

type retitle struct{ old, now string }

// A declaration is a test, a group of tests or any other function, as it is written.
type declaration struct {
	title string
	// text is the first line without the title, and the lines that belong to it, all without their indentation.
	text string
}

// titled matches the start of a declaration. The one group that matches is its title.
var titled = lazyregexp.New(`\b(?:func|def|fn|fun|void|class|mod)\s+(\w+)|` +
	`\b(?:it|test|describe|suite|context|specify|Run)(?:\.\w+)*\(\s*(?:"([^"]+)"|'([^']+)'|` + "`([^`]+)`)")

// Retitles compares the declarations of the files that hold a command's tests.
func (c *Change) Retitles(split TestSplit) Retitles {
	edits := slices.Clone(split.Tests)
	for _, name := range split.Inline {
		edits = append(edits, c.files[name])
	}
	var found Retitles
	for _, edit := range edits {
		if edit.Kind == git.Added {
			continue
		}
		before, _ := Text(c.Fork, cmp.Or(edit.OldPath, edit.Path))
		after, _ := Text(c.After, edit.Path)
		found.compare(declarationsIn(before), declarationsIn(after))
	}
	return found
}

// compare notes what became of each title that one file no longer has.
func (r *Retitles) compare(before, after []declaration) {
	newTitles := map[string][]string{} // by the text of their declarations
	for _, added := range withoutTitlesOf(after, before) {
		newTitles[added.text] = append(newTitles[added.text], added.title)
	}
	for _, gone := range withoutTitlesOf(before, after) {
		titles := newTitles[gone.text]
		if len(titles) == 0 {
			r.lost = append(r.lost, gone.title)
			continue
		}
		r.renamed = append(r.renamed, retitle{old: gone.title, now: titles[0]})
		newTitles[gone.text] = titles[1:]
	}
}

// withoutTitlesOf returns some declarations less one for each of the others that has its title.
func withoutTitlesOf(some, others []declaration) []declaration {
	available := map[string]int{}
	for _, other := range others {
		available[other.title]++
	}
	return slices.DeleteFunc(slices.Clone(some), func(d declaration) bool {
		available[d.title]--
		return available[d.title] >= 0
	})
}

// deepestDeclaration bounds how many declarations hold one line, so that the work grows no faster than the file.
const deepestDeclaration = 16

// declarationsIn finds where each declaration ends by its indentation, which needs no parser for any language.
func declarationsIn(text string) []declaration {
	var found []declaration
	var open []openDeclaration // the outermost first
	closeLast := func() {
		last := open[len(open)-1]
		found = append(found, declaration{title: last.title, text: strings.Join(last.lines, "\n")})
		open = open[:len(open)-1]
	}
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if content == "" {
			continue
		}
		indent := strings.Index(line, content)
		for len(open) > 0 && !open[len(open)-1].holds(indent, content) {
			closeLast()
		}
		for i := range open {
			open[i].lines = append(open[i].lines, content)
		}
		if match := titled().FindStringSubmatch(content); match != nil && len(open) < deepestDeclaration {
			title := cmp.Or(match[1:]...)
			at := strings.Index(content, match[0]) + strings.LastIndex(match[0], title)
			open = append(open, openDeclaration{title, indent, []string{content[:at] + content[at+len(title):]}})
		}
	}
	for len(open) > 0 {
		closeLast()
	}
	return found
}

type openDeclaration struct {
	title  string
	indent int
	lines  []string
}

// holds reports whether a line belongs to the declaration: it is indented further, or is one of its brackets.
func (d openDeclaration) holds(indent int, content string) bool {
	return indent > d.indent || indent == d.indent && strings.ContainsAny(content[:1], "{})]")
}

// NewNames returns the names that a runner may now give to the test that it knew by a name.
// There is none if a title in that name is gone in another way, since that may have been this test.
func (r Retitles) NewNames(name string) []string {
	var names []string
	for _, renamed := range r.renamed {
		names = append(names, replaceTitle(name, renamed)...)
	}
	isInName := func(title string) bool { return len(replaceTitle(name, retitle{old: title})) > 0 }
	if len(names) == 0 || slices.ContainsFunc(r.lost, isInName) {
		return nil
	}
	return names
}

// replaceTitle returns a name with one title replaced, once for each place where that stands as whole words.
func replaceTitle(name string, title retitle) []string {
	asGoWrites := retitle{strings.ReplaceAll(title.old, " ", "_"), strings.ReplaceAll(title.now, " ", "_")}
	var names []string
	for _, spelt := range slices.Compact([]retitle{title, asGoWrites}) {
		if !strings.Contains(name, spelt.old) {
			continue
		}
		for start := range len(name) {
			rest, found := strings.CutPrefix(name[start:], spelt.old)
			if found && (start == 0 || !isWordByte(name[start-1])) && (rest == "" || !isWordByte(rest[0])) {
				names = append(names, name[:start]+spelt.now+rest)
			}
		}
	}
	return names
}

func isWordByte(b byte) bool {
	return b == '_' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}
