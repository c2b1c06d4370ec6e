package testprovider

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"webagent/internal/text/tokens"
)

const (
	thinkingTokens = 100  // Before every reply. They are input too when they come back.
	imageTokens    = 1365 // Anthropic's figure for 1280x800.
)

type blockKind int

const (
	textBlock blockKind = iota
	toolBlock
	imageBlock
	thinkingBlock
	callBlock
	resultBlock
)

// A block is the smallest piece of a prompt at which a breakpoint can lie.
type block struct {
	kind   blockKind
	role   string
	id     string // Of a call, in the call and in its result.
	text   string
	tokens int
	marked bool // It has an explicit breakpoint.
	last   bool // It ends its message.
}

// A prompt is a request in the order in which a model reads it: tools, system, messages.
type prompt []block

type digest = [sha256.Size]byte

func (p prompt) tokens() (sum int) {
	for _, b := range p {
		sum += b.tokens
	}
	return sum
}

// digests names the prefix that ends with each block. Breakpoints are no part of a prefix.
func (p prompt) digests() (digests []digest) {
	var sum digest
	for _, b := range p {
		sum = sha256.Sum256(fmt.Append(sum[:], b.kind, "|", b.role, "|", b.id, "|", b.text))
		digests = append(digests, sum)
	}
	return digests
}

func (p prompt) breakpoints() (positions []int) {
	for i, b := range p {
		if b.marked {
			positions = append(positions, i)
		}
	}
	return positions
}

func (p prompt) has(kind blockKind) bool {
	return slices.ContainsFunc(p, func(b block) bool { return b.kind == kind })
}

// unpaired returns the id of a result without a call, or of a call whose result does not come before anything else is said.
func (p prompt) unpaired() (id string, found bool) {
	var open []string
	for i, b := range p {
		switch {
		case b.kind == callBlock && (len(open) == 0 || p[i-1].role == "assistant"):
			open = append(open, b.id)
		case b.kind == resultBlock && !slices.Contains(open, b.id):
			return b.id, true
		case b.kind == resultBlock:
			open = slices.DeleteFunc(open, func(id string) bool { return id == b.id })
		case len(open) > 0 && (b.role != "assistant" || p[i-1].role != "assistant"):
			return open[0], true
		}
	}
	return strings.Join(open, ", "), len(open) > 0
}

// A reader makes blocks. It is the name of the field that marks a breakpoint.
type reader string

const (
	anthropicReader reader = "cache_control"
	openAIReader    reader = "prompt_cache_breakpoint"
)

func (r reader) block(kind blockKind, role, id, text string, source object) block {
	b := block{kind: kind, role: role, id: id, text: text, tokens: tokens.Estimate(text), marked: source[string(r)] != nil}
	switch kind {
	case thinkingBlock:
		b.tokens = thinkingTokens
	case imageBlock:
		b.tokens = imageTokens
	}
	return b
}

func (r reader) unmarked(source object) string {
	source = maps.Clone(source)
	delete(source, string(r))
	return encode(source)
}

func (r reader) tools(request object) (p prompt) {
	for _, tool := range request.list("tools") {
		p = append(p, r.block(toolBlock, "", "", r.unmarked(tool), tool))
	}
	return p
}

func (r reader) part(role string, part object) block {
	if strings.Contains(part.text("type"), "image") {
		return r.block(imageBlock, role, "", r.unmarked(part), part)
	}
	return r.block(textBlock, role, "", part.text("text"), part)
}

func (r reader) message(role string, parts []object) (p prompt) {
	for i, part := range parts {
		p = append(p, r.part(role, part))
		p[i].last = i == len(parts)-1
	}
	return p
}

// result makes one block of all that a tool returned.
func (r reader) result(id string, source object, key string) block {
	result := r.block(resultBlock, "tool", id, "", source)
	result.last = true
	for _, b := range r.message("tool", source.list(key)) {
		result.text, result.tokens, result.marked = result.text+b.text, result.tokens+b.tokens, result.marked || b.marked
	}
	return result
}
