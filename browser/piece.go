package browser

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"webagent/internal/safety/untrusted"
)

// span is a piece of a text, in bytes.
type span struct{ from, to int }

// occurrences finds a piece as it is written, or else with any white space where it has some.
// Those that overlap count too: "aa" is not once in "aaa".
func occurrences(text, piece string) (found []span) {
	const most = 100
	patterns := []string{regexp.QuoteMeta(piece)}
	if strings.TrimSpace(piece) != "" {
		patterns = append(patterns, anySpacing(piece))
	}
	for _, pattern := range patterns {
		search, err := regexp.Compile(pattern)
		for start := 0; err == nil && piece != "" && len(found) < most; {
			at := search.FindStringIndex(text[start:])
			if at == nil {
				break
			}
			next := span{start + at[0], start + at[1]}
			// A run of blanks at the front matches again from each of its characters.
			if len(found) == 0 || found[len(found)-1].to != next.to {
				found = append(found, next)
			}
			_, size := utf8.DecodeRuneInString(text[next.from:])
			start = next.from + size
		}
		if found != nil {
			break
		}
	}
	return found
}

var blanks = regexp.MustCompile(`[\s\p{Zs}]+`)

func anySpacing(piece string) string {
	return blanks.ReplaceAllLiteralString(regexp.QuoteMeta(piece), blanks.String())
}

// respaced is for a piece that was found with other white space. What its replacement only repeats keeps the white space that it has.
func respaced(found, piece, replacement string) string {
	changed, put := narrowed(piece, span{0, len(piece)}, replacement)
	ends, err := regexp.Compile("(?s)^(" + anySpacing(piece[:changed.from]) + ").*?(" + anySpacing(piece[changed.to:]) + ")$")
	if err != nil {
		return replacement
	}
	if kept := ends.FindStringSubmatch(found); kept != nil {
		return kept[1] + put + kept[2]
	}
	return replacement
}

// onePiece finds the only place of a piece in what a field holds.
func onePiece(text, piece string, field referent) (span, error) {
	found, shown := occurrences(text, piece), quoteShort(piece)
	switch len(found) {
	case 0:
		return span{}, refuse(Invalid, "%s does not hold %s, so nothing was changed.", field, shown).advise("Use read with its ref to see the exact text.")
	case 1:
		return found[0], nil
	}
	return span{}, refuse(Invalid, "%s holds %s more than once, so nothing was changed. The first two places: %s and %s.",
		field, shown, excerpt(text, found[0]), excerpt(text, found[1])).advise("Give a longer piece, which occurs once.")
}

// excerpt quotes a piece with a little of what is around it.
func excerpt(text string, s span) string {
	const margin, longest = 30, 160
	from, to := max(0, s.from-margin), min(len(text), s.to+margin, s.from+longest)
	return untrusted.Quote(when(from > 0, "…") + strings.ToValidUTF8(text[from:to], "") + when(to < len(text), "…"))
}

// patch puts a text in place of a span.
type patch struct {
	span
	text string
}

var wordOrMark = regexp.MustCompile(`(?s)[\pL\pM\pN]+|\pS[\pS\pM\pC]*|.`)

// patches changes only the words in which a piece and its replacement differ, so that the others keep their formatting.
// The last comes first, so that each span still holds once those before it have been applied.
func patches(text string, s span, replacement string) (all []patch) {
	const most = 20
	old, next := wordOrMark.FindAllString(text[s.from:s.to], -1), wordOrMark.FindAllString(replacement, -1)
	var changes []lcs.Diff
	for _, change := range lcs.DiffLines(old, next) {
		// A space that two changed words have between them is no reason to part them.
		if n := len(changes) - 1; n >= 0 && strings.Trim(strings.Join(old[changes[n].End:change.Start], ""), " ") == "" {
			changes[n].End, changes[n].ReplEnd = change.End, change.ReplEnd
		} else {
			changes = append(changes, change)
		}
	}
	if len(changes) > most {
		at, put := narrowed(text, s, replacement)
		return []patch{{at, put}}
	}
	offset := func(word int) int { return s.from + len(strings.Join(old[:word], "")) }
	for _, c := range slices.Backward(changes) {
		// What is only inserted takes after the text before it. At the start of the piece or of a line, it belongs to the word after it.
		if c.Start == c.End && c.End < len(old) && old[c.End] != "\n" && (c.Start == 0 || old[c.Start-1] == "\n") {
			c.End, c.ReplEnd = c.End+1, c.ReplEnd+1
		}
		all = append(all, patch{span{offset(c.Start), offset(c.End)}, strings.Join(next[c.ReplStart:c.ReplEnd], "")})
	}
	return all
}

// narrowed leaves out the whole words that a piece and its replacement both begin or end with, so that those keep their formatting.
func narrowed(text string, s span, replacement string) (span, string) {
	piece := text[s.from:s.to]
	head := 0
	for head < min(len(piece), len(replacement)) && piece[head] == replacement[head] {
		head++
	}
	for !isWordBreak(piece, head) || !isWordBreak(replacement, head) {
		head--
	}
	piece, replacement = piece[head:], replacement[head:]
	tail := 0
	for tail < min(len(piece), len(replacement)) && piece[len(piece)-1-tail] == replacement[len(replacement)-1-tail] {
		tail++
	}
	for tail > 0 && (!isWordBreak(piece, len(piece)-tail) || !isWordBreak(replacement, len(replacement)-tail)) {
		tail--
	}
	return span{s.from + head, s.to - tail}, replacement[:len(replacement)-tail]
}

// isWordBreak holds at both ends of a text, and beside a space or a punctuation mark.
func isWordBreak(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	parts := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }
	return at == 0 || at == len(text) || (utf8.RuneStart(text[at]) && (parts(before) || parts(after)) && !unicode.IsMark(after))
}

// units counts as JavaScript does.
func units(text string) (count int) {
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}
