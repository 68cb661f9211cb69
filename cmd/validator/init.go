package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/validator/validator/cmd/internal/action"
	"github.com/validator/validator/cmd/internal/draft"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/validator"
)

func initCommand(a *app) *cobra.Command {
	var from bool
	var request reports.Request
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "init [--from SOURCE DERIVED]",
		Short: "Set up a project, or draft a mapping contract",
		Long: `Set up a project, or draft a mapping contract. It overwrites nothing.

Alone, it writes a commented validator.cue and a GitHub workflow that runs the gate.
With --from, it prints a contract drafted from the column names of two data sets,
in which what it cannot match is left unmapped and marked TODO.`,
		Example: `  validator init
  validator init --from 'book.xlsx#Orders' 'app.db#orders' --output contracts/orders.cue`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case from && len(args) == 2:
				request.Source, request.Derived = args[:1], args[1:]
				return j.draftContract(command.Context(), request)
			case from || len(args) > 0 || j.output != "":
				return usagef("write `validator init`, or `validator init --from SOURCE DERIVED`")
			}
			if err := j.writeNew(contracts.ProjectFile, []byte(draft.Project)); err != nil {
				return err
			}
			if err := j.writeNew(".github/workflows/validator.yml", []byte(action.Workflow)); err != nil {
				return err
			}
			return j.printf(
				"next: bind a contract or require a command in %s, then run `validator gate --run`\n",
				contracts.ProjectFile,
			)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&from, "from", false, "draft a contract from SOURCE and DERIVED")
	flags.StringVar(&j.output, "output", "", "write the draft to this `file`")
	addEncodingFlags(command, &request)
	j.addRootFlag(command)
	return command
}

func (j *judging) writeNew(name string, content []byte) error {
	if j.exists(name) {
		return j.printf("%s\n", render.Plain("kept "+name+": it is there already"))
	}
	if err := j.write(name, content); err != nil {
		return failure{err}
	}
	return j.printf("%s\n", render.Plain("wrote "+name))
}

func (j *judging) draftContract(ctx context.Context, request reports.Request) error {
	if j.output != "" && j.exists(j.output) {
		return usagef("%s is there already", j.output).WithHint("name another file, or remove it")
	}
	root, err := validator.OpenRootForCaller(j.root)
	if err != nil {
		return failure{err}
	}
	defer root.Close()
	source, derived, err := validator.FieldNames(ctx, request, validator.Options{Files: root, Getenv: j.getenv})
	if err != nil {
		return failure{err}
	}
	contract, err := draft.Contract(draft.Side{Path: j.inRoot(request.Source[0]), Names: source}, draft.Side{
		Path:  j.inRoot(request.Derived[0]),
		Names: derived,
	})
	switch {
	case err != nil:
		return failure{err}
	case j.output == "":
		return j.printf("%s", contract)
	default:
		return j.writeNew(j.output, contract)
	}
}
