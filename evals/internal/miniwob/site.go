// Package miniwob serves the tasks of MiniWoB++ as seeded episodes. It holds none of its pages.
package miniwob

import (
	_ "embed" // For the adapter.
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed adapter.js
var adapter string

// Tasks lists the names of the tasks among the pages.
func Tasks(pages fs.FS) (names []string) {
	files, _ := fs.Glob(pages, "miniwob/*.html")
	for _, file := range files {
		names = append(names, strings.TrimSuffix(path.Base(file), ".html"))
	}
	return names
}

// Path is where an Episode has a task's page.
func Path(task string) string { return "/miniwob/" + task + ".html" }

// State is what the page has said of its episode.
type State struct {
	Task string `json:"task"`
	Done bool   `json:"done"`
	// Reward is the page's own, from -1 to 1, with no discount for time.
	Reward float64 `json:"reward"`
}

// Episode is a site for one episode. Its first ending counts, so loading the page again brings no second chance.
// GET /episode gives its State.
type Episode struct {
	Pages fs.FS
	Seed  int64

	mu    sync.Mutex
	state State
}

// State returns how the episode stands.
func (e *Episode) State() State {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state
}

func (e *Episode) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path == "/core/core.js":
		core, _ := fs.ReadFile(e.Pages, "core/core.js")
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, "%s\n;var WOB_SEED = '%d';\n%s", core, e.Seed, adapter)
	case r.URL.Path == "/episode" && r.Method == http.MethodPost:
		e.mu.Lock()
		defer e.mu.Unlock()
		if !e.state.Done {
			_ = json.NewDecoder(r.Body).Decode(&e.state)
		}
	case r.URL.Path == "/episode":
		_ = json.NewEncoder(w).Encode(e.State())
	case strings.HasSuffix(r.URL.Path, "/"):
		http.NotFound(w, r)
	default:
		http.ServeFileFS(w, r, e.Pages, r.URL.Path)
	}
}
