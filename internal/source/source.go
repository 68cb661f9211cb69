// Package source turns files and databases into positioned documents and records.
//
// It parses a Location, picks the format and binds what was read. Each format is a package below this one.
package source

import (
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// These are declared in the package stream, since every format needs them.
type (
	// Options says how to read a data set or document.
	Options = stream.Options
	// A Side is what a data set is to the run.
	Side = stream.Side
	// Facts is what is known of a data set once it has been read.
	Facts = stream.Facts
	// A Sink is fed batches of records by one goroutine.
	Sink = stream.Sink
	// A Cache keeps a file of several tables open from one table to the next.
	Cache = stream.Cache
)

// As returns the options that read a clean file in the named format, whatever its extension.
func As(format string) Options { return Options{Storage: reports.Storage{Format: format}} }
