package contracts

import (
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A FileKind says what a file is to a run.
type FileKind int

// The kinds of file.
const (
	OtherFile FileKind = iota // data or prose
	ContractFile
	InputFile
)

// Classify says whether a file is meant as a contract or an input. One that is missing or broken counts as a
// contract, so that loading it blocks the run and says why.
func (l *Loader) Classify(name string) FileKind {
	extension := strings.ToLower(path.Ext(name))
	if strings.HasPrefix(name, BuiltinPrefix) || extension == ".cue" {
		return ContractFile
	}
	if !slices.Contains([]string{".json", ".jsonc", ".yaml", ".yml", ".toml"}, extension) {
		return OtherFile
	}
	file, err := l.load(name, reports.RoleContract)
	switch {
	case err != nil:
		return ContractFile
	case file.document.Field("artifacts").Kind() != data.Absent:
		return InputFile
	case file.document.Kind() == data.Object && l.meantAsContract(file, name):
		return ContractFile
	default:
		return OtherFile
	}
}

// meantAsContract reports whether a document asks for a check or, since it may be
// a contract with a mistake in it, whether most of its fields are those of a contract.
func (l *Loader) meantAsContract(file loaded, name string) bool {
	contract, _ := l.contractOf(file, name) // loading it as a contract will give the error
	if contract != nil && (contract.HasCheck() || contract.ID != "") {
		return true
	}
	definition, err := l.Definition("#Contract")
	if err != nil {
		return true
	}
	names := file.document.Names()
	known := 0
	for _, field := range names {
		if definition.LookupPath(cue.MakePath(cue.Str(field).Optional())).Exists() {
			known++
		}
	}
	return known > 0 && known*2 >= len(names)
}
