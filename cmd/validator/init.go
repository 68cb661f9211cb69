package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/validator/validator/cmd/internal/draft"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// initFlags are the flags that choose what init does.
type initFlags struct {
	from                  bool
	agent, ticket, result string
	base                  string
	// request holds how the data sets of --from are read.
	request reports.Request
}

func initCommand(a *app) *cobra.Command {
	var given initFlags
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "init [--agent NAME | --ticket ID | --result ID | --from SOURCE DERIVED]",
		Short: "Set up a project or an agent, or draft a ticket, result or contract",
		Long: `Set up a project or an agent, or draft a ticket, result or contract.
It overwrites nothing.

Alone, it finds the project's tests, writes a validator.cue that requires them and
a GitHub workflow that runs the gate, and has git ignore what the tests leave.
With --from, it prints a contract drafted from the tables and columns of two sides,
in which what it cannot match is left unmapped and marked TODO.`,
		Example: `  validator init
  validator init --agent claude
  validator init --result DOMAIN-007 --output docs/domain/outbox/DOMAIN-007.result.json
  validator init --from 'book.xlsx#Orders' 'app.db#orders' --output contracts/orders.cue`,
		RunE: func(command *cobra.Command, args []string) error { return j.runInit(command, given, args) },
	}
	flags := command.Flags()
	flags.StringVar(&given.agent, "agent", "",
		"have the coding agent `NAME` run the gate before it stops: "+strings.Join(agentNames(), ", "))
	flags.StringVar(&given.ticket, "ticket", "", "draft a ticket with this `ID`")
	flags.StringVar(&given.result, "result", "", "draft the result of the ticket with this `ID`")
	flags.BoolVar(&given.from, "from", false, "draft a contract from SOURCE and DERIVED")
	command.MarkFlagsMutuallyExclusive("agent", "ticket", "result", "from")
	flags.StringVar(&j.output, "output", "", "write the draft to this `file`")
	addBaseFlag(command, &given.base)
	addEncodingFlags(command, &given.request)
	addTableFlags(command, "", "the source", &given.request.Storage)
	addTableFlags(command, "derived-", "the derived table", &given.request.DerivedStorage)
	j.addRootFlag(command)
	return command
}

func (j *judging) runInit(command *cobra.Command, given initFlags, args []string) error {
	if err := refuseInitFlags(command, given); err != nil {
		return err
	}
	ctx := command.Context()
	switch {
	case given.from && len(args) == 2:
		given.request.Source = args[:1]
		given.request.Derived = args[1:]
		return j.draftContract(ctx, given.request)
	case given.from || len(args) > 0:
		return usagef("write `validator init`, or `validator init --from SOURCE DERIVED`")
	case given.agent != "":
		return j.setUpAgent(given.agent)
	case given.ticket != "":
		return j.draftTicket(given.ticket)
	case given.result != "":
		return j.draftResult(ctx, given.result, given.base)
	default:
		return j.setUpProject(ctx)
	}
}

// refuseInitFlags refuses the flags that belong to another of init's jobs.
func refuseInitFlags(command *cobra.Command, given initFlags) (err error) {
	isDraft := given.from || given.ticket != "" || given.result != ""
	command.Flags().Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "agent", "ticket", "result", "from", "project-root":
		case "output":
			if !isDraft {
				err = usagef("--output needs --ticket, --result or --from")
			}
		case "base":
			if given.result == "" {
				err = usagef("--base needs --result")
			}
		default:
			if !given.from {
				err = usagef("--%s needs --from", flag.Name)
			}
		}
	})
	return err
}

func (j *judging) writeNew(name string, content []byte) error {
	if j.exists(name) {
		return j.say("kept " + name + ": it is there already")
	}
	if err := j.write(name, content); err != nil {
		return failure{err}
	}
	return j.say("wrote " + name)
}

func (j *judging) draftContract(ctx context.Context, request reports.Request) error {
	if err := cmp.Or(request.Storage.Check(), request.DerivedStorage.Check()); err != nil {
		return err
	}
	if j.output != "" && j.exists(j.output) {
		return usagef("%s is there already", j.output).WithHint("name another file, or remove it")
	}
	root, err := validator.OpenRootForCaller(j.root)
	if err != nil {
		return failure{err}
	}
	defer root.Close()
	contract, err := j.draftFrom(ctx, request, validator.Options{Files: root, Getenv: j.getenv})
	switch {
	case err != nil:
		return failure{err}
	case j.output == "":
		return j.printf("%s", contract)
	default:
		return j.writeNew(j.output, contract)
	}
}

// draftFrom drafts a contract for all the tables of two sides or, if they are single tables, for their fields.
func (j *judging) draftFrom(ctx context.Context, request reports.Request, options validator.Options) ([]byte, error) {
	source := draft.Side{Path: j.inRoot(request.Source[0]), Storage: request.Storage}
	source.Storage.Encoding = request.Encoding
	derived := draft.Side{Path: j.inRoot(request.Derived[0]), Storage: request.DerivedStorage}
	derived.Storage.Encoding = request.DerivedEncoding
	survey, err := validator.SurveyTables(ctx, request, options)
	if err != nil {
		return nil, err
	}
	if survey != nil && !survey.IsOneTable() {
		if len(request.Storage.Given())+len(request.DerivedStorage.Given()) > 0 {
			const message = "flags such as --header-row describe one table, and these are several"
			return nil, reports.Problemf(reports.Position{}, message).
				WithHint("draft the contract without them, and write each setting under its table")
		}
		return draft.Migration(source.Path, derived.Path, survey)
	}
	source.Names, derived.Names, err = validator.FieldNames(ctx, request, options)
	if err != nil {
		return nil, err
	}
	return draft.Contract(source, derived)
}
