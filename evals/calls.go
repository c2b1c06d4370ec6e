package evals

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"webagent/internal/text/spelling"
	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
	"webagent/loop"
	"webagent/model"
)

const (
	saysKey = "says"
	// maxQuotedTokens is how much of a tool's reply an error repeats.
	maxQuotedTokens = 150
)

// toolCall is one call of a model's tool, in a reference. It is written `TOOL: {ARGUMENTS}`, with an optional `says` beside it.
type toolCall struct {
	at        yamlfile.Place
	tool      string
	arguments map[string]any
	// elements are the arguments that stand for refs, which are not known until the page is open.
	elements map[string]shownElement
	says     []string
}

func readCalls(written []yamlfile.Raw) ([]toolCall, error) {
	calls := make([]toolCall, len(written))
	for i, each := range written {
		if err := calls[i].read(each); err != nil {
			return nil, err
		}
	}
	return calls, nil
}

// entriesOf reads a map whose keys may be in any letter case.
func entriesOf(written yamlfile.Raw, key string) (map[string]yamlfile.Raw, error) {
	var asWritten map[string]yamlfile.Raw
	err := written.Decode(key, &asWritten)
	entries := map[string]yamlfile.Raw{}
	for name, value := range asWritten {
		entries[strings.ToLower(name)] = value
	}
	return entries, err
}

func (c *toolCall) read(written yamlfile.Raw) error {
	c.at = written.At
	entries, err := entriesOf(written, "a call")
	if err != nil {
		return err
	}
	if says, given := entries[saysKey]; given {
		if err := says.Decode(saysKey, &c.says); err != nil {
			return err
		}
		delete(entries, saysKey)
	}
	if len(entries) != 1 {
		return c.at.Errorf(`a call names one tool, as in click: {ref: button "Save"}`)
	}
	var known []string
	for _, each := range loop.DriverTools() {
		known = append(known, each.Name)
	}
	for tool := range entries {
		c.tool = tool
	}
	if !slices.Contains(known, c.tool) {
		return c.at.Errorf("there is no tool %q: %s", c.tool, spelling.Advice(c.tool, known))
	}
	return c.readArguments(entries[c.tool])
}

func (c *toolCall) readArguments(written yamlfile.Raw) error {
	c.arguments, c.elements = map[string]any{}, map[string]shownElement{}
	if written.IsBlank() {
		return nil
	}
	arguments, err := entriesOf(written, c.tool)
	if err != nil {
		return err
	}
	for name, value := range arguments {
		// A drag may end on plain text, so there only a map stands for an element.
		if name == "ref" || name == "next" || (name == "to" && value.IsMap()) {
			var element shownElement
			err = value.Decode(name, &element)
			c.elements[name] = element
		} else {
			c.arguments[name], err = value.JSON()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// caller stands in for a model. It knows of the page only what the tools have said.
type caller struct {
	driver *loop.Driver
	page   pageMemory
	seed   int64
}

func (s *episodePage) makeCalls(ctx context.Context, written []yamlfile.Raw) error {
	calls, err := readCalls(written)
	if len(calls) == 0 {
		return err
	}
	driver, err := loop.NewDriver(s.page, loop.Settings{})
	if err != nil {
		return err
	}
	c := &caller{driver: driver, seed: s.seed}
	if _, err := c.call(ctx, toolCall{tool: "observe", arguments: map[string]any{}}); err != nil {
		return err
	}
	for _, each := range calls {
		if _, err := c.call(ctx, each); err != nil {
			return each.at.Errorf("%s: %v", each.tool, err)
		}
	}
	return nil
}

// call returns what the tool said, even if that is a reason to fail.
func (c *caller) call(ctx context.Context, call toolCall) (said string, err error) {
	arguments := maps.Clone(call.arguments)
	for name, element := range call.elements {
		if arguments[name], err = c.page.refOf(element.withSeed(c.seed)); err != nil {
			return "", err
		}
	}
	text, _ := json.Marshal(arguments)
	response, err := c.driver.Call(ctx, model.Call{ID: "reference", Name: call.tool, Arguments: withSeed(string(text), c.seed)})
	if err != nil {
		return "", err
	}
	c.page.hear(response.Text)
	quoted := tokens.Shorten(strings.Join(strings.Fields(response.Text), " "), maxQuotedTokens)
	if response.Failed {
		return response.Text, errors.New(quoted)
	}
	for _, wanted := range call.says {
		if wanted := withSeed(wanted, c.seed); !strings.Contains(response.Text, wanted) {
			return response.Text, fmt.Errorf("it did not say %q, but: %s", wanted, quoted)
		}
	}
	return response.Text, nil
}
