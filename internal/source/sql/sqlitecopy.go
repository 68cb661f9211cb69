package sql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"

	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// OpenSQLite opens a private, read-only copy of a SQLite file, and binds the
// bytes of the file and of its write-ahead log. Closing the database removes the copy.
func OpenSQLite(ctx context.Context, files *tree.Tree, ref tree.Ref) (*sql.DB, error) {
	private, err := copySQLite(ctx, files, ref, bindsBytes)
	if err != nil {
		return nil, reports.InFile(files.Name(ref.Path), err)
	}
	db := sql.OpenDB(private)
	if _, err := sqliteNames(ctx, db); err != nil {
		_ = db.Close()
		return nil, reports.InFile(files.Name(ref.Path), err)
	}
	return db, nil
}

// A sqliteCopy is a temporary folder that holds a database, and a connector to it.
type sqliteCopy struct{ folder string }

func (c *sqliteCopy) path() string { return filepath.Join(c.folder, "copy.db") }

// A binding says what a report binds of a database file.
type binding int

const (
	bindsBytes binding = iota
	bindsRows
)

// copySQLite copies a database and its write-ahead log. It opens both before it
// reads either, and checks afterwards that neither has changed, so the copy is of one moment.
func copySQLite(ctx context.Context, files *tree.Tree, ref tree.Ref, binds binding) (*sqliteCopy, error) {
	if files.IsLink(ref) {
		const link = "this is a link, and the newest rows of a database may lie in a -wal file beside its target"
		return nil, problemf(link).WithHint("name the database file itself")
	}
	main, err := files.Open(ref)
	if err != nil {
		return nil, err
	}
	defer main.Abandon()
	if main.Size() == 0 {
		return nil, stream.ErrEmpty()
	}
	stored := []*tree.File{main}
	log, err := files.Open(beside(ref, "-wal"))
	if err == nil {
		defer log.Abandon()
		if log.Size() > 0 {
			stored = append(stored, log)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := checkJournal(files, beside(ref, "-journal")); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", stream.TemporaryPattern)
	if err != nil {
		return nil, stream.CopyFault(err)
	}
	private := &sqliteCopy{folder}
	// An interrupted run may end without waiting for a long copy.
	stopWatching := context.AfterFunc(ctx, func() { _ = private.Close() })
	defer stopWatching()
	if err := private.fill(stored, binds); err != nil {
		_ = private.Close()
		return nil, stream.CopyFault(err)
	}
	return private, nil
}

// fill copies a database, which comes first, and the files that lie beside it.
func (c *sqliteCopy) fill(stored []*tree.File, binds binding) error {
	for _, file := range stored {
		suffix := strings.TrimPrefix(file.Name, stored[0].Name)
		if err := copyTo(c.path()+suffix, file, binds); err != nil {
			return err
		}
	}
	for _, file := range stored {
		if err := file.Close(); err != nil {
			return err
		}
	}
	return nil
}

func beside(ref tree.Ref, suffix string) tree.Ref {
	ref.Path += suffix
	return ref
}

// checkJournal refuses a database that may hold half of a transaction. A journal
// is not replayed, even on a copy, since it can name other files for SQLite to delete.
func checkJournal(files *tree.Tree, ref tree.Ref) error {
	journal, err := files.Open(ref)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer journal.Abandon()
	var first [1]byte // zero until the database itself is written to, and again after the commit
	_, err = journal.Read(first[:])
	if first[0] == 0 && (err == nil || errors.Is(err, io.EOF)) {
		return nil
	}
	return problemf("a write to the database is in progress, or was interrupted: %s is there", journal.Name).
		WithHint("wait for the writer, or run any query with sqlite3 to roll the write back")
}

func copyTo(path string, from *tree.File, binds binding) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if binds == bindsRows {
		err = from.CopyUnbound(file)
	} else {
		_, err = io.Copy(file, from)
	}
	return errors.Join(err, file.Close())
}

// Connect implements driver.Connector. With _dqs off, a misspelt "column" is an error and not a string.
func (c *sqliteCopy) Connect(context.Context) (driver.Conn, error) {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(c.path()), "/")
	address := url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_dqs=0&_defensive=1&_pragma=query_only(1)"}
	conn, err := c.Driver().Open(address.String())
	if err != nil {
		return nil, err
	}
	if err := conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(authorize); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// Driver implements driver.Connector.
func (*sqliteCopy) Driver() driver.Driver { return &sqlite.Driver{} }

// Close removes the copy. sql.DB calls it.
func (c *sqliteCopy) Close() error { return os.RemoveAll(c.folder) }

var harmlessPragmas = []string{
	"data_version",
	"table_info",
	"table_xinfo",
	"table_list",
	"index_list",
	"index_info",
	"foreign_key_list",
}

// authorize denies what a read-only connection could still do: open another file, or change its own settings.
func authorize(action sqlite.AuthorizerActionCode, subject, _, _, _ string) sqlite.AuthorizerReturnCode {
	if action == sqlite.AuthAttach ||
		action == sqlite.AuthPragma && !slices.Contains(harmlessPragmas, strings.ToLower(subject)) {
		return sqlite.AuthorizerDeny
	}
	return sqlite.AuthorizerOK
}
