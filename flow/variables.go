package flow

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"webagent/internal/safety/secrets"
	"webagent/internal/text/spelling"
	"webagent/internal/text/yamlfile"
)

// variables are keyed by canonical names, so that ${email} finds a column headed Email.
type variables map[string]string

// enclosed is the key of variables that may not reach into the environment. No reference can name it.
const enclosed = "{enclosed}"

func (v variables) areEnclosed() bool {
	_, are := v[enclosed]
	return are
}

// builtIn is the key of a variable that gives way to the user's own of that name.
func builtIn(name string) string { return "{" + name + "}" }

// addUniques gives a try values that no earlier one has left in the app.
func (v variables) addUniques() {
	v[builtIn("unique")] = "u" + strings.ToLower(rand.Text()[:9])
	v[builtIn("unique.number")] = strconv.Itoa(100_000_000 + mathrand.IntN(900_000_000))
	v[builtIn("unique.uuid")] = uuid.NewString()
}

func canonical(name string) string { return strings.ToLower(fold(name)) }

func (v variables) set(name, value string) variables {
	v[canonical(name)] = value
	return v
}

var (
	// reference also matches $${, which stands for a plain ${.
	reference = regexp.MustCompile(`\$\$\{|\$\{([^{}$]*)\}`)
	validName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ -]*$`)
	cssName   = regexp.MustCompile(`[^\w\x{80}-\x{10ffff}-]`)
)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q cannot name a variable: use letters, digits, dashes and underscores", name)
	}
	return nil
}

// referenced lists the names in text, those of the environment too, but not of secrets.
func referenced(text string) (names []string) {
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		if match[0] != "$${" && !secrets.Reference.MatchString(match[0]) {
			names = append(names, match[1])
		}
	}
	return names
}

func (v variables) lookUp(name string) (string, error) {
	if own, ok := strings.CutPrefix(name, "env."); ok {
		own, fallback, optional := strings.Cut(own, ":-")
		if value, set := os.LookupEnv(own); !v.areEnclosed() && (value != "" || (set && !optional)) {
			return value, nil
		} else if optional {
			return fallback, nil
		} else if v.areEnclosed() {
			return "", fmt.Errorf("this flow has no environment to read %s from: use vars, or give a default, as in ${env.%[1]s:-value}", own)
		}
		return "", fmt.Errorf("the environment variable %s is not set: export it, or give a default, as in ${env.%[1]s:-value}", own)
	}
	for _, key := range []string{canonical(name), builtIn(canonical(name))} {
		if value, ok := v[key]; ok && key != enclosed {
			return value, nil
		}
	}
	if near := spelling.Advice(name, slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(key string) bool { return strings.HasPrefix(key, "{") })); strings.HasSuffix(near, "?") {
		return "", fmt.Errorf("${%s} is not defined: %s", name, near)
	}
	return "", fmt.Errorf("${%s} is not defined: add it to vars, or pass --var %[1]s=…", name)
}

// expand fills in variables, once. Each value stays text in the field named key. Secrets are left for the browser.
func (v variables) expand(key, text string) (expanded string, err error) {
	end := 0
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		expanded, end = expanded+text[end:at[0]], at[1]
		switch written := text[at[0]:at[1]]; {
		case written == "$${":
			expanded += "${"
		case secrets.Reference.MatchString(written):
			expanded += escapeFor(key, expanded, written)
		default:
			value, err := v.lookUp(text[at[2]:at[3]])
			if err != nil {
				return "", err
			}
			expanded += escapeFor(key, expanded, value)
		}
		if len(expanded) > yamlfile.MaxBytes {
			return "", errors.New("with its variables filled in, a value is over the limit of 1 MiB")
		}
	}
	return expanded + text[end:], nil
}

func escapeFor(key, before, value string) string {
	switch {
	case key == "pattern":
		return "(?:" + regexp.QuoteMeta(value) + ")"
	case key == "css" && before != "":
		return cssName.ReplaceAllStringFunc(value, func(s string) string { return fmt.Sprintf(`\%06x`, s[0]) })
	case (key == "goto" || key == "url") && strings.Contains(before, "?") && !secrets.Reference.MatchString(value):
		return url.QueryEscape(value)
	}
	return value
}

// mayBeEmpty are the keys where nothing is a value. Anywhere else it would match anything, or nothing, in silence.
var mayBeEmpty = []string{"value", "is", "not", "option", "with", "in", "json", "form", "local_storage", "session_storage"}

// expandIn returns a copy of a step or a check with its variables filled in.
func expandIn[T any](v variables, value T) (expanded T, err error) {
	return yamlfile.Rewrite(value, func(key, text string) string {
		filled, failure := v.expand(key, text)
		if failure == nil && fold(filled) == "" && fold(text) != "" && !slices.Contains(mayBeEmpty, key) {
			failure = fmt.Errorf("%s is empty, and this step needs a value there", text)
		}
		err = cmp.Or(err, failure)
		return filled
	}), err
}

// define adds the declared variables that v has not got. They may refer to each other.
func (v variables) define(declared map[string]variable) error {
	waiting := map[string]variable{}
	for name, each := range declared {
		if _, has := v[canonical(name)]; !has {
			waiting[canonical(name)] = each
		}
	}
	var add func(name string) error
	add = func(name string) error {
		each, ok := waiting[name]
		if !ok {
			return nil
		}
		delete(waiting, name)
		for _, other := range referenced(each.Value) {
			if err := add(canonical(other)); err != nil {
				return err
			}
		}
		value, err := v.expand("", each.Value)
		if err != nil {
			return each.At.Errorf("%v", err)
		}
		v[name] = value
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(waiting)) {
		if err := add(name); err != nil {
			return err
		}
	}
	return nil
}

// shadow sets variables until the function that it returns is called.
func (v variables) shadow(with variables) (restore func()) {
	before := variables{}
	for name, value := range with {
		if old, had := v[name]; had {
			before[name] = old
		}
		v[name] = value
	}
	return func() {
		for name := range with {
			delete(v, name)
		}
		maps.Copy(v, before)
	}
}

// forSubflow returns what a run step adds: its with, and the subflow's own variables as defaults.
func (v variables) forSubflow(s step) (variables, error) {
	all, added := maps.Clone(v), variables{}
	for name, each := range s.With {
		all.set(name, each.Value)
		added.set(name, each.Value)
	}
	err := all.define(s.subflow.Vars)
	for name, value := range all {
		if _, had := v[name]; !had {
			added[name] = value
		}
	}
	return added, err
}
