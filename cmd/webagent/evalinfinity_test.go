package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestEvalPlaysInfinity(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("it needs python3")
	}
	b := newBench(t, `click {"ref":"<Star>"}`, done, done, done)
	checkout, _ := filepath.Abs("../../evals/testdata/infinity")
	b.env = append(b.env, "PYTHONPATH="+filepath.Join(checkout, "packages"), "PYTHONDONTWRITEBYTECODE=1", "TZ=Pacific/Pago_Pago")
	eval := func(args ...string) *process {
		return b.command(append([]string{"eval", "infinity", "--infinity", checkout}, args...)...)
	}
	holds(t, &b.command("eval", "infinity").exits(2).stderr, "git clone")
	holds(t, &b.command("eval", "infinity", "--infinity", ".").exits(2).stderr, "does not hold WebArena-Infinity")
	holds(t, &eval("--app", "gmial").exits(2).stderr, "--app", "did you mean gmail?")
	holds(t, &eval("--list", "--app", "gmail", "--difficulty", "easy,hard").exits(0).stdout, "gmail.task_e1\ngmail.task_h1\n", "!wallet")

	eval("--app", "gmail", "--difficulty", "easy", "--repeats", "2").exits(1)
	holds(t, <-b.asked, "Today is Tuesday 24 February 2026", "Star the mail.", "Tue Feb 24 2026")
	holds(t, &eval("--app", "gmail", "--difficulty", "easy,hard", "--resume").exits(3).stderr, "KeyError")
	e := b.results().Episodes
	holds(t, fmt.Sprint(len(e), e[0].Passed), "3 true")
	holds(t, e, "The mail needs a star.", "error the grader could not run")
}
