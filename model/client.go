package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"golang.org/x/time/rate"
)

const (
	openAIHost      = "api.openai.com"
	keptAliveStalls = 2
)

// API names one of OpenAI's two protocols.
type API string

// The protocols.
const (
	ChatCompletions API = "chat"
	Responses       API = "responses"
)

// Config says which model to use and how to reach it.
type Config struct {
	// Model is its name on the server. Required.
	Model string
	// BaseURL is the server's address, usually ending in /v1. Default: OpenAI's.
	BaseURL string
	APIKey  string
	// API defaults to Responses for OpenAI's own server and ChatCompletions for any other.
	API API
	// Temperature, Seed and ReasoningEffort are sent only when set, because some servers reject each.
	Temperature     *float64
	Seed            *int64
	ReasoningEffort string
	// Guided holds each reply to one short thought and one call, by a JSON Schema that the server
	// enforces. Small models do much better that way. It needs ChatCompletions.
	Guided bool
	// Prefill lets Client.Prefill send requests. It suits a server of your own, which keeps a cache and charges nothing.
	Prefill bool
	// Stall is how long the server may send nothing. Default: 3 minutes.
	Stall time.Duration
	// RPM limits requests a minute, over all users of the Client. Default: no limit.
	RPM int
	// Prices turn tokens into Usage.Cost.
	Prices Prices
}

// Prices are for a million tokens.
type Prices struct{ Input, Cached, Output float64 }

// Client is a Model on an OpenAI-compatible server.
type Client struct {
	config  Config
	host    string
	http    *http.Client
	limiter *rate.Limiter
	quirks  atomic.Uint32
	// answered is set once the server has been reached. Until then a failure to connect is a wrong address.
	answered atomic.Bool
}

// New checks the configuration. It sends nothing.
func New(config Config) (*Client, error) {
	config.BaseURL = cmp.Or(strings.TrimSpace(config.BaseURL), "https://"+openAIHost+"/v1")
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(config.BaseURL, "/"), "/chat/completions")
	config.APIKey, config.Model = strings.TrimSpace(config.APIKey), strings.TrimSpace(config.Model)
	base, err := url.Parse(config.BaseURL)
	switch {
	case err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https"):
		return nil, errors.New("the model server's address is not a URL: set --base-url or OPENAI_BASE_URL to one such as http://localhost:11434/v1")
	case config.Model == "":
		return nil, errors.New("no model is named: set --model or WEBAGENT_MODEL")
	case base.Host == openAIHost && config.APIKey == "":
		return nil, errors.New("OpenAI's server needs a key: set OPENAI_API_KEY, or name another server with --base-url")
	case config.API != "" && config.API != ChatCompletions && config.API != Responses:
		return nil, fmt.Errorf("there is no API %q: use chat or responses", config.API)
	case config.Guided && config.API == Responses:
		return nil, errors.New("guided replies need the chat API: leave out --guided or --api")
	case !isFinite(config.Prices.Input+config.Prices.Cached+config.Prices.Output) || (config.Temperature != nil && !isFinite(*config.Temperature)):
		return nil, errors.New("the temperature and the prices must be ordinary numbers")
	case config.RPM < 0 || config.Stall < 0:
		return nil, errors.New("requests per minute and the model's timeout cannot be negative")
	}
	if config.API == "" && !config.Guided && base.Host == openAIHost {
		config.API = Responses
	}
	config.API, config.Stall = cmp.Or(config.API, ChatCompletions), cmp.Or(config.Stall, 3*time.Minute)
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute,
		DialContext: (&net.Dialer{Timeout: 15 * time.Second}).DialContext}
	c := &Client{config: config, host: base.Host, http: &http.Client{Transport: transport}, limiter: rate.NewLimiter(rate.Inf, 1)}
	if config.RPM > 0 {
		c.limiter.SetLimit(rate.Limit(float64(config.RPM) / 60))
	}
	return c, nil
}

// Vary returns a client with other settings, which shares this one's server, connections and limit on requests.
func (c *Client) Vary(change func(*Config)) (*Client, error) {
	config := c.config
	change(&config)
	config.BaseURL, config.APIKey = c.config.BaseURL, c.config.APIKey
	if config == c.config {
		return c, nil
	}
	varied, err := New(config)
	if err == nil {
		varied.http, varied.limiter = c.http, c.limiter
		varied.answered.Store(c.answered.Load())
	}
	return varied, err
}

func isFinite(number float64) bool { return !math.IsNaN(number) && !math.IsInf(number, 0) }

// Close releases idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Complete implements Model. It retries only to adapt a request to what the server says it cannot take.
func (c *Client) Complete(ctx context.Context, request Request, stream func(Chunk)) (Reply, error) {
	if stream == nil {
		stream = func(Chunk) {}
	}
	for {
		if err := c.waitForTurn(ctx); err != nil {
			return Reply{}, err
		}
		known := quirk(c.quirks.Load())
		reply, err := c.attempt(ctx, request, known, stream)
		failure, _ := errors.AsType[*Error](err)
		found := quirkBehind(failure) &^ known
		if found == 0 || len(reply.Message.Calls) > 0 {
			u, p := &reply.Usage, c.config.Prices
			u.Cost = (float64(u.InputTokens-u.CachedTokens)*p.Input + float64(u.CachedTokens)*p.Cached + float64(u.OutputTokens)*p.Output) / 1e6
			return reply, err
		}
		c.quirks.Or(uint32(found))
	}
}

// Guided returns Config.Guided. See IsGuided.
func (c *Client) Guided() bool { return c.config.Guided }

// Prefill has the server read the start of a coming request into its cache, if Config.Prefill is set.
// A failure is left for that request to report.
func (c *Client) Prefill(ctx context.Context, start Request) {
	if c.config.Prefill && c.config.API == ChatCompletions {
		_, _ = c.attempt(ctx, start, quirk(c.quirks.Load()), func(Chunk) {}, option.WithJSONSet("max_tokens", 1))
	}
}

// waitForTurn is Limiter.Wait, except that it waits out a deadline so that the context's own cause is returned.
func (c *Client) waitForTurn(ctx context.Context) error {
	turn := c.limiter.Reserve()
	select {
	case <-time.After(turn.Delay()):
		return nil
	case <-ctx.Done():
		turn.Cancel()
		return context.Cause(ctx)
	}
}

func (c *Client) attempt(ctx context.Context, request Request, known quirk, stream func(Chunk), options ...option.RequestOption) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.config.Stall, func() {
		cancel(transient("the model server sent nothing for %s (raise --model-timeout for a slow one)", c.config.Stall))
	})
	defer stall.Stop()
	options = append(options, option.WithBaseURL(c.config.BaseURL), option.WithHTTPClient(c.http), option.WithMaxRetries(0), option.WithMiddleware(c.inspect(stall)))
	if c.config.APIKey != "" {
		options = append(options, option.WithAPIKey(c.config.APIKey))
	}
	reply := &assembler{stream: stream, tools: request.Tools}
	if c.config.Guided && len(request.Tools) > 0 {
		known, reply.guided = known|guided, true
	}
	send := c.chat
	if c.config.API == Responses {
		send = c.responses
	}
	err := send(ctx, adapt(request, known), known, reply, options)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if err != nil {
		err = c.explain(err)
	}
	return reply.finish(err)
}

// inspect reads error bodies, which the SDK may drop, and restarts the stall timer whenever bytes arrive.
func (c *Client) inspect(stall *time.Timer) option.Middleware {
	return func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		response, err := next(request)
		if err != nil {
			return nil, err
		}
		c.answered.Store(true)
		if response.StatusCode >= 400 {
			defer response.Body.Close()
			return nil, c.responseFailure(response)
		}
		if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
			defer response.Body.Close()
			return nil, c.failure(http.StatusNotFound, []byte("it answered with a web page"))
		}
		// Keep-alive comments show that a server is queueing or thinking, but not for ever.
		lastData := time.Now()
		response.Body = lively{response.Body, func(read []byte) {
			if !bytes.HasPrefix(bytes.TrimSpace(read), []byte(":")) || bytes.Contains(read, []byte("data:")) {
				lastData = time.Now()
			}
			if time.Since(lastData) < keptAliveStalls*c.config.Stall {
				stall.Reset(c.config.Stall)
			}
		}}
		if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") && c.config.API == ChatCompletions {
			asStream(response)
		}
		return response, nil
	}
}

type lively struct {
	io.ReadCloser
	alive func(read []byte)
}

func (l lively) Read(b []byte) (int, error) {
	n, err := l.ReadCloser.Read(b)
	l.alive(b[:n])
	return n, err
}

func (c *Client) explain(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if inStream, ok := errors.AsType[*ssestream.StreamError](err); ok {
		return c.failure(http.StatusInternalServerError, inStream.Event.Data)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The URL may hold a password.
	}
	dial, _ := errors.AsType[*net.OpError](err)
	_, untrustedCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	if !c.answered.Load() && (untrustedCertificate || errors.Is(err, http.ErrSchemeMismatch) || (dial != nil && dial.Op == "dial")) {
		return &Error{Cause: Rejected, Message: fmt.Sprintf("cannot reach the model server at %s (%v): start it, or correct --base-url or OPENAI_BASE_URL", c.host, err)}
	}
	return transient("the connection to the model server broke (%v)", err)
}

// owner marks the State that this client may send back.
func (c *Client) owner() string { return string(c.config.API) + " " + c.config.Model }

func (c *Client) stateOf(m Message) []byte {
	if m.State != nil && m.State.Owner == c.owner() {
		return m.State.Data
	}
	return nil
}
