// Package infinity reads the tasks of WebArena-Infinity from a checkout, and says how to run its apps and verifiers.
// It holds none of them, and writes nothing into the checkout.
package infinity

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"webagent/internal/text/textfile"
)

const (
	tasksFile     = "real-tasks.json"
	maxTasksBytes = 16 << 20
)

// Task is an entry of an app's list.
type Task struct {
	App         string `json:"-"`
	ID          string `json:"id"`
	Difficulty  string `json:"difficulty"`
	Instruction string `json:"instruction"`
	// Verifier is a Python file in the app's folder.
	Verifier string `json:"verify"`
}

// Checkout is a copy of the benchmark's repository.
type Checkout struct {
	Tasks []Task

	apps, cache string
	// key lets a verifier read an app's state. The browser never learns it.
	key string
}

// Open reads the tasks of every app in folder. cache is where the icon font is kept.
func Open(folder, cache string) (_ *Checkout, err error) {
	c := &Checkout{key: rand.Text()}
	if c.apps, err = filepath.Abs(filepath.Join(folder, "apps")); err != nil {
		return nil, err
	}
	if c.cache, err = filepath.Abs(cache); err != nil {
		return nil, err
	}
	lists, _ := fs.Glob(os.DirFS(c.apps), "*/"+tasksFile)
	for _, list := range lists {
		if err := c.read(path.Dir(list)); err != nil {
			return nil, err
		}
	}
	if c.Tasks == nil {
		return nil, fmt.Errorf("%s does not hold WebArena-Infinity: name the folder that has apps/gmail/%s", folder, tasksFile)
	}
	return c, nil
}

func (c *Checkout) read(app string) error {
	list := filepath.Join(c.apps, app, tasksFile)
	text, err := textfile.ReadJSON(list, maxTasksBytes)
	if err != nil {
		return err
	}
	var tasks []Task
	if err := json.Unmarshal(text, &tasks); err != nil {
		return fmt.Errorf("%s is not a list of tasks (%w): restore it with git", list, err)
	}
	for _, task := range tasks {
		task.App = app
		c.Tasks = append(c.Tasks, task)
	}
	return nil
}
