package flow

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/text/phrases"

	"webagent/internal/safety/secrets"
	"webagent/internal/text/yamlfile"
)

var secretAtStart = regexp.MustCompile("^" + secrets.Reference.String())

func pinOf(value string) string { return fmt.Sprintf("sha256-%.6x", sha256.Sum256([]byte(value))) }

// generalise writes the variables' names in place of their values.
func generalise(steps []step, values map[string]string) (general []step) {
	names := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(len(values[b])-len(values[a]), strings.Compare(a, b))
	})
	for _, s := range steps {
		general = append(general, yamlfile.Rewrite(s, func(key, text string) string { return withNames(key, text, names, values) }))
	}
	return general
}

// pinsFor pins the variables that steps do not follow.
func pinsFor(steps []step, values map[string]string, instruction string) (pins map[string]string) {
	followed := map[string]bool{}
	for _, s := range steps {
		yamlfile.Rewrite(s.withoutEffect(), func(_, text string) string {
			for _, name := range referenced(text) {
				followed[name] = true
			}
			return text
		})
	}
	holders := map[string]int{}
	for _, value := range values {
		holders[strings.ToLower(value)]++
	}
	for name, value := range values {
		// Of a value that another variable or the instruction itself has too, nobody can say which the steps follow.
		if !followed[name] || holders[strings.ToLower(value)] > 1 || (phrase{Words: value}).in(reference.ReplaceAllString(instruction, " ")) {
			if pins == nil {
				pins = map[string]string{}
			}
			pins[name] = pinOf(value)
		}
	}
	return pins
}

// textKeys are those of a step that hold the user's or the page's words. Typed text keeps its letter case.
var textKeys = map[string]bool{"name": false, "like": false, "appeared": false, "contains": false, "text": false, "row": false, "near": false, "option": false, "says": false, "value": true, "replace": true, "goto": true, "file": true}

func withNames(key, text string, names []string, values map[string]string) string {
	caseMatters, worded := textKeys[key]
	searched, folded := text, !caseMatters && len(strings.ToLower(text)) == len(text)
	if folded {
		searched = strings.ToLower(text)
	}
	starts := map[int]string{}
	for _, name := range slices.Backward(names) {
		value := values[name]
		if folded {
			value = strings.ToLower(value)
		}
		for at := range (phrases.Words{Text: value}).Offsets(searched) {
			if worded && len(value) == len(values[name]) && (key != "goto" || !strings.ContainsAny(value, "%+&=")) {
				starts[at] = name
			}
		}
	}
	var written strings.Builder
	for i := 0; i < len(text); {
		rest := text[i:]
		switch name, found := starts[i]; {
		case found && !strings.HasSuffix(text[:i], "$"):
			written.WriteString("${" + name + "}")
			i += len(values[name])
		case strings.HasPrefix(rest, "${") && secretAtStart.MatchString(rest):
			written.WriteString(secretAtStart.FindString(rest))
			i += len(secretAtStart.FindString(rest))
		case strings.HasPrefix(rest, "${"):
			written.WriteString("$${")
			i += 2
		default:
			written.WriteByte(text[i])
			i++
		}
	}
	return written.String()
}
