package model

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// leastCached is twice the largest of the providers' minimums, in tokens. A request of that size must show a cache at work.
const leastCached = 8192

// isClaude also holds behind a gateway, which passes on Anthropic's rules.
func (c *Client) isClaude() bool {
	return c.config.API == Anthropic || strings.Contains(strings.ToLower(c.config.Model), "claude")
}

var gptVersion = regexp.MustCompile(`(?i)\bgpt-(\d)(?:\.(\d+))?\b`)

// isNewGPT holds from GPT-5.6, which caches only at breakpoints and charges for it.
func (c *Client) isNewGPT() bool {
	found := gptVersion.FindStringSubmatch(c.config.Model)
	if found == nil {
		return false
	}
	minor, _ := strconv.Atoi(found[2])
	return found[1] > "5" || (found[1] == "5" && minor >= 6)
}

func (c *Client) takesBreakpoints() bool {
	compatibilityLayer := c.at.Host == anthropicHost && c.config.API != Anthropic
	return (c.isClaude() || c.isNewGPT()) && !compatibilityLayer && c.quirks()&noBreakpoints == 0
}

// KeepsPages reports whether the server needs each request to extend the one before. See the function of that name.
func (c *Client) KeepsPages() bool {
	switch known := c.quirks(); {
	case c.config.Guided:
		return false
	case c.config.KeepPages != nil:
		return *c.config.KeepPages
	case known&noCache != 0:
		return false
	case c.takesBreakpoints():
		return c.isClaude() // Its thinking is bound to all that came before.
	default:
		return known&writesCache != 0 // It breaks at the latest message, as on an Azure deployment whose name says nothing.
	}
}

func (x *exchange) learnOfCache(u Usage) {
	switch {
	case u.CacheWriteTokens > 0:
		x.learn(writesCache, "")
	case x.Lasting && x.config.KeepPages == nil && u.CachedTokens == 0 && u.InputTokens > leastCached && x.known&writesCache == 0 && len(x.Messages) > 2:
		x.learn(noCache, fmt.Sprintf("in a request of %d tokens", u.InputTokens))
	}
}

// placeBreakpoints marks what every run shares, what the last request has written, and what the next one will begin with.
func (x *exchange) placeBreakpoints() {
	if !x.takesBreakpoints() || x.reply.guided || len(x.Messages) == 0 {
		return
	}
	if x.Final {
		x.breakpoints = []int{}
		return
	}
	lasting, answered := len(x.Messages)-1, 0
	if !x.Lasting {
		lasting--
	}
	for i, m := range x.Messages {
		if m.Role == Assistant {
			answered = i - 1
		}
	}
	x.breakpoints = slices.DeleteFunc([]int{0, answered, lasting}, func(i int) bool { return i < 0 || i > lasting || x.Messages[i].Role == Assistant })
}

// conversationOf lets a server route a run's requests to the machine that has their cache.
func conversationOf(r Request) string {
	hash := sha256.New()
	for _, m := range r.Messages[:min(2, len(r.Messages))] {
		hash.Write([]byte(m.Text))
	}
	return fmt.Sprintf("webagent-%.12x", hash.Sum(nil))
}

// sortStates leaves a message its State only if this model made it. Claude takes its thinking back only behind the
// very tools and messages that led to it, so there a hash of those is part of the owner's name.
func (x *exchange) sortStates() {
	hash := sha256.New()
	add := json.NewEncoder(hash)
	for _, tool := range x.Tools {
		_ = add.Encode([]string{tool.Name, tool.Description, string(tool.Schema)})
	}
	for i := range x.Messages {
		m := &x.Messages[i]
		if m.State != nil && (m.State.Owner != x.owner() || x.known&noReasoning != 0) {
			m.State = nil
		}
		if x.isClaude() {
			_ = add.Encode(m)
			x.prefix = fmt.Sprintf(" %.8x", hash.Sum(nil))
		}
	}
}

// owner marks the State that this model may be sent back.
func (x *exchange) owner() string { return string(x.api) + " " + x.config.Model + x.prefix }

func (x *exchange) keepState(value any) {
	data, _ := json.Marshal(value)
	x.reply.state = &State{Owner: x.owner(), Data: data}
}

func stateOf[T any](m Message) (state T) {
	if m.State != nil {
		_ = json.Unmarshal(m.State.Data, &state)
	}
	return state
}
