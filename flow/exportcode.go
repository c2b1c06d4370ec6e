package flow

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// code is JavaScript. Text from a flow becomes code only by way of jsString or jsTemplate.
type code string

// js fills in a format with other code. A plain string is quoted, so that forgetting to do that is harmless.
func js(format string, args ...any) code {
	args = slices.Clone(args)
	for i, arg := range args {
		if text, isText := arg.(string); isText {
			args[i] = jsString(text)
		}
	}
	return code(fmt.Sprintf(format, args...))
}

func jsEscape(text string, quote rune) code {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == quote || r == '\\' || (r == '$' && quote == '`'):
			escaped.WriteString(`\` + string(r))
		case r == '\n':
			escaped.WriteString(`\n`)
		case !unicode.IsPrint(r):
			fmt.Fprintf(&escaped, `\u{%x}`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return code(escaped.String())
}

func jsString(text string) code { return "'" + jsEscape(text, '\'') + "'" }

// jsTemplate joins texts with the expressions that stand between them.
func jsTemplate(texts []string, expressions []code) code {
	switch {
	case len(expressions) == 0:
		return jsString(texts[0])
	case len(expressions) == 1 && texts[0]+texts[1] == "":
		return expressions[0]
	}
	joined := jsEscape(texts[0], '`')
	for i, expression := range expressions {
		joined += "${" + expression + "}" + jsEscape(texts[i+1], '`')
	}
	return "`" + joined + "`"
}

var jsName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func jsMember(object code, name string) code {
	if jsName.MatchString(name) {
		return object + "." + code(name)
	}
	return js("%s[%s]", object, name)
}

// jsJoin leaves out the empty parts.
func jsJoin(parts ...code) (joined code) {
	for _, part := range parts {
		if part != "" && joined != "" {
			joined += ", "
		}
		joined += part
	}
	return joined
}

func jsCall(function code, args ...code) code { return function + "(" + jsJoin(args...) + ")" }

// jsField is empty if the value is.
func jsField(name string, value code) code {
	switch {
	case value == "":
		return ""
	case name == "__proto__": // Written plainly, it would set the object's prototype.
		return js("[%s]: %s", name, value)
	case jsName.MatchString(name):
		return code(name) + ": " + value
	}
	return js("%s: %s", name, value)
}

// jsOptions is empty if all of its fields are.
func jsOptions(fields ...code) code {
	joined := jsJoin(fields...)
	return when(joined != "", "{ "+joined+" }")
}

func jsObject(fields ...code) code {
	if options := jsOptions(fields...); options != "" {
		return options
	}
	return "{}"
}

// jsList is empty for nil.
func jsList[T any](items []T, write func(T) code) code {
	var parts []code
	for _, item := range items {
		parts = append(parts, write(item))
	}
	return when(items != nil, "["+jsJoin(parts...)+"]")
}

// jsMap is empty for nil.
func jsMap[T any](entries map[string]T, write func(T) code) code {
	var fields []code
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		fields = append(fields, jsField(name, write(entries[name])))
	}
	return when(entries != nil, jsObject(fields...))
}

// jsIfSet is empty for a zero, and jsIfGiven for nil.
func jsIfSet[T ~int | ~int64 | ~bool](value T) code {
	var zero T
	return when(value != zero, js("%v", value))
}

func jsIfGiven[T any](value *T, write func(T) code) code {
	if value == nil {
		return ""
	}
	return write(*value)
}

func jsValue[T int | bool | float64](value T) code { return js("%v", value) }

func when(condition bool, c code) code {
	if condition {
		return c
	}
	return ""
}

// script is lines of code under way.
type script struct {
	lines []string
	depth int
}

func (s *script) add(line code) {
	s.lines = append(s.lines, strings.TrimRight(strings.Repeat("  ", s.depth)+string(line), " "))
}

func (s *script) line(format string, args ...any) { s.add(js(format, args...)) }

func (s *script) block(open code, body func(), end code) {
	s.add(open)
	s.depth++
	body()
	s.depth--
	if end != "" {
		s.add(end)
	}
}

// wrap passes statements to a function, as its first argument.
func (s *script) wrap(function code, statements []code, options code) {
	rest := when(options != "", ", "+options) + ");"
	if len(statements) == 1 && strings.HasPrefix(string(statements[0]), "await ") {
		s.add(function + "(() => " + statements[0][len("await "):] + rest)
		return
	}
	s.block(function+"(async () => {", func() { s.statements(statements) }, "}"+rest)
}

func (s *script) statements(all []code) {
	for _, each := range all {
		s.add(each + ";")
	}
}
