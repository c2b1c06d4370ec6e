package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"webagent/browser"
)

const (
	maxStubs     = 1000
	maxStubBytes = 8 << 20
)

// laidStub is a stub step that has run.
type laidStub struct {
	*browser.Stub
	step    step
	cleared bool
}

var textType = regexp.MustCompile(`^text/|json|xml|javascript`)

func (s stub) fileType() string { return mime.TypeByExtension(filepath.Ext(s.File)) }

// load reads the stub's file, which is at path.
func (s *stub) load(from source, path string) (err error) {
	if referenced(s.File) != nil {
		return errVariableInPath
	}
	read := from.readBytes
	if textType.MatchString(s.fileType()) {
		read = from.read
	}
	s.content, err = read(path, maxStubBytes)
	if err == nil && strings.EqualFold(filepath.Ext(path), ".json") && !json.Valid(s.content) {
		return fmt.Errorf("%s is not JSON (%w): mend it, or to serve broken JSON on purpose, give it as the stub's body", path, json.Unmarshal(s.content, new(any)))
	}
	return err
}

var errVariableInPath = errors.New("this path cannot hold a variable, because the file is checked before anything runs")

func (s stub) answer() browser.Answer {
	answer := browser.Answer{Abort: s.Abort, Delay: s.Delay, Header: http.Header{}, Body: s.content}
	if !s.answers() {
		return answer
	}
	answer.Status = cmp.Or(s.Status, http.StatusOK)
	kind := s.fileType()
	if s.JSON != nil {
		answer.Body, kind = []byte(s.JSON.Text()), "application/json"
	} else if s.Body != nil {
		answer.Body = []byte(*s.Body)
	}
	answer.Header.Set("Content-Type", cmp.Or(kind, http.DetectContentType(answer.Body)))
	answer.Header.Set("Cache-Control", "no-store")
	for name, value := range s.Headers {
		answer.Header.Set(name, value)
	}
	return answer
}

func (r *run) addStub(ctx context.Context, s step) error {
	if len(r.stubs) == maxStubs {
		return fail("the flow has laid %d stubs, which is the limit: split it", maxStubs)
	}
	route, own := s.Stub.route, slices.Clone(r.checker.own)
	matches := func(q browser.Request) bool { return route.matches(q, own) }
	r.stubs = append(r.stubs, &laidStub{Stub: &browser.Stub{Matches: matches, Answer: s.Stub.answer(), Times: *cmp.Or(s.Stub.Times, new(0))}, step: s})
	var inForce []*browser.Stub
	for _, each := range r.stubs {
		if !each.cleared {
			inForce = append(inForce, each.Stub)
		}
	}
	return r.page.SetStubs(ctx, inForce...)
}

func (r *run) clearStubs(ctx context.Context) error {
	for _, each := range r.stubs {
		each.cleared = true
	}
	return r.page.SetStubs(ctx)
}

// reportIdleStubs warns of each that has answered nothing, since the flow has then not tested what it says.
func (r *run) reportIdleStubs() {
	for _, each := range r.stubs {
		if !slices.ContainsFunc(r.stubs, func(other *laidStub) bool { return other.step.At == each.step.At && other.Used() > 0 }) {
			r.warn(each.step, r.page.Mask("the stub for "+each.step.Stub.String()+" never matched a request: check its url and method, and that no later stub answers first, or if the page asks as it loads, move the stub to setup"))
		}
	}
}
