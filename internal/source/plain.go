package source

import "github.com/validator/validator/checks/data"

var (
	// textFormat gives a whole file as one text, in which every line ends in LF.
	textFormat = &format{name: "text", documents: func(text string, _ data.Limits) ([]data.Value, error) {
		return []data.Value{data.NewText(withLF(text)).At(1, 1)}, nil
	}}
	// frontMatterFormat gives the YAML front matter of a Markdown file, and leaves its body unparsed.
	frontMatterFormat = &format{
		name: "front-matter",
		documents: func(text string, limits data.Limits) ([]data.Value, error) {
			fields, _, err := yamlFrontMatter(withLF(text), limits)
			return []data.Value{fields}, err
		},
	}
)
