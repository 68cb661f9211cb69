package document

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
)

// standardTags gives what each tag of YAML's own is read as.
var standardTags = map[string]data.Kind{
	"!!str": data.Text, "!!timestamp": data.Text, "!!binary": data.Text, "!!merge": data.Text,
	"!!null": data.Null, "!!bool": data.Bool, "!!int": data.Number, "!!float": data.Number,
	"!!seq": data.List, "!!omap": data.List, "!!pairs": data.List,
	"!!map": data.Object, "!!set": data.Object,
}

// ownTag returns a tag that a file has put on a node and YAML does not define, or "".
func ownTag(node *yaml.Node) string {
	if _, isStandard := standardTags[node.Tag]; isStandard || node.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	if !strings.HasPrefix(node.Tag, "!") {
		return "!<" + node.Tag + ">"
	}
	return node.Tag
}

var (
	yamlNumber = lazyregexp.New(`^(?:[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0o[0-7]+|0x[0-9a-fA-F]+|` +
		`[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)
	// zeroPadded is 15 to one version of YAML, 17 to the next and a code to its author, so it stays text.
	zeroPadded = lazyregexp.New(`^[-+]?0\d`)
)

// yamlScalar types a scalar by the core schema of YAML 1.2. Under a tag of the file's own it is text.
func yamlScalar(node *yaml.Node, text string, at reports.Position) (value data.Value, err error) {
	tagged := node.Style&yaml.TaggedStyle != 0
	if node.Style != 0 && standardTags[node.Tag] == data.Text || node.Tag == "!" || ownTag(node) != "" {
		return data.NewText(text), nil
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		value = data.NewNull()
	case "true", "True", "TRUE":
		value = data.NewBool(true)
	case "false", "False", "FALSE":
		value = data.NewBool(false)
	default:
		value = data.NewText(text)
		mayBeNumber := text[0] <= '9' // as are the signs and the point
		if mayBeNumber && yamlNumber().MatchString(text) && (tagged || !zeroPadded().MatchString(text)) {
			value, err = respell(text, at)
		}
	}
	if err == nil && tagged && value.Kind() != standardTags[node.Tag] {
		err = errWrongTag(node, at)
	}
	return value, err
}

func errWrongTag(node *yaml.Node, at reports.Position) error {
	return reports.Problemf(at, "this value is not what its tag %s says", node.Tag).WithHint("correct one of them")
}
