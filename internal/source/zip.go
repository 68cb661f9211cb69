package source

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// isZip reports whether a file is an archive of other files. A workbook is one too, but has a format of its own.
func isZip(file string) bool { return stream.Extension(file) == ".zip" }

// An archive is an open .zip file.
type archive struct {
	private *stream.PrivateCopy
	members map[string]*zip.File
	names   []string // of the members, sorted, without folders and markers
}

// openArchive reads the list of members. The caller must Close the archive.
func openArchive(in stream.Input) (*archive, error) {
	private, err := stream.NewPrivateCopy(in)
	if err != nil {
		return nil, err
	}
	a := &archive{private: private, members: map[string]*zip.File{}}
	if err := a.list(in); err != nil {
		a.Close()
		return nil, zipFault(err)
	}
	return a, nil
}

func (a *archive) list(in stream.Input) error {
	reader, err := zip.NewReader(a.private, a.private.Size)
	if err != nil {
		return err
	}
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	if err := stream.CheckArchive(reader, in.Size, in.Limits); err != nil {
		return err
	}
	for _, member := range reader.File {
		name := path.Clean(strings.ReplaceAll(member.Name, `\`, "/"))
		if member.FileInfo().IsDir() || IsMarker(name) {
			continue
		}
		if a.members[name] != nil {
			return fmt.Errorf("it has two files named %s", name)
		}
		a.members[name] = member
	}
	a.names = slices.Sorted(maps.Keys(a.members))
	return nil
}

// Close removes the archive's copy.
func (a *archive) Close() { a.private.Remove() }

func zipFault(err error) error {
	return stream.Damaged(err, "the file is not a readable .zip archive",
		"check that it was not cut short, and that it has no password")
}

// choose returns the member that a part names, with or without its extension. With no part, there must be one table.
func (a *archive) choose(part string) (string, error) {
	if a.members[part] != nil {
		return part, nil
	}
	names := a.names
	if part == "" && len(names) > 1 {
		names = slices.DeleteFunc(slices.Clone(names), isProse)
	}
	withThatStem := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return stem(name) != part })
	if len(withThatStem) == 1 {
		return withThatStem[0], nil
	}
	at, err := stream.ChoosePart(part, "file", names)
	if err != nil {
		return "", err
	}
	return names[at], nil
}

// open returns a member as an input of its own.
func (a *archive) open(member Location, outer stream.Input) (stream.Input, error) {
	content, err := a.members[member.File].Open() // it holds nothing that needs closing
	if err != nil {
		return stream.Input{}, zipFault(err)
	}
	in := outer // Size stays that of the archive, which is what a member's expansion is measured against
	in.Reader = memberReader{content}
	in.Name = member.File
	in.Part = member.Part
	return in, nil
}

// A memberReader words the errors of a damaged member.
type memberReader struct{ io.Reader }

func (r memberReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	if err != nil && err != io.EOF { //nolint:errorlint // Read returns a bare EOF
		err = zipFault(err)
	}
	return n, err
}

// member returns the location, inside the archive, that the part of a .zip location names.
func (l Location) member() Location {
	member := Location{Format: l.Format, File: l.Part}
	member.File, member.Part = member.cutPart()
	return member
}

// openMember starts reading the table that a .zip location names.
func openMember(
	ctx context.Context,
	location Location,
	stored container,
	in stream.Input,
) (_ stream.Stream, err error) {
	stored.key.Kind = "archive"
	zipped, giveBack, err := borrow(stored, in, openArchive)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			giveBack()
		}
	}()
	member := location.member()
	member.File, err = zipped.choose(member.File)
	if err != nil {
		return nil, err
	}
	if isZip(member.File) || member.IsDatabase() {
		return nil, reports.Problemf(reports.Position{}, "an archive or database inside an archive cannot be read").
			WithHint("unpack it first")
	}
	if _, known := formatOfFile(member.File); !known && member.Format == "" && in.Format == "" {
		return nil, reports.Problemf(reports.Position{}, "the format of %s is not known", reports.Plain(member.File)).
			WithHint("put the format before the path, as in csv:" + location.String())
	}
	format, err := member.format(in.Options)
	if err != nil {
		return nil, err
	}
	in, err = zipped.open(member, in)
	if err != nil {
		return nil, err
	}
	in.Folder = "" // every name=value folder inside the archive is a column
	inner := container{key: stream.CacheKey{File: stored.key.File, Member: member.File}}
	records, err := openFile(ctx, format, inner, in, partitionsOf(in.Name, in.Name, in.Options))
	if err != nil {
		return nil, err
	}
	opened := &memberStream{Stream: records, giveBack: giveBack}
	if location.Part == "" {
		isRead := func(name string) bool { return name == member.File }
		opened.unread = slices.DeleteFunc(slices.Clone(zipped.names), isRead)
	}
	return opened, nil
}

// A memberStream keeps an archive open for as long as one of its members is read.
type memberStream struct {
	stream.Stream
	giveBack func()
	unread   []string // the other members, where the location named none
}

func (s *memberStream) Finish() (Facts, error) {
	facts, err := s.Stream.Finish()
	facts.Skipped.Files = s.unread
	return facts, err
}

func (s *memberStream) Close() {
	s.Stream.Close()
	s.giveBack()
}
