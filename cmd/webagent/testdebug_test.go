package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"webagent/internal/testkit/testsite"
)

// talk is a running program that a test reads and answers, as a person at its terminal would.
type talk struct {
	*process
	input io.Writer
	lines chan string
}

func (b *bench) talkTo(args ...string) *talk {
	c := &talk{process: b.command(args...), lines: make(chan string, 1000)}
	c.Stdout = nil
	c.input, _ = c.StdinPipe()
	output, _ := c.StdoutPipe()
	c.Stderr = c.Stdout
	c.start()
	go func() {
		defer close(c.lines)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			c.lines <- lines.Text()
		}
	}()
	return c
}

// until returns what is said up to the line that has the text.
func (c *talk) until(text string) (said string) {
	c.t.Helper()
	for !strings.Contains(said, text) {
		select {
		case line, open := <-c.lines:
			if !open {
				c.t.Fatalf("the program ended before it said %q:\n%s", text, said)
			}
			said += line + "\n"
		case <-time.After(time.Minute):
			c.t.Fatalf("the program did not say %q:\n%s", text, said)
		}
	}
	return said
}

func (c *talk) answer(line string) *talk {
	_, _ = io.WriteString(c.input, line+"\n")
	return c
}

func TestAFailurePausesBeforeTheTeardownAndStepsCanBeTried(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, saver+`<button onclick="report('tidied')">Tidy</button>`)
	b.write("a.yaml", "version: 2\nurl: "+site.URL+"\ntimeout: 200ms\nsteps:\n- click: Safe\nteardown:\n- click: Tidy")
	c := b.talkTo("test", "a.yaml", "--pause-on-failure")
	holds(t, c.until("Paused"), "a.yaml:5", "Safe")
	c.answer("clik: Save").until("did you mean click?")
	c.answer("click: Save").until("Passed.")
	c.answer("expect: Saved").until("Passed.")
	holds(t, strings.Join(site.Reports(), " "), "saved", "!tidied")
	c.answer("").until("1 failed")
	c.exits(1)
	holds(t, strings.Join(site.Reports(), " "), "saved tidied")
}

func TestAFlowGoesOneStepAtATime(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, saver)
	b.write("a.yaml", "version: 2\nurl: "+site.URL+"\nsteps:\n- click: Save\n- expect: Saved\n- click: Save")
	c := b.talkTo("test", "a.yaml", "--step")
	c.until("Next: a.yaml:2")
	c.answer("").until("Next: a.yaml:4")
	if len(site.Reports()) != 0 {
		t.Error("a step ran before it was let go")
	}
	c.answer("").until("Next: a.yaml:5")
	holds(t, c.answer("c").until("1 passed"), "!Next:")
	c.exits(0)

	c = b.talkTo("test", "a.yaml", "--step")
	c.until("Next: a.yaml:2")
	holds(t, c.answer("q").until("cancelled"), "!1 passed")
	c.exits(1)
	if len(site.Reports()) != 2 {
		t.Errorf("the page reported %q", site.Reports())
	}
}

func TestASavedFileRunsItsFlowsAgain(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, saver)
	head := "version: 2\nurl: " + site.URL + "\ntimeout: 200ms\nsteps:\n"
	b.write("a.yaml", "name: First\n"+head+"- run: _part.yaml")
	b.write("b.yaml", "name: Second\n"+head+"- expect: Save")
	b.write("_part.yaml", "version: 2\nsteps:\n- expect: Save")
	c := b.talkTo("test", ".", "--watch", "--report", "out")
	holds(t, c.until("Waiting"), "2 passed")
	b.write("_part.yaml", "version: 2\nsteps:\n- expct: Save")
	holds(t, c.until("Waiting"), "_part.yaml:3")
	holds(t, b.read("out/index.html"), "_part.yaml:3")
	// As many editors save.
	b.write(".new", "version: 2\nsteps:\n- expect: Gone")
	if err := os.Rename(filepath.Join(b.dir, ".new"), filepath.Join(b.dir, "_part.yaml")); err != nil {
		t.Fatal(err)
	}
	holds(t, c.until("Waiting"), "First", "1 failed", "!Second")
	_ = c.Process.Signal(os.Interrupt)
	c.exits(130)
}

func TestARunThatStopsEarlyLeavesNoGreenReport(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, saver)
	flow := "version: 2\nname: Saving\nurl: " + site.URL + "\nsteps:\n- expect: Save"
	args := []string{"test", "a.yaml", "--report", "out", "--junit", "junit.xml"}
	for _, stop := range []func(){
		func() { b.command(append(args, "--chrome", os.DevNull)...).exits(3) },
		func() { b.write("a.yaml", flow+"\n- clik: Save"); b.command(args...).exits(2) },
	} {
		b.write("a.yaml", flow)
		b.command(args...).exits(0)
		if page := b.read("out/index.html"); !strings.Contains(page, "1 passed") || !regexp.MustCompile(`20\d\d.*\d\d:\d\d`).MatchString(page) {
			t.Fatal("the report lacks its count or its date")
		}
		stop()
		if strings.Contains(b.read("out/index.html"), "1 passed") {
			t.Error("the green report is still there")
		}
		holds(t, b.read("junit.xml"), `errors="1"`)
	}
	b.write("notes.txt", "Mine")
	b.command("test", "a.yaml", "--junit", "notes.txt").exits(2)
	holds(t, b.read("notes.txt"), "Mine")
}

func TestJUnitAttachesThePicturesOfAFailure(t *testing.T) {
	b, site := newBench(t), testsite.Serve(t, saver)
	b.write("a.yaml", "version: 2\nurl: "+strings.Replace(site.URL, "//", "//kim:hunter2@", 1)+"\ntimeout: 200ms\nsteps:\n- click: Save\n- expect: Gone")
	dir, _ := filepath.EvalSymlinks(b.dir)
	for _, project := range []string{"", dir} {
		p := b.command("test", "a.yaml", "--junit", "out/junit.xml")
		p.Env = append(p.Env, "CI_PROJECT_DIR="+project)
		p.exits(1)
		junit := b.read("out/junit.xml")
		holds(t, junit, "!hunter2")
		attached := regexp.MustCompile(`\[\[ATTACHMENT\|(.*?)]]`).FindAllStringSubmatch(junit, -1)
		if len(attached) == 0 {
			t.Fatalf("nothing is attached in\n%s", junit)
		}
		for _, found := range attached {
			picture, err := os.ReadFile(filepath.Join(project, found[1]))
			if err != nil || !strings.HasPrefix(string(picture), "\xff\xd8") || filepath.IsAbs(found[1]) != (project == "") {
				t.Errorf("%s is no JPEG where it is looked for: %v", found[1], err)
			}
		}
	}
}
