package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webagent/internal/text/values"
)

const (
	maxShownBytes = 32 << 20
	// maxTraced is how many of an output's values are looked for.
	maxTraced = 2000
)

// Source says where a value of the output was shown.
type Source struct {
	// Path is a JSON Pointer into the output.
	Path string `json:"path"`
	URL  string `json:"url"`
	// Step is the step after which it was shown, or 0 for the start page.
	Step int `json:"step"`
}

type shownText struct {
	text, url string
	step      int
}

// shown keeps the text of the pages and files that a session has seen, newest last.
type shown struct {
	texts []shownText
	bytes int
	// partial says that older ones had to go.
	partial bool
}

func (s *shown) add(text, url string, step int) {
	if text == "" || slices.ContainsFunc(s.texts[max(0, len(s.texts)-20):], func(each shownText) bool { return each.text == text }) {
		return
	}
	s.texts, s.bytes = append(s.texts, shownText{text, url, step}), s.bytes+len(text)
	for s.bytes > maxShownBytes && len(s.texts) > 1 {
		s.bytes, s.partial = s.bytes-len(s.texts[0].text), true
		s.texts = slices.Delete(s.texts, 0, 1)
	}
}

type leaf struct {
	path  string
	value any
}

// leavesOf lists the texts and numbers of a JSON value. A yes, a no or a null is on no page.
func leavesOf(path string, value any, leaves []leaf) []leaf {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			leaves = leavesOf(path+"/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(key), value[key], leaves)
		}
	case []any:
		for i, each := range value {
			leaves = leavesOf(path+"/"+strconv.Itoa(i), each, leaves)
		}
	case string, float64:
		if value != "" {
			leaves = append(leaves, leaf{path, value})
		}
	}
	return leaves
}

// trace finds the latest text that showed each value of an output, and doubts those that none did.
// resumed says that the session carries on from one whose texts are gone.
func (s *shown) trace(ctx context.Context, output json.RawMessage, resumed bool) (sources []Source, doubts []Doubt) {
	var value any
	_ = json.Unmarshal(output, &value)
	open := leavesOf("", value, nil)
	if len(open) > maxTraced {
		open, doubts = open[:maxTraced], []Doubt{{Text: fmt.Sprintf("Only the first %d of the output's %d values were looked for.", maxTraced, len(open))}}
	}
	for _, each := range slices.Backward(s.texts) {
		if len(open) == 0 || ctx.Err() != nil {
			break
		}
		text := values.Read(each.text + "\n" + each.url)
		open = slices.DeleteFunc(open, func(l leaf) bool {
			number, isNumber := l.value.(float64)
			words, _ := l.value.(string)
			found := (isNumber && text.ShowsNumber(number)) || (!isNumber && text.ShowsText(words))
			if found {
				sources = append(sources, Source{l.path, each.url, each.step})
			}
			return found
		})
	}
	none := "No page or file showed"
	if s.partial || resumed || ctx.Err() != nil {
		none = "None of the latest pages and files showed"
	}
	for _, l := range open {
		written, _ := json.Marshal(l.value)
		doubts = append(doubts, Doubt{fmt.Sprintf("%s %.80s. It may have been worked out, or made up.", none, written), l.path})
	}
	return sources, doubts
}

var refs = regexp.MustCompile(`\[e\d+\]`)

// withoutRefs keeps a ref from passing for a number that the page showed.
func withoutRefs(text string) string { return refs.ReplaceAllString(text, "") }
