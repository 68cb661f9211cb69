package contracts

import (
	"regexp"
	"slices"
	"strconv"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
)

var word = regexp.MustCompile(`[\pL\pN_-]+`)

// wordsIn returns the names in some CUE and the words of its texts, sorted.
func wordsIn(nodes ...ast.Node) (words []string) {
	for _, node := range nodes {
		ast.Walk(node, nil, func(node ast.Node) {
			switch node := node.(type) {
			case *ast.Ident:
				words = append(words, node.Name)
			case *ast.BasicLit:
				words = append(words, word.FindAllString(node.Value, -1)...)
			}
		})
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// SchemaWords returns the words of the contract's CUE schema.
func (c *Contract) SchemaWords() []string {
	if !c.Schema.Exists() {
		return nil
	}
	return wordsIn(c.Schema.Syntax())
}

// RuleWords returns the words of a computed rule's check, as it is written.
func (c *Contract) RuleWords(ruleID string) []string {
	var checks []ast.Node
	for _, file := range filesOf(c.open.BuildInstance()) {
		ast.Walk(file, func(node ast.Node) bool {
			rule, ok := node.(*ast.StructLit)
			if !ok {
				return true
			}
			if id := valuesOf(rule, "rule_id"); len(id) > 0 && spells(id[0], strconv.Quote(ruleID)) {
				checks = append(checks, valuesOf(rule, "check")...)
			}
			return true
		}, nil)
	}
	return wordsIn(checks...)
}

func filesOf(instance *build.Instance) []*ast.File {
	if instance == nil {
		return nil
	}
	files := slices.Clone(instance.Files)
	for _, imported := range instance.Imports {
		files = append(files, filesOf(imported)...)
	}
	return files
}

func valuesOf(written *ast.StructLit, name string) (values []ast.Node) {
	for _, decl := range written.Elts {
		if field, ok := decl.(*ast.Field); ok {
			if label, _, _ := ast.LabelName(field.Label); label == name {
				values = append(values, field.Value)
			}
		}
	}
	return values
}

func spells(value ast.Node, text string) bool {
	literal, ok := value.(*ast.BasicLit)
	return ok && literal.Value == text
}
