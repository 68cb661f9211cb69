package engine

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// found is what some locations stand for.
type found struct {
	artifacts []Artifact
	// passedOver lists the files in a folder that can hold no data, such as pictures.
	passedOver []string
}

// find returns an artifact like the given one for each file that the locations name, once.
func (p *Plan) find(locations []string, like Artifact, c *contracts.Contract) (found, error) {
	like.Kind = cmp.Or(like.Kind, string(like.Role))
	like.redaction = redactionOf(c, like.Role)
	hide := p.folderHider(c, like)
	locations = p.hideLocations(locations, hide)
	like.folder = source.CommonFolder(p.env.files, like.ref(), locations)
	mayBeEmpty := c.AllowEmpty && like.Role == reports.RoleArtifact
	var result found
	var problems []error
	seen := map[string]bool{}
	for _, location := range locations {
		names, passedOver, err := p.expand(p.name(location), like, c)
		if len(names) == 0 && err == nil && !mayBeEmpty {
			err = reports.Problemf(reports.Position{Path: location}, "no file matches").
				WithHint("check the pattern: it starts at the project root, and ** crosses folders")
		}
		problems = append(problems, err)
		result.passedOver = append(result.passedOver, passedOver...)
		result.artifacts = slices.Grow(result.artifacts, len(names))
		for _, name := range names {
			name = hide(name)
			if !seen[name] {
				seen[name] = true
				like.Path = name
				result.artifacts = append(result.artifacts, like)
			}
		}
	}
	return result, errors.Join(problems...)
}

// expand returns the files that one location stands for.
// One that does not exist is returned as it is, and blocks the run when it is read.
func (p *Plan) expand(text string, like Artifact, c *contracts.Contract) (names, passedOver []string, err error) {
	location := source.ParseLocation(text)
	if location.File == "" {
		return []string{text}, nil, nil
	}
	ref := tree.Ref{Path: location.File, Typed: like.origin == byCaller}
	info, err := p.env.files.Stat(ref)
	isFolder := err == nil && info.IsDir() && location.Part == ""
	switch {
	case err != nil && glob.IsPattern(location.File):
		names, err = p.env.files.Glob(ref)
	case isFolder && like.Role == reports.RoleArtifact:
		like.Format = cmp.Or(like.Format, location.Format)
		names, passedOver, err = p.expandFolder(ref, like, c)
	case isFolder:
		names, err = source.FilesOfTable(p.env.files, ref)
		if names == nil && err == nil {
			return []string{text}, nil, nil
		}
	default:
		return []string{text}, nil, nil
	}
	for i, name := range names {
		location.File = name
		names[i] = location.String()
	}
	return names, passedOver, err
}

// expandFolder returns the files in a folder that are to be judged. A file of
// an unknown format may hold data that the user expects to be judged, so it is an error.
func (p *Plan) expandFolder(
	folder tree.Ref,
	like Artifact,
	c *contracts.Contract,
) (names, passedOver []string, err error) {
	all, err := p.env.files.Below(folder, "**")
	var unknown []string
	for _, name := range all {
		switch {
		case name == c.Path:
		case source.ParseLocation(name).IsKnown():
			names = append(names, name)
		case holdsNoData(name), source.IsMarker(name):
			passedOver = append(passedOver, name)
		case like.Format != "":
			names = append(names, name)
		default:
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		example := path.Join(folder.Path, "**", "*"+path.Ext(cmp.Or(append(names, ".json")...)))
		err = reports.Problemf(reports.Position{Path: folder.Path},
			"the folder holds files of no known format, which would go unjudged: %s", reports.Some(unknown)).
			WithHint("name the files to judge with a pattern, such as '" + example + "', or give the contract a format")
	}
	return names, passedOver, err
}

// withoutData lists the extensions of pictures, sound, film, fonts, programs and contracts.
var withoutData = strings.Fields(
	".png .jpg .jpeg .gif .svg .webp .avif .ico .mp3 .mp4 .mov .webm .woff .woff2 .ttf .otf .bin .exe .pyc .cue")

// holdsNoData reports whether a file is one that no contract could be meant for. That includes .gitkeep and the like.
func holdsNoData(name string) bool {
	return strings.HasPrefix(path.Base(name), ".") || slices.Contains(withoutData, strings.ToLower(path.Ext(name)))
}
