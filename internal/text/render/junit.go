package render

import (
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		Name string `xml:"name,attr"`
		junitCounts
		Began string      `xml:"timestamp,attr,omitempty"`
		Cases []junitCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Time    string     `xml:"time,attr"`
	Skipped *junitNote `xml:"skipped"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	// Flaky is Maven Surefire's element for a try that failed before a pass, which CI servers know.
	Flaky []junitNote `xml:"flakyFailure"`
	Out   string      `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func noteOf(c Case) *junitNote {
	text := strings.Join(c.Failures, "\n")
	gist, _, _ := strings.Cut(text, "\n")
	return &junitNote{gist, text}
}

// JUnit returns the suite as JUnit XML.
func (s Suite) JUnit() []byte {
	var all junitSuites
	all.Tests, all.Time = len(s.Cases), fmt.Sprintf("%.3f", s.Seconds)
	for _, c := range s.Cases {
		written := junitCase{Name: c.Name, Class: c.File, File: c.File, Time: fmt.Sprintf("%.3f", c.Seconds), Out: c.log()}
		switch c.Outcome {
		case Bad:
			written.Failure, all.Failures = noteOf(c), all.Failures+1
		case Broken:
			written.Error, all.Errors = noteOf(c), all.Errors+1
		case NotRun:
			written.Skipped, all.Skipped = noteOf(c), all.Skipped+1
		default:
			for _, earlier := range c.Earlier {
				written.Flaky = append(written.Flaky, *noteOf(earlier))
			}
		}
		all.Suite.Cases = append(all.Suite.Cases, written)
	}
	all.Suite.Name, all.Suite.junitCounts = s.Title, all.junitCounts
	if !s.Began.IsZero() {
		all.Suite.Began = s.Began.UTC().Format("2006-01-02T15:04:05")
	}
	text, _ := xml.MarshalIndent(all, "", "  ") // Strings and numbers always marshal.
	return append([]byte(xml.Header), append(text, '\n')...)
}

// maxLogged keeps the output of a long loop within what CI servers take.
const maxLogged = 500

func (c Case) log() string {
	lines := append([]string{"Status: " + c.Status}, c.Warnings...)
	for _, s := range c.Steps[max(0, len(c.Steps)-maxLogged):] {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", s.At, s.Title, s.Label), " ()"))
		for i, more := range [][]string{s.Removed, s.Added, s.Problems} {
			for _, line := range more {
				lines = append(lines, "  "+"-+!"[i:i+1]+" "+line)
			}
		}
	}
	// A page's words must not make a CI server publish a file.
	text := strings.ReplaceAll(strings.Join(lines, "\n"), "[[ATTACHMENT", "[ [ATTACHMENT")
	for _, path := range c.Attachments {
		text += "\n[[ATTACHMENT|" + path + "]]"
	}
	return text
}
