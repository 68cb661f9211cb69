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
)

func mcpCommand(a *app) *cobra.Command {
	var database string
	var timeout time.Duration
	var worker bool
	j := &judging{app: a, limits: data.Limits{}}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve read-only checks to an agent over the Model Context Protocol",
		Long: `Serve read-only checks to an agent over the Model Context Protocol, on
standard input and output.

Tools: check, reconcile, gate, status, explain, check_action,
validate_result_payload and validate_ticket_state. They read only inside the
project root. They run no command, write no evidence and take no approval.`,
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
			server := mcp.NewServer(mcp.Options{
				Dir:      j.root,
				Database: database,
				Limits:   j.limits,
				Getenv:   a.getenv,
				Checks:   allChecks(),
			})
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
	flags.BoolVar(&worker, "worker", false, "answer calls in this process")
	_ = flags.MarkHidden("worker") // the flag exists
	return command
}
