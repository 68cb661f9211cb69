package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Path leads into a value: dotted names, [3] for an item, [*] for every item
// and ["a.b"] for a name with a dot or bracket in it.
type Path []Step

// A Step is one name or index of a Path.
type Step struct {
	Name  string
	Index int // Named, Every, or the number of an item from 0
}

// The values of Step.Index that are not an item's number.
const (
	Named = -1
	Every = -2
)

// FieldPath returns the path of one top-level field, whatever its name.
func FieldPath(name string) Path { return Path{{Name: name, Index: Named}} }

// ParsePath reads a path.
func ParsePath(text string) (Path, error) {
	malformed := func() error { return fmt.Errorf(`%q is not a path: write a.b, a[0], a[*] or ["a.b"]`, text) }
	var path Path
	for rest := text; rest != ""; {
		if rest[0] == '[' {
			step, after, ok := parseBracket(rest[1:])
			if !ok {
				return nil, malformed()
			}
			path = append(path, step)
			rest = after
			continue
		}
		if len(path) > 0 {
			var dotted bool
			rest, dotted = strings.CutPrefix(rest, ".")
			if !dotted {
				return nil, malformed()
			}
		}
		end := strings.IndexAny(rest+".", ".[")
		if end == 0 {
			return nil, malformed()
		}
		path = append(path, Step{Name: rest[:end], Index: Named})
		rest = rest[end:]
	}
	if len(path) == 0 {
		return nil, malformed()
	}
	return path, nil
}

func parseBracket(text string) (step Step, rest string, ok bool) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		name, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it
		rest, ok = strings.CutPrefix(text[len(quoted):], "]")
		return Step{Name: name, Index: Named}, rest, ok
	}
	inside, rest, ok := strings.Cut(text, "]")
	if inside == "*" {
		return Step{Index: Every}, rest, ok
	}
	index, err := strconv.ParseUint(inside, 10, 31)
	return Step{Index: int(index)}, rest, ok && err == nil
}

// String spells the path so that ParsePath reads it back.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Index == Every:
			text.WriteString("[*]")
		case step.Index != Named:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Name == "" || strings.ContainsAny(step.Name, ".["):
			text.WriteString("[" + strconv.Quote(step.Name) + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// HasWildcard reports whether the path can lead to several values.
func (p Path) HasWildcard() bool {
	return slices.ContainsFunc(p, func(step Step) bool { return step.Index == Every })
}

// Get returns the value that a path with no wildcard leads to, or an absent one.
func (p Path) Get(v Value) Value {
	for _, step := range p {
		v = step.into(v)
	}
	return v
}

func (s Step) into(v Value) Value {
	switch {
	case s.Index == Named:
		return v.Field(s.Name)
	case s.Index >= 0 && v.Kind() == List && s.Index < len(v.Items()):
		return v.Items()[s.Index]
	default:
		return Value{}
	}
}

// Walk calls visit with each value that the path leads to, and the path without
// wildcards that leads there, valid during the call. Where the path breaks off,
// it visits an absent value placed at the value that lacks it.
func (p Path) Walk(v Value, visit func(at Path, found Value)) {
	if p.HasWildcard() {
		p = slices.Clone(p)
	}
	p.walk(0, v, visit)
}

func (p Path) walk(from int, v Value, visit func(Path, Value)) {
	for i := from; i < len(p); i++ {
		if p[i].Index == Every && v.Kind() == List {
			for index, item := range v.Items() {
				p[i].Index = index
				p.walk(i+1, item, visit)
			}
			p[i].Index = Every
			return
		}
		next := p[i].into(v)
		if next.Kind() == Absent {
			visit(p, Value{line: v.line, meta: v.meta &^ kindMask})
			return
		}
		v = next
	}
	visit(p, v)
}
