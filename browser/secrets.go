package browser

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"webagent/internal/safety/secrets"
)

// Secret is a value that only a page may get. Type fills it in for ${secret.NAME}, and its one-time
// code for ${totp.NAME}. In all that a Page returns, the reference stands in its place.
type Secret struct {
	Name, Value string
	// Hosts are where it may be typed, written as for PageOptions.Allow. Required.
	Hosts []string
}

func newVault(given []Secret) (*secrets.Vault, error) {
	list := make([]secrets.Secret, len(given))
	for i, s := range given {
		list[i] = secrets.Secret(s)
	}
	return secrets.New(list)
}

// Secrets returns the references that Type fills in.
func (p *Page) Secrets() []string { return p.vault.References() }

// Mask replaces the secrets in a text from elsewhere with their references.
// It also hides the credentials that the Page was given in headers, addresses and login states.
func (p *Page) Mask(text string) string {
	return p.credentials.Mask(p.vault.Mask(p.hiddenTyped().Mask(text)))
}

func (p *Page) masksAnything() bool { return p.vault != nil || p.credentials.Any() || p.wasTakenOver() }

func credentialsIn(headers []Header) *secrets.Credentials {
	credentials := &secrets.Credentials{}
	for _, h := range headers {
		credentials.AddHeader(h.Name, h.Value)
	}
	return credentials
}

// observerOwnFields hold the observer's own codes, in which a short secret could turn up by chance.
var observerOwnFields = []string{"ref", "role", "id", "frame", "frames", "kind", "key", "cause", "origin", "tick", "unmasked", "alike"}

// maskAnswer masks what the observer reports, before any of it is escaped, cut or kept.
func (p *Page) maskAnswer(answer string) []byte {
	if !p.masksAnything() {
		return []byte(answer)
	}
	var mask func(value any) any
	mask = func(value any) any {
		switch value := value.(type) {
		case string:
			return p.Mask(value)
		case []any:
			for i := range value {
				value[i] = mask(value[i])
			}
		case map[string]any:
			for name := range value {
				if !slices.Contains(observerOwnFields, name) {
					value[name] = mask(value[name])
				}
			}
		}
		return value
	}
	var tree any
	decoder := json.NewDecoder(strings.NewReader(answer))
	decoder.UseNumber()
	_ = decoder.Decode(&tree)
	masked, _ := json.Marshal(mask(tree))
	return masked
}

// fillSecrets returns text as a document of the given origin is to get it.
func (p *Page) fillSecrets(text, origin string) (string, error) {
	filled, err := p.vault.Fill(text, origin)
	if err != nil {
		return "", refuse(Refused, "Nothing was typed: %v.", err)
	}
	return filled, nil
}

// enter types text into the focused field. Keys go to whichever frame has the focus by then, and
// any frame can take it, so a secret is inserted by the document whose origin was checked.
func (p *Page) enter(ctx context.Context, a *action, text string) error {
	if !a.secret {
		return p.typeText(ctx, text)
	}
	if err := p.run(ctx, a.target.world, "insertSecret", text); err != nil {
		return err
	}
	return p.pressNamed(ctx, "Shift") // Some forms check their fields only when a key comes up.
}

// checkPaste keeps the clipboard from carrying a secret to another host.
func (p *Page) checkPaste(keys []*kb.Key) error {
	last := strings.ToLower(keys[len(keys)-1].Key)
	shortcut := slices.ContainsFunc(keys, func(key *kb.Key) bool { return modifierBits[key.Key]&(modifierControl|modifierMeta) != 0 })
	if p.vault != nil && (last == "paste" || (last == "insert" && len(keys) > 1) || (last == "v" && shortcut)) {
		return refuse(Refused, "Pasting is switched off while there are secrets. Use type.")
	}
	return nil
}
