package model

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kaptinlin/jsonrepair"
)

const (
	maxReplyBytes = 4 << 20
	maxCalls      = 64
)

// assembler puts a streamed reply together. The SDK's own accumulator merges calls that have
// no index and reports half-finished ones, so it is not used.
type assembler struct {
	stream func(Chunk)
	tools  []Tool
	guided bool
	// thought is as much of a guided reply as has been passed to stream.
	thought string

	text   strings.Builder
	drafts []*draft
	whole  []Call // Those that have been passed to stream.
	size   int
	state  *State
	usage  Usage
	// ended is set by any finish reason, and truncated by one that says the output was cut short.
	ended, truncated bool
	// refusal is what the model gave as one. blocked is Refused or Filtered, if the finish reason says so.
	refusal string
	blocked Cause
}

// stop takes a finish reason, in the words of any of the APIs.
func (a *assembler) stop(reason string) {
	kind, _, _ := strings.Cut(strings.ToLower(reason), ":") // Gemini adds its own after a colon.
	switch kind {
	case "":
		return
	case "length", "max_tokens", "max_output_tokens", "model_context_window_exceeded":
		a.truncated = true
	case "refusal":
		a.blocked = Refused
	case "content_filter", "safety", "prohibited_content", "blocklist", "recitation", "spii":
		a.blocked = Filtered
	}
	a.ended = kind != "error"
}

type draft struct {
	index     int64 // -1 if the server gives none.
	serverID  string
	id, name  string
	arguments strings.Builder
}

func (a *assembler) grow(bytes int) error {
	a.size += bytes
	if a.size > maxReplyBytes || len(a.drafts) > maxCalls {
		return transient("the model's reply ran past 4 MiB or %d calls", maxCalls)
	}
	return nil
}

func (a *assembler) addText(text string) error {
	a.text.WriteString(text)
	if a.guided {
		a.streamThought(guidedThought(a.text.String()))
	} else if text != "" {
		a.stream(Chunk{Text: text})
	}
	return a.grow(len(text))
}

// streamThought passes on what is new in a guided reply's thought.
func (a *assembler) streamThought(thought string) {
	if rest, extends := strings.CutPrefix(thought, a.thought); extends && rest != "" {
		a.thought = thought
		a.stream(Chunk{Text: rest})
	}
}

// draftFor finds the call that a fragment belongs to, or begins one.
func (a *assembler) draftFor(index int64, id, name string) *draft {
	for _, d := range slices.Backward(a.drafts) {
		// A fragment with a name and no id of its own begins a new call, unless this one is unfinished.
		another := name != "" && d.name != "" && (name != d.name || isObject(d.arguments.String())) && (id == "" || index < 0)
		if (index < 0 || d.index == index) && (id == "" || d.serverID == id || d.serverID == "") {
			if another {
				break
			}
			return d
		}
	}
	d := &draft{index: index, serverID: id, id: id}
	if id == "" || slices.ContainsFunc(a.drafts, func(other *draft) bool { return other.id == id }) {
		d.id = newCallID()
	}
	a.drafts = append(a.drafts, d)
	return d
}

// newCallID is nine letters and digits, the only form that Mistral accepts.
func newCallID() string { return rand.Text()[:9] }

func (a *assembler) addToCall(d *draft, name, arguments string) error {
	if name != "" {
		d.name = name
	}
	d.arguments.WriteString(arguments)
	if err := a.grow(len(arguments)); err != nil {
		return err
	}
	for len(a.whole) < len(a.drafts) {
		next := a.drafts[len(a.whole)]
		// Some servers send {} as a placeholder before the real arguments.
		written := next.written()
		if next.name == "" || !isObject(written) || (written == "{}" && next == a.drafts[len(a.drafts)-1]) {
			break
		}
		a.release(Call{next.id, next.name, written})
	}
	return nil
}

func (d *draft) written() string {
	written := strings.TrimSpace(d.arguments.String())
	if rest := strings.TrimPrefix(written, "{}"); strings.HasPrefix(rest, "{") {
		return rest
	}
	return written
}

func (a *assembler) release(call Call) {
	a.whole = append(a.whole, call)
	a.stream(Chunk{Call: &call})
}

func isObject(text string) bool {
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && json.Valid([]byte(text))
}

// finish repairs what is left, but only if the stream ended well: a repair would complete a cut-off value.
func (a *assembler) finish(err error) (Reply, error) {
	text := a.text.String()
	switch {
	case err != nil:
	case a.blocked == Filtered:
		err = filtered("its reply", "")
	case a.blocked == Refused || (a.ended && strings.TrimSpace(a.refusal) != ""):
		err = &Error{Cause: Refused, Message: "the model refused the task" + inBrackets(cmp.Or(a.refusal, text))}
	case !a.ended:
		err = transient("the model's reply broke off")
	case a.truncated && len(a.whole) < len(a.drafts):
		err = &Error{Cause: TooLong, Message: "the model's reply was cut off by its output limit, in the middle of a call"}
	case len(a.drafts) > 0:
		for _, d := range a.drafts[len(a.whole):] {
			a.release(Call{d.id, d.name, repairArguments(d.written())})
		}
	case !a.truncated && len(a.tools) > 0:
		var calls []Call
		text, calls = guidedCall(text)
		if calls == nil {
			text, calls = callsInText(text, a.tools)
		} else {
			a.streamThought(text)
		}
		for _, call := range calls {
			a.release(call)
		}
	}
	return Reply{Message{Role: Assistant, Text: strings.TrimSpace(text), Calls: a.whole, State: a.state}, a.usage}, err
}

// repairArguments returns a JSON object if sloppy is recognisably one, and otherwise sloppy itself.
func repairArguments(sloppy string) string {
	text := strings.TrimSpace(sloppy)
	if text == "" || text == "null" {
		return "{}"
	}
	var inner string
	if json.Unmarshal([]byte(text), &inner) == nil {
		text = strings.TrimSpace(inner) // Encoded twice.
	}
	if isObject(text) {
		return text
	}
	// A repair would complete a value that breaks off, whatever finish reason came with it.
	if start, _ := nextObject(text, 0); start < 0 {
		start, _ = nextObject(text+"}", 0)
		if start < 0 || !strings.HasSuffix(text, `"`) {
			return sloppy
		}
	}
	if repaired, err := jsonrepair.Repair(text); err == nil && isObject(strings.TrimSpace(repaired)) {
		return strings.TrimSpace(repaired)
	}
	return sloppy
}
