package graph

import (
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// Cycles returns one violation for each group of ids that all lead to one
// another. It lies at the group's first link, and shows the shortest cycle through that.
func Cycles(links []Link) []reports.Violation {
	g := grouping{next: map[string][]string{}, order: map[string]int{}, group: map[string]int{}}
	for _, link := range links {
		g.next[link.From] = append(g.next[link.From], link.To)
	}
	var violations []reports.Violation
	reported := map[int]bool{}
	for _, link := range links {
		g.visit(link.From)
		if group := g.group[link.From]; group == g.group[link.To] && !reported[group] {
			reported[group] = true
			violations = append(violations, reports.Violation{
				Position: link.At,
				Field:    link.Field,
				Expected: "no cycle",
				Observed: link.From + " -> " + strings.Join(g.shortestPath(link.To, link.From), " -> "),
			})
		}
	}
	return violations
}

// A grouping finds strongly connected components by Tarjan's method.
type grouping struct {
	next  map[string][]string
	order map[string]int // when each id was first seen, from 1
	group map[string]int // the order of the first id of each finished group
	stack []string
}

// visit groups all that an id leads to, and returns the earliest order among those still ungrouped.
func (g *grouping) visit(id string) int {
	if order, seen := g.order[id]; seen {
		return order
	}
	own := len(g.order) + 1
	depth := len(g.stack)
	g.order[id] = own
	g.stack = append(g.stack, id)
	earliest := own
	for _, to := range g.next[id] {
		reached := g.visit(to)
		if g.group[to] == 0 { // it is still on the stack
			earliest = min(earliest, reached)
		}
	}
	if earliest == own {
		for _, member := range g.stack[depth:] {
			g.group[member] = own
		}
		g.stack = g.stack[:depth]
	}
	return earliest
}

// shortestPath returns the ids from one member of a group to another, both included.
func (g *grouping) shortestPath(from, to string) []string {
	previous := map[string]string{from: from}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, id := range g.next[queue[0]] {
			if _, seen := previous[id]; !seen && g.group[id] == g.group[from] {
				previous[id] = queue[0]
				queue = append(queue, id)
			}
		}
	}
	path := []string{to}
	for id := to; id != from; id = previous[id] {
		path = append(path, previous[id])
	}
	slices.Reverse(path)
	return path
}
