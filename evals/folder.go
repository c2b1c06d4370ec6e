package evals

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"webagent/internal/safety/urlpassword"
	"webagent/internal/text/textfile"
	"webagent/loop"
)

const (
	resultsVersion = 1
	// resultsFile has everything but the events. It is written when an eval stops.
	resultsFile = "results.json"
	junitFile   = "junit.xml"
	// journalFile gets a line as each episode ends, after a first one that says what is being measured.
	journalFile     = "episodes.jsonl"
	maxResultsBytes = 1 << 30
)

// Results are an eval's episodes, and what they add up to.
type Results struct {
	Version int    `json:"version"`
	Suite   string `json:"suite"`
	// Date is when the latest eval in the folder began. Earlier releases did not store it.
	Date time.Time `json:"date,omitzero"`
	// NotRun counts the planned episodes that the folder lacks.
	NotRun int `json:"not_run"`
	// NotStarted says when and why a later eval failed to start.
	NotStarted string `json:"not_started,omitempty"`
	// Variants have no figures in the journal.
	Variants []Summary `json:"variants"`
	Episodes []Episode `json:"episodes,omitempty"`
}

type episodeKey struct {
	variant, task string
	seed          int64
}

func (e Episode) key() episodeKey { return episodeKey{e.Variant, e.Task, e.Seed} }

// Folder is where an eval's results go. Only one process has it open.
type Folder struct {
	path    string
	lock    *flock.Flock
	journal *os.File

	mu      sync.Mutex
	results Results
	index   map[episodeKey]int
}

func folderAt(path string) *Folder {
	return &Folder{path: path, lock: flock.New(filepath.Join(path, ".lock")), index: map[episodeKey]int{}}
}

// OpenFolder makes a folder, or with resume carries on in one, if that measures the same things.
func OpenFolder(path string, suite *Suite, variants []Variant, resume bool) (_ *Folder, err error) {
	f := folderAt(path)
	if err := os.MkdirAll(filepath.Join(path, "events"), 0o750); err != nil {
		return nil, fmt.Errorf("cannot keep the results there (%w): give --out a folder of yours", err)
	}
	if locked, err := f.lock.TryLock(); err != nil || !locked {
		return nil, fmt.Errorf("another eval is writing to %s, or it is not yours: give --out another folder", path)
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if err := f.read(); errors.Is(err, fs.ErrNotExist) {
		f.results = Results{Version: resultsVersion, Suite: suite.Name}
	} else if err != nil {
		return nil, err
	}
	if graded := slices.ContainsFunc(f.results.Episodes, Episode.isGraded); !graded {
		f.results, f.index = Results{Version: resultsVersion, Suite: suite.Name}, map[episodeKey]int{}
	} else if !resume {
		return nil, fmt.Errorf("%s has results already: add --resume to carry on, or give --out another folder", path)
	}
	if err := f.adopt(suite, variants); err != nil {
		return nil, fmt.Errorf("%w, so the results in %s would be mixed: undo that, or give --out another folder", err, path)
	}
	return f, f.rewrite()
}

func (e Episode) isGraded() bool { return e.Status != loop.Errored }

func (f *Folder) read() error {
	path := filepath.Join(f.path, journalFile)
	text, err := textfile.Read(path, maxResultsBytes)
	if err != nil {
		return err
	}
	lines := bytes.Split(text, []byte("\n"))
	for i, line := range lines {
		line = maskJSON(line) // Earlier releases stored passwords.
		var e Episode
		if i == 0 {
			err = json.Unmarshal(line, &f.results)
		} else if len(bytes.TrimSpace(line)) == 0 {
			continue
		} else if err = json.Unmarshal(line, &e); err == nil {
			f.keep(e)
		}
		// A crash can cut the last line short, and that episode is played again.
		if err != nil && (i == 0 || i < len(lines)-1) {
			return fmt.Errorf("%s:%d: this line is damaged: remove it, or give --out another folder", path, i+1)
		}
	}
	return checkVersion(path, f.results.Version)
}

func checkVersion(path string, version int) error {
	if version > resultsVersion {
		return fmt.Errorf("%s has version %d, and this webagent reads version %d: upgrade webagent", path, version, resultsVersion)
	}
	return nil
}

// adopt adds the new variants. More tasks and seeds are welcome too.
func (f *Folder) adopt(suite *Suite, variants []Variant) error {
	if f.results.Suite != suite.Name {
		return fmt.Errorf("the suite was %s", f.results.Suite)
	}
	for _, v := range variants {
		v.Settings = urlpassword.Mask(v.Settings)
		if i := slices.IndexFunc(f.results.Variants, func(s Summary) bool { return s.Name == v.Name }); i < 0 {
			f.results.Variants = append(f.results.Variants, Summary{Name: v.Name, Settings: v.Settings})
		} else if before := f.results.Variants[i].Settings; !sameSettings(before, v.Settings) {
			return fmt.Errorf("the variant %s was %q and is now %q", v.Name, before, v.Settings)
		}
	}
	digests := map[string]string{}
	for _, task := range suite.tasks {
		digests[task.Name] = task.digest()
	}
	for _, e := range f.results.Episodes {
		if digest, chosen := digests[e.Task]; chosen && digest != e.Digest && e.isGraded() {
			return fmt.Errorf("the task %s has changed", e.Task)
		}
	}
	return nil
}

// begin notes what is about to be played. The reports go, so that an eval that is killed does not leave earlier ones as its own.
func (f *Folder) begin(tasks []*suiteTask, options Options) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	planned := map[string]int{}
	for _, e := range f.results.Episodes {
		planned[e.Variant]++
	}
	for _, seed := range options.Seeds {
		for _, task := range tasks {
			for _, v := range options.Variants {
				if _, known := f.index[episodeKey{v.Name, task.Name, seed}]; !known {
					planned[v.Name]++
				}
			}
		}
	}
	for i, v := range f.results.Variants {
		f.results.Variants[i].Planned = planned[v.Name]
	}
	f.results.Date = now()
	return errors.Join(f.remove(ReportFile, junitFile, resultsFile), f.rewrite())
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (f *Folder) rewrite() (err error) {
	_ = f.journal.Close() // Windows cannot replace a file that is open.
	head := struct {
		Version  int       `json:"version"`
		Suite    string    `json:"suite"`
		Date     time.Time `json:"date,omitzero"`
		Variants []Summary `json:"variants"`
	}{f.results.Version, f.results.Suite, f.results.Date, f.results.Variants}
	path := filepath.Join(f.path, journalFile)
	if err := textfile.Replace(path, append(jsonLines(head), jsonLines(f.results.Episodes...)...), 0o644); err != nil {
		return err
	}
	f.journal, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func jsonLines[T any](values ...T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		_ = encoder.Encode(value)
	}
	return maskJSON(text.Bytes())
}

func maskJSON(text []byte) []byte { return []byte(urlpassword.Mask(string(text))) }

// masked returns an episode as the journal has it, with no password in any URL.
func masked(e Episode) (stored Episode) {
	if json.Unmarshal(jsonLines(e), &stored) != nil {
		return e
	}
	return stored
}

// keep lets an episode replace an earlier try that ended in an error.
func (f *Folder) keep(e Episode) {
	if i, known := f.index[e.key()]; known {
		f.results.Episodes[i] = e
		return
	}
	f.index[e.key()], f.results.Episodes = len(f.results.Episodes), append(f.results.Episodes, e)
}

func (f *Folder) lacking(task *suiteTask, seed int64, variants []Variant) (lacking []Variant) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, v := range variants {
		if i, known := f.index[episodeKey{v.Name, task.Name, seed}]; !known || !f.results.Episodes[i].isGraded() {
			lacking = append(lacking, v)
		}
	}
	return lacking
}

var notInFileName = regexp.MustCompile(`^\.|[^\pL\pM\pN_. -]`)

func (f *Folder) add(e Episode, kept evidence) error {
	if kept.events != nil {
		// The hash keeps apart the names that differ only in what a file's name cannot tell.
		e.Events = fmt.Sprintf("events/%.40s.%.20s.%d.%.3x.jsonl", notInFileName.ReplaceAllString(e.Task, "-"), e.Variant, e.Seed, sha256.Sum256(fmt.Append(nil, e.key())))
		if err := textfile.Replace(filepath.Join(f.path, e.Events), jsonLines(kept.events...), 0o644); err != nil {
			return err
		}
		if err := f.saveScreenshots(e, kept.screenshots); err != nil {
			return err
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	_, replayed := f.index[e.key()]
	f.keep(e)
	if replayed {
		return f.rewrite() // Or the journal would have the episode twice.
	}
	_, err := f.journal.Write(jsonLines(e))
	return errors.Join(err, f.journal.Sync())
}

// Close lets another process have the folder.
func (f *Folder) Close() {
	_, _ = f.journal.Close(), f.lock.Close()
}

// ReadResults reads an eval's folder, which may still be in use, or its results.json.
func ReadResults(path string) (Results, error) {
	if _, err := os.Stat(filepath.Join(path, journalFile)); err == nil {
		f := folderAt(path)
		err := f.read()
		f.results.countNotRun()
		return f.results, err
	} else if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, resultsFile)
	}
	var results Results
	text, err := textfile.ReadJSON(path, maxResultsBytes)
	if err != nil {
		return results, err
	}
	if err = json.Unmarshal(text, &results); results.Version <= resultsVersion && (err != nil || len(results.Variants) == 0) {
		return results, fmt.Errorf("%s does not hold an eval's results: name its folder, or the %s in that", path, resultsFile)
	}
	return results, checkVersion(path, results.Version)
}

// sameSettings ignores their order, in which releases may differ.
func sameSettings(stored, now string) bool {
	// The first release did not spell out which model this was.
	stored = strings.Replace(stored+" ", "--model=local ", "--model=local:Qwen/Qwen3-4B-GGUF ", 1)
	return slices.Equal(slices.Sorted(strings.FieldsSeq(stored)), slices.Sorted(strings.FieldsSeq(now)))
}
