package loop

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"webagent/internal/text/tokens"
	"webagent/model"
)

// What a request costs beyond its text, in tokens.
const (
	messageOverhead = 16
	callOverhead    = 24
	imageTokens     = 1200
	// leastPage is the smallest view that is worth sending.
	leastPage = 150
)

// buildRequest returns the next request, compacting the conversation first if it would not fit.
func (t *turn) buildRequest(ctx context.Context, offered []tool, extra *string) (model.Request, error) {
	tools, c, keeps := t.offer(offered), &t.session.conversation, t.keepsPages()
	assemble := func(page string) model.Request {
		history := c.messages
		t.sentPage = nil
		if keeps {
			latest, _ := c.keptPages()
			page, latest = latest.after(page)
			history, t.sentPage = c.withPages, &latest
		}
		last := model.Message{Role: model.User, Text: t.lastMessage(page, *extra)}
		if t.screenshot != nil {
			last.Images = [][]byte{t.screenshot}
		}
		return model.Request{Messages: append(history(), last), Tools: tools, Lasting: keeps}
	}
	size := func() int { return t.sizeOf(assemble(t.view.Text)) }
	if _, kept := c.keptPages(); keeps && kept > 0 && (kept > maxKeptTokens || size() > t.room()) {
		before := size()
		c.dropPages()
		t.emit(Event{Kind: Compacted, Compaction: &Compaction{Before: before, After: size()}})
	}
	if size() > t.room() {
		more, err := t.runHook(ctx, t.session.config.Hooks.BeforeCompaction)
		if err != nil {
			return model.Request{}, err
		}
		*extra = strings.TrimSpace(*extra + "\n" + more)
		if err := t.compact(ctx, size); err != nil {
			return model.Request{}, err
		}
	}
	if request := assemble(t.view.Text); t.sizeOf(request) <= t.room() {
		return request, nil
	}
	const cut = "\n(The rest of the view does not fit: use find.)\n</page>"
	for left := t.room() - t.sizeOf(assemble(cut)); left >= leastPage; left = left * 3 / 4 {
		head, _ := tokens.Cut(t.view.Text, left)
		if request := assemble(head[:max(0, strings.LastIndexByte(head, '\n'))] + cut); t.sizeOf(request) <= t.room() {
			return request, nil
		}
	}
	return model.Request{}, fmt.Errorf("the task, tools and notes leave no room for the page in %d tokens: use a model with a larger context, and set --context-window to its size", t.room())
}

// room is how large a request may be. The rest of the window is for the reply.
func (t *turn) room() int {
	room := t.settings.ContextWindow - min(4096, t.settings.ContextWindow/8)
	if t.limit > 0 {
		return min(room, t.limit)
	}
	return room
}

// sizeOf is the size of a request as the model will get it.
func (t *turn) sizeOf(request model.Request) int {
	return requestSize(model.Request{Messages: t.inModelsForm(request.Messages), Tools: request.Tools})
}

func requestSize(request model.Request) (size int) {
	for _, each := range request.Tools {
		size += callOverhead + textSize(each.Name+" "+each.Description) + len(each.Schema)/3
	}
	for _, m := range request.Messages {
		size += messageOverhead + textSize(m.Text) + len(m.Images)*imageTokens
		for _, made := range m.Calls {
			size += callOverhead + textSize(made.Name+made.Arguments)
		}
		if m.State != nil {
			size += len(m.State.Data) / 4
		}
	}
	return size
}

// textSize is never below what a server that counts four bytes of JSON to a token would get.
func textSize(text string) int {
	wide := len(text) - utf8.RuneCountInString(text)
	return max(tokens.Estimate(text), (len(text)+wide*4+strings.Count(text, "\n")+strings.Count(text, `"`))/4+1)
}
