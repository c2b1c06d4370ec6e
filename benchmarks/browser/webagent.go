package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"webagent/browser"
	"webagent/fingerprint"
	"webagent/loop"
	"webagent/model"
)

type webagent struct {
	chrome   *browser.Browser
	page     *browser.Page
	view     browser.View
	detector *fingerprint.Detector
}

func startWebagent() (agent, error) {
	b, err := browser.Launch(context.Background(), browser.Options{Path: *chrome})
	if err != nil {
		return nil, err
	}
	page, err := b.NewPage(context.Background(), browser.PageOptions{})
	return &webagent{chrome: b, page: page, detector: fingerprint.New(fingerprint.Config{}, 0)}, err
}

func (w *webagent) open(url string) error {
	outcome, err := w.page.Navigate(context.Background(), url)
	w.view = outcome.View
	return err
}

func (w *webagent) step(name string) (string, error) {
	i := slices.IndexFunc(w.view.Elements, func(e browser.Element) bool { return e.Name == name })
	if i < 0 {
		return "", fmt.Errorf("no %q in\n%s", name, w.view.Text)
	}
	outcome, err := w.page.Click(context.Background(), w.view.Elements[i].Ref, browser.ClickOptions{})
	v := outcome.View
	w.detector.Observe(fingerprint.Step{Kind: fingerprint.Act, Action: "click", Target: name, Page: &fingerprint.Page{URL: v.URL, Text: v.Content, Notices: v.Notices, Controls: v.Controls, Look: v.Look}})
	w.view = v
	return v.Text, err
}

func (w *webagent) close() { w.chrome.Close() }

func withWebagent(measure func(w *webagent, site string) error) func(site string) error {
	return func(site string) error {
		a, err := startWebagent()
		if err != nil {
			return err
		}
		defer a.close()
		return measure(a.(*webagent), site)
	}
}

var landedAt = regexp.MustCompile(`Landed at (\d+)`)

func measureLateUpdates(w *webagent, url string) error {
	const tries = 20
	if err := w.open(url + "/late"); err != nil {
		return err
	}
	for _, cause := range []string{"a 300 ms request", "a 400 ms timer"} {
		var lags []time.Duration
		for range tries {
			began := time.Now()
			view, err := w.step(cause)
			if err != nil {
				return err
			}
			if at, _ := strconv.ParseInt(append(landedAt.FindStringSubmatch(view), "", "")[1], 10, 64); at >= began.UnixMilli() {
				lags = append(lags, time.Since(time.UnixMilli(at)))
			}
		}
		if len(lags) == 0 {
			return fmt.Errorf("the update after %s was never in the next view", cause)
		}
		fmt.Printf("Update after %s: in the next view %d of %d times, %d ms after it landed (at worst %d ms)\n",
			cause, len(lags), tries, median(lags).Milliseconds(), slices.Max(lags).Milliseconds())
	}
	return nil
}

// promptTap takes the first request and ends the run.
type promptTap struct{ text string }

func (p *promptTap) Complete(_ context.Context, request model.Request, _ func(model.Chunk)) (model.Reply, error) {
	p.text = request.Messages[0].Text
	for _, tool := range request.Tools {
		wire, _ := json.Marshal(map[string]any{"type": "function", "function": map[string]any{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}})
		p.text += "\n" + string(wire)
	}
	return model.Reply{}, errors.New("measured")
}

func measurePrompt(w *webagent, _ string) error {
	// By default a run keeps its downloads, which adds to its tools. This one saves nothing.
	page, err := w.chrome.NewPage(context.Background(), browser.PageOptions{Downloads: os.TempDir()})
	if err != nil {
		return err
	}
	defer page.Close()
	tap := &promptTap{}
	session, err := loop.NewSession(loop.Config{Model: tap, Page: page})
	if err != nil {
		return err
	}
	defer session.Close()
	if _, err := session.Run(context.Background(), loop.Task{Text: "Measure."}); err != nil {
		return err
	}
	tokens, err := countTokens(tap.text)
	fmt.Printf("System prompt and default tools: %d tokens\n", tokens)
	return err
}
