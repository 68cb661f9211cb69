package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func checkCommand(a *app) *cobra.Command {
	var request reports.Request
	var base string
	j := &judging{app: a}
	builtins := contracts.BuiltinPrefix + strings.Join(contracts.Builtins(), ", "+contracts.BuiltinPrefix)
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Apply contracts to files, or to the whole project",
		Long: `Apply contracts to files, or to the whole project.

With no argument it runs what validator.cue binds, and the contracts of each
workflow that it finds. With paths and no contract, it runs those that judge them.

Built-in contracts: ` + builtins + ".",
		Example: `  validator check
  validator check --contract adr.cue docs/adr
  validator check --schema config.schema.json config/
  validator check --contract builtin:result out/DOMAIN-007.result.json
  validator check --base origin/main`,
		RunE: func(command *cobra.Command, paths []string) error {
			request.Paths = paths
			if base == "" {
				return j.runPlan(command.Context(), request, nil)
			}
			return j.runPlan(command.Context(), request, func(options *validator.Options) (func(), error) {
				return withBase(command.Context(), options, j.root, base)
			})
		},
	}
	addRequestFlags(command, &request)
	command.Flags().StringVar(&base, "base", "", "let the faults of files stand that this git `ref` had too")
	j.addFlags(command, "text")
	j.addMismatchesFlag(command)
	return command
}

// addRequestFlags adds the flags that say what to check.
func addRequestFlags(command *cobra.Command, request *reports.Request) {
	flags := command.Flags()
	flags.StringVar(&request.Contract, "contract", "", "a contract `file`, or builtin:NAME")
	flags.StringVar(&request.Schema, "schema", "", "a JSON Schema `file`, in place of a contract")
	flags.Func(
		"schema-ref",
		"read the schemas at an address from a local folder: `URL=FOLDER`",
		func(text string) error {
			address, folder, _ := strings.Cut(text, "=")
			if address == "" || folder == "" || request.SchemaRefs[address] != "" {
				return errors.New("write URL=FOLDER, once for each address")
			}
			if request.SchemaRefs == nil {
				request.SchemaRefs = map[string]string{}
			}
			request.SchemaRefs[address] = folder
			return nil
		},
	)
	flags.StringVar(&request.Input, "input", "", "a Railyard validator input `file`")
	workflows := strings.Join(validator.Workflows(), ", ")
	flags.StringVar(&request.Workflow, "workflow", "", "check only the state of this `workflow`: "+workflows)
	addReadingFlags(command, request)
}

func withBase(ctx context.Context, options *validator.Options, root, ref string) (release func(), err error) {
	base, err := validator.OpenBase(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	options.Base = base
	options.History = validator.OpenHistory(ctx, root, ref)
	return func() { _ = base.Close() }, nil // it was only read
}
