package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"webagent/internal/text/tokens"
)

const maxQuotedLines = 6

var (
	// logPrefix is the process, time, level and source line that Chrome puts before a message.
	logPrefix = regexp.MustCompile(`^\[[\d:/.]+:([A-Z]+):[^\]]*\]\s*`)
	// harmless matches a crash's stack and registers, and what Chrome also prints when it starts well.
	harmless       = regexp.MustCompile(`(?i)^(#\d+ |Received signal|\[end of stack|r8:|r12:|di:|dx:|ip:|trp:)|dbus|cpufreq`)
	sandboxFailure = regexp.MustCompile(`No usable sandbox|Failed to move to new namespace|SUID sandbox helper|zygote_host_impl_linux|credentials\.cc`)
)

const sandboxAdvice = `Chrome needs user namespaces for its sandbox, and this system does not give it any. To keep the sandbox:
  - on Debian, install chromium-sandbox;
  - on Ubuntu 23.10 and later, use Google Chrome's package or the Chromium snap, which AppArmor allows;
  - in a container, allow user namespaces in its seccomp profile.
If you trust every page that it will open, --no-sandbox runs it without one.`

func (b *Browser) startFailure(options Options, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	if b.process == nil {
		return fmt.Errorf("the browser at --cdp-url did not answer (%w): check that it is Chrome's DevTools address", err)
	}
	return explainStart(options, b.process.Output(), err)
}

// explainStart turns what Chrome printed before it gave up into a cause and a fix.
func explainStart(options Options, output string, err error) error {
	if options.Headed && (strings.Contains(output, "DISPLAY") || strings.Contains(output, "X server")) {
		return errors.New("there is no display for the browser's window: leave out --headed, or set DISPLAY")
	}
	advice := "Check that --chrome or WEBAGENT_CHROME names a working Chrome or Chromium."
	if sandboxFailure.MatchString(output) && !options.NoSandbox {
		advice = sandboxAdvice
	} else if strings.Contains(output, "No space left on device") {
		advice = "Free some disk space, or set TMPDIR to a folder that has room."
	}
	lines := tellingLines(output)
	if lines == nil {
		return fmt.Errorf("the browser did not start, and printed no reason (%w). %s", err, advice)
	}
	return fmt.Errorf("the browser did not start. It said:\n  %s\n%s", strings.Join(lines, "\n  "), advice)
}

// tellingLines picks the lines that say why Chrome stopped: those up to its first fatal error, or else its last ones.
func tellingLines(output string) (lines []string) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		level := ""
		if prefix := logPrefix.FindStringSubmatch(line); prefix != nil {
			level = prefix[1]
		}
		message := tokens.Shorten(logPrefix.ReplaceAllString(line, ""), 60)
		if level == "FATAL" {
			lines = append(lines, message)
			break
		}
		if message != "" && (level == "" || level == "ERROR") && !harmless.MatchString(line) && !slices.Contains(lines, message) {
			lines = append(lines, message)
		}
	}
	return lines[max(0, len(lines)-maxQuotedLines):]
}
