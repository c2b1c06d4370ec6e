package testprovider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"webagent/internal/text/tokens"
)

const summary = "I have looked at the pages that the task names, and nothing has failed so far."

type script struct {
	t       testing.TB
	replies []string
	given   int
}

// A reply is a call, or text if it names no tool.
type reply struct {
	id, tool, content string
}

func (r reply) tokens() int { return tokens.Estimate(r.tool + r.content) }

// pieces splits the content, since a stream never brings it whole.
func (r reply) pieces() []string {
	head, rest := tokens.Cut(r.content, 3)
	return []string{head, rest}
}

var nameInBrackets = regexp.MustCompile(`<([^<>"]+)>`)

func (s *script) next(p prompt) (reply, error) {
	s.given++
	id := fmt.Sprintf("%024d", s.given)
	if !p.has(toolBlock) {
		return reply{id: id, content: summary}, nil
	}
	if len(s.replies) == 0 {
		s.t.Errorf("the script ran out at\n%s", p[len(p)-1].text)
		return reply{}, refusal("The script ran out.")
	}
	tool, arguments, _ := strings.Cut(s.replies[0], " ")
	s.replies = s.replies[1:]
	return reply{id, tool, nameInBrackets.ReplaceAllStringFunc(arguments, func(match string) string { return s.refOf(match[1:len(match)-1], p) })}, nil
}

var removedLine = regexp.MustCompile(`(?m)^-.*$`)

// refOf searches the whole prompt from its end, because a page may come as the lines that differ from an earlier one.
func (s *script) refOf(name string, p prompt) string {
	before := ""
	if row, own, inRow := strings.Cut(name, "/"); inRow {
		before, name = regexp.QuoteMeta(row)+`[^\[]*`, own
	}
	element := regexp.MustCompile(before + `\[(e\d+)\] \w+ "` + regexp.QuoteMeta(name) + `"`)
	for _, b := range slices.Backward(p) {
		if found := element.FindAllStringSubmatch(removedLine.ReplaceAllString(b.text, ""), -1); found != nil {
			return found[len(found)-1][1]
		}
	}
	s.t.Errorf("nothing is called %q at\n%s", name, p[len(p)-1].text)
	return "missing"
}
