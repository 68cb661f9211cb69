package stream

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Format reads one kind of file. It has Documents, Records or both.
type Format struct {
	Name       string
	Extensions []string
	// Files are patterns for well-known files that are in this format, whatever their extension says.
	Files []string
	// Documents is set where a file can be judged whole.
	Documents Parser
	// Records starts reading a file as a data set. Without it, records are found in the documents.
	Records func(ctx context.Context, in Input) (Stream, error)
	// HasParts is set where # after the file's name picks a sheet or table.
	HasParts bool
	// HasCells is set where null and empty text are stored alike.
	HasCells bool
	// IsBinary is set where a file is not text, and so has no encoding.
	IsBinary bool
	// Settings names those of reports.Storage that the format takes, besides format and encoding.
	Settings []string
}

// A Parser parses a whole file, given as valid UTF-8 with no byte order mark.
type Parser func(text string, limits data.Limits) ([]data.Value, error)

// An Input is an open file, as a format sees it. A format's errors need not name the file.
type Input struct {
	io.Reader        // the file's bytes, hashed as they are read
	Name      string // the file's path
	Part      string // what followed # in the location: a sheet
	Size      int64  // the stored size, a hint for buffers
	Limits    data.Limits
	Options
}

// Options says how to read a data set or document. The zero value works for a clean file.
type Options struct {
	reports.Storage

	// Side lets a hint say where a setting for this data set is written.
	Side Side
	// Wanted are the names that the contract or key uses. They find the header
	// of a table, and respell those of its columns that differ only in case or spaces.
	Wanted []string
	// Unread, if set, marks the columns of a table whose values no check reads, given those that may hold text.
	// A reader may then give null for them, and not decode them.
	Unread func(shape *data.Shape, holdsText []bool) []bool
	// Folder is the folder that the user spelt out for the whole data set. The name=value folders
	// below it are columns.
	Folder string
	// HidesValues is set where a contract redacts a field. No error may then quote the file.
	HidesValues bool
	// Redacted are the redacted columns that a table must have. A header without them may be a row of data.
	Redacted []string
	// Beside says what may stand beside the records of a document, where the setting records is not given.
	Beside Beside
	// Getenv finds a database's address. It may be nil.
	Getenv func(name string) string
	// Cache keeps a file of several tables open for the next of them. It may be nil.
	Cache *Cache
}

// Beside is a rule for the fields of a document that lie beside its records.
type Beside int

// The rules.
const (
	// BesideNothing refuses any, since nothing would judge it.
	BesideNothing Beside = iota
	// BesideRailyard passes over the fields that Railyard's artifacts describe their records with.
	BesideRailyard
	// BesideJudged allows all: the run judges the whole document, and not its records.
	BesideJudged
)

// A Side is what a data set is to the run. The zero Side is a file that is checked on its own.
type Side struct {
	Role reports.Role
	// Lookup is the name of the lookup that the data set fills, if any.
	Lookup string
}

// IsDerived reports whether the data set is a candidate output.
func (s Side) IsDerived() bool { return s.Role == reports.RoleDerived }

// Setting says how to give this side a setting of reports.Storage whose value is text, for a hint.
func (s Side) Setting(name, value string) string {
	return s.SettingSpelt(name, strconv.Quote(value), value)
}

// SettingSpelt is Setting for a value that is given as a contract spells it, and as a shell does.
func (s Side) SettingSpelt(name, inContract, inShell string) string {
	field := name + ": " + inContract + " in the contract"
	flag := strings.ReplaceAll(name, "_", "-") + " " + inShell
	switch {
	case s.Lookup != "":
		return "lookups: " + s.Lookup + ": " + field
	case s.Role == reports.RoleDerived:
		return "derived: " + field + ", or --derived-" + flag
	case s.Role == reports.RoleSource:
		return "source: " + field + ", or --" + flag
	default:
		return field + ", or --" + flag
	}
}
