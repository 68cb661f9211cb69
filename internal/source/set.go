package source

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A Set is an open data set.
type Set struct {
	// Name is the location as reports spell it.
	Name string

	stream stream.Stream
	file   *tree.File // nil where the stream binds itself

	hidesValues bool
}

// Open opens a data set and reads as far as its header. The caller must Close it.
func Open(ctx context.Context, files *tree.Tree, ref tree.Ref, options Options) (*Set, error) {
	location, err := locate(files, ref)
	if err != nil {
		return nil, err
	}
	format, err := location.format(options)
	if err != nil {
		return nil, cmp.Or(refuseFolder(files, ref, location), err)
	}
	set := &Set{Name: location.String()}
	ref.Path = location.File
	if location.IsDatabase() {
		set.stream, err = sql.Open(ctx, location.database(files, ref), options)
		if err != nil {
			return nil, set.bind(cmp.Or(refuseStoredPointer(files, ref), err))
		}
		return set, nil
	}
	set.file, err = files.Open(ref)
	if err != nil {
		return nil, err
	}
	set.hidesValues = options.HidesValues
	in := inputOf(set.file, files, options)
	in.Part = location.Part
	partitions := partitionsOf(in.Name, files.Reveal(tree.Ref{Path: in.Name, Typed: ref.Typed}), options)
	stored := container{key: stream.CacheKey{File: ref}, file: set.file}
	if isZip(location.File) {
		set.stream, err = openZip(ctx, location, stored, in, partitions)
	} else {
		set.stream, err = openFile(ctx, format, stored, in, partitions)
	}
	if err != nil {
		return nil, set.bind(err)
	}
	return set, nil
}

// refuseFolder says why a folder is not one table. It returns nil for any other location.
func refuseFolder(files *tree.Tree, ref tree.Ref, location Location) error {
	if location.File == "" {
		return nil
	}
	ref.Path = location.File
	if info, err := files.Stat(ref); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // it is no folder
	}
	names, err := lister{files: files, ref: ref}.below()
	if err != nil {
		return err
	}
	at := reports.Position{Path: location.String()}
	stray := slices.IndexFunc(names, func(name string) bool { return !isOneTable([]string{name}) })
	if stray < 0 {
		return nil
	}
	const message = "this folder is not one table: %s is neither a part file nor in a name=value folder"
	return reports.Problemf(at, message, names[stray]).
		WithHint("name the files of the table with a pattern, such as " + shell.Quoted(location.File+"/**/*.csv"))
}

func inputOf(file *tree.File, files *tree.Tree, options Options) stream.Input {
	return stream.Input{Reader: file, Name: file.Name, Size: file.Size(), Limits: files.Limits(), Options: options}
}

const storedBufferBytes = 64 << 10

// unpack turns the stored bytes of an input into those of its format.
func unpack(in stream.Input) (stream.Input, error) {
	// Decompressors read a few bytes at a time through this buffer. A read of a whole chunk passes it by.
	stored := bufio.NewReaderSize(in.Reader, int(min(in.Size+int64(len(lfsPointerStart)), storedBufferBytes)))
	start, err := stored.Peek(len(lfsPointerStart))
	if err != nil && !errors.Is(err, io.EOF) {
		return in, err
	}
	if err := refusePointer(start); err != nil {
		return in, err
	}
	in.Reader, err = stream.Decompress(in.Name, stored, in.Size, in.Limits)
	return in, err
}

func openZip(
	ctx context.Context,
	location Location,
	stored container,
	in stream.Input,
	partitions []partition,
) (stream.Stream, error) {
	in.Unread = nil // see openFile
	in.Redacted = withoutPartitions(in.Redacted, partitions)
	records, err := openMember(ctx, location, stored, in)
	if err != nil {
		return nil, err
	}
	return withPartitions(records, partitions), nil
}

func openFile(
	ctx context.Context,
	format stream.Format,
	stored container,
	in stream.Input,
	partitions []partition,
) (stream.Stream, error) {
	in.Redacted = withoutPartitions(in.Redacted, partitions)
	if len(partitions) > 0 {
		in.Unread = nil // a file's own copy of a folder's column is compared with the folder
	}
	records, err := openStored(ctx, format, stored, in)
	if err != nil {
		return nil, err
	}
	// A reconciliation accounts for every column by itself.
	if in.Side.Role == reports.RoleArtifact {
		if err := header.CheckRepeats(records.Columns(), in.Wanted); err != nil {
			records.Close()
			return nil, err
		}
	}
	return withPartitions(withNamesGuarded(records, in.Options), partitions), nil
}

// withoutPartitions returns the columns that no folder gives.
func withoutPartitions(columns []string, partitions []partition) []string {
	return slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
		return slices.ContainsFunc(partitions, func(column partition) bool { return column.name == name })
	})
}

func openRecords(ctx context.Context, format stream.Format, in stream.Input) (stream.Stream, error) {
	if format.Records != nil {
		return format.Records(ctx, in)
	}
	text, err := in.Text()
	if err != nil {
		return nil, err
	}
	return document.Records(format.Documents, text, in)
}

// Columns returns the shape of a table, or nil if records name their own fields.
func (s *Set) Columns() *data.Shape { return s.stream.Columns() }

// Scan reads every record, on all cores and in no order, and binds the data
// set. It calls newSink once for each goroutine, before any of them starts.
// Of several errors it returns the first in the file.
func (s *Set) Scan(ctx context.Context, newSink func() Sink) (Facts, error) {
	err := decodeAll(ctx, s.stream, newSink)
	if ctx.Err() != nil {
		return Facts{}, context.Cause(ctx)
	}
	if err != nil {
		return Facts{}, s.bind(err)
	}
	facts, err := s.stream.Finish()
	return facts, s.bind(err)
}

// bind binds the file even after an error, so that a blocked report says which
// bytes blocked it. A file that changed explains any other error.
func (s *Set) bind(err error) error {
	if s.file != nil {
		if closeErr := s.file.Close(); closeErr != nil {
			return closeErr
		}
	}
	if s.hidesValues {
		err = reports.WithoutValues(err)
	}
	return reports.InFile(s.Name, err)
}

// Close releases the data set.
func (s *Set) Close() {
	s.stream.Close()
	if s.file != nil {
		s.file.Abandon()
	}
}
