package flow

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"webagent/internal/text/phrases"

	"webagent/internal/safety/secrets"
	"webagent/internal/text/tokens"
)

// extract waits for there to be something to read, since an empty value would make later checks pass or fail for nothing.
func (r *run) extract(ctx context.Context, s step) (summary string, err error) {
	e, limit := *s.Extract, r.limitFor(s)
	if e.AI != "" {
		limit = 0
	}
	var value string
	err = retry(ctx, r.page, limit, func() error {
		text, err := r.read(ctx, s, e)
		value = text
		if err != nil {
			return err
		}
		if e.Pattern != "" {
			var found bool
			value, found = phrases.FirstMatch(e.Pattern, text)
			if !found {
				return notYet("/%s/ does not match %q", e.Pattern, tokens.Shorten(fold(text), 100))
			}
		}
		if strings.TrimSpace(value) == "" {
			return notYet("there is no text to extract")
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	if secrets.Reference.MatchString(value) {
		return "", fail("the text holds a secret or its reference, which a variable cannot keep")
	}
	r.vars.set(e.Into, value)
	return fmt.Sprintf("%s is %q.", e.Into, tokens.Shorten(value, 100)), nil
}

func (r *run) read(ctx context.Context, s step, e extract) (string, error) {
	switch {
	case e.AI != "":
		return r.agent.lookUp(ctx, e.AI)
	case e.Cookie+e.Local+e.Session != "":
		return r.checker.readStored(ctx, e)
	case e.Attribute != "":
		m, looks, err := r.checker.examine(ctx, r.checker.toRead().evenUnseen(), &e.target, "", nil)
		value, has := looks.Attributes[strings.ToLower(e.Attribute)]
		if err == nil && !has {
			return "", notYet("%s has no attribute %q", describe(m), e.Attribute)
		}
		return value, err
	case e.From != "":
		g, err := r.checker.glance(ctx)
		return map[string]string{"url": g.URL, "title": g.Title, "page": g.Text}[e.From], err
	}
	m, err := r.checker.toRead().one(ctx, e.target, "")
	if err == nil {
		r.compareTarget(ctx, s, r.checker.toRead(), e.target, "", m)
	}
	return *cmp.Or(m.Value, &m.Text), err
}
