package source

import (
	"context"

	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/xlsx"
	"github.com/validator/validator/internal/tree"
)

// A container is a workbook or an archive: a file of several tables, which is opened once for all of them.
type container struct {
	key stream.CacheKey
	// file is nil for a workbook within an archive, which is bound with that archive.
	file *tree.File
}

// borrow returns a container from the cache, or opens it from in.
//
// Opening copies the file and binds it at once. So every table that is later read from that copy is of the bytes
// that the report names, and the file need not be hashed again.
func borrow[F stream.Closer](c container, in stream.Input, open func(stream.Input) (F, error)) (F, func(), error) {
	opened, giveBack, err := stream.Borrow(in.Cache, c.key, func() (opened F, err error) {
		unpacked, err := unpack(in)
		if err != nil {
			return opened, err
		}
		opened, err = open(unpacked)
		if err != nil || c.file == nil {
			return opened, err
		}
		if err := c.file.Close(); err != nil {
			opened.Close()
			return opened, err
		}
		return opened, nil
	})
	if err == nil && c.file != nil {
		c.file.Abandon()
	}
	return opened, giveBack, err
}

// openSheet starts reading the sheet that in names, of a workbook that may be open already.
func openSheet(c container, in stream.Input) (stream.Stream, error) {
	c.key.Kind = "workbook"
	book, giveBack, err := borrow(c, in, xlsx.Open)
	if err != nil {
		return nil, err
	}
	rows, err := book.Sheet(in)
	if err != nil {
		giveBack()
		return nil, err
	}
	rows.Release = giveBack
	return rows, nil
}

// openStored starts reading a file as it is stored, compressed or not.
func openStored(ctx context.Context, format stream.Format, c container, in stream.Input) (stream.Stream, error) {
	if format.Name == xlsx.Format().Name {
		return openSheet(c, in)
	}
	in, err := unpack(in)
	if err != nil {
		return nil, err
	}
	return openRecords(ctx, format, in)
}
