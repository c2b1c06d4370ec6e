package secrets

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// distinct is the length from which a piece of text is unlikely to be a secret's by chance.
	distinct = 8
	// leastPiece is the shortest end of a secret that is masked beside an ellipsis.
	leastPiece = 4
)

type needle struct{ text, reference string }

// masker finds secrets in the forms in which pages echo them.
type masker struct {
	any      *regexp.Regexp
	patterns []*regexp.Regexp // Parallel to needles.
	needles  []needle
	pieces   pieceIndex
}

func (v *Vault) currentMasker() *masker {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.masker != nil {
		return v.masker
	}
	m := &masker{needles: slices.Clone(v.codes)}
	for _, s := range v.secrets {
		m.needles = append(m.needles, needle{strings.TrimSpace(s.Value), s.reference()})
		for _, part := range privateParts(strings.TrimSpace(s.Value)) {
			m.pieces.add(part, s.reference(), true)
		}
		if u, err := url.Parse(strings.TrimSpace(s.Value)); err == nil {
			if password, _ := u.User.Password(); len(password) >= distinct {
				m.needles = append(m.needles, needle{password, s.reference()})
			}
		}
		for line := range strings.Lines(s.Value) {
			line = strings.TrimSpace(line)
			if len(line) >= distinct && line != strings.TrimSpace(s.Value) {
				m.needles = append(m.needles, needle{line, s.reference()})
			}
		}
	}
	// A reference matches too, so that a secret such as "secret" is not found inside it.
	var sources []string
	for _, n := range m.needles {
		source := regexp.QuoteMeta(n.reference) + "|" + echoes(n.text, v.anyCase)
		sources, m.patterns = append(sources, source), append(m.patterns, regexp.MustCompile("^(?:"+source+")$"))
	}
	m.any = regexp.MustCompile(strings.Join(sources, "|"))
	m.any.Longest()
	v.masker = m
	return m
}

// privateParts leaves out what an address shares with others, such as its host. A value as short as a piece has its pattern.
func privateParts(value string) []string {
	if address.MatchString(value) {
		return randomTokens(value)
	}
	if len(value) <= oddPiece {
		return nil
	}
	return []string{value}
}

// inBase64 returns the characters that depend on text alone, wherever in a longer one it begins.
func inBase64(text string) (forms []string) {
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat(" ", offset) + text))
		forms = append(forms, encoded[(offset*8+5)/6:(offset+len(text))*8/6])
	}
	return forms
}

// echoes returns a pattern for text as it is, escaped for a URL, HTML or JSON, and in base64.
func echoes(text string, anyCase bool) string {
	var pieces []string
	for _, word := range strings.Fields(text) {
		var piece string
		for _, r := range word {
			piece += spellings(r)
		}
		pieces = append(pieces, piece)
	}
	pattern := strings.Join(pieces, `(?:\s|\+|\\[nrt]|(?i:%(?:25)?(?:20|0a|0d|09))|\x{a0})+`)
	if anyCase {
		pattern = "(?i:" + pattern + ")"
	}
	switch digits := strings.NewReplacer(" ", "", "-", "").Replace(text); {
	case len(text) < leastPiece && validName.MatchString(text):
		return `\b` + pattern + `\b`
	case len(digits) >= 6 && strings.Trim(digits, "0123456789") == "":
		pattern = strings.Join(strings.Split(digits, ""), `(?:[ +./()-]{1,2}|%20)?`) // Pages regroup card numbers, phone numbers and codes.
	case len(text) >= 12 || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }):
		pattern = "(?i:" + pattern + ")" // Not for a plain word, or "password" would mask every such label.
	}
	if len(text) < distinct {
		return pattern
	}
	for _, encoded := range inBase64(text) {
		pattern += "|" + strings.NewReplacer("+", `(?:[+-]|%2[bB])`, "/", `(?:[/_]|%2[fF])`).Replace(encoded)
	}
	return pattern
}

// backslash may come several times, or in an address, where JSON has been quoted again.
const backslash = `(?:\\|%5[cC])`

func spellings(r rune) string {
	plain := regexp.QuoteMeta(string(r))
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return plain
	}
	var percent, escaped string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf("%%(?:25)?%02x", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		escaped += fmt.Sprintf(`%s{1,4}u%04x`, backslash, unit)
	}
	entity := map[rune]string{'"': "|&quot;", '\'': "|&apos;"}[r] + "|" + regexp.QuoteMeta(html.EscapeString(string(r)))
	return fmt.Sprintf(`(?:%s{0,3}(?:%s|(?i:%s))|(?i:%s|&#%d;|&#x%x;%s))`, backslash, plain, percent, escaped, r, r, entity)
}

// Mask replaces each secret in text with its reference. Masking twice changes nothing.
func (v *Vault) Mask(text string) string {
	if v == nil {
		return text
	}
	m := v.currentMasker()
	text = m.any.ReplaceAllStringFunc(text, func(found string) string {
		return m.needles[max(0, slices.IndexFunc(m.patterns, func(p *regexp.Regexp) bool { return p.MatchString(found) }))].reference
	})
	pieces := strings.Split(text, "…")
	for i := 1; i < len(pieces); i++ {
		pieces[i-1], pieces[i] = m.maskCut(pieces[i-1], pieces[i])
	}
	return m.pieces.mask(strings.Join(pieces, "…"))
}

// maskCut masks what is left of a secret on either side of the place where a text was shortened.
func (m *masker) maskCut(before, after string) (string, string) {
	for _, n := range m.needles {
		quoted, _ := json.Marshal(n.text)
		for _, form := range []string{strings.Join(strings.Fields(n.text), " "), string(quoted[1 : len(quoted)-1]), url.QueryEscape(n.text)} {
			for size := min(len(form), max(len(before), len(after))); size >= leastPiece; size-- {
				if rest, cut := strings.CutSuffix(before, form[:size]); cut {
					before = rest + n.reference
				}
				if rest, cut := strings.CutPrefix(after, form[len(form)-size:]); cut {
					after = n.reference + rest
				}
			}
		}
	}
	return before, after
}

// Echoes returns the pieces of text that are secrets, each once.
func (v *Vault) Echoes(text string) []string {
	if v == nil {
		return nil
	}
	m := v.currentMasker()
	found := append(slices.DeleteFunc(m.any.FindAllString(text, -1), Reference.MatchString), m.pieces.echoes(text)...)
	slices.Sort(found)
	return slices.Compact(found)
}
