package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"webagent/model"
)

// manyLines make a prompt of over 4,096 tokens, the least that some providers cache. A server on this machine may have no room for that.
const (
	manyLines = 450
	fewLines  = 20
)

// trial is a task of two steps for a server's model, in the form that a run has.
type trial struct {
	model    model.Model
	messages []model.Message
	// usage and took are those of each reply.
	usage []model.Usage
	took  []time.Duration
}

var trialTools = []model.Tool{
	{Name: "open_locker", Description: "Open a locker, and get the number on the note in it.", Schema: json.RawMessage(`{"type":"object","properties":{"locker":{"type":"string"}},"required":["locker"]}`)},
	{Name: "answer", Description: "Give the answer.", Schema: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`)},
}

func newTrial(m model.Model, baseURL string) *trial {
	lines := manyLines
	if address, err := url.Parse(baseURL); err == nil && !model.KeepsPages(m) {
		if ip, _ := netip.ParseAddr(address.Hostname()); ip.IsLoopback() || address.Hostname() == "localhost" {
			lines = fewLines
		}
	}
	var system strings.Builder
	// The time keeps an earlier trial's cache from passing for this one's.
	fmt.Fprintf(&system, "This is a test of the connection, at %s. Every reply calls one tool. The lockers:\n", time.Now().Format(time.StampMilli))
	for i := range lines {
		fmt.Fprintf(&system, "Locker %d is in row %d of the hall.\n", i+1, i/10+1)
	}
	return &trial{model: m, messages: []model.Message{{Role: model.System, Text: system.String()}, {Role: model.User, Text: "Task: open locker 7, and answer with the number on its note."}}}
}

// step sends a last message, and returns the reply's calls. They are all given the result.
func (t *trial) step(ctx context.Context, last model.Message, result string) ([]model.Call, error) {
	last.Role = model.User
	request := model.Request{Messages: append(slices.Clone(t.messages), last), Tools: trialTools, Lasting: model.KeepsPages(t.model)}
	began := time.Now()
	reply, err := t.model.Complete(ctx, request, nil)
	if err != nil {
		return nil, err
	}
	t.usage, t.took = append(t.usage, reply.Usage), append(t.took, time.Since(began))
	if request.Lasting {
		t.messages = request.Messages
	}
	t.messages = append(t.messages, reply.Message)
	for _, call := range reply.Message.Calls {
		t.messages = append(t.messages, model.Message{Role: model.ToolResult, CallID: call.ID, Text: result})
	}
	return reply.Message.Calls, nil
}

func (t *trial) tools(ctx context.Context) (string, error) {
	number := fmt.Sprint(1000 + rand.IntN(9000))
	calls, err := t.step(ctx, model.Message{Text: "All lockers are shut."}, "The note says "+number+".")
	if err != nil {
		return "", err
	} else if calls == nil {
		return "", errors.New("the model answers, but did not call a tool when asked to: choose one that supports tool calls")
	}
	if calls, err = t.step(ctx, model.Message{Text: "The locker is open. Now answer."}, "Thank you."); err != nil {
		return "", fmt.Errorf("the first step worked, and the second did not: %w", err)
	}
	if !slices.ContainsFunc(calls, func(c model.Call) bool { return strings.Contains(c.Arguments, number) }) {
		return "the model calls tools, but did not pass on what one gave it", caution("It may be too weak for tasks, or the server may drop tool results")
	}
	return "the model called a tool, and used its result in a second call", nil
}

func (t *trial) cache() (string, error) {
	second := t.usage[1]
	found := fmt.Sprintf("the second step read %d of its %d input tokens from the cache", second.CachedTokens, second.InputTokens)
	switch {
	case second.InputTokens == 0:
		return "the server reports no usage", caution("Tokens and cost cannot be counted, so limits on them will not hold")
	case second.CachedTokens == 0 && t.usage[0].CacheWriteTokens > 0:
		return found, caution("The first step paid to write to it, so try --keep-pages")
	case second.CachedTokens == 0:
		return found, caution("The server may have none, or not report it, or need a longer prompt or more time")
	}
	return found, nil
}

func (t *trial) speed() (string, error) {
	return fmt.Sprintf("the steps took %.1f s and %.1f s, for %d and %d tokens of output", t.took[0].Seconds(), t.took[1].Seconds(), t.usage[0].OutputTokens, t.usage[1].OutputTokens), nil
}

// images asks for two colours, so that a guess is seldom right.
func (t *trial) images(ctx context.Context) (string, error) {
	names := []string{"red", "green", "blue", "yellow", "black"}
	paints := []color.NRGBA{{R: 220, A: 255}, {G: 160, A: 255}, {B: 220, A: 255}, {R: 255, G: 235, A: 255}, {A: 255}}
	picture, chosen := image.NewNRGBA(image.Rect(0, 0, 256, 128)), rand.Perm(len(names))[:2]
	for half, i := range chosen {
		draw.Draw(picture, image.Rect(128*half, 0, 128*half+128, 128), image.NewUniform(paints[i]), image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, picture, nil) // A buffer takes all.
	t.messages = []model.Message{{Role: model.System, Text: "Every reply calls one tool."}}
	calls, err := t.step(ctx, model.Message{Text: "Answer with the two colours of this picture, in plain English words.", Images: [][]byte{encoded.Bytes()}}, "")
	if err != nil {
		return "a request with an image failed: " + err.Error(), caution("Only --vision needs images")
	}
	if said := strings.ToLower(fmt.Sprint(calls)); !strings.Contains(said, names[chosen[0]]) || !strings.Contains(said, names[chosen[1]]) {
		return "the server took an image, but the model did not name its colours", caution("Only --vision needs images")
	}
	return "the model named the colours of a picture, so --vision can be used", nil
}
