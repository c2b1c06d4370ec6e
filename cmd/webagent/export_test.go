package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestExportWritesAllOrNothing(t *testing.T) {
	b := newBench(t)
	b.write("good.yaml", "version: 2\nurl: ${base}\nsteps:\n  - click: {role: link, name: Save}\n")
	b.write("bad.yaml", "version: 2\nsteps:\n  - expect: {ai: It looks fine}\n  - ai: Pay\n")
	holds(t, &b.command("export", ".", "--var", "base=http://127.0.0.1").exits(2).stderr, "bad.yaml:3: ai cannot", "bad.yaml:4: this ai step")
	holds(t, &b.command("export", "good.yaml", "--var", "base").exits(2).stderr, "name=value")
	holds(t, &b.command("export").exits(2).stderr, "name the flow")
	if _, err := os.Stat(filepath.Join(b.dir, "playwright")); err == nil {
		t.Error("something was written")
	}
	holds(t, &b.command("export", "good.yaml", "--out", "tests", "--var", "base=http://127.0.0.1").exits(0).stdout, "good.spec.mjs")
	written, _ := os.ReadFile(filepath.Join(b.dir, "tests", "good.spec.mjs"))
	holds(t, string(written), "vars.base = 'http://127.0.0.1';", "page.getByRole('link', { name: whole('Save') }).click()")
}
