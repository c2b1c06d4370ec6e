package infinity

import (
	"context"
	_ "embed" // For the scripts.
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed serve.py
	serveScript string
	//go:embed verify.py
	verifyScript string
)

const python = "python3"

// Server returns the process that serves an app on $PORT. Its argument is the app's name.
func (c *Checkout) Server(args ...string) *exec.Cmd {
	return c.script(serveScript, args[0], c.fontPath())
}

// Verifier returns the process that grades the app at $WEBAGENT_URL. Its arguments are the app's name and the task's Verifier.
func (c *Checkout) Verifier(args ...string) *exec.Cmd {
	return c.script(verifyScript, args[0], args[1])
}

func (c *Checkout) script(source, app, argument string) *exec.Cmd {
	// -B keeps compiled files out of the checkout.
	cmd := exec.Command(python, "-B", "-c", source, argument)
	cmd.Dir = filepath.Join(c.apps, app)
	cmd.Env = []string{"INFINITY_KEY=" + c.key, "NO_PROXY=*", "PYTHONUTF8=1"}
	return cmd
}

// Prepare makes sure that these apps and their verifiers can run with these variables.
func (c *Checkout) Prepare(ctx context.Context, apps, environment []string) error {
	if err := checkPython(ctx, environment); err != nil {
		return err
	}
	for _, app := range slices.Compact(slices.Sorted(slices.Values(apps))) {
		if err := c.provideFont(ctx, app); err != nil {
			return err
		}
	}
	return nil
}

func checkPython(ctx context.Context, environment []string) error {
	cmd := exec.CommandContext(ctx, python, "-B", "-c", "import sys; assert sys.version_info >= (3, 9), 'it is older than 3.9'; import requests")
	cmd.Env = environment
	output, err := cmd.CombinedOutput()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	switch last := lines[len(lines)-1]; {
	case err == nil || ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("WebArena-Infinity needs python3, which is not on the PATH: install Python 3.9 or later, and then its package requests")
	case strings.Contains(last, "No module named"):
		return fmt.Errorf("WebArena-Infinity's verifiers need the package requests, which %s cannot import: run python3 -m venv venv && . venv/bin/activate && pip install requests", cmd.Path)
	default:
		return fmt.Errorf("%s cannot run WebArena-Infinity (%w; %s): put Python 3.9 or later first on the PATH", cmd.Path, err, last)
	}
}
