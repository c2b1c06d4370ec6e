package browser

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Time zones are checked on machines without a zone database too.

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"webagent/internal/safety/hosts"
)

const (
	defaultViewTokens = 3000
	minViewTokens     = 200
	maxViewportSide   = 8000
)

// PageOptions are the settings of one Page. The zero value is a desktop browser.
type PageOptions struct {
	// Width and Height are the viewport in CSS pixels. Default: 1280 by 800, or 390 by 844 with Mobile.
	Width, Height int
	// Mobile emulates a phone: its viewport rules, touch support and user agent.
	Mobile bool
	// Locale is a language tag such as de-DE. Default: the browser's.
	Locale string
	// TimeZone is an IANA name such as Europe/Oslo. Default: the machine's.
	TimeZone string
	// Clock is the time that scripts read when the Page opens, in every frame and tab but not in workers. It runs on. Default: the real time.
	Clock time.Time
	// Headers are added to requests, each for its own host only.
	Headers []Header
	// IgnoreCertificateErrors accepts self-signed and otherwise invalid certificates.
	IgnoreCertificateErrors bool
	// Files are the paths that Upload may use, by their base names.
	Files []string
	// Downloads is the folder for downloaded files, made when first needed. Default: downloads are refused.
	Downloads string
	// Allow lists the only hosts that any request may go to, such as example.com, which covers its
	// subdomains, *.example.com, localhost:3000 or https://example.com. Default: all.
	Allow []string
	// RefusePrivate refuses private, loopback and link-local addresses.
	RefusePrivate bool
	// RefuseAPI keeps the Page from every `webagent serve`, by a header on its plain HTTP requests that they turn away.
	RefuseAPI bool
	// Secrets may be typed by their references.
	Secrets []Secret
	// Approve holds an action on an element whose name has any of these words, for the answer of WithApprover. A comma parts two entries.
	Approve []string
	// Journal keeps what Glance.Shown and Problems report, at some cost on a busy page.
	Journal bool
	// ViewTokens caps the size of a View's text. Default: 3000.
	ViewTokens int
	// UsedRefs is that of a Page whose work this one carries on, so that no ref is used twice.
	UsedRefs int
	// AllowScript lets RunScript work, and so gives a model the tool script. It cannot go with Secrets or Approve.
	AllowScript bool
	// InProfile opens the Page in its Browser's Profile, if that has one, and not in a fresh context.
	InProfile bool
	// Script runs in every document, before the page's own scripts.
	Script string
	// Tap sees the Page's requests, and may answer them.
	Tap *Tap
	// ByHand is for a Page that a person works, in a headed browser. Most of what they do reaches it only by way of NextGesture.
	ByHand bool
	// ApproveWrites holds every request other than GET, HEAD and OPTIONS for the answer of WithApprover, and refuses WebSockets.
	ApproveWrites bool
}

// Header is an extra request header.
type Header struct {
	// Host is a name or address, with a port if only that port is meant.
	Host        string
	Name, Value string
}

// BasicAuth returns the header that signs in to host with HTTP basic authentication.
func BasicAuth(host, user, password string) Header {
	return Header{Host: host, Name: "Authorization", Value: "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))}
}

func (h Header) appliesTo(u *url.URL) bool {
	port := cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	name := strings.TrimSuffix(u.Host, ":"+u.Port())
	return strings.EqualFold(h.Host, name) || strings.EqualFold(h.Host, name+":"+port)
}

// Validate reports the first setting that cannot work.
func (o PageOptions) Validate() error {
	if min(o.Width, o.Height) < 0 || max(o.Width, o.Height) > maxViewportSide {
		return fmt.Errorf("the viewport %dx%d is out of range: each side is at most %d pixels", o.Width, o.Height, maxViewportSide)
	}
	if o.ViewTokens != 0 && o.ViewTokens < minViewTokens {
		return fmt.Errorf("a view of %d tokens is too small: allow at least %d", o.ViewTokens, minViewTokens)
	}
	if _, err := language.Parse(cmp.Or(o.Locale, "en")); err != nil {
		return fmt.Errorf("%q is not a locale: give one such as en-GB", o.Locale)
	}
	if _, err := time.LoadLocation(o.TimeZone); err != nil || o.TimeZone == "Local" {
		return fmt.Errorf("%q is not a time zone: give one such as Europe/Oslo", o.TimeZone)
	}
	for _, h := range o.Headers {
		if h.Host == "" {
			return fmt.Errorf("the header %q has no host: name the host that may get it", h.Name)
		}
		if !httpguts.ValidHeaderFieldName(h.Name) || !httpguts.ValidHeaderFieldValue(h.Value) {
			return fmt.Errorf("the header %q holds characters that HTTP does not allow", h.Name)
		}
	}
	if _, err := hosts.Parse(o.Allow...); err != nil {
		return fmt.Errorf("the allow-list: %w", err)
	}
	if _, err := newVault(o.Secrets); err != nil {
		return err
	}
	if slices.ContainsFunc(o.Approve, func(name string) bool { return splitNames([]string{name}) == nil }) {
		return errors.New("a name to approve is empty: give the words on the button, such as Pay")
	}
	return cmp.Or(o.checkScript(), checkFiles(o.Files))
}

// FitView keeps a view to a quarter of a small context window, unless its size is given.
func (o *PageOptions) FitView(contextWindow int) {
	if contextWindow > 0 && o.ViewTokens == 0 {
		o.ViewTokens = min(defaultViewTokens, contextWindow/4)
	}
}

func (o PageOptions) withDefaults() PageOptions {
	o.Approve = splitNames(o.Approve)
	if o.Mobile {
		o.Width, o.Height = cmp.Or(o.Width, 390), cmp.Or(o.Height, 844)
	}
	o.Width, o.Height = cmp.Or(o.Width, 1280), cmp.Or(o.Height, 800)
	o.ViewTokens = cmp.Or(o.ViewTokens, defaultViewTokens)
	if o.Locale != "" {
		o.Locale = language.Make(o.Locale).String()
	}
	return o
}

var viewportSize = regexp.MustCompile(`^\s*([1-9]\d{0,5})\s*[xX×,]\s*([1-9]\d{0,5})\s*$`)

// ParseViewport reads a size such as 1280x800.
func ParseViewport(text string) (width, height int, err error) {
	size := viewportSize.FindStringSubmatch(text)
	if size == nil {
		return 0, 0, fmt.Errorf("the viewport %q is not a size: give one such as 1280x800", text)
	}
	width, _ = strconv.Atoi(size[1])
	height, _ = strconv.Atoi(size[2])
	return width, height, nil
}
