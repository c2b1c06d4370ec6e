package model

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// Client is a Model on a server that speaks one of the APIs.
type Client struct {
	config Config
	at     endpoint
	// guessedAPI lets the server ask for another.
	guessedAPI bool
	*connection
}

// connection is what the clients of one server share.
type connection struct {
	http    *http.Client
	limiter *rate.Limiter
	// answered is set once the server has been reached. Until then a failure to connect is a wrong address.
	answered atomic.Bool
	// learnt has an *atomic.Uint32 of quirks for each model.
	learnt sync.Map
	notify atomic.Pointer[func(string)]
}

// New checks the configuration. It sends nothing.
func New(config Config) (*Client, error) {
	at, api, err := locate(config)
	if err != nil {
		return nil, err
	}
	guessed := config.API == ""
	config.BaseURL, config.API, config.Stall = at.String(), api, cmp.Or(config.Stall, 3*time.Minute)
	config.APIKey, config.Model = strings.TrimSpace(config.APIKey), strings.TrimSpace(config.Model)
	config.keyVariable = cmp.Or(config.keyVariable, map[API]string{Anthropic: anthropicKey}[api], openAIKey)
	if err := config.check(at); err != nil {
		return nil, err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute,
		DialContext: (&net.Dialer{Timeout: 15 * time.Second}).DialContext}
	shared := &connection{http: &http.Client{Transport: transport, CheckRedirect: config.checkRedirect}, limiter: rate.NewLimiter(rate.Inf, 1)}
	if config.RPM > 0 {
		shared.limiter.SetLimit(rate.Limit(float64(config.RPM) / 60))
	}
	return &Client{config, at, guessed, shared}, nil
}

// checkRedirect keeps the key, the user's headers and the query from another host. net/http does that for Authorization alone.
func (c Config) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if next.URL.Host != earlier[0].URL.Host && (next.URL.Hostname() != earlier[0].URL.Hostname() || next.URL.Scheme != "https") {
		for _, name := range slices.AppendSeq([]string{"Authorization", "Api-Key", "X-Api-Key", "Referer"}, maps.Keys(c.header())) {
			next.Header.Del(name)
		}
	}
	if len(earlier) >= 10 {
		return errors.New("it redirects without end")
	}
	return nil
}

// Vary returns a client with other settings, which shares this one's server, connections and limit on requests, and what it has learnt.
func (c *Client) Vary(change func(*Config)) (*Client, error) {
	config := c.config
	change(&config)
	config.BaseURL, config.APIKey, config.Header = c.config.BaseURL, c.config.APIKey, c.config.Header
	if config == c.config {
		return c, nil
	}
	varied, err := New(config)
	if err == nil {
		varied.connection, varied.guessedAPI = c.connection, c.guessedAPI && config.API == c.config.API
	}
	return varied, err
}

// OnNotice says whom to tell, once, of a change that the server has forced, such as a setting that is left out. By default that is slog.Warn.
func (c *Client) OnNotice(tell func(text string)) { c.notify.Store(&tell) }

func (c *Client) tell(text string) {
	if notify := c.notify.Load(); notify != nil {
		(*notify)(text)
	} else {
		slog.Warn(text)
	}
}

// Close releases idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Complete implements Model. It retries only to adapt a request to what the server says it cannot take.
func (c *Client) Complete(ctx context.Context, request Request, stream func(Chunk)) (reply Reply, err error) {
	if stream == nil {
		stream = func(Chunk) {}
	}
	ctx, end := c.startSpan(ctx, request)
	defer func() { end(reply, err) }()
	if c.config.Seed != nil && c.config.API != ChatCompletions {
		c.learn(noSeed, "this API has none")
	}
	for {
		if err := c.waitForTurn(ctx); err != nil {
			return Reply{}, err
		}
		x := c.newExchange(request, stream)
		reply, err = x.run(ctx)
		failure, _ := errors.AsType[*Error](err)
		found := x.quirkBehind(failure) &^ x.known
		if found == 0 || len(reply.Message.Calls) > 0 {
			reply.Usage.Cost = c.config.costOf(reply.Usage)
			x.learnOfCache(reply.Usage)
			return reply, err
		}
		c.learn(found, failure.brief())
	}
}

// Guided returns Config.Guided. See IsGuided.
func (c *Client) Guided() bool { return c.config.Guided }

// Prefill has the server read the start of a coming request into its cache, if Config.Prefill is set.
// A failure is left for that request to report.
func (c *Client) Prefill(ctx context.Context, start Request) {
	if c.config.Prefill && c.config.API == ChatCompletions {
		x := c.newExchange(start, func(Chunk) {})
		x.prefilling = true
		_, _ = x.run(ctx)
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

// Ping reports whether the server is up, by asking for its list of models, which is free. Any answer will do but those of a gateway or a server that is unavailable.
func (c *Client) Ping(ctx context.Context) error {
	to, _ := c.at.forAPI(c.config.API, "")
	if c.config.API == Anthropic {
		to.Path += "/v1"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, to.JoinPath("models").String(), nil)
	if err != nil {
		return err
	}
	if c.config.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.APIKey)
	}
	maps.Copy(request.Header, c.config.header())
	response, err := c.http.Do(request)
	if err != nil {
		return (&exchange{Client: c}).explain(err)
	}
	defer response.Body.Close()
	if failure := c.responseFailure(response); response.StatusCode >= http.StatusBadGateway {
		return failure
	}
	return nil
}
