package fingerprint

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Change says how a page's text differs from the one before it, and from all that the run has seen.
type Change struct {
	// Lines counts the lines that were never seen before, and Words those of them that differ by more than numbers and field values.
	Lines int `json:"lines,omitempty"`
	Words int `json:"words,omitempty"`
	// Grown is how many more lines the page has than before.
	Grown int `json:"grown,omitempty"`
	// Copies counts the different lines, up to 3, that stand where it changed and were seen before.
	Copies int `json:"copies,omitempty"`
	// Falls says that one line has changed, by a count that went down.
	Falls bool `json:"falls,omitempty"`
	// Timings counts the new lines that differ only in numbers and give a time in milliseconds, as a page's footer may.
	Timings int `json:"timings,omitempty"`
}

const (
	// manyLines is more than a number, a time or an advert changes.
	manyLines     = 3
	maxKnownLines = 200_000
)

var milliseconds = regexp.MustCompile(`\d ?[mµ]s\b`)

// memory holds the hashes of the lines that a run has seen, whole and without their numbers.
type memory struct {
	latest string
	known  map[uint64]struct{}
}

// take reads only the part of a page that differs from the one before.
func (m *memory) take(text string) *Change {
	if m.known == nil || len(m.known) > maxKnownLines {
		m.latest, m.known = "", map[uint64]struct{}{}
	}
	old, now := differing(m.latest, text)
	m.latest = text
	change := &Change{Grown: countLines(now) - countLines(old), Falls: falls(old, now)}
	copies, fresh := map[uint64]bool{}, map[uint64]bool{}
	for line := range strings.Lines(now) {
		line = strings.TrimSpace(line)
		whole := xxhash.Sum64String(line)
		if _, seen := m.known[whole]; seen || line == "" {
			if len(copies) < manyLines && line != "" && !fresh[whole] {
				copies[whole] = true
			}
			continue
		}
		words := hashWords(line)
		_, seen := m.known[words]
		m.known[whole], m.known[words] = struct{}{}, struct{}{}
		change.Lines, change.Words = change.Lines+1, change.Words+count(!seen)
		change.Timings += count(seen && change.Lines < manyLines && milliseconds.MatchString(line))
		if len(copies) < manyLines {
			fresh[whole] = true
		}
	}
	change.Copies = len(copies)
	return change
}

func countLines(text string) int {
	return strings.Count(text, "\n") + count(text != "" && !strings.HasSuffix(text, "\n"))
}

// differing leaves out the whole lines that two texts begin and end with.
func differing(a, b string) (string, string) {
	if a == b {
		return "", ""
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	same = strings.LastIndexByte(a[:same], '\n') + 1
	a, b = a[same:], b[same:]
	same = 0
	for same < min(len(a), len(b)) && a[len(a)-1-same] == b[len(b)-1-same] {
		same++
	}
	beginsLine := func(text string) bool { return same == len(text) || text[len(text)-1-same] == '\n' }
	if !beginsLine(a) || !beginsLine(b) {
		_, rest, _ := strings.Cut(a[len(a)-same:], "\n")
		same = len(rest)
	}
	return a[:len(a)-same], b[:len(b)-same]
}

// hashWords leaves out field values, which stand between ⟦ and ⟧, and every run of Latin letters and digits that has a digit.
func hashWords(line string) uint64 {
	const prime = 1099511628211
	hash := uint64(14695981039346656037)
	beforeWord, numeric := hash, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case isDigit(c):
			hash, numeric = beforeWord, true
		case isLetter(c) && !numeric:
			hash = (hash ^ uint64(c)) * prime
		case isLetter(c):
		case strings.HasPrefix(line[i:], "⟦"):
			end := strings.Index(line[i:], "⟧")
			if end < 0 {
				return hash
			}
			i += end + len("⟧") - 1
		case c < 0x80:
			beforeWord, numeric = hash, false
		default:
			hash = (hash ^ uint64(c)) * prime
			beforeWord, numeric = hash, false
		}
	}
	return hash
}

// falls holds for a count of what is left. A reference that happens to be lower is far lower.
func falls(old, now string) bool {
	if countLines(old) != 1 || countLines(now) != 1 || len(now) > complaintLength || hashWords(old) != hashWords(now) {
		return false
	}
	notDigit := func(r rune) bool { return r < '0' || r > '9' }
	before, after := strings.FieldsFunc(old, notDigit), strings.FieldsFunc(now, notDigit)
	for i := range min(len(before), len(after)) {
		if before[i] != after[i] {
			a, _ := strconv.Atoi(before[i])
			b, _ := strconv.Atoi(after[i])
			return b < a && a-b <= 10
		}
	}
	return false
}
