package fingerprint

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Kind says how a step can bring progress.
type Kind string

// The kinds of step.
const (
	Act   Kind = "act"   // Progress is a state of the page that was not seen before.
	Probe Kind = "probe" // Only reads. It is of use when its Result is new.
	Wait  Kind = "wait"  // Gets time, not a count.
	Think Kind = "think" // Plans or talks, and touches nothing.
)

// Step is one thing that an agent did.
type Step struct {
	Kind   Kind   `json:"kind"`
	Action string `json:"action"`
	// Target names the element by role and name, never by an id: button "Save".
	Target string `json:"target,omitempty"`
	// Place tells apart targets with the same name, such as by their row.
	Place string `json:"place,omitempty"`
	// Args are the other arguments. "text" is taken to be what was typed.
	Args map[string]string `json:"args,omitempty"`

	// Result is what a probe learnt, or a message that an act showed and that has gone again.
	Result string `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// Waited is how long a Wait took.
	Waited time.Duration `json:"waited_ns,omitempty"`
	// Confirmed marks an act that the site took and confirmed, though the page may end up as it was.
	// The first such use of an action does not count against the run.
	Confirmed bool `json:"confirmed,omitempty"`
	// Progress marks progress that the page does not show, such as a download.
	Progress bool `json:"progress,omitempty"`

	// Effects are the step's writes and downloads. A new one is progress, and the same write again is not.
	Effects []Effect `json:"effects,omitempty"`
	// Again says that a repeated write is meant.
	Again bool `json:"again,omitempty"`
	// Withheld marks a step that was not run, because of Detector.WouldRepeat.
	Withheld bool `json:"withheld,omitempty"`
	// Complaint is what the markup holds against a form that the step tried to send.
	Complaint string `json:"complaint,omitempty"`
	// Asked marks a step that the task calls for in so many words, or a note of what the page says. Its first use does not count against the run.
	Asked bool `json:"asked,omitempty"`
	// Reloaded says that the step loaded an address that the run had been to, and wrote nothing.
	Reloaded bool `json:"reloaded,omitempty"`
	// Busy says that after a Wait the page shows that it is still working.
	Busy bool `json:"busy,omitempty"`

	// Page is the page after the step. With neither Page nor Seen, the page counts as unchanged.
	Page *Page `json:"-"`
	// Seen stands in for Page when a recorded run is replayed.
	Seen *Sighting `json:"seen,omitempty"`
}

// Sighting is all that the detector keeps of a page.
type Sighting struct {
	State Fingerprint `json:"state"`
	// Outcome is the fingerprint without the URL and without what was lately typed.
	Outcome Fingerprint `json:"outcome,omitempty"`
	// Empty reports that the page says it found nothing, or refuses what was typed.
	Empty bool `json:"empty,omitempty"`
	// Address is a hash of the URL.
	Address Fingerprint `json:"address,omitempty"`
	// Status is the HTTP status, if that is 400 or more.
	Status int `json:"status,omitempty"`
	// Change is nil if the step did not look at the page, and in older recordings.
	Change *Change `json:"change,omitempty"`
}

func (s Step) key() uint64 {
	digest := xxhash.New()
	fields := []string{s.Action, s.Target, s.Place}
	for _, name := range slices.Sorted(maps.Keys(s.Args)) {
		value := s.Args[name]
		if name == "url" {
			value = mask(value, func(t token) bool { return hexID(t) || t.digits >= 10 }) // Cache busters, but not page numbers.
		}
		fields = append(fields, name, value)
	}
	for _, field := range fields {
		_, _ = digest.WriteString(field)
		_, _ = digest.WriteString("\x00")
	}
	return digest.Sum64()
}

// manner is the same for steps that differ only in a number, such as that of a page.
func (s Step) manner() uint64 {
	if s.Action == "navigate" {
		return Step{Action: s.Action, Target: mask(s.Args["url"], anyNumber)}.key()
	}
	return Step{Action: s.Action, Target: mask(s.Target, anyNumber), Args: s.Args}.key()
}

func (s Step) field() string { return shorten(s.Target) + shorten(s.Place) }

var pastTense = map[string]string{
	"click": "clicked", "type": "typed", "select": "selected", "press": "pressed", "hover": "hovered over", "drag": "dragged",
	"scroll": "scrolled", "navigate": "opened", "back": "went back", "find": "searched the page for", "read": "read the page",
	"upload": "uploaded", "wait": "waited", "search": "searched for", "talk": "talked", "plan": "planned or took notes", "note": "noted",
}

// String says what was done: typed "kettle" in searchbox "Search".
func (s Step) String() string {
	words, known := pastTense[s.Action]
	link := " "
	if !known {
		words, link = "used "+shorten(s.Action), " on "
	}
	for _, name := range []string{"text", "option", "key", "url", "file", "direction"} {
		if value, ok := s.Args[name]; ok {
			value = shorten(value)
			if name != "direction" {
				value = strconv.Quote(value)
			}
			words, link = words+" "+value, " in "
			break
		}
	}
	if s.Target != "" {
		words += link + shorten(s.Target)
	}
	return words
}

func shorten(text string) string {
	const longest = 120
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.Clone(text)
}
