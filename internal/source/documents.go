package source

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Documents reads and binds a file, and returns its documents: at least one.
func Documents(files *tree.Tree, ref tree.Ref, options Options) ([]data.Value, error) {
	location, err := locate(files, ref)
	if err != nil {
		return nil, err
	}
	parser, err := location.parser(options)
	if err != nil {
		return nil, err
	}
	ref.Path = location.File
	content, err := files.ReadFile(ref)
	if err != nil {
		return nil, err
	}
	documents, err := parse(parser, location.File, content, options, files.Limits())
	if options.HidesValues {
		err = reports.WithoutValues(err)
	}
	return documents, reports.InFile(location.String(), err)
}

// Parse returns the documents in the content of a file: at least one. They may point into content.
func Parse(name string, content []byte, options Options, limits data.Limits) ([]data.Value, error) {
	parser, err := Location{File: name}.parser(options)
	if err != nil {
		return nil, err
	}
	documents, err := parse(parser, name, content, options, limits)
	return documents, reports.InFile(name, err)
}

// ParseOne is Parse for a file that must hold exactly one document.
func ParseOne(name string, content []byte, options Options, limits data.Limits) (data.Value, error) {
	documents, err := Parse(name, content, options, limits)
	if err != nil {
		return data.Value{}, err
	}
	if len(documents) > 1 {
		return data.Value{}, reports.Problemf(documents[1].Position(name), "a second document starts here").
			WithHint("keep one document in this file")
	}
	return documents[0], nil
}

// ParseSettings is ParseOne for a contract, schema or input file. Such a file is JSON unless its name says
// otherwise, since nothing could give it a format.
func ParseSettings(name string, content []byte, limits data.Limits) (data.Value, error) {
	if _, known := formatOfFile(name); known {
		return ParseOne(name, content, Options{}, limits)
	}
	return ParseOne(name, content, As("json"), limits)
}

func (l Location) parser(options Options) (stream.Parser, error) {
	if options.Records != "" {
		at := reports.Position{Path: l.String()}
		return nil, reports.Problemf(at, "the setting records has no effect on a document that is judged whole").
			WithHint("remove it or, to judge each record, name the file as derived: path: in the contract")
	}
	format, err := l.format(options)
	if err != nil {
		return nil, err
	}
	if format.Documents == nil {
		at := reports.Position{Path: l.String()}
		name := format.Name
		return nil, reports.Problemf(at, "the format %s holds records, and a document is needed here", name).
			WithHint("name a JSON, YAML, TOML or Markdown file")
	}
	return format.Documents, nil
}

func parse(
	parser stream.Parser,
	name string,
	stored []byte,
	options Options,
	limits data.Limits,
) ([]data.Value, error) {
	if err := refusePointer(stored); err != nil {
		return nil, err
	}
	content, err := stream.DecompressAll(name, stored, limits)
	if err != nil {
		return nil, err
	}
	text, err := stream.DecodeAll(content, options)
	if err != nil {
		return nil, err
	}
	return document.Parse(parser, text, options.Side, limits)
}
