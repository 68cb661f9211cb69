package document

import "github.com/validator/validator/checks/data"

// parsePlainText gives a whole file as one text, in which every line ends in LF.
func parsePlainText(text string, _ data.Limits) ([]data.Value, error) {
	return []data.Value{data.NewText(withLF(text)).At(1, 1)}, nil
}

// parseFrontMatterOnly gives the front matter of a Markdown file, and leaves its body unparsed.
func parseFrontMatterOnly(text string, limits data.Limits) ([]data.Value, error) {
	fields, _, err := usualFrontMatter(withLF(text), limits)
	return []data.Value{fields}, err
}
