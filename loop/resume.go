package loop

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"webagent/model"
)

const conversationVersion = 1

// Conversation is a session's history, for Config.Earlier. It has a JSON form, and holds secrets by name only.
type Conversation struct{ saved savedConversation }

type savedConversation struct {
	Version int          `json:"version"`
	Entries []savedEntry `json:"entries"`
	Notes   []string     `json:"notes,omitempty"`
}

type savedEntry struct {
	Kind     entryKind       `json:"kind"`
	Messages []model.Message `json:"messages"`
	Whole    []model.Message `json:"whole,omitempty"`
	Summary  string          `json:"summary,omitempty"`
}

// MarshalJSON implements json.Marshaler.
func (c Conversation) MarshalJSON() ([]byte, error) {
	c.saved.Version = conversationVersion
	return json.Marshal(c.saved)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Conversation) UnmarshalJSON(text []byte) error {
	err := json.Unmarshal(text, &c.saved)
	if c.saved.Version > conversationVersion {
		return fmt.Errorf("the conversation has version %d of the format: update webagent", c.saved.Version)
	}
	return err
}

// Tell adds something that the model should know, such as that the page has been opened anew.
func (c *Conversation) Tell(text string) {
	c.saved.Entries = append(c.saved.Entries, savedEntry{Kind: pastEntry, Messages: userEntry(pastEntry, text).messages})
}

// Conversation returns the history so far. It is nil while a turn is running.
func (s *Session) Conversation() *Conversation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running != nil {
		return nil
	}
	saved := savedConversation{Notes: slices.Clone(s.conversation.notes)}
	for _, e := range s.conversation.entries {
		saved.Entries = append(saved.Entries, savedEntry{e.kind, e.messages, e.whole, e.summary})
	}
	return &Conversation{saved}
}

func newConversation(instructions string, earlier *Conversation) conversation {
	c := conversation{system: strings.TrimSpace(systemPrompt + "\n\n" + instructions)}
	if earlier == nil {
		return c
	}
	for _, e := range earlier.saved.Entries {
		c.entries = append(c.entries, entry{kind: e.Kind, messages: e.Messages, whole: e.Whole, summary: e.Summary})
	}
	c.notes = slices.Clone(earlier.saved.Notes)
	return c
}
