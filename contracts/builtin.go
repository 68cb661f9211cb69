package contracts

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed */*.cue
var embedded embed.FS

const (
	// BuiltinPrefix starts the name of a built-in contract, and of every embedded file in a report.
	BuiltinPrefix = "builtin:"
	// ImportPrefix starts the import path of each embedded CUE package, such as core and railyard.
	ImportPrefix = "github.com/validator/validator/contracts/"
)

// Builtins lists the names of the built-in contracts, without BuiltinPrefix.
func Builtins() []string {
	files, _ := fs.Glob(embedded, "builtin/*.cue") // the pattern is well formed
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".cue")
	}
	return files
}
