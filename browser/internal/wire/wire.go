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
	// Digest leaves out tokens, nonces and the present time. The Shape of a POST also leaves out every field that looks random, which may be an item's id.
	Digest, Shape uint64
}

// These are conventions of APIs, which hold whatever language a site speaks.
var (
	telemetry = regexp.MustCompile(`(?i)/(analytics|telemetry|beacon)/|/(track|analytics|collect|telemetry|beacon|metrics|rum|ping|heartbeat|keep-?alive|autosave|csp-report)(\.\w+|/)?$`)
	readName  = regexp.MustCompile(`(^|\.)_?(?i:m?search|query|queries|lookup|suggest(ions)?|autocomplete|preview|validate|get|list|fetch|load|find)([A-Z_-]\w*)?$`)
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
	passing := func(f field) bool { return f.isPassing(now) }
	fields := slices.DeleteFunc(bodyFields(r.ContentType, r.Body), passing)
	if r.Method == http.MethodPost && reads(address.Path, fields) {
		return Write{}, false
	}
	if r.Body == nil {
		return Write{}, true
	}
	var exact, loose []string
	for _, f := range append(fields, slices.DeleteFunc(formFields(address.Query()), passing)...) {
		exact = append(exact, f.name+"\x00"+f.value)
		if !isRandom(f.value) || r.Method != http.MethodPost {
			loose = append(loose, exact[len(exact)-1])
		}
	}
	hash := func(parts []string) uint64 {
		return maphash.String(seed, r.Method+address.Host+address.Path+"\x01"+strings.Join(slices.Sorted(slices.Values(parts)), "\x01")) | 1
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
	return onlyAsks || named("query", readOp) || named("method", readName) || named("operationname", readName) ||
		readName.MatchString(strings.TrimSuffix(path.Base(address), ".json"))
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
