package sql

// This file calls SQLite's C interface, which modernc.org/sqlite has translated to Go. The driver on top of
// it takes several locks and an allocation for each value, which cost more than SQLite's own work.

import (
	"io"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/typed"
)

// A directConn is a read-only connection with no authorizer. It must run only statements that this package
// writes, on plain tables: never a user's query, a view or a virtual table.
type directConn struct {
	// mutex is held during each call, since SQLite's own locks are off.
	mutex  sync.Mutex
	thread *libc.TLS
	handle uintptr
}

func openDirect(path string) (*directConn, error) {
	c := &directConn{thread: libc.NewTLS()}
	var err error
	c.handle, err = c.create(path, func(path, result uintptr) int32 {
		const flags = sqlite3.SQLITE_OPEN_READONLY | sqlite3.SQLITE_OPEN_NOMUTEX
		return sqlite3.Xsqlite3_open_v2(c.thread, path, result, flags, 0)
	})
	if err == nil {
		// Reading opens all the files that will be needed, and the transaction spares each range a file lock.
		_, err = c.create("BEGIN; SELECT count(*) FROM sqlite_schema", func(statements, _ uintptr) int32 {
			return sqlite3.Xsqlite3_exec(c.thread, c.handle, statements, 0, 0, 0)
		})
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// create calls a function that takes a C string and the address of a pointer, and returns that pointer.
func (c *directConn) create(text string, call func(text, result uintptr) int32) (uintptr, error) {
	const pointerBytes = int(unsafe.Sizeof(uintptr(0)))
	c.mutex.Lock()
	defer c.mutex.Unlock()
	copied, err := libc.CString(text)
	if err != nil {
		return 0, err
	}
	defer libc.Xfree(c.thread, copied)
	address := c.thread.Alloc(pointerBytes)
	defer c.thread.Free(pointerBytes)
	result := (*uintptr)(unsafe.Pointer(&libc.GoBytes(address, pointerBytes)[0]))
	*result = 0
	code := call(copied, address)
	return *result, faultUnlessOK(code)
}

func faultUnlessOK(code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	return sqliteCodeFault(int(code))
}

// close may be called more than once.
func (c *directConn) close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.thread != nil {
		sqlite3.Xsqlite3_close_v2(c.thread, c.handle)
		c.thread.Close()
		c.thread = nil
	}
}

// A directStatement gives the columns of a table, and after them perhaps the rowid.
type directStatement struct {
	typed.Speller
	conn     *directConn
	handle   uintptr
	columns  []string
	hasRowid bool
}

func (c *directConn) prepare(statement string, columns []string) (*directStatement, error) {
	handle, err := c.create(statement, func(statement, result uintptr) int32 {
		return sqlite3.Xsqlite3_prepare_v2(c.thread, c.handle, statement, -1, result, 0)
	})
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	hasRowid := int(sqlite3.Xsqlite3_column_count(c.thread, handle)) > len(columns)
	return &directStatement{conn: c, handle: handle, columns: columns, hasRowid: hasRowid}, nil
}

// restart has the statement run again, with new values for its parameters.
func (s *directStatement) restart(parameters ...int64) error {
	s.conn.mutex.Lock()
	defer s.conn.mutex.Unlock()
	sqlite3.Xsqlite3_reset(s.conn.thread, s.handle) // its result repeats that of the last step
	for i, parameter := range parameters {
		code := sqlite3.Xsqlite3_bind_int64(s.conn.thread, s.handle, int32(i+1), parameter)
		if err := faultUnlessOK(code); err != nil {
			return err
		}
	}
	return nil
}

// step fills in the next row and returns its rowid, if the statement gives that. At the end it returns io.EOF.
func (s *directStatement) step(row []data.Value) (int64, error) {
	s.conn.mutex.Lock()
	defer s.conn.mutex.Unlock()
	thread := s.conn.thread
	code := sqlite3.Xsqlite3_step(thread, s.handle)
	if code == sqlite3.SQLITE_DONE {
		return 0, io.EOF
	}
	if code != sqlite3.SQLITE_ROW {
		return 0, sqliteCodeFault(int(code))
	}
	// The cells of a row are one array. To ask for each by its number takes a tenth of the time of a scan.
	cells := sqlite3.Xsqlite3_column_value(thread, s.handle, 0)
	for i := range row {
		cell := cells + uintptr(i)*unsafe.Sizeof(sqlite3.TMem{})
		switch sqlite3.Xsqlite3_value_type(thread, cell) {
		case sqlite3.SQLITE_INTEGER:
			row[i] = s.Integer(sqlite3.Xsqlite3_value_int64(thread, cell))
		case sqlite3.SQLITE_FLOAT:
			row[i] = s.Float(sqlite3.Xsqlite3_value_double(thread, cell), 64)
		case sqlite3.SQLITE_BLOB:
			start := sqlite3.Xsqlite3_value_blob(thread, cell)
			row[i] = s.Binary(libc.GoBytes(start, int(sqlite3.Xsqlite3_value_bytes(thread, cell))))
		case sqlite3.SQLITE_TEXT:
			start := sqlite3.Xsqlite3_value_text(thread, cell)
			if start == 0 {
				return 0, sqliteCodeFault(sqlite3.SQLITE_NOMEM)
			}
			text := libc.GoBytes(start, int(sqlite3.Xsqlite3_value_bytes(thread, cell)))
			var err error
			row[i], err = s.Text(text)
			if err != nil {
				return 0, typed.ErrInColumn(s.columns[i], 0, err)
			}
		default:
			row[i] = data.NewNull()
		}
	}
	if !s.hasRowid {
		return 0, nil
	}
	return sqlite3.Xsqlite3_column_int64(thread, s.handle, int32(len(row))), nil
}

func (s *directStatement) close() {
	s.conn.mutex.Lock()
	defer s.conn.mutex.Unlock()
	if s.conn.thread != nil {
		sqlite3.Xsqlite3_finalize(s.conn.thread, s.handle)
	}
	s.handle = 0
}
