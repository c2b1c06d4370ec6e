package loop

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"webagent/internal/text/tokens"
	"webagent/model"
)

// Some servers need each request to extend the one before. For those, each step's last message stays in the conversation.

const (
	// maxKeptTokens is about where reading the old pages from the cache costs more than starting anew.
	maxKeptTokens = 20000
	// leastSaving, in tokens, is what a difference has to save to be worth the model's trouble.
	leastSaving    = 200
	differenceNote = "The page is as before, except that the lines with - are gone and those with + are new. The other refs still hold.\n"
)

// keptPage is the last message of a request.
type keptPage struct {
	message model.Message
	// view is the whole page that it leaves the model with, and patched is the tokens of the differences since it was last sent whole.
	view    string
	patched int
}

func (t *turn) keepsPages() bool { return model.KeepsPages(t.model) && !t.isClosing() }

// withPages is messages, with the page that each step answered.
func (c *conversation) withPages() []model.Message {
	messages := []model.Message{{Role: model.System, Text: c.system}}
	for _, e := range c.entries {
		if e.page != nil {
			messages = append(messages, e.page.message)
		}
		messages = append(messages, e.messages...)
	}
	return messages
}

// keptPages returns the latest one, and the tokens of all.
func (c *conversation) keptPages() (latest keptPage, size int) {
	for _, e := range c.entries {
		if e.page != nil {
			latest, size = *e.page, size+requestSize(model.Request{Messages: []model.Message{e.page.message}})
		}
	}
	return latest, size
}

func (c *conversation) dropPages() {
	for i := range c.entries {
		c.entries[i].page = nil
	}
}

// after returns a view as it is to be sent after this one. The page goes whole again once the differences add up to it, so the model never has far to look.
func (k keptPage) after(view string) (text string, next keptPage) {
	if k.view != "" {
		text = pageDifference(k.view, view)
		if size, whole := tokens.Estimate(text), tokens.Estimate(view); size <= min(whole/2, whole-leastSaving, whole-k.patched) {
			return text, keptPage{view: view, patched: k.patched + size}
		}
	}
	return view, keptPage{view: view}
}

// pageDifference stays within the page's tags, as it is the website's text. An unchanged line on each side places a change.
func pageDifference(before, now string) string {
	_, old, _ := strings.Cut(strings.TrimSuffix(before, "</page>"), "\n")
	tag, body, _ := strings.Cut(strings.TrimSuffix(now, "</page>"), "\n")
	if old == body {
		return "The page is as before, and its refs still hold.\n" + tag + "\n</page>"
	}
	changes, err := udiff.ToUnifiedDiff("", "", old, udiff.Lines(old, body), 1)
	if err != nil {
		return now
	}
	var text strings.Builder
	text.WriteString(differenceNote + tag + "\n")
	for i, hunk := range changes.Hunks {
		if i > 0 {
			text.WriteString("…\n")
		}
		for _, line := range hunk.Lines {
			text.WriteString(map[udiff.OpKind]string{udiff.Delete: "- ", udiff.Insert: "+ ", udiff.Equal: "  "}[line.Kind] + strings.TrimSuffix(line.Content, "\n") + "\n")
		}
	}
	return text.String() + "</page>"
}
