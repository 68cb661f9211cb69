package data

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// A Limit names a bound on what a run accepts. Past it, the run is blocked.
type Limit string

// The limits.
const (
	RecordBytes    Limit = "record-bytes"    // one row, line or array item
	DocumentBytes  Limit = "document-bytes"  // a file that is held in memory whole
	DocumentMemory Limit = "document-memory" // the values of such a file, once it is parsed
	Depth          Limit = "depth"           // nesting of lists and objects
	Columns        Limit = "columns"         // fields in one record
	AliasValues    Limit = "alias-values"    // values that YAML aliases expand to
	Expansion      Limit = "expansion"       // decompressed size over stored size, past the first 64 MiB
	CUESeconds     Limit = "cue-seconds"     // processor time of one evaluation of CUE
	CUEBytes       Limit = "cue-bytes"       // heap growth during one evaluation of CUE
	Memory         Limit = "memory"          // bytes that a reconciliation holds before it spills to disk
)

// MaxDepth is the most that Depth can be. The parsers of YAML and TOML stop there, and ours would in the end
// overflow the stack.
const MaxDepth = 10_000

var defaultLimits = map[Limit]int64{
	RecordBytes:    64 << 20,
	DocumentBytes:  256 << 20,
	DocumentMemory: 1 << 30,
	Depth:          1000,
	Columns:        20_000,
	AliasValues:    1_000_000,
	Expansion:      500,
	CUESeconds:     20,
	CUEBytes:       2 << 30,
	Memory:         1 << 30,
}

// Limits overrides the default limits. A nil Limits holds the defaults.
type Limits map[Limit]int64

// LimitNames lists the names of all limits.
func LimitNames() []string {
	var names []string
	for _, limit := range slices.Sorted(maps.Keys(defaultLimits)) {
		names = append(names, string(limit))
	}
	return names
}

// Of returns the value of a limit.
func (l Limits) Of(limit Limit) int {
	if value, ok := l[limit]; ok {
		return int(value)
	}
	return int(defaultLimits[limit])
}

// Exceeded returns the error for input that is past a limit. what is a clause such as "this row is too long".
func (l Limits) Exceeded(limit Limit, at reports.Position, what string) *reports.Problem {
	return reports.Problemf(
		at,
		"%s: the limit %s is %d",
		reports.Plain(strings.TrimSpace(what)),
		reports.Plain(limit),
		l.Of(limit),
	).
		WithHint(
			fmt.Sprintf("if the input is right, raise it with --limit %s=N", limit),
		)
}
