package fingerprint

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Config tunes a Detector. A zero field takes its default.
type Config struct {
	// Window is how many of the latest steps are remembered. Default: 100.
	Window int `json:"window,omitempty"`
	// Repeats is the use of one action on one page, with nothing new since its first, that is
	// Suspect. One more is Stalled, and two more Stuck. Default: 3.
	Repeats int `json:"repeats,omitempty"`
	// Idle is how many acts in a row with nothing new are Suspect. Two more are Stalled, and four more Stuck. Default: 6.
	Idle int `json:"idle,omitempty"`
	// Patience is how long waits may bring nothing new. After that each one counts. Default: 30 seconds.
	Patience time.Duration `json:"patience_ns,omitempty"`
}

func (c Config) withDefaults() Config {
	return Config{cmp.Or(c.Window, 100), cmp.Or(c.Repeats, 3), cmp.Or(c.Idle, 6), cmp.Or(c.Patience, 30*time.Second)}
}

// Validate reports the first setting that cannot work.
func (c Config) Validate() error {
	c = c.withDefaults()
	switch {
	case c.Repeats < 2:
		return errors.New("loop detection needs at least 2 repeats")
	case c.Idle < 2:
		return errors.New("loop detection needs at least 2 idle actions")
	case c.Patience < 0:
		return errors.New("patience cannot be negative")
	case c.Window > 1000 || c.Window < max(c.Idle+6, c.Repeats*2):
		return errors.New("the loop window (--loop-window) is at most 1000 steps, and at least twice the repeats and 6 more than the idle actions")
	}
	return nil
}

const (
	// A model's many short waits still use up its patience.
	shortestWait = 500 * time.Millisecond
	// Trying again after a pause this long is polling, which gets patience too.
	pollingPause = 2 * time.Second
)

// record is what is kept of a step.
type record struct {
	kind              Kind
	action            uint64
	before, after     Fingerprint
	outcome           Fingerprint
	result            uint64
	failure           uint64
	said              string // The step in words.
	complaint         string
	target            string
	typed             string
	waited            time.Duration
	scrolls, searches bool
	// echo marks a page that is new only by what was typed into it.
	echo     bool
	rephrase bool
	// excused marks a step that brought no new page but was not in vain.
	excused bool

	manner uint64
	hollow *hollow
	// write is the digest of a write that failed, and repeated names one that the site took once more.
	write    Fingerprint
	repeated repetition
	// tries counts the uses of an action that is withheld.
	tries int
	// hadRows says that this step, or one of the like steps just before it, brought many lines. thinned says that those have gone since.
	hadRows, thinned         bool
	rejected, retyped, asked bool
}

func (r record) samePair(other record) bool {
	return r.action == other.action && r.before == other.before
}

// Detector follows one run. It is not safe for concurrent use.
type Detector struct {
	config Config
	state  Fingerprint
	window []record
	// sinceProgress counts the records at the end of the window since the last progress.
	sinceProgress int
	waited        time.Duration // Since the last progress, which may be longer than the window.
	overdue       int
	scrolls       int
	busy          bool
	address       Fingerprint
	memory        memory
	ledger        ledger
}

// New returns a detector for a run that begins on the page with the fingerprint start.
func New(config Config, start Fingerprint) *Detector {
	return &Detector{config: config.withDefaults(), state: start, ledger: newLedger()}
}

// Begin shows the detector the start page itself, so that its lines do not count as new later.
func (d *Detector) Begin(start Page) {
	d.memory.take(start.Text)
	d.address = addressOf(start)
}

// addressOf keeps a fragment only if it is an app's route.
func addressOf(page Page) Fingerprint {
	address, fragment, _ := strings.Cut(page.URL, "#")
	if strings.Contains(fragment, "/") {
		address += fragment
	}
	return Fingerprint(xxhash.Sum64String(address))
}

// Observe takes the next step and says how the run stands.
func (d *Detector) Observe(step Step) Verdict {
	seen := d.sightingAfter(step)
	r := record{
		kind: step.Kind, action: step.key(), before: d.state, after: seen.State, outcome: seen.Outcome,
		said: step.String(), target: shorten(step.Target), waited: step.Waited, scrolls: step.Action == "scroll", searches: step.Action == "search",
		manner: step.manner(), asked: step.Asked,
	}
	if step.Kind == Act {
		r.typed = strings.Clone(step.Args["text"][:min(len(step.Args["text"]), complaintLength)])
	}
	if step.Error != "" {
		r.failure, r.complaint = xxhash.Sum64String(mask(step.Error, anyNumber)), shorten(step.Error)
	}
	progress, useful := d.weigh(&r, step, seen)

	d.state, d.address = seen.State, cmp.Or(seen.Address, d.address)
	if step.Kind == Wait || progress {
		d.busy = step.Busy
	}
	if len(d.window) >= d.config.Window {
		d.window = slices.Delete(d.window, 0, 1)
	}
	d.window = append(d.window, r)
	d.scrolls++
	if !r.scrolls {
		d.scrolls = 0
	}
	if progress {
		d.sinceProgress, d.waited, d.overdue = 0, 0, 0
	} else {
		d.sinceProgress = min(d.sinceProgress+1, len(d.window))
		if r.kind == Wait {
			d.waited += max(r.waited, shortestWait)
			if d.waited >= d.patience() {
				d.overdue++
			}
		}
	}
	verdict := d.judge()
	verdict.Progress, verdict.Useful, verdict.Seen = progress, useful, seen
	return verdict
}

// weigh says what a step was worth, and fills in its record.
func (d *Detector) weigh(r *record, step Step, seen Sighting) (progress, useful bool) {
	change := *cmp.Or(seen.Change, &Change{})
	if tried := d.ledger.attemptOf(step, d.address); step.Withheld {
		d.ledger.barred[tried] = max(2, d.ledger.barred[tried]) + 1
		r.tries = d.ledger.barred[tried]
	}
	effective, repetition := d.ledger.take(step, d.address, seen, d.isPolling(*r))
	repeated := repetition.write
	learnt := d.learns(r, step)
	// The fingerprint leaves out ids and an error's numbers. But many new ids are rows, and a count that falls is work.
	masked := r.after == r.before && step.Kind == Act && (change.Lines >= manyLines || change.Falls)
	moved := d.isNew(r, seen) || masked || (learnt && step.Kind == Act)
	r.repeated, r.retyped = repetition, d.retypes(*r, step)
	if !effective {
		r.hollow = d.hollowness(r, step, seen)
	}
	progress = step.Progress || effective || (moved && r.hollow == nil && repeated == "" && !r.retyped)
	first := !slices.ContainsFunc(d.window, r.samePair)
	confirmed := step.Confirmed && !r.rephrase && first && repeated == "" && r.hollow == nil
	asked := step.Asked && !slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.action == r.action })
	meant := step.Again && slices.ContainsFunc(step.Effects, func(e Effect) bool { return e.Write != "" && !e.Failed })
	if d.isPolling(*r) && r.hollow != missing {
		r.hollow = nil
	}
	r.excused = repeated == "" && r.tries == 0 && (confirmed || asked || meant || r.retyped || r.hollow == sameAnswer || d.isPolling(*r) || (learnt && step.Kind != Act))
	return progress, progress || confirmed || meant || (learnt && step.Kind != Act)
}

// patience is longer for a page that shows that it is working. Whoever sets a short one is in a hurry.
func (d *Detector) patience() time.Duration {
	switch {
	case !d.busy:
		return d.config.Patience
	case d.config.Patience < 10*time.Second:
		return 3 * d.config.Patience
	}
	return 10 * d.config.Patience
}

// Fruitless says why the step is known to lead nowhere from the page with the fingerprint from, or returns "".
func (d *Detector) Fruitless(from Fingerprint, step Step) string {
	pair := record{action: step.key(), before: from}
	uses := filter(d.idle(), pair.samePair)
	if len(uses) == 0 || (step.Kind != Act && step.Kind != Probe) || (len(uses) == 1 && uses[0].after != from) {
		return ""
	}
	return repeatEvidence(uses)
}

func (d *Detector) sightingAfter(step Step) Sighting {
	if step.Page == nil {
		return *cmp.Or(step.Seen, &Sighting{State: d.state})
	}
	// A query shows in its field at once, and in the results until the next query has been sent.
	var echoes []string
	if step.Kind == Act && step.Args["text"] != "" {
		echoes = append(echoes, step.Args["text"])
	}
	for _, r := range slices.Backward(d.window[max(0, len(d.window)-4):]) {
		if r.typed != "" && len(echoes) < 2 {
			echoes = append(echoes, r.typed)
		}
	}
	state, outcome, denials := fingerprints(*step.Page, asEchoes(echoes...))
	seen := Sighting{State: state, Address: addressOf(*step.Page), Change: d.memory.take(step.Page.Text)}
	if step.Page.Status >= 400 {
		seen.Status = step.Page.Status
	}
	if asEchoes(echoes...) != nil {
		seen.Outcome = outcome
		if slices.ContainsFunc(d.window, func(r record) bool { return r.outcome == seen.Outcome }) {
			seen.Empty = mentions(strings.Join(denials, "\n"), emptyPhrases)
			if !seen.Empty && headsALine(step.Page.Text, echoes[0]) {
				seen.Outcome = 0
			}
		}
	}
	return seen
}

// learns reports whether the step's result says something that no earlier one did.
func (d *Detector) learns(r *record, step Step) bool {
	if step.Error != "" || step.Kind == Wait || step.Kind == Think {
		return false
	}
	if step.Result == "" {
		// What it learnt was not recorded, so a new question gets the benefit of the doubt.
		return step.Kind == Probe && !slices.ContainsFunc(d.window, r.samePair)
	}
	if step.Kind == Act {
		r.result = uint64(Of(Page{Text: step.Result, Notices: strings.Split(step.Result, "\n")}))
	} else if len(step.Result) < complaintLength && mentions(step.Result, emptyPhrases) {
		return false
	} else if len(step.Result) < complaintLength && strings.Count(step.Result, "\n") == 0 {
		r.result = xxhash.Sum64String(without(step.Result, asEchoes(slices.Sorted(maps.Values(step.Args))...)))
	} else {
		r.result = xxhash.Sum64String(step.Result)
	}
	return !slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.result == r.result })
}

func (d *Detector) knows(state Fingerprint) bool {
	return state == d.state || slices.ContainsFunc(d.window, func(r record) bool { return r.before == state || r.after == state })
}

// isNew reports whether the step reached a state not seen before, other than by echoing a rephrased query.
func (d *Detector) isNew(r *record, seen Sighting) bool {
	if d.knows(r.after) {
		return false
	}
	if r.outcome == 0 || !slices.ContainsFunc(d.window, func(earlier record) bool { return earlier.outcome == r.outcome }) {
		return true
	}
	queries := filter(append(slices.Clip(d.window), *r), func(each record) bool { return each.typed != "" })
	if len(queries) == 0 {
		return true
	}
	last := queries[len(queries)-1]
	r.echo = seen.Empty
	r.rephrase = (seen.Empty || mentions(last.target, searchWords) || last.searches) &&
		slices.ContainsFunc(queries[:len(queries)-1], func(q record) bool { return q.target == last.target && resembles(last.typed, q.typed) })
	return !r.rephrase
}

func (d *Detector) isPolling(r record) bool {
	if len(d.window) == 0 || r.kind == Wait {
		return false
	}
	previous := d.window[len(d.window)-1]
	return previous.kind == Wait && previous.waited >= pollingPause && d.waited < d.patience()
}

// idle returns the steps since the last progress that count against the run.
func (d *Detector) idle() []record {
	return filter(d.window[len(d.window)-d.sinceProgress:], func(r record) bool { return !r.excused && r.kind != Wait })
}

func filter(records []record, keep func(record) bool) []record {
	kept := make([]record, 0, len(records))
	for _, r := range records {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}
