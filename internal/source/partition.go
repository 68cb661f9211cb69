package source

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Hive, Spark and DuckDB leave a column out of the files of a table, and write it in the names of their folders:
// orders/region=EU/part-0.parquet. Each such folder is a column of every record below it.

// A partition is the column that one name=value folder gives.
type partition struct {
	name  string
	value data.Value
}

// nullPartition is how Hive and Spark spell null in a folder's name.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

func parsePartition(folder string) (partition, bool) {
	name, value, found := strings.Cut(folder, "=")
	if !found || name == "" {
		return partition{}, false
	}
	if value == nullPartition {
		value = ""
	}
	return partition{name: unescapeFolder(name), value: data.Scalar(data.Cell, unescapeFolder(value))}, true
}

// unescapeFolder reads escapes such as %2F. A percent sign that starts none was written as it is.
func unescapeFolder(text string) string {
	unescaped, err := url.PathUnescape(text)
	if err != nil || !utf8.ValidString(unescaped) {
		return text
	}
	return unescaped
}

// partitionsOf returns the columns in a file's path. A folder that the user spelt out for the whole
// data set only says where it is, unless the contract names its column.
// revealed is the same path with the values that a run hides.
func partitionsOf(file, revealed string, options Options) []partition {
	var partitions []partition
	walked := ""
	revealedFolders := strings.Split(path.Dir(revealed), "/")
	for i, folder := range strings.Split(path.Dir(file), "/") {
		walked += folder + "/"
		column, isColumn := parsePartition(revealedFolders[i])
		if !isColumn {
			continue
		}
		wanted := (&data.Shape{Names: options.Wanted, Columns: true}).Index(column.name)
		if wanted >= 0 {
			column.name = options.Wanted[wanted]
		} else if strings.HasPrefix(options.Folder+"/", walked) {
			continue
		}
		partitions = append(partitions, column)
	}
	return partitions
}

// HidePartitions spells the location in ref without the value of any folder whose column is redacted.
func HidePartitions(files *tree.Tree, ref tree.Ref, isRedacted func(column string) bool) string {
	location := ParseLocation(ref.Path)
	if !strings.Contains(location.File, "=") {
		return ref.Path
	}
	ref.Path = location.File
	location.File = files.Hide(ref, func(folder string) bool {
		column, isColumn := parsePartition(folder)
		return isColumn && isRedacted(column.name)
	})
	return location.String()
}

// CommonFolder returns the deepest folder that every one of a data set's locations spells out, for Options.Folder.
func CommonFolder(files *tree.Tree, ref tree.Ref, locations []string) string {
	var common []string
	for i, text := range locations {
		ref.Path = ParseLocation(text).In(files).File
		folder := path.Dir(ref.Path)
		info, err := files.Stat(ref)
		if err != nil {
			folder, _ = glob.Split(ref.Path)
		} else if info.IsDir() {
			folder = ref.Path
		}
		steps := strings.Split(folder, "/")
		if i == 0 {
			common = steps
		}
		shared := 0
		for shared < min(len(common), len(steps)) && common[shared] == steps[shared] {
			shared++
		}
		common = common[:shared]
	}
	return strings.Join(common, "/")
}

// withPartitions adds columns to every record of a stream.
func withPartitions(records stream.Stream, partitions []partition) stream.Stream {
	if len(partitions) == 0 {
		return records
	}
	return &partitionedStream{Stream: records, partitions: partitions, table: widen(records.Columns(), partitions)}
}

// A widening says where the partitions go in the records of one shape.
type widening struct {
	from, to *data.Shape
	places   []int // for each partition
}

func widen(shape *data.Shape, partitions []partition) widening {
	if shape == nil {
		return widening{}
	}
	wider := &data.Shape{Names: slices.Clone(shape.Names), Columns: shape.Columns}
	places := make([]int, len(partitions))
	for i, column := range partitions {
		places[i] = wider.Index(column.name)
		if places[i] < 0 {
			places[i] = len(wider.Names)
			wider.Names = append(wider.Names, column.name)
		}
	}
	return widening{from: shape, to: wider, places: places}
}

type partitionedStream struct {
	stream.Stream
	partitions []partition
	table      widening // zero if records name their own fields
}

func (s *partitionedStream) Columns() *data.Shape { return s.table.to }

func (s *partitionedStream) Cursor() stream.Cursor {
	return &partitionedCursor{Cursor: s.Stream.Cursor(), partitions: s.partitions, widening: s.table}
}

type partitionedCursor struct {
	stream.Cursor
	partitions []partition
	widening   widening // for the shape of the last record

	batch  []data.Record
	values []data.Value
}

func (c *partitionedCursor) Decode(emit Sink) error {
	return c.Cursor.Decode(func(batch data.Batch) error {
		c.batch = append(c.batch[:0], batch.Records()...)
		c.values = c.values[:0]
		for i := range c.batch {
			if err := c.addTo(&c.batch[i]); err != nil {
				return err
			}
		}
		return emit(data.BatchOf(c.batch))
	})
}

func (c *partitionedCursor) addTo(record *data.Record) error {
	if record.Shape == nil {
		const message = "this record is not an object, so its folder cannot be a field of it"
		return reports.Problemf(record.Position(""), message).
			WithHint("name the file by its whole path, or move it out of the name=value folder")
	}
	if record.Shape != c.widening.from {
		c.widening = widen(record.Shape, c.partitions)
	}
	start := len(c.values)
	c.values = append(c.values, record.Values...)
	c.values = append(c.values, make([]data.Value, len(c.widening.to.Names)-len(record.Values))...)
	record.Shape = c.widening.to
	record.Values = slices.Clip(c.values[start:])
	for i, column := range c.partitions {
		stored := &record.Values[c.widening.places[i]]
		if stored.Kind() == data.Absent {
			*stored = column.value
		} else if !column.agreesWith(*stored) {
			name := reports.Plain(column.name)
			const message = "this record's %q is not the one in the name of its folder"
			return reports.Problemf(record.Position(""), message, name).
				WithHint("programs differ in which of the two they read: move the record to its own folder")
		}
	}
	return nil
}

// agreesWith reports whether a file's own copy of the column says what the folder does. Writers pad numbers
// in the names of folders, as in month=03, and DuckDB writes NULL.
func (p partition) agreesWith(stored data.Value) bool {
	text := p.value.Text()
	unpadded := data.Scalar(data.Cell, cmp.Or(strings.TrimLeft(text, "0"), "0"))
	return data.Equal(p.value, stored) ||
		text != "" && data.Equal(unpadded, stored) ||
		text == "NULL" && stored.IsEmpty()
}
