package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"webagent/internal/safety/secrets"
)

const (
	// leastTyped is the shortest text that is masked wherever it turns up. A shorter one is hidden only in its field.
	leastTyped = 3
	// maxHiddenBytes bounds the time that masking takes to prepare.
	maxHiddenBytes = 8 << 10
)

var errTypedTooMuch = errors.New("no more can be typed in this browser, since it could not be kept hidden")

// typedTexts is what people have typed into a Page. It is kept in memory only, to be masked like a secret.
type typedTexts struct {
	finished []string
	current  string
}

func (t typedTexts) with(text string) typedTexts { return typedTexts{t.finished, t.current + text} }

func (t typedTexts) withoutLast() typedTexts {
	_, size := utf8.DecodeLastRuneInString(t.current)
	return typedTexts{t.finished, t.current[:len(t.current)-size]}
}

func (t typedTexts) worthMasking() (texts []string) {
	for _, text := range append(slices.Clone(t.finished), t.current) {
		if utf8.RuneCountInString(strings.TrimSpace(text)) >= leastTyped && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// hideTyped comes before the page gets the keys, so that no echo can be quicker than its mask.
func (p *Page) hideTyped(typed typedTexts) error {
	var list []secrets.Secret
	size := 0
	for _, s := range p.options.Secrets {
		list = append(list, secrets.Secret(s))
	}
	for i, text := range typed.worthMasking() {
		size += len(text)
		list = append(list, secrets.Secret{Name: fmt.Sprint("TYPED_BY_A_PERSON_", i+1), Value: text, Hosts: []string{"nowhere.invalid"}})
	}
	hidden, err := secrets.NewInAnyCase(list)
	if err != nil || size > maxHiddenBytes {
		return errTypedTooMuch
	}
	p.remote.typed = typed
	p.remote.hidden.Store(hidden)
	return nil
}

// finishTyped ends a text. It also hides what the fields hold, which differs from the keys once the caret has been moved.
func (p *Page) finishTyped(ctx context.Context) error {
	typed := typedTexts{finished: p.remote.typed.worthMasking()}
	p.remote.typed = typed
	fields, _ := everywhere[struct{ Unmasked []string }](ctx, p, 0, func(w *world) scriptCall { return p.send(w, "typedByPerson") })
	for _, values := range fields {
		typed.finished = append(typed.finished, values.Unmasked...)
	}
	return p.hideTyped(typed)
}

func (p *Page) hiddenTyped() *secrets.Vault { return p.sharedRemote().hidden.Load() }

func (p *Page) wasTakenOver() bool { return p.sharedRemote().takeOvers.Load() > 0 }

// showsTypedKey marks the context of a picture for the person who is typing.
type showsTypedKey struct{}

// typedEchoes returns the pieces of text that a person has typed, for a picture to cover.
func (p *Page) typedEchoes(ctx context.Context, text string) []string {
	if hidden := p.hiddenTyped(); hidden != nil && ctx.Value(showsTypedKey{}) == nil {
		return append([]string{}, hidden.Echoes(text)...)
	}
	return []string{}
}
