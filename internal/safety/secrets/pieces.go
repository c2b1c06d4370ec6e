package secrets

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A piece is masked from the first of these lengths if it could be no word, and from the second in any case.
	oddPiece, longPiece = 10, 16
	// maxWindows bounds the memory that a large login state takes.
	maxWindows = 1 << 20
)

// pieceIndex finds long pieces of any number of values in one pass over a text, in any letter case.
// It knows each window of eight bytes in them, and takes windows that follow each other for one piece.
type pieceIndex struct {
	references map[uint64]string
	wholes     map[string]bool
	// eager are the windows of values whose pieces are masked from oddPiece. The others may share as much with their neighbours, as order numbers do.
	eager map[uint64]bool
}

type piece struct {
	from, to  int
	reference string
	eager     bool
}

func slide(window uint64, next byte) uint64 {
	if 'A' <= next && next <= 'Z' {
		next += 'a' - 'A'
	}
	return window<<8 | uint64(next)
}

func (x *pieceIndex) add(value, reference string, eager bool) {
	if x.references == nil {
		x.references, x.wholes, x.eager = map[uint64]string{}, map[string]bool{}, map[uint64]bool{}
	}
	if len(value) < distinct || len(x.references) >= maxWindows {
		return
	}
	x.wholes[value] = true
	var window uint64
	for i := range len(value) {
		window = slide(window, value[i])
		if i >= distinct-1 {
			x.references[window] = reference
			if eager {
				x.eager[window] = true
			}
		}
	}
}

func (x *pieceIndex) find(text string) (found []piece) {
	if len(x.references) == 0 {
		return nil
	}
	var run piece
	keep := func() {
		if x.givesAway(text[run.from:run.to], run.eager) {
			found = append(found, run.onRunes(text))
		}
	}
	var window uint64
	for i := range len(text) {
		window = slide(window, text[i])
		reference, known := x.references[window]
		switch {
		case !known || i < distinct-1:
		case i-distinct+1 < run.to:
			run.to, run.eager = i+1, run.eager || x.eager[window]
		default:
			keep()
			run = piece{i - distinct + 1, i + 1, reference, x.eager[window]}
		}
	}
	keep()
	return found
}

func (x *pieceIndex) givesAway(text string, eager bool) bool {
	return len(text) >= longPiece || x.wholes[text] || (eager && len(text) >= oddPiece && couldBeNoWord(text))
}

// couldBeNoWord holds for a text with a digit, or with a capital after a small letter.
func couldBeNoWord(text string) bool {
	last := ' '
	for _, r := range text {
		if unicode.IsDigit(r) || (unicode.IsUpper(r) && unicode.IsLower(last)) {
			return true
		}
		last = r
	}
	return false
}

// onRunes leaves out the part of a character that a piece shares by chance.
func (p piece) onRunes(text string) piece {
	for p.from < p.to && !utf8.RuneStart(text[p.from]) {
		p.from++
	}
	for p.to > p.from && p.to < len(text) && !utf8.RuneStart(text[p.to]) {
		p.to--
	}
	return p
}

// mask leaves the references that text already has as they are.
func (x *pieceIndex) mask(text string) string {
	if x.find(text) == nil {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, reference := range append(Reference.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		between := done
		for _, p := range x.find(text[between:reference[0]]) {
			masked.WriteString(text[done:between+p.from] + p.reference)
			done = between + p.to
		}
		masked.WriteString(text[done:reference[1]])
		done = reference[1]
	}
	return masked.String()
}

func (x *pieceIndex) echoes(text string) (echoes []string) {
	for _, p := range x.find(text) {
		echoes = append(echoes, text[p.from:p.to])
	}
	return echoes
}
