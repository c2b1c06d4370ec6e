package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// peerFlags keep the peers' browsers off the network, as ours is.
func peerFlags() []string {
	flags := []string{"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// workshop is a peer's scratch folder, with a program in it that starts Chrome with peerFlags.
type workshop struct{ folder, chrome string }

func newWorkshop() (workshop, error) {
	folder, err := os.MkdirTemp("", "webagent-bench-")
	if err != nil {
		return workshop{}, err
	}
	w := workshop{folder, filepath.Join(folder, "chrome")}
	return w, os.WriteFile(w.chrome, fmt.Appendf(nil, "#!/bin/sh\nexec %q '%s' \"$@\"\n", *chrome, strings.Join(peerFlags(), "' '")), 0o700)
}

func (w workshop) command(program string, args ...string) *exec.Cmd {
	path, _ := filepath.Abs(filepath.Join(*tools, program))
	cmd := exec.Command(path, args...)
	cmd.Dir = w.folder
	cmd.Env = append(os.Environ(), "HOME="+w.folder, "DO_NOT_TRACK=1", "ANONYMIZED_TELEMETRY=false", "BROWSER_USE_CLOUD_SYNC=false",
		"BROWSER_USE_VERSION_CHECK=false", "BROWSER_USE_SETUP_LOGGING=false", "AGENT_BROWSER_EXECUTABLE_PATH="+w.chrome, "AGENT_BROWSER_SOCKET_DIR="+w.folder)
	return cmd
}

func refIn(view, name string) (string, error) {
	found := regexp.MustCompile(`"` + regexp.QuoteMeta(name) + `"[^\n]*?ref=(\w+)`).FindStringSubmatch(view)
	if found == nil {
		return "", fmt.Errorf("no %q in %.300s", name, view)
	}
	return found[1], nil
}

// piped is a peer that reads and writes one JSON value a line.
type piped struct {
	workshop
	cmd *exec.Cmd
	in  io.WriteCloser
	out *json.Decoder
}

func startPiped(program string, args func(workshop) []string) (p piped, err error) {
	if p.workshop, err = newWorkshop(); err != nil {
		return p, err
	}
	p.cmd = p.command(program, args(p.workshop)...)
	p.in, _ = p.cmd.StdinPipe()
	out, _ := p.cmd.StdoutPipe()
	p.out = json.NewDecoder(bufio.NewReader(out))
	return p, p.cmd.Start()
}

func (p piped) exchange(request, reply any) error {
	if err := json.NewEncoder(p.in).Encode(request); err != nil {
		return err
	}
	return p.out.Decode(reply)
}

func (p piped) close() {
	_ = p.in.Close()
	_ = p.cmd.Wait()
	_ = os.RemoveAll(p.folder)
}

type playwright struct {
	piped
	view string
	// asksForViews is set when a click's result has no snapshot.
	asksForViews bool
}

func startPlaywright(flags ...string) (agent, error) {
	peer, err := startPiped("peers/node_modules/.bin/playwright-mcp", func(w workshop) []string {
		return append([]string{"--headless", "--isolated", "--executable-path", w.chrome, "--viewport-size", "1280x800"}, flags...)
	})
	if err != nil {
		return nil, err
	}
	p := &playwright{piped: peer, asksForViews: slices.Contains(flags, "none")}
	_, err = p.request("initialize", map[string]any{"protocolVersion": "2025-06-18", "capabilities": struct{}{}, "clientInfo": map[string]string{"name": "bench", "version": "1"}})
	return p, err
}

func (p *playwright) request(method string, params any) (string, error) {
	var reply struct {
		Method string
		Result struct {
			Content []struct{ Text string }
			IsError bool
		}
	}
	err := p.exchange(map[string]any{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, &reply)
	// The server's notifications come in between.
	for err == nil && reply.Method != "" {
		reply.Method = ""
		err = p.out.Decode(&reply)
	}
	if err != nil || len(reply.Result.Content) == 0 {
		return "", err
	}
	if reply.Result.IsError {
		return "", fmt.Errorf("%.300s", reply.Result.Content[0].Text)
	}
	return reply.Result.Content[0].Text, nil
}

func (p *playwright) tool(name string, arguments map[string]string) (string, error) {
	return p.request("tools/call", map[string]any{"name": name, "arguments": arguments})
}

func (p *playwright) open(url string) (err error) {
	if _, err = p.tool("browser_navigate", map[string]string{"url": url}); err == nil {
		p.view, err = p.tool("browser_snapshot", map[string]string{})
	}
	return err
}

var snapshotFile = regexp.MustCompile(`\[Snapshot\]\((.+)\)`)

func (p *playwright) step(name string) (string, error) {
	ref, err := refIn(p.view, name)
	if err != nil {
		return "", err
	}
	if p.view, err = p.tool("browser_click", map[string]string{"element": name, "target": ref}); err != nil {
		return "", err
	}
	if p.asksForViews {
		p.view, err = p.tool("browser_snapshot", map[string]string{})
	} else if link := snapshotFile.FindStringSubmatch(p.view); link != nil {
		var text []byte
		text, err = os.ReadFile(filepath.Join(p.folder, link[1]))
		p.view = string(text)
	}
	return p.view, err
}

// agentBrowser is run through its native program, without the launcher in Node.
type agentBrowser struct {
	workshop
	view string
}

func startAgentBrowser() (agent, error) {
	w, err := newWorkshop()
	return &agentBrowser{workshop: w}, err
}

func (a *agentBrowser) run(args ...string) (string, error) {
	program := "peers/node_modules/agent-browser/bin/agent-browser-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	output, err := a.command(program, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %.300s", err, output)
	}
	return string(output), err
}

func (a *agentBrowser) open(url string) (err error) {
	for _, args := range [][]string{{"set", "viewport", "1280", "800"}, {"open", url}, {"snapshot"}} {
		if a.view, err = a.run(args...); err != nil {
			break
		}
	}
	return err
}

func (a *agentBrowser) step(name string) (string, error) {
	ref, err := refIn(a.view, name)
	if err == nil {
		_, err = a.run("click", "@"+ref)
	}
	if err == nil {
		a.view, err = a.run("snapshot")
	}
	return a.view, err
}

func (a *agentBrowser) close() {
	_, _ = a.run("close")
	_ = os.RemoveAll(a.folder)
}

type browserUse struct{ piped }

func startBrowserUse() (agent, error) {
	script, _ := filepath.Abs("benchmarks/browser/browser_use_view.py")
	peer, err := startPiped("browser-use/bin/python", func(w workshop) []string { return []string{script, w.chrome} })
	return browserUse{peer}, err
}

func (b browserUse) open(url string) error { return b.exchange(url, new(string)) }

func (b browserUse) step(string) (view string, err error) {
	err = b.exchange("", &view)
	return view, err
}
