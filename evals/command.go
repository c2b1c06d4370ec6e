package evals

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"webagent/internal/process/child"
	"webagent/internal/text/tokens"
	"webagent/internal/text/yamlfile"
)

const defaultCommandLimit = time.Minute

// command is a program that a suite names: a site's server, or a grader. No shell reads it.
type command struct {
	At      yamlfile.Place `json:"-"`
	Run     []string       `key:"run,required,short" doc:"The program and its arguments, as a list."`
	Env     []string       `key:"env" doc:"Variables for it: NAME=VALUE sets one, and NAME passes on yours."`
	Timeout time.Duration  `key:"timeout" doc:"How long a grader may take, or a server to become ready. Default: 1m."`

	// launcher is set in a suite that comes with webagent. It differs between machines, so it is no part of a task's digest.
	launcher launcher
}

// launcher makes the process that is given a command's Run as its arguments.
type launcher func(args ...string) *exec.Cmd

var variableEntry = regexp.MustCompile(`^[A-Za-z_]\w*(=|$)`)

// Validate is called by the reader.
func (c *command) Validate() error {
	if len(c.Run) == 0 || strings.TrimSpace(c.Run[0]) == "" {
		return errors.New("the command is empty: give a program and its arguments, as in [python3, check.py]")
	}
	for _, entry := range c.Env {
		if !variableEntry.MatchString(entry) {
			return fmt.Errorf("env takes NAME or NAME=VALUE, not %q", tokens.Shorten(entry, 20))
		}
	}
	return nil
}

// program finds a bare name on the PATH, and a path beside the suite.
func (c *command) program() (string, error) {
	name := c.Run[0]
	if strings.ContainsAny(name, `/\`) {
		name, _ = filepath.Abs(c.At.Beside(name))
	}
	path, err := exec.LookPath(name)
	switch {
	case err == nil:
		return path, nil
	case len(c.Run) == 1 && strings.Contains(c.Run[0], " "):
		return "", c.At.Errorf("there is no program %q: no shell reads a command, so write it as a list, as in [python3, check.py]", c.Run[0])
	}
	return "", c.At.Errorf("%s cannot be run (%v): name a program on the PATH, or an executable file such as ./check", c.Run[0], errors.Unwrap(err))
}

// harmlessVariables are what interpreters need to find themselves and their packages. No other is passed on unasked, so keys stay here.
var harmlessVariables = []string{
	"PATH=", "HOME=", "USER=", "LANG=", "LC_", "TZ=", "TMPDIR=", "LD_LIBRARY_PATH=",
	"PYTHONPATH=", "PYTHONHOME=", "PYTHONUSERBASE=", "VIRTUAL_ENV=", "CONDA_PREFIX=", "PYENV_ROOT=", "PYENV_VERSION=", "NODE_PATH=", "JAVA_HOME=",
	"SYSTEMROOT=", "PATHEXT=", "COMSPEC=", "TEMP=", "TMP=", "USERPROFILE=", "APPDATA=", "LOCALAPPDATA=",
}

// episodeFacts are what a command is told of its episode.
type episodeFacts struct {
	url, port, downloads, scratch string
	seed                          int64
	clock                         time.Time
}

func (f episodeFacts) variables() []string {
	variables := []string{"WEBAGENT_URL=" + f.url, fmt.Sprint("WEBAGENT_SEED=", f.seed)}
	if f.port != "" {
		variables = append(variables, "HOST="+loopback, "PORT="+f.port)
	}
	if f.downloads != "" {
		variables = append(variables, "WEBAGENT_DOWNLOADS="+f.downloads)
	}
	if f.scratch != "" {
		variables = append(variables, "WEBAGENT_SCRATCH="+f.scratch)
	}
	if !f.clock.IsZero() {
		variables = append(variables, "WEBAGENT_CLOCK="+f.clock.Format(time.RFC3339))
	}
	return variables
}

func (f episodeFacts) fill(text string) string {
	return strings.NewReplacer("${url}", f.url, "${port}", f.port).Replace(withSeed(text, f.seed))
}

// build returns the process for one episode, yet to be started.
func (c *command) build(facts episodeFacts) (*exec.Cmd, error) {
	args := make([]string, len(c.Run))
	for i, arg := range c.Run {
		args[i] = facts.fill(arg)
	}
	var cmd *exec.Cmd
	if c.launcher != nil {
		cmd = c.launcher(args...)
	} else {
		program, err := c.program()
		if err != nil {
			return nil, err
		}
		cmd = exec.Command(program, args[1:]...)
		cmd.Dir = filepath.Dir(c.At.File)
	}
	cmd.Env = slices.Concat(child.Environment(harmlessVariables...), facts.variables(), cmd.Env)
	for _, entry := range c.Env {
		if strings.Contains(entry, "=") {
			cmd.Env = append(cmd.Env, facts.fill(entry))
		} else if value, set := os.LookupEnv(entry); set {
			cmd.Env = append(cmd.Env, entry+"="+value)
		}
	}
	return cmd, nil
}

func (c *command) limit() time.Duration { return cmp.Or(c.Timeout, defaultCommandLimit) }

// fault says what went wrong with the command, and then the last that it printed.
func (c *command) fault(what, output string) error {
	const maxLines, maxRunes = 3, 500
	// The frames of a stack trace are indented, and would crowd out its cause.
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || line[0] == ' ' || line[0] == '\t'
	})
	end := []rune(strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-maxLines):], " ")), " "))
	if len(end) > 0 {
		what += ". It last printed: " + string(end[max(0, len(end)-maxRunes):])
	}
	if c.At.File == "" {
		return errors.New(what)
	}
	return c.At.Errorf("%s", what)
}
