package loop

import (
	"slices"

	"webagent/model"
)

// conversation is a session's history. Between compactions it only grows, so a server can keep it cached.
type conversation struct {
	system  string
	entries []entry
	notes   []string
}

// entryKind's numbers are part of the saved form.
type entryKind int

const (
	stepEntry    entryKind = iota // A reply and its results.
	taskEntry                     // The current task, or input for it. Never compacted.
	pastEntry                     // The same, from an earlier turn.
	summaryEntry                  // What compaction left of earlier entries.
)

type entry struct {
	kind     entryKind
	messages []model.Message
	// whole is the messages before they were trimmed, which a later summary is made from.
	whole []model.Message
	// summary is a summaryEntry's text without the notes.
	summary string
	// page is the message that a step answered, if that is kept. It is not saved, since the page is opened anew.
	page *keptPage
}

func userEntry(kind entryKind, text string) entry {
	return entry{kind: kind, messages: []model.Message{{Role: model.User, Text: text}}}
}

func (c *conversation) beginTask(text string) {
	for i := range c.entries {
		if c.entries[i].kind == taskEntry {
			c.entries[i].kind = pastEntry
		}
	}
	c.addInput(text)
}

func (c *conversation) addInput(text string) {
	c.entries = append(c.entries, userEntry(taskEntry, text))
}

func (c *conversation) addNote(text string) {
	if !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

func (c *conversation) addStep(page *keptPage, reply model.Message, calls []model.Call, results []model.Message) {
	reply.Role, reply.Calls = model.Assistant, calls
	if reply.Text != "" || len(calls) > 0 {
		c.entries = append(c.entries, entry{kind: stepEntry, page: page, messages: append([]model.Message{reply}, results...)})
	}
}

func (c *conversation) messages() []model.Message {
	messages := []model.Message{{Role: model.System, Text: c.system}}
	for _, e := range c.entries {
		messages = append(messages, e.messages...)
	}
	return messages
}

// justThought reports whether the latest step only took a note or changed the plan.
func (c *conversation) justThought() (thought bool) {
	for _, e := range c.entries[c.boundary(1):] {
		for _, call := range e.messages[0].Calls {
			thought = call.Name == "note" || call.Name == "plan_update"
			if !thought {
				return false
			}
		}
	}
	return thought
}
