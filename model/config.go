package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// API names a protocol.
type API string

// The protocols. The first two are OpenAI's, and the last is Anthropic's Messages API.
const (
	ChatCompletions API = "chat"
	Responses       API = "responses"
	Anthropic       API = "anthropic"
)

// Config says which model to use and how to reach it.
type Config struct {
	// Model is its name on the server. Required.
	Model string
	// BaseURL is the server's address, usually ending in /v1. A query in it goes with every request.
	// Default: OpenAI's, or Anthropic's for that API.
	BaseURL string
	APIKey  string
	// API defaults to Responses for OpenAI's own server, Anthropic for Anthropic's, and ChatCompletions for any other.
	API API
	// Temperature, Seed and ReasoningEffort are sent only when set. One that the server refuses by name is left out from then on.
	Temperature     *float64
	Seed            *int64
	ReasoningEffort string
	// Guided holds each reply to one short thought and one call, by a JSON Schema that the server
	// enforces. Small models do much better that way. It cannot go with Responses.
	Guided bool
	// Prefill lets Client.Prefill send requests. It suits a server of your own, which keeps a cache and charges nothing.
	Prefill bool
	// Stall is how long the server may send nothing. Default: 3 minutes.
	Stall time.Duration
	// RPM limits requests a minute, over all users of the Client. Default: no limit.
	RPM int
	// Prices turn tokens into Usage.Cost. Without them it is what the server says, if it does.
	Prices Prices
	// CacheWriteRate is the price of writing to the server's cache, as a multiple of Prices.Input. Default: 1.25.
	CacheWriteRate float64
	// Header goes with every request, and its values are kept out of every message. It is a pointer so that Configs can be compared.
	Header *http.Header
	// KeepPages overrides the choice that Client.KeepsPages makes.
	KeepPages *bool

	// keyVariable is where APIKey came from.
	keyVariable string
}

// Prices are for a million tokens.
type Prices struct{ Input, Cached, Output float64 }

const (
	openAIKey    = "OPENAI_API_KEY"
	anthropicKey = "ANTHROPIC_API_KEY"
	azureKey     = "AZURE_OPENAI_API_KEY"
)

// FromEnvironment fills in the server and the key from the providers' usual variables, where they are not set. docs/models.md has the rules.
func (c Config) FromEnvironment() Config {
	variable := func(name string) string { return strings.TrimSpace(os.Getenv(name)) }
	general := cmp.Or(strings.TrimSpace(c.BaseURL), variable("OPENAI_BASE_URL"))
	if c.API == "" && general == "" && strings.HasPrefix(c.Model, "claude-") {
		c.API = Anthropic
	}
	if c.API == Anthropic && c.BaseURL == "" && (variable("ANTHROPIC_BASE_URL") != "" || hostOf(general) == openAIHost) {
		general = ""
		c.BaseURL = variable("ANTHROPIC_BASE_URL")
	}
	c.BaseURL = cmp.Or(general, c.BaseURL)
	own := openAIKey
	if host := hostOf(c.BaseURL); c.API == Anthropic || host == anthropicHost {
		own = anthropicKey
	} else if isAzure(host) {
		own = azureKey
	}
	// OPENAI_API_KEY goes with the server that the user has named, and to no other.
	if variable(own) == "" && general != "" && variable(openAIKey) != "" {
		own = openAIKey
	}
	if c.APIKey == "" {
		c.APIKey, c.keyVariable = variable(own), own
	}
	return c
}

func (c Config) check(at endpoint) error {
	switch {
	case c.Model == "":
		return errors.New("no model is named: set --model or WEBAGENT_MODEL")
	case at.Host == openAIHost && c.APIKey == "" && c.Header == nil:
		return errors.New("OpenAI's server needs a key: set OPENAI_API_KEY, or name another server with --base-url")
	case at.Host == anthropicHost && c.APIKey == "" && c.Header == nil:
		return errors.New("Anthropic's server needs a key: set ANTHROPIC_API_KEY, or name another server with --base-url") //nolint:staticcheck // A name.
	case !httpguts.ValidHeaderFieldValue(c.APIKey):
		return fmt.Errorf("%s has a line break or a control character in it: copy the key again", c.keyVariable)
	case c.API != ChatCompletions && c.API != Responses && c.API != Anthropic:
		return fmt.Errorf("there is no API %q: use chat, responses or anthropic", c.API)
	case c.Guided && c.API == Responses:
		return errors.New("guided replies need the chat API: leave out --guided or --api")
	case !isFinite(c.Prices.Input+c.Prices.Cached+c.Prices.Output+c.CacheWriteRate) || (c.Temperature != nil && !isFinite(*c.Temperature)):
		return errors.New("the temperature and the prices must be ordinary numbers")
	case c.RPM < 0 || c.Stall < 0:
		return errors.New("requests per minute and the model's timeout cannot be negative")
	}
	for name, values := range c.header() {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return errors.New("a header for the model server is written on one line, as Name: value")
		}
	}
	return nil
}

func (c Config) header() http.Header {
	if c.Header == nil {
		return nil
	}
	return *c.Header
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// costOf prefers the user's prices to the server's own figure.
func (c Config) costOf(u Usage) float64 {
	p := c.Prices
	if p == (Prices{}) {
		return u.Cost
	}
	fresh := float64(max(0, u.InputTokens-u.CachedTokens-u.CacheWriteTokens)) + float64(u.CacheWriteTokens)*cmp.Or(c.CacheWriteRate, 1.25)
	return (fresh*p.Input + float64(u.CachedTokens)*p.Cached + float64(u.OutputTokens)*p.Output) / 1e6
}
