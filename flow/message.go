package flow

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-openapi/jsonpointer"

	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
)

// message is a request or an answer that a check looks into.
type message struct {
	// name stands for it in a sentence.
	name   string
	header http.Header
	// text is nil if the body is not known.
	text *string

	parsed bool
	value  any
}

func (m *message) unknown() *Failure {
	if m.text != nil {
		return nil
	}
	return notYet("the body of %s is not known: Chrome gives none that holds a file, is too large, or belongs to a page that has been left", m.name).ambiguous()
}

func (m *message) json() (any, *Failure) {
	if f := m.unknown(); f != nil || m.parsed {
		return m.value, f
	}
	text := strings.TrimPrefix(*m.text, "\ufeff")
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !json.Valid([]byte(text)) || decoder.Decode(&m.value) != nil {
		return nil, notYet("%s is not JSON", m.name)
	}
	m.parsed = true
	return m.value, nil
}

func (m *message) at(pointer string) (value any, there bool, _ *Failure) {
	whole, f := m.json()
	parsed, err := jsonpointer.New(pointer)
	if f != nil {
		return nil, false, f
	} else if err != nil || checkPointer(pointer) != nil {
		return nil, false, fail("%v", checkPointer(pointer))
	}
	value, _, err = parsed.Get(whole)
	return value, err == nil, nil
}

// textOf gives a text as it is, and anything else as JSON.
func textOf(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return asJSON(value)
}

func asJSON(value any) string { return yamlfile.JSONText(value) }

func (m *message) headerValue(name string) *string {
	if values := m.header.Values(name); values != nil {
		return new(strings.Join(values, ", "))
	}
	return nil
}

func (m *message) has(words []phrase) *Failure {
	for _, p := range words {
		if f := m.unknown(); f != nil {
			return f
		} else if !p.in(*m.text) {
			return notYet("expected %s in %s", p, m.name)
		}
	}
	return nil
}

// form returns the fields of either encoding. One that is there several times has its values with commas between them.
func (m *message) form() (map[string]string, *Failure) {
	if f := m.unknown(); f != nil {
		return nil, f
	}
	kind, parameters, _ := mime.ParseMediaType(m.header.Get("Content-Type"))
	values, _ := url.ParseQuery(*m.text)
	if kind == "multipart/form-data" {
		form, err := multipart.NewReader(strings.NewReader(*m.text), parameters["boundary"]).ReadForm(int64(len(*m.text)))
		if err != nil {
			return nil, notYet("the form in %s cannot be read", m.name).ambiguous()
		}
		values = form.Value
	} else if kind != "application/x-www-form-urlencoded" {
		return nil, notYet("%s is not a form: its type is %q", m.name, kind)
	}
	fields := map[string]string{}
	for name, all := range values {
		fields[name] = strings.Join(all, ",")
	}
	return fields, nil
}

func (a answerCheck) compare(m *message) *Failure {
	if f := m.has(a.Text); f != nil {
		return f
	}
	return a.dataCheck.compare(m)
}

func (a *answerCheck) readsBody() bool {
	return a != nil && (a.Text != nil || a.JSON != nil || a.Pointers != nil || a.Count != nil)
}

func (d dataCheck) compare(m *message) *Failure {
	if f := compareEach(d.Headers, "the header %q of "+strings.ReplaceAll(m.name, "%", "%%"), m.headerValue); f != nil {
		return f
	}
	if d.JSON != nil {
		got, f := m.json()
		if f != nil {
			return f
		} else if unlike := mismatch(d.JSON.Value(), got, ""); unlike != "" {
			return notYet("in %s, %s", m.name, unlike)
		}
	}
	if d.Count != nil {
		if f := (valueInJSON{Count: d.Count}).compare(m, ""); f != nil {
			return f
		}
	}
	for _, pointer := range slices.Sorted(maps.Keys(d.Pointers)) {
		if f := d.Pointers[pointer].compare(m, pointer); f != nil {
			return f
		}
	}
	return nil
}

func (v valueInJSON) compare(m *message, pointer string) *Failure {
	what := strings.TrimPrefix(pointer+" in "+m.name, " in ")
	value, there, f := m.at(pointer)
	items, isList := value.([]any)
	switch number, isNumber := value.(json.Number); {
	case f != nil:
		return f
	case !there:
		return v.wanted.compare(what, nil)
	case v.Count != nil && !isList:
		return notYet("expected %s to be a list, and it is %s", what, tokens.Shorten(asJSON(value), 30))
	case isNumber && v.Is != nil && sameNumber(number, *v.Is):
		value = *v.Is
	case isNumber && v.Not != nil && sameNumber(number, *v.Not):
		value = *v.Not
	}
	f = v.wanted.compare(what, new(textOf(value)))
	if f == nil && v.Count != nil {
		return v.Count.compareNumber("the number of items of "+what, float64(len(items)))
	}
	return f
}

// sameNumber keeps every digit, since an id may have more than a float holds.
func sameNumber(a json.Number, b string) bool {
	x, _, errX := big.ParseFloat(string(a), 10, 512, big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, 512, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// mismatch says where got lacks what wanted has, or is "". An object may have more fields, but a list must have the same length.
func mismatch(wanted, got any, pointer string) string {
	place := "the whole"
	if pointer != "" {
		place = pointer
	}
	same := false
	switch wanted := wanted.(type) {
	case map[string]any:
		var fields map[string]any
		fields, same = got.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(wanted)) {
			inner := pointer + "/" + jsonpointer.Escape(name)
			if value, there := fields[name]; same && !there {
				return inner + " is missing"
			} else if unlike := mismatch(wanted[name], value, inner); same && unlike != "" {
				return unlike
			}
		}
	case []any:
		var items []any
		items, same = got.([]any)
		if same && len(items) != len(wanted) {
			return fmt.Sprintf("expected %s to have %d items, and it has %d", place, len(wanted), len(items))
		}
		for i, item := range items {
			if unlike := mismatch(wanted[i], item, fmt.Sprint(pointer, "/", i)); unlike != "" {
				return unlike
			}
		}
	case json.Number:
		number, isNumber := got.(json.Number)
		same = isNumber && sameNumber(number, string(wanted))
	default:
		same = asJSON(wanted) == asJSON(got)
	}
	if same {
		return ""
	}
	return fmt.Sprintf("expected %s to be %s, and it is %s", place, tokens.Shorten(asJSON(wanted), 30), tokens.Shorten(asJSON(got), 30))
}
