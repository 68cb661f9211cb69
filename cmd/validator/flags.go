package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// limitFlag reads --limit NAME=N.
type limitFlag data.Limits

func (limitFlag) String() string { return "" }
func (limitFlag) Type() string   { return "NAME=N" }

func (l limitFlag) Set(text string) error {
	name, number, _ := strings.Cut(text, "=")
	if !slices.Contains(data.LimitNames(), name) {
		return fmt.Errorf("unknown limit; %s", suggest.Hint(name, data.LimitNames()))
	}
	value, err := parseSize(number)
	if data.Limit(name) == data.Depth && value > data.MaxDepth {
		return fmt.Errorf("this limit cannot be raised past %d", data.MaxDepth)
	}
	l[data.Limit(name)] = value
	return err
}

func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64/4 {
		return 0, errors.New("write a positive number, such as 2000 or 512MiB")
	}
	return int64(size), nil
}

func addEncodingFlags(command *cobra.Command, request *reports.Request) {
	const usage = "the `encoding` of the source, or of the checked files, such as windows-1252"
	command.Flags().StringVar(&request.Encoding, "encoding", "", usage)
	command.Flags().StringVar(&request.DerivedEncoding, "derived-encoding", "", "the `encoding` of the derived file")
}

// addTableFlags adds the flags that say how the tables of one side were saved.
func addTableFlags(command *cobra.Command, prefix, table string, storage *reports.Storage) {
	flags := command.Flags()
	flags.Func(prefix+"header-row", "the `line` on which "+table+" has its header", func(text string) (err error) {
		storage.HeaderRow, err = strconv.Atoi(text)
		if err != nil || storage.HeaderRow < 1 {
			return errors.New("write the number of a line, from 1")
		}
		return nil
	})
	flags.IntVar(&storage.FooterRows, prefix+"footer-rows", 0, "how many `rows` "+table+" has below its records")
	flags.StringSliceVar(&storage.Columns, prefix+"columns", nil,
		"the `names` of the columns, if "+table+" has no header")
	flags.StringVar((*string)(&storage.Quoting), prefix+"quoting", "",
		"the `way` that "+table+" quotes cells: double, backslash or none")
	flags.StringVar(&storage.Separator, prefix+"separator", "", "the `character` that "+table+" has between cells")
	flags.StringVar(&storage.Records, prefix+"records", "",
		"the `field` in which "+table+" has its records, if it is a document")
}

// addReadingFlags adds the flags that settle what a file leaves ambiguous, and --shard.
func addReadingFlags(command *cobra.Command, request *reports.Request) {
	flags := command.Flags()
	addEncodingFlags(command, request)
	addTableFlags(command, "", "the source, or a checked table,", &request.Storage)
	addTableFlags(command, "derived-", "the derived table", &request.DerivedStorage)
	flags.StringVar(&request.Decimal, "decimal", "", "the source's decimal `mark`: . or ,")
	flags.StringVar(&request.DateFormat, "date-format", "", "the `spelling` of the source's dates, such as DD/MM/YYYY")
	flags.StringVar(&request.Zone, "zone", "", "the `zone` of times with no offset, such as UTC or Europe/Berlin")
	flags.Func("shard", "do slice `I/N` of the work, for validator merge to combine", func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		var indexErr, countErr error
		request.Shard.Index, indexErr = strconv.Atoi(index)
		request.Shard.Count, countErr = strconv.Atoi(count)
		if indexErr != nil || countErr != nil || request.Shard.Count == 0 {
			return errors.New("write I/N, with I from 1 to N")
		}
		return nil
	})
}
