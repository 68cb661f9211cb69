package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

func reconcileCommand(a *app) *cobra.Command {
	var request reports.Request
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "reconcile SOURCE DERIVED",
		Short: "Compare derived data with its source",
		Long: `Compare derived data with its source, record by record, in any order.

Two databases, workbooks or folders are compared whole: all tables, paired by name,
with keys from the catalog. A lost or an added table fails.

With no contract, columns of the same name must be equal, and a lost or an added
column fails. One table needs --key or --keyless, unless a database gives its key.

Each side is CSV, TSV, JSON, JSON Lines or YAML (also as .gz or .zst), Parquet,
book.xlsx#Sheet, app.db#table, pg:ENV_NAME#schema.table, mysql:ENV_NAME#table or
trino:ENV_NAME#catalog.schema.table.
A query may stand in for a table, and a pattern for several files.`,
		Example: `  validator reconcile mysql:OLD_DB pg:NEW_DB
  validator reconcile orders.csv orders.jsonl --contract orders.cue
  validator reconcile old.csv new.parquet --key id --mismatches diff.csv
  validator reconcile 'book.xlsx#Orders' 'pg:SHOP_DB#public.orders' --key 'Order ID=order_id' --ignore id,created_at`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			request.Source = args[:1]
			request.Derived = args[1:]
			saysHow := request.Contract != "" || request.Keyless || len(request.Key) > 0
			if !saysHow && !slices.ContainsFunc(args, j.mayHoldTables) {
				return usagef("give one of --contract FILE, --key COLUMNS and --keyless")
			}
			return j.runPlan(command.Context(), request, nil)
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Contract, "contract", "", "the contract `file` that maps the fields")
	flags.StringSliceVar(&request.Key, "key", nil, "the key `columns`, each NAME or SOURCE_NAME=DERIVED_NAME")
	flags.BoolVar(&request.Keyless, "keyless", false, "compare the rows as a multiset")
	flags.StringSliceVar(&request.Map, "map", nil, "other `columns` with two names, each SOURCE_NAME=DERIVED_NAME")
	flags.StringSliceVar(&request.Ignore, "ignore", nil,
		"`columns` of either side that are not compared; * stands for any text")
	flags.StringVar(&request.Tolerance, "tolerance", "",
		"how far apart two numbers may be, as a `decimal` such as 0.005")
	addReadingFlags(command, &request)
	j.addFlags(command, "text")
	j.addMismatchesFlag(command)
	return command
}

// mayHoldTables reports whether a location is in a database, a workbook, an archive or a folder.
func (j *judging) mayHoldTables(text string) bool {
	location := source.ParseLocation(text)
	info, err := os.Stat(j.onDisk(location.File))
	return location.HasParts() || err == nil && info.IsDir()
}
