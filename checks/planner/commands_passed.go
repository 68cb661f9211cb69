package planner

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// CommandsPassed reports a required command that the evidence does not show to have passed.
var CommandsPassed = &checks.Check{
	ID:    "all_required_commands_passed",
	Title: "every required command is recorded as passed",
	Doc: "Each of `required_commands` has an entry `{command, status}` in `validation_command_outputs` (or at " +
		"`path`), and every entry for it has the status `pass`. Commands are compared as written, without the " +
		"spaces around them, and none is run. A command with no entry fails; it is inconclusive if the list holds " +
		"entries with no `command`, such as prose. With no list, the rule is blocked.",
	Fix:  "run the command, fix what it finds, and record its real status",
	Args: []string{"required_commands", "path"},
	Run:  commandsPassed,
}

func commandsPassed(p *checks.Pass) error {
	required := p.Rule.Args.Field("required_commands")
	blank := func(command data.Value) bool { return !command.IsText() || strings.TrimSpace(command.Text()) == "" }
	if required.Kind() != data.List || required.Len() == 0 || slices.ContainsFunc(required.Items(), blank) {
		return reports.Problemf(p.Rule.At, "required_commands must list at least one command, each as text").
			WithHint(`write required_commands: ["make test"] beside the check's type`)
	}
	path := pathOr(p, "validation_command_outputs")
	outputs, err := entries(p, path)
	if err != nil {
		return err
	}
	statuses := map[string][]checks.Found{}
	// An entry in prose may be about any command, so a command with no entry is then only unproven.
	unlisted := reports.Failed
	for _, output := range outputs {
		if command := output.Value.Field("command"); blank(command) {
			unlisted = reports.OutcomeInconclusive
		} else {
			name := strings.TrimSpace(command.Text())
			statuses[name] = append(statuses[name], field(output, "status"))
		}
	}
	for _, command := range required.Items() {
		name := strings.TrimSpace(command.Text())
		if statuses[name] == nil {
			p.Report(unlisted, reports.Violation{
				Position: command.Position(p.Rule.At.Path),
				Key:      name,
				Field:    path,
				Message:  "no {command, status} entry records this command",
			})
		}
		for _, status := range statuses[name] {
			if status.Value.Text() != "pass" {
				violation := status.Violation("pass")
				violation.Key = name
				p.Fail(violation)
			}
		}
	}
	return nil
}
