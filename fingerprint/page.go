// Package fingerprint tells whether an agent's steps are getting anywhere.
//
// It asks whether a step brought anything new, not whether it repeats: pressing "Next" twenty
// times is fine, and opening and closing one dialog four times is not. It does no I/O and
// knows no browser, so any agent can feed it.
package fingerprint

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Page is what an agent can see at one moment. Leave out element ids, and whatever is known to change by itself.
type Page struct {
	URL string
	// Text is the whole page's text with its field values and element states, line by line.
	Text string
	// Notices are the lines of Text that are alerts. Ids in them are ignored.
	Notices []string
	// Controls counts the interactive elements.
	Controls int
	// Look is a hash of anything else that counts as a change, such as styles and scroll offsets.
	Look uint64
	// Status is the HTTP status that the page came with, or 0 if that is not known.
	Status int
}

// Fingerprint identifies a state of a page. It is written as 16 hexadecimal digits.
type Fingerprint uint64

// String returns the 16 digits.
func (f Fingerprint) String() string { return fmt.Sprintf("%016x", uint64(f)) }

// MarshalText keeps all 64 bits, which a JSON number would not.
func (f Fingerprint) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (f *Fingerprint) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	*f = Fingerprint(value)
	return err
}

// Of returns the page's fingerprint.
//
// The URL's query and numbers do not count: if they matter, the text differs too. Nor do
// generated ids, the numbers in an error message, or a second copy of one.
func Of(page Page) Fingerprint {
	state, _, _ := fingerprints(page, nil)
	return state
}

// fingerprints also gives that of the page without its URL and without echoes, and the lines of it which may say that nothing was found.
// Both come from one pass, as reading the lines is most of a step's cost.
func fingerprints(page Page, echoes []string) (state, outcome Fingerprint, denials []string) {
	address, _, _ := strings.Cut(page.URL, "?")
	whole, bare := newDigest(page, mask(address, anyNumber)), newDigest(page, "")
	for text := range strings.Lines(page.Text) {
		l := readLine(text, page.Notices)
		whole.add(l)
		if echoes == nil {
			continue
		}
		if slices.ContainsFunc(echoes, func(echo string) bool { return strings.Contains(text, echo) }) {
			l = readLine(without(text, echoes), page.Notices)
		}
		bare.add(l)
		if l.denies {
			denials = append(denials, l.text)
		}
	}
	return whole.sum(), bare.sum(), denials
}

type line struct {
	text string
	// message is an alert's or an error's text without what differs each time, else "".
	message string
	denies  bool
}

func readLine(text string, notices []string) line {
	text = strings.TrimSpace(text)
	found := scan(text)
	l, notice := line{text: text, denies: found&denial != 0}, slices.Contains(notices, text)
	switch {
	case found&complaint != 0 || (found&failure != 0 && notice):
		l.message = mask(text, anyNumber)
	case found&failure != 0:
		l.message = mask(mask(text, anyID), anyTime)
	case notice:
		l.message = mask(text, anyID)
	case found&hexRun != 0:
		l.text = mask(text, hexID)
	}
	return l
}

const batchBytes = 2048

type digest struct {
	*xxhash.Digest
	// pending gathers lines, since many short writes cost more than a long one.
	pending  []byte
	messages []string
}

func newDigest(page Page, address string) *digest {
	d := &digest{Digest: xxhash.New(), pending: make([]byte, 0, 2*batchBytes)}
	_, _ = d.WriteString(address)
	_, _ = d.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(page.Controls)), page.Look))
	return d
}

func (d *digest) add(l line) {
	if l.text == "" || (l.message != "" && slices.Contains(d.messages, l.message)) {
		return
	}
	// A page with more than a few is a log, whose entries are content.
	if l.message != "" && len(d.messages) < maxComplaints {
		d.messages, l.text = append(d.messages, l.message), l.message
	}
	d.pending = append(append(d.pending, l.text...), '\n')
	if len(d.pending) > batchBytes {
		_, _ = d.Write(d.pending)
		d.pending = d.pending[:0]
	}
}

func (d *digest) sum() Fingerprint {
	_, _ = d.Write(d.pending)
	return Fingerprint(d.Sum64())
}
