package main

import (
	"os"
	"os/exec"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/cmd/internal/mcp"
	"github.com/validator/validator/internal/proc"
)

func mcpCommand(a *app) *cobra.Command {
	var database string
	var timeout time.Duration
	var worker, run bool
	j := &judging{app: a, limits: data.Limits{}}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve read-only checks to an agent over the Model Context Protocol",
		Long: `Serve read-only checks to an agent over the Model Context Protocol, on
standard input and output.

Tools: check, reconcile, gate, status, explain, check_action,
validate_result_payload and validate_ticket_state. They read only inside the
project root. They write no evidence and take no approval. They run no command,
unless --run lets gate run those of the policy.`,
		Example: `  validator mcp --project-root /path/to/project`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if timeout <= 0 {
				return usagef("--timeout must be positive")
			}
			root, err := j.openRoot()
			if err != nil {
				return err
			}
			defer root.Close()
			j.limitMemory()
			options := mcp.Options{
				Dir:      j.root,
				Database: database,
				Limits:   j.limits,
				Getenv:   a.getenv,
				Checks:   allChecks(),
			}
			if run {
				options.Runner = proc.Run
			}
			server := mcp.NewServer(options)
			if !worker {
				self, err := os.Executable()
				if err != nil {
					return failure{err}
				}
				mcp.Isolate(server, func() *exec.Cmd {
					process := exec.Command(self, slices.Concat(os.Args[1:], []string{"--worker"})...)
					process.Stderr = a.stderr
					return process
				}, timeout)
			}
			err = server.Run(command.Context(), &sdk.StdioTransport{})
			interrupted := command.Context().Err() != nil
			if err != nil && !interrupted {
				return failure{err}
			}
			return nil
		},
	}
	flags := command.Flags()
	j.addRootFlag(command)
	addDatabaseFlag(command, &database)
	flags.DurationVar(&timeout, "timeout", 5*time.Minute, "how long one call may take")
	j.addLimitFlag(command)
	flags.BoolVar(&run, "run", false, "let the tool gate run the commands that policy requires")
	flags.BoolVar(&worker, "worker", false, "answer calls in this process")
	_ = flags.MarkHidden("worker") // the flag exists
	return command
}
