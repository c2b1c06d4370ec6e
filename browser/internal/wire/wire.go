// Package wire tells from a request alone whether it writes, and whether it is the same write as another.
package wire

import (
	"hash/maphash"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Request is one that a page has sent. Body is nil if it has one that is not known, such as a file.
type Request struct {
	Method, URL, ContentType string
	Body                     []byte
}

// Write identifies a request that may change something. Both hashes are 0 if its body is not known.
type Write struct {
	// Digest leaves out tokens, nonces and the present time. Shape also leaves out every value that looks random, which may be an item's id.
	Digest, Shape uint64
}

// These are conventions of APIs, which hold whatever language a site speaks.
var (
	telemetry = regexp.MustCompile(`(?i)(^|[/._-])(track(ing|er)?|analytics|collect|telemetry|beacon|metrics|rum|ping|heartbeat|keep-?alive|autosave|csp-report)($|[/.])`)
	readPath  = regexp.MustCompile(`(?i)^_?m?(search|query|queries|lookup|suggest(ions)?|autocomplete|preview|validate)$`)
	readField = regexp.MustCompile(`^(q|query|search(term|text)?|term|keywords?|filters?|page(size|number|token)?|perpage|cursor|offset|limit|sort(by)?|orderby)$`)
	readOp    = regexp.MustCompile(`^\s*(query\b|\{|fragment\b)`)
	writeOp   = regexp.MustCompile(`(^|\})\s*mutation\b`)

	passingField = regexp.MustCompile(`csrf|xsrf|nonce|idempoten|captcha|viewstate|eventvalidation|^(request|trace|correlation|clientmutation|clientmsg)id$|^(timestamp|ts|seq|)$`)
	proofField   = regexp.MustCompile(`token|signature|formkey`)
	randomLike   = regexp.MustCompile(`^[\w+/=.:%-]{12,}$`)
	notInName    = regexp.MustCompile(`[^a-z0-9]`)
)

// seed differs in each process, so that a stored hash is no help in guessing a password that was in a body.
var seed = maphash.MakeSeed()

// AsWrite reports false for a request that only reads, or only tells the site what the visitor is doing.
func AsWrite(r Request, now time.Time) (Write, bool) {
	address, err := url.Parse(r.URL)
	if err != nil || !slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, r.Method) || telemetry.MatchString(address.Path) {
		return Write{}, false
	}
	fields := append(formFields(address.Query()), bodyFields(r.ContentType, r.Body)...)
	fields = slices.DeleteFunc(fields, func(f field) bool { return f.isPassing(now) })
	if r.Method == http.MethodPost && reads(address.Path, fields) {
		return Write{}, false
	}
	if r.Body == nil {
		return Write{}, true
	}
	for i, part := range strings.Split(address.Path, "/") {
		fields = append(fields, field{"/" + strconv.Itoa(i), part})
	}
	var exact, loose []string
	for _, f := range fields {
		exact = append(exact, f.name+"\x00"+f.value)
		if !isRandom(f.value) {
			loose = append(loose, exact[len(exact)-1])
		}
	}
	hash := func(parts []string) uint64 {
		return maphash.String(seed, r.Method+address.Host+strings.Join(slices.Sorted(slices.Values(parts)), "\x01")) | 1
	}
	return Write{hash(exact), hash(loose)}, true
}

func reads(address string, fields []field) bool {
	named := func(name string, pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(fields, func(f field) bool { return f.lastName() == name && pattern.MatchString(f.value) })
	}
	if named("query", writeOp) {
		return false
	}
	onlyAsks := len(fields) > 0 && !slices.ContainsFunc(fields, func(f field) bool { return !readField.MatchString(f.firstName()) })
	return onlyAsks || named("query", readOp) || readPath.MatchString(strings.TrimSuffix(path.Base(address), path.Ext(address)))
}

// field is one value of a request. A name within a JSON object has those around it before it, with dots.
type field struct{ name, value string }

func (f field) firstName() string {
	name, _, _ := strings.Cut(f.name, ".")
	return notInName.ReplaceAllString(strings.ToLower(name), "")
}

func (f field) lastName() string {
	return notInName.ReplaceAllString(strings.ToLower(f.name[strings.LastIndex(f.name, ".")+1:]), "")
}

// isPassing reports whether a value differs from one sending to the next, and means nothing.
func (f field) isPassing(now time.Time) bool {
	name := f.lastName()
	return (passingField.MatchString(name) && (name != "" || f.name == "_")) || (proofField.MatchString(name) && isRandom(f.value)) || isPresent(f.value, now)
}

func isRandom(value string) bool {
	return randomLike.MatchString(value) && strings.ContainsAny(value, "0123456789")
}

func isPresent(value string, now time.Time) bool {
	const slack = 10 * time.Minute
	moment, err := time.Parse(time.RFC3339, value)
	if err == nil {
		return now.Sub(moment).Abs() < slack
	}
	number, err := strconv.ParseFloat(value, 64)
	return err == nil && slices.ContainsFunc([]float64{1, 1e3, 1e6}, func(perSecond float64) bool {
		return number/perSecond > float64(now.Add(-slack).Unix()) && number/perSecond < float64(now.Add(slack).Unix())
	})
}
