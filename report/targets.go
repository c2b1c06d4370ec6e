package report

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"webagent/fingerprint"
	"webagent/internal/safety/untrusted"
	"webagent/loop"
)

var (
	// shownElement can be relied on because a page's own text is escaped.
	shownElement = regexp.MustCompile(`\[e(\d+)\] (\S+ "(?:[^"\\]|\\.)*")`)
	// writtenRef takes the spellings of a ref that the browser does.
	writtenRef = regexp.MustCompile(`(?i)^(?:[^[]+\[e|\[?e?)(\d+)(?:\]|$| )`)
	// secondRef names the argument in which a tool takes another element.
	secondRef = map[string]string{"drag": "to", "extract": "next"}
)

// elements holds the role and name with which each ref was last shown, by the ref's number.
// The trace cannot stand in for it: that lacks skipped calls, and the step in which a run ends.
type elements map[string]string

// learn lets the first mention win, since the view comes before the notes and the plan.
func (known elements) learn(shown string) {
	for _, match := range slices.Backward(shownElement.FindAllStringSubmatch(shown, -1)) {
		known[match[1]] = untrusted.Plain(match[2])
	}
}

func (known elements) nameOf(written json.RawMessage) string {
	ref := string(written)
	_ = json.Unmarshal(written, &ref) // A number stays as it is written.
	if match := writtenRef.FindStringSubmatch(strings.TrimSpace(ref)); match != nil {
		return known[match[1]]
	}
	return ""
}

// targets are the elements of one call. An empty one was not given, or is not known.
type targets struct{ first, second string }

func argumentsOf(call loop.ToolCall) (arguments map[string]json.RawMessage) {
	_ = json.Unmarshal(call.Arguments, &arguments)
	return arguments
}

func (known elements) targetsOf(call loop.ToolCall) targets {
	arguments := argumentsOf(call)
	return targets{known.nameOf(arguments["ref"]), known.nameOf(arguments[secondRef[call.Name]])}
}

// nameFromTrace covers the refs that a view gives no line of their own, such as those of a row of like buttons.
func (s *Step) nameFromTrace(trace []fingerprint.Step) {
	for _, call := range s.Calls {
		if len(trace) == 0 || trace[0].Action != call.Name {
			continue
		}
		if named := s.targets[call.ID]; named.first == "" && argumentsOf(call)["ref"] != nil {
			s.targets[call.ID] = targets{untrusted.Plain(trace[0].Target), named.second}
		}
		trace = trace[1:]
	}
}

// title writes a call with its elements in place of their refs: type textbox "Name" {"text":"Kim"}.
func (named targets) title(call loop.ToolCall) string {
	if named == (targets{}) {
		return call.Name + " " + string(call.Arguments)
	}
	words, rest := []string{call.Name}, argumentsOf(call)
	if named.first != "" {
		words = append(words, named.first)
		delete(rest, "ref")
	}
	if named.second != "" {
		words = append(words, secondRef[call.Name], named.second)
		delete(rest, secondRef[call.Name])
	}
	if len(rest) > 0 {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(rest) // It was JSON a moment ago.
		words = append(words, strings.TrimSpace(text.String()))
	}
	return strings.Join(words, " ")
}
