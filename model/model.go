// Package model is one small interface to a language model, and its client for servers with OpenAI's or Anthropic's API.
package model

import (
	"context"
	"encoding/json"
)

// Model answers requests. Implementations must be safe for concurrent use.
type Model interface {
	// Complete streams one reply. It may pass text to stream as it arrives, and each call as soon as
	// that is whole, in order. The Reply holds all of it, and after an error the calls that were passed.
	// A failure that the caller may act on is an *Error.
	Complete(ctx context.Context, request Request, stream func(Chunk)) (Reply, error)
}

// IsGuided reports whether a model holds its replies to each Tool's Choices and Alternatives. It says so
// with a method Guided() bool, which a Model that wraps another should pass on.
func IsGuided(m Model) bool {
	guided, ok := m.(interface{ Guided() bool })
	return ok && guided.Guided()
}

// KeepsPages reports whether a model's server needs each request to extend the one before, so that earlier pages have to stay
// in the conversation. It says so with a method KeepsPages() bool, which a Model that wraps another should pass on.
func KeepsPages(m Model) bool {
	keeper, ok := m.(interface{ KeepsPages() bool })
	return ok && keeper.KeepsPages()
}

// Role says who a message is from.
type Role string

// The roles.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Images are JPEGs, in a user's message.
	Images [][]byte `json:"images,omitempty"`
	// Calls are the tools that an assistant's message calls.
	Calls []Call `json:"calls,omitempty"`
	// CallID names the call that a tool result answers.
	CallID string `json:"call_id,omitempty"`
	// State is what the server wants back with this message, such as its reasoning.
	State *State `json:"state,omitempty"`
}

// State is data that only the model that made it can use.
type State struct {
	Owner string          `json:"owner"`
	Data  json.RawMessage `json:"data"`
}

// Call is a model's use of a tool.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is a JSON object, unless the model wrote something beyond repair.
	Arguments string `json:"arguments"`
}

// Tool describes something that the model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments.
	Schema json.RawMessage
	// Choices are the values that some arguments can take just now. They are not part of the prompt,
	// so they may differ in each request. A Model that can hold its replies to them should.
	Choices map[string][]string
	// Alternatives are JSON Schemas of other arguments that fit just now, whatever Choices says. They are not part of the prompt either.
	Alternatives []json.RawMessage
	// Pointless says that the tool is of no use just now. Like Choices, it is not part of the prompt.
	Pointless bool
}

// Request is a conversation and the tools on offer.
type Request struct {
	Messages []Message
	Tools    []Tool
	// Lasting says that the last message will be in the next request too, so it is worth caching.
	Lasting bool
	// Final says that no later request will begin as this one does, so none of it is worth caching.
	Final bool
}

// Chunk is a piece of a reply: some text, or one whole call.
type Chunk struct {
	Text string
	Call *Call
}

// Reply is the model's next message and what it cost.
type Reply struct {
	Message Message
	Usage   Usage
}

// Usage counts tokens. Those that were read from a cache, or written to one, are a part of the input tokens. Reasoning is a part of the output.
type Usage struct {
	InputTokens  int `json:"input_tokens"`
	CachedTokens int `json:"cached_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Cost is in the currency of the prices that were given, or else the server's own figure, if it gives one.
	Cost             float64 `json:"cost,omitempty"`
	CacheWriteTokens int     `json:"cache_write_tokens,omitempty"`
	ReasoningTokens  int     `json:"reasoning_tokens,omitempty"`
}

// Add returns the sum of two usages.
func (u Usage) Add(more Usage) Usage {
	return Usage{
		u.InputTokens + more.InputTokens, u.CachedTokens + more.CachedTokens, u.OutputTokens + more.OutputTokens, u.Cost + more.Cost,
		u.CacheWriteTokens + more.CacheWriteTokens, u.ReasoningTokens + more.ReasoningTokens,
	}
}
