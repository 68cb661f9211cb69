package header

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// Shape names the columns of a database, in the contract's spelling where that differs only in case or spaces.
// It refuses a repeated name, which the query can avoid.
func Shape(names []string, line int, wanted []string, limits data.Limits) (*data.Shape, error) {
	seen := map[string]int{}
	for i, name := range names {
		folded := data.FoldName(name)
		if first, repeated := seen[folded]; repeated && folded != "" {
			const message = "the column %q is repeated: columns %d and %d have the same name, letter case aside"
			return nil, reports.Problemf(reports.Position{Line: line}, message, name, first+1, i+1).
				WithHint("rename or remove one of them")
		}
		seen[folded] = i
	}
	return NumberedShape(names, line, wanted, limits)
}

// NumberedShape is Shape for a file. A column with no name is column_N, and a repeated name gets _2, _3 and so on.
func NumberedShape(written []string, line int, wanted []string, limits data.Limits) (*data.Shape, error) {
	if len(written) > limits.Of(data.Columns) {
		return nil, limits.Exceeded(data.Columns, reports.Position{Line: line}, "the table has too many columns")
	}
	names := make([]string, len(written))
	for i, name := range written {
		names[i] = cmp.Or(strings.Clone(strings.TrimSpace(name)), fmt.Sprintf("column_%d", i+1))
	}
	repeats := numberRepeats(names, wanted)
	spelling := map[string]string{}
	for _, name := range slices.Backward(wanted) {
		spelling[data.FoldName(name)] = name
	}
	for i, name := range names {
		names[i] = cmp.Or(spelling[data.FoldName(name)], name)
	}
	return &data.Shape{Names: names, Columns: true, Repeats: repeats}, nil
}

// numberRepeats makes names distinct, letter case aside. Names that differ in case are numbered by their
// spelling, the contract's first, so that each gets the same number in any order of the columns.
func numberRepeats(names, wanted []string) (repeats []data.Repeat) {
	taken := foldedSet(names)
	if len(taken) == len(names) {
		return nil
	}
	order := make([]int, len(names))
	ranks := make([]string, len(names))
	for i, name := range names {
		order[i] = i
		if !slices.Contains(wanted, name) {
			ranks[i] = name
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(ranks[a], ranks[b]) })
	lastNumber := map[string]int{}
	for _, i := range order {
		written, folded := names[i], data.FoldName(names[i])
		lastNumber[folded]++
		if lastNumber[folded] == 1 {
			continue
		}
		for taken[fmt.Sprintf("%s_%d", folded, lastNumber[folded])] {
			lastNumber[folded]++
		}
		names[i] = fmt.Sprintf("%s_%d", written, lastNumber[folded])
		repeats = append(repeats, data.Repeat{Written: written, Name: names[i]})
	}
	return repeats
}

// CheckRepeats refuses a table in which a column that the contract names is there twice, unless the contract names
// the second too. A schema or rule would judge the first alone, and other programs may read the second.
func CheckRepeats(shape *data.Shape, wanted []string) error {
	if shape == nil || shape.Repeats == nil {
		return nil
	}
	named := foldedSet(wanted)
	for _, repeat := range shape.Repeats {
		if named[data.FoldName(repeat.Written)] && !named[data.FoldName(repeat.Name)] {
			// The contract names this column, so its name is no redacted value.
			const message = "the column %q is repeated, and only one of them would be checked"
			hint := fmt.Sprintf("the other is named %s: name that in the contract too, or remove it", repeat.Name)
			return reports.Problemf(reports.Position{}, message, reports.Plain(repeat.Written)).WithHint(hint)
		}
	}
	return nil
}
