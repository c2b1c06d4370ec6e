package fingerprint

import "strings"

// signs are what a line holds that calls for a closer look.
type signs uint8

const (
	failure   signs = 1 << iota // Perhaps as a subject: "Failed jobs: 12".
	complaint                   // It reads like an error message.
	denial                      // It has a word of one of the emptyPhrases.
	hexRun                      // It may hold a hexID.
)

// A word is known by its last twelve letters, at five bits each.
const letterBits = 5

var (
	keywords = map[uint64]signs{}
	// mayBeKeyword spares nearly every word the lookup.
	mayBeKeyword [1 << 12]bool
	// letterCodes counts a and A from 1.
	letterCodes [256]uint8
)

func slot(word uint64) uint64 { return word * 0x9e3779b97f4a7c15 >> 52 }

func init() {
	for c := range 256 {
		letterCodes[c] = uint8(count(isLetter(byte(c))) * (c & 31))
	}
	for sign, words := range map[signs]string{
		failure:   "error failed failure denied declined unavailable timeout exception fehler erreur errore erro",
		complaint: "wrong invalid incorrect unable cannot couldn sorry oops attempt retry again",
		denial:    "no nothing found find result results match matches matching invalid incorrect wrong",
	} {
		for text := range strings.FieldsSeq(words) {
			var word uint64
			for _, c := range []byte(text) {
				word = word<<letterBits | uint64(letterCodes[c])
			}
			keywords[word] |= sign
			mayBeKeyword[slot(word)] = true
		}
	}
}

// scan runs on every line of every page.
func scan(line string) (found signs) {
	var word uint64
	for i := range len(line) {
		if code := letterCodes[line[i]]; code != 0 {
			word = word<<letterBits | uint64(code)
			continue
		}
		if mayBeKeyword[slot(word)] {
			found |= signsOf(word, line[:i])
		}
		word = 0
	}
	found |= signsOf(word, line)
	if len(line) > complaintLength {
		found &= denial
	}
	return found | hexRun*signs(count(hasHexRun(line)))
}

// hasHexRun looks at each window from its end, so that most bytes are jumped over.
func hasHexRun(line string) bool {
	for from := 0; from+hexLength <= len(line); {
		at := from + hexLength - 1
		for at >= from && isHex(line[at]) {
			at--
		}
		if at < from {
			return true
		}
		from = at + 1
	}
	return false
}

// signsOf looks up the word that text ends in.
func signsOf(word uint64, text string) signs {
	endsIn := func(end string) bool { return strings.EqualFold(text[max(0, len(text)-len(end)):], end) }
	if !mayBeKeyword[slot(word)] || (endsIn("again") && !endsIn("try again")) {
		return 0
	}
	return keywords[word]
}
