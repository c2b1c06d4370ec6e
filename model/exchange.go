package model

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
)

const keptAliveStalls = 2

// exchange is one try at a request, in the form that suits what is known of the server.
type exchange struct {
	*Client
	Request
	known quirk
	api   API
	to    endpoint
	model string
	// breakpoints are the indexes of the messages at which the server is asked to cache.
	breakpoints []int
	// conversation is the same for the requests that share a cache, and prefix stands for all that this one holds.
	conversation, prefix string
	prefilling           bool
	reply                *assembler
	stall                *time.Timer
}

func (c *Client) newExchange(request Request, stream func(Chunk)) *exchange {
	x := &exchange{Client: c, known: c.quirks(), api: c.config.API, reply: &assembler{stream: stream, tools: request.Tools}}
	if c.config.Guided && len(request.Tools) > 0 {
		x.known, x.reply.guided = x.known|guided, true
	}
	if x.known&needsResponses != 0 && c.guessedAPI && !c.config.Guided {
		x.api = Responses
	}
	x.to, x.model = c.at.forAPI(x.api, c.config.Model)
	x.Request, x.conversation = adapt(request, x.known), conversationOf(request)
	x.placeBreakpoints()
	x.sortStates()
	return x
}

func (x *exchange) run(ctx context.Context) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	x.stall = time.AfterFunc(x.config.Stall, func() {
		cancel(transient("the model server sent nothing for %s (raise --model-timeout for a slow one)", x.config.Stall))
	})
	defer x.stall.Stop()
	err := map[API]func(context.Context) error{ChatCompletions: x.chat, Responses: x.responses, Anthropic: x.anthropic}[x.api](ctx)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if err != nil {
		err = x.explain(err)
	}
	return x.reply.finish(err)
}

func (x *exchange) openAIOptions() []option.RequestOption {
	options := []option.RequestOption{option.WithBaseURL(x.to.base()), option.WithHTTPClient(x.http), option.WithMaxRetries(0), option.WithMiddleware(x.inspect)}
	if key := x.config.APIKey; key != "" {
		options = append(options, option.WithAPIKey(key))
		// A token of Microsoft Entra is a JWT, and goes in Authorization alone.
		if x.to.speaksAzure() && !strings.HasPrefix(key, "eyJ") {
			options = append(options, option.WithHeader("Api-Key", key))
		}
	}
	return options
}

// inspect adds the user's query and headers, reads error bodies, which the SDKs may drop, and restarts the stall timer whenever bytes arrive.
func (x *exchange) inspect(request *http.Request, next func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	request.URL.RawQuery = x.to.RawQuery
	for name, values := range x.config.header() {
		request.Header[http.CanonicalHeaderKey(name)] = slices.Clone(values)
	}
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	x.answered.Store(true)
	if response.StatusCode >= 400 {
		defer response.Body.Close()
		return nil, x.responseFailure(response)
	}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		defer response.Body.Close()
		return nil, x.failure(http.StatusNotFound, []byte("it answered with a web page"))
	}
	// Keep-alive comments show that a server is queueing or thinking, but not for ever.
	lastData := time.Now()
	response.Body = lively{response.Body, func(read []byte) {
		if !bytes.HasPrefix(bytes.TrimSpace(read), []byte(":")) || bytes.Contains(read, []byte("data:")) {
			lastData = time.Now()
		}
		if time.Since(lastData) < keptAliveStalls*x.config.Stall {
			x.stall.Reset(x.config.Stall)
		}
	}}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") && x.api == ChatCompletions {
		asStream(response)
	}
	return response, nil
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

func (x *exchange) explain(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	if inStream, ok := errors.AsType[*ssestream.StreamError](err); ok {
		return x.streamFailure(inStream.Event.Data)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // The URL may hold a password.
	}
	dial, _ := errors.AsType[*net.OpError](err)
	_, untrustedCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	if !x.answered.Load() && (untrustedCertificate || errors.Is(err, http.ErrSchemeMismatch) || (dial != nil && dial.Op == "dial")) {
		return &Error{Cause: Rejected, unreached: true, Message: fmt.Sprintf("cannot reach the model server at %s (%v): start it, or correct %s", x.at.Host, err, x.addressSetting())}
	}
	return transient("the connection to the model server broke (%s)", x.mask(err.Error()))
}
