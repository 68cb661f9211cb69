package schema_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator draws schemas and data from few names and values, so that much of the data passes.
type generator struct {
	*rand.Rand
	// shallow schemas have no struct in a field, and they alone have bounds: CUE may overflow its stack where
	// the two meet.
	shallow bool
}

func newGenerator(seed uint64) generator {
	return generator{rand.New(rand.NewPCG(seed, 1)), seed%4 == 0}
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) repeat(most int, each func() string) (parts []string) {
	for range g.IntN(most + 1) {
		parts = append(parts, each())
	}
	return parts
}

var scalars = []string{
	`null`, `true`, `false`, `0`, `1`, `2`, `-1`, `1.0`, `1.5`, `1e1`, `300`, `""`, `"a"`, `"ab"`, `"1"`, `"é"`,
	`"2024-02-29"`, `100000000000000000000000000000000000000001`,
}

func (g generator) data(depth int) string {
	switch roll := g.IntN(10); {
	case depth == 0 || roll < 3:
		return g.pick(`1`, `"a"`, g.pick(scalars...), g.pick(scalars...))
	case roll == 3:
		return "[" + strings.Join(g.repeat(2, func() string { return g.data(depth - 1) }), ",") + "]"
	}
	var fields []string
	for _, name := range []string{"a", "b", "c", "x_1"} {
		if g.IntN(2+len(name)) < 1 || name == "a" && g.IntN(3) == 0 {
			fields = append(fields, fmt.Sprintf("%q:%s", name, g.data(g.IntN(depth))))
		}
	}
	return "{" + strings.Join(fields, ",") + "}"
}

// contract returns CUE whose definitions refer only to those before them.
func (g generator) contract() string {
	var text strings.Builder
	var names []string
	for _, name := range []string{"#A", "Open", "#B", "schema"} {
		for range 1 + g.IntN(8)/7 {
			fmt.Fprintf(&text, "%s: %s\n", name, g.composite(2, names))
		}
		names = append(names, name)
	}
	source := text.String()
	for _, pkg := range []string{"strings", "list", "struct", "math", "time"} {
		if strings.Contains(source, pkg+".") {
			source = fmt.Sprintf("import %q\n%s", pkg, source)
		}
	}
	return source
}

// crossedLines returns two or three lines of a schema, most of which choose between structs.
func (g generator) crossedLines() (imports string, lines []string) {
	g.shallow = true
	for range 2 + g.IntN(2) {
		lines = append(lines, "schema: "+g.object(1, nil)+g.pick(" | ", " | ", " | *", " & ")+g.object(1, nil))
	}
	// Every line must be able to stand alone after these, and CUE refuses an import that is not used.
	imports = `import ("strings", "list", "struct", "math", "time")
#Used: [strings.MinRunes(1), list.MinItems(1), struct.MinFields(1), math.MultipleOf(1), time.Time]
`
	return imports, lines
}

func (g generator) scalar() string {
	switch g.IntN(8) {
	case 0:
		return g.scalar() + g.pick(" | ", " | *", " & ") + g.pick(`int`, `string`, `null`, `"a"`, `1`, `=~"b"`)
	case 1:
		return g.pick(scalars...) + g.pick("", " | "+g.pick(scalars...))
	case 2:
		if !g.shallow {
			return "number"
		}
		return g.pick("", "", "uint8 & ") + g.pick(">", ">=", "<", "<=", "!=") + " " + g.pick(
			`1`, `1.0`, `-1`, `"a"`, `100000000000000000000000000000000000000000`,
		)
	case 3:
		return g.pick(
			`=~"^a"`, `!~"b$"`, `!=null`, `!=true`, `!=""`, `float`, `bool`, `_|_`, `or(["a", 1])`,
			`strings.MinRunes(2)`, `strings.MaxRunes(1)`, `strings.HasPrefix("a")`, `strings.HasSuffix("b")`,
			`strings.Contains("b")`, `math.MultipleOf(0.5)`, `math.MultipleOf(0.2)`, `time.Time`,
			`time.Format("2006-01-02")`, `list.MinItems(1)`, `list.MaxItems(1)`, `list.UniqueItems()`,
			`struct.MinFields(1)`, `struct.MaxFields(1)`, `strings.ContainsAny("ab")`, `(0 + 1)`,
		)
	}
	return g.pick("_", "int", "string", "number", "int | string")
}

func (g generator) value(depth int, names []string) string {
	if depth == 0 || g.shallow || g.IntN(2) == 0 {
		return g.scalar()
	}
	return g.composite(depth, names)
}

func (g generator) composite(depth int, names []string) string {
	switch roll := g.IntN(14); {
	case roll < 3 && names != nil:
		return g.pick(names...)
	case roll == 3 || roll == 4:
		operator := g.pick(" & ", " & ", " | ", " | *")
		return "(" + g.composite(depth, names) + operator + g.composite(max(depth-1, 1), names) + ")"
	case roll == 5:
		items := g.repeat(1, func() string { return g.value(depth-1, names) })
		rest := g.pick("", "...", "..."+g.value(depth-1, names), "..."+g.value(depth-1, names))
		return "[" + strings.Join(append(items, rest), ", ") + "]"
	case roll == 6:
		return "close(" + g.object(depth, names) + ")"
	}
	return g.object(depth, names)
}

func (g generator) object(depth int, names []string) string {
	var declared []string
	parts := g.repeat(3, func() string {
		name := g.pick("a", "b", "c")
		declared = append(declared, name)
		return name + g.pick("?", "?", "?", "?", "!", "") + ": " + g.value(depth-1, names)
	})
	lengthBound := `a?: _, c?: int & len(a)`
	if g.shallow {
		lengthBound = `a?: _, c?: int & <len(a)`
	}
	switch roll := g.IntN(12); {
	case roll == 11: // each reads another field, or has no native form
		parts = append(parts, g.pick(`_helper: 1`, `for n in ["b"] {(n)?: _}`, `("c")?: int`, `a?: _, b?: a`,
			`a?: _, b?: len(a)`, lengthBound))
	case roll == 0:
		parts = append(parts, "["+g.pick("string", `=~"^x_"`, `!="a"`, `"a" | "b"`)+"]: "+g.value(depth-1, names))
	case roll < 3 && names != nil:
		parts = append(parts, g.pick(names...), g.pick("", "", g.pick(names...)))
	case roll == 3 && depth > 1:
		parts = append(parts, g.composite(depth-1, names))
	case roll < 9 && declared != nil:
		parts = append(parts, g.conditional(depth, names, declared))
	}
	parts = append(parts, g.pick("", "", "", "", "..."))
	parts = slices.DeleteFunc(parts, func(s string) bool { return s == "" })
	return "{" + strings.Join(parts, ", ") + "}"
}

// conditional leaves alone the fields that its condition reads: CUE takes that for a cycle, in some orders.
func (g generator) conditional(depth int, names, declared []string) string {
	name := g.pick(declared...)
	test := name + " " + g.pick(
		`== 1`, `== "a"`, `!= "a"`, `== null`, `!= null`, `> 0`, `=~ "a"`, `== _|_`, `!= _|_`, `== true`,
	)
	clause := g.pick(
		"if "+name+" != _|_ if "+test,
		"if "+name+" != _|_ if "+test,
		"if "+test,
		"if !("+test+")",
		"if "+name,
		"if "+name+" != _|_ "+g.pick("&& ", "|| ")+test,
		"if "+name+".a != _|_",
	)
	others := slices.DeleteFunc([]string{"a", "b", "c"}, func(other string) bool {
		return slices.Contains(declared[:1], other) || other == name
	})
	return clause + " {" + g.pick(others...) + g.pick("?", "!", "") + ": " + g.value(depth-1, names) + "}"
}

func (g generator) jsonSchema(depth int) string {
	if g.IntN(12) == 0 {
		return g.pick("true", "true", "false")
	}
	return g.jsonObject(depth, nil)
}

func (g generator) jsonObject(depth int, keywords []string) string {
	sub := func() string { return g.jsonSchema(depth - 1) }
	seen := map[string]bool{}
	for range 1 + g.IntN(3) {
		keyword := g.pick(
			`"type":`+g.pick(`"integer"`, `"number"`, `"object"`, `"array"`, `["string","null"]`, `"boolean"`),
			`"enum":[`+g.data(1)+`]`,
			`"const":`+g.data(1),
			`"required":["`+g.pick("a", "b")+`"]`,
			`"pattern":"^a"`,
			`"uniqueItems":true`,
			`"`+g.pick("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")+`":`+g.pick(
				"1", "0.5", "2", "1e1", "0.3",
			),
			`"`+g.pick("min", "max")+g.pick("Length", "Items", "Properties", "Contains")+`":`+g.pick("0", "1", "2"),
			`"dependentRequired":{"a":["b"]}`,
			`"format":"date"`,
		)
		if depth > 0 && g.IntN(3) > 0 {
			keyword = g.pick(
				`"properties":{"a":`+sub()+`,"b":`+sub()+`}`,
				`"patternProperties":{"^[ax]":`+sub()+`,"1|c":`+sub()+`}`,
				`"`+g.pick("allOf", "anyOf", "oneOf", "prefixItems")+`":[`+sub()+`,`+sub()+`]`,
				`"dependentSchemas":{"a":`+sub()+`}`,
				`"if":`+sub()+`,"then":`+sub()+`,"else":`+sub(),
				`"items":`+g.pick(sub(), `{"$ref":"#"}`),
				`"`+g.pick(
					"not", "additionalProperties", "additionalProperties", "contains", "propertyNames",
					"unevaluatedProperties", "unevaluatedItems",
				)+`":`+sub(),
			)
		}
		if name, _, _ := strings.Cut(keyword, ":"); !seen[name] {
			seen[name] = true
			keywords = append(keywords, keyword)
		}
	}
	return "{" + strings.Join(keywords, ",") + "}"
}
