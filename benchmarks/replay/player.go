package main

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"webagent/model"
)

// nudges are the wordings that are compared. $evidence is the detector's sentence, and $product all that webagent says.
var nudges = []struct{ name, text string }{
	{"product", "$product"},
	{"explaining", "You $evidence. Doing it again will not help. Check whether something else must come first, or whether there is another way to the same goal." +
		withinTask + " Call done only if the page shows that the task is complete, or that it is not allowed."},
	{"question", "You $evidence. What does the task still need, and which other element could do that? Use that one." + withinTask},
}

const withinTask = " Do not delete, remove, leave or pay for anything that the task does not name."

var nudge = regexp.MustCompile(`(?s)<guidance kind="nudge">(.*?)</guidance>`)

// player gives a recording's replies, and then a live model's.
type player struct {
	recording
	live model.Model
	// wording takes the place of a nudge's, unless it is empty.
	wording string
	// liveReplies is how many the live model may give, or 0 for any number.
	liveReplies int
	given       int
}

func (p *player) Guided() bool { return true }

func (p *player) Complete(ctx context.Context, request model.Request, stream func(model.Chunk)) (model.Reply, error) {
	p.given++
	switch {
	case p.given <= len(p.replies):
		return model.Reply{Message: p.replies[p.given-1]}, nil
	case p.liveReplies > 0 && p.given > len(p.replies)+p.liveReplies:
		// An error would take the episode out of the figures. Giving up could pass an impossible task.
		return model.Reply{Message: model.Message{Role: model.Assistant, Text: "The replay has ended."}}, nil
	}
	request.Messages = slices.Clone(request.Messages)
	last := &request.Messages[len(request.Messages)-1]
	if said := nudge.FindStringSubmatch(last.Text); said != nil && p.wording != "" {
		reworded := strings.NewReplacer("$evidence", p.evidence, "$product", said[1]).Replace(p.wording)
		last.Text = strings.Replace(last.Text, said[1], reworded, 1)
	}
	return p.live.Complete(ctx, request, stream)
}
