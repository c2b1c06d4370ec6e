package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
)

// wanted says what a value must be. Unlike a phrase it is for data, so letter case and spaces count.
type wanted struct {
	Is       *string `key:"is,short" doc:"The whole value."`
	Not      *string `key:"not" doc:"It is there, and is not this."`
	Contains string  `key:"contains" doc:"Part of the value."`
	Pattern  string  `key:"pattern" doc:"A regular expression."`
	Min      string  `key:"min" doc:"It is a number, and at least this."`
	Max      string  `key:"max" doc:"It is a number, and at most this."`
	Absent   *bool   `key:"absent" doc:"true if it must not be there, false if it only has to be there."`
}

func (w wanted) given() bool { return yamlfile.Given(w) != nil }

func (w wanted) isAbsence() bool { return w.Absent != nil && *w.Absent }

func (w wanted) Validate() error {
	switch {
	case !w.given():
		return errors.New("say what it must be, with is, not, contains, pattern, min, max or absent")
	case w.isAbsence() && len(yamlfile.Given(w)) > 1:
		return errors.New("what is absent has no value: give absent alone")
	}
	for _, bound := range []string{w.Min, w.Max} {
		if bound != "" && referenced(bound) == nil && !plainNumber.MatchString(bound) {
			return fmt.Errorf("min and max take a number, such as 2.5, and not %q", bound)
		}
	}
	return checkPattern(w.Pattern)
}

var (
	plainNumber = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// cssLength lets a computed style be compared as a number.
	cssLength = regexp.MustCompile(`(px|%|s|deg)$`)
)

func numberIn(text string) (float64, bool) {
	text = cssLength.ReplaceAllString(strings.TrimSpace(text), "")
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && plainNumber.MatchString(text)
}

// compare takes nil for a value that is not there. what names it in a sentence.
func (w wanted) compare(what string, value *string) *Failure {
	if value == nil {
		if w.isAbsence() {
			return nil
		}
		return notYet("expected %s, and there is none", what)
	}
	unlike := func(format string, args ...any) *Failure {
		return notYet("expected %s to %s, and it is %q", what, fmt.Sprintf(format, args...), tokens.Shorten(*value, 100))
	}
	n, isNumber := numberIn(*value)
	least, hasLeast := numberIn(w.Min)
	most, hasMost := numberIn(w.Max)
	switch {
	case (w.Min != "") != hasLeast || (w.Max != "") != hasMost:
		return fail("min and max take a number, and not %q", cmp.Or(map[bool]string{false: w.Min}[hasLeast], w.Max))
	case w.isAbsence():
		return unlike("be absent")
	case w.Is != nil && *w.Is != *value:
		return unlike("be %q", *w.Is)
	case w.Not != nil && *w.Not == *value:
		return unlike("be something else")
	case !strings.Contains(*value, w.Contains):
		return unlike("contain %q", w.Contains)
	case w.Pattern != "" && !(phrase{Pattern: w.Pattern}).in(*value):
		return unlike("match /%s/", w.Pattern)
	case hasLeast && (!isNumber || n < least):
		return unlike("be at least %s", w.Min)
	case hasMost && (!isNumber || n > most):
		return unlike("be at most %s", w.Max)
	}
	return nil
}

// compareNumber takes 5 and 5.0 for the same.
func (w wanted) compareNumber(what string, n float64) *Failure {
	text := strconv.FormatFloat(n, 'f', -1, 64)
	for _, written := range []**string{&w.Is, &w.Not} {
		if other, ok := numberIn(*cmp.Or(*written, new(""))); ok && other == n {
			*written = &text
		}
	}
	return w.compare(what, &text)
}

// compareEach goes through named values. what has a %q for the name.
func compareEach(all map[string]wanted, what string, lookUp func(name string) *string) *Failure {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if f := all[name].compare(fmt.Sprintf(what, name), lookUp(name)); f != nil {
			return f
		}
	}
	return nil
}

func entryOf(values map[string]string) func(name string) *string {
	return func(name string) *string {
		if value, ok := values[name]; ok {
			return &value
		}
		return nil
	}
}
