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
	digest := xxhash.New()
	address, _, _ := strings.Cut(page.URL, "?")
	_, _ = digest.WriteString(mask(address, anyNumber))
	_, _ = digest.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(page.Controls)), page.Look))
	var messages []string
	for line := range strings.Lines(page.Text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		tone, hasHex := scan(line)
		notice := slices.Contains(page.Notices, line)
		if tone != neutral || notice {
			masked := mask(line, anyID)
			if tone == complaining || (tone == mentionsFailure && notice) {
				masked = mask(line, anyNumber)
			} else if tone == mentionsFailure {
				masked = mask(masked, anyTime)
			}
			if slices.Contains(messages, masked) {
				continue
			}
			// A page with more than a few is a log, whose entries are content.
			if len(messages) < maxComplaints {
				messages, line = append(messages, masked), masked
			}
		} else if hasHex {
			line = mask(line, hexID)
		}
		_, _ = digest.WriteString(line)
		_, _ = digest.WriteString("\n")
	}
	return Fingerprint(digest.Sum64())
}
