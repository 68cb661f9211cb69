package action

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// inputs are those of action.yml.
type inputs struct {
	// check is nil when the gate is to run.
	check                 *reports.Request
	tickets               []string
	record, base          string
	run, advisory, upload bool
	// folder is the project root from the workspace, with slashes; dir is where that lies.
	folder, dir string
	token       string
}

// readInputs reads the variables that action.yml sets. What it returns beside an error is safe to deliver a
// report with.
func readInputs(getenv func(string) string) (inputs, error) {
	input := func(name string) string {
		return strings.TrimSpace(getenv("VALIDATOR_ACTION_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))))
	}
	var problems []error
	boolean := func(name string, unset bool) bool {
		value := strings.ToLower(input(name))
		if value != "" && value != "true" && value != "false" {
			problem := problemf("the input %s is %q", name, input(name))
			problems = append(problems, problem.WithHint("write true or false"))
		}
		return value == "true" || value == "" && unset
	}
	in := inputs{
		tickets:  strings.Fields(strings.ReplaceAll(input("ticket"), ",", " ")),
		record:   input("record"),
		base:     input("base"),
		token:    input("token"),
		run:      boolean("run", true),
		advisory: boolean("advisory", false),
		upload:   boolean("upload", true),
	}
	if input("input")+input("contract")+input("paths") != "" {
		in.check = &reports.Request{Input: input("input"), Contract: input("contract")}
		for line := range strings.Lines(input("paths")) {
			line = strings.TrimSpace(line)
			if line != "" {
				in.check.Paths = append(in.check.Paths, line)
			}
		}
	}
	problems = append(problems, in.conflict(), in.locate(getenv("GITHUB_WORKSPACE"), input("working-directory")))
	return in, errors.Join(problems...)
}

// conflict refuses inputs of which one would have to be ignored.
func (in *inputs) conflict() error {
	switch {
	case in.check != nil && (len(in.tickets) > 0 || in.record != "" || in.base != ""):
		problem := problemf("the inputs ticket, record and base are for the gate, " +
			"and input, contract and paths run a check in its place")
		return problem.WithHint("use the action twice, once for each")
	case in.check != nil:
		return validator.ValidateRequest(*in.check)
	case in.record != "" && len(in.tickets) != 1:
		problem := problemf("the input record needs exactly one ticket")
		return problem.WithHint("set the input ticket to the id that the record is for")
	case in.record != "" && !filepath.IsLocal(in.record):
		problem := problemf("the record %s lies outside the project", in.record)
		return problem.WithHint("give its path from working-directory")
	}
	return nil
}

// locate finds the project root. It follows no link, by which a change could put another project in its place.
func (in *inputs) locate(workspace, folder string) error {
	if relative, err := filepath.Rel(workspace, folder); err == nil && filepath.IsAbs(folder) {
		folder = relative
	}
	folder = filepath.Clean(cmp.Or(folder, "."))
	if !filepath.IsLocal(folder) {
		problem := problemf("the working-directory %s lies outside the workspace", folder)
		return problem.WithHint("give its path from the workspace")
	}
	for name := folder; name != "."; name = filepath.Dir(name) {
		if info, err := os.Lstat(filepath.Join(workspace, name)); err != nil || !info.IsDir() {
			problem := problemf("the working-directory %s is missing, or is a file or a link", filepath.ToSlash(name))
			return problem.WithHint("run actions/checkout first, and name a folder")
		}
	}
	in.folder = filepath.ToSlash(folder)
	in.dir = filepath.Join(workspace, folder)
	return nil
}

func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}
