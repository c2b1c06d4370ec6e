package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// dial connects to a running Chrome. Errors leave out the address's path and query, which often hold a token.
func dial(ctx context.Context, address string) (chromedp.Transport, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, errors.New("--cdp-url is not an address: give one such as http://127.0.0.1:9222")
	}
	if u.Scheme == "http" || u.Scheme == "https" {
		address, err = socketAddress(ctx, u)
	}
	if err == nil {
		var conn *remote.Conn
		if conn, err = remote.DialContext(ctx, address); err == nil {
			return conn, nil
		}
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return nil, fmt.Errorf("could not connect to a browser at %s (%w): start Chrome there with --remote-debugging-port", u.Host, err)
}

func socketAddress(ctx context.Context, base *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("it answered %s with no DevTools address", response.Status)
	}
	return version.WebSocketDebuggerURL, nil
}
