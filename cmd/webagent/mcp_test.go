//go:build !windows

package main

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"webagent/internal/testkit/testsite"
)

func TestTheOfficialClientCompletesAForm(t *testing.T) {
	b := newBench(t)
	site := testsite.Serve(t, `<form onsubmit="report(new URLSearchParams(new FormData(this))); this.outerHTML = 'Thank you'; return false">
		<label>Name <input name=name></label> <label>Code <input name=code></label> <label>Size <select name=size><option>Small<option>Large</select></label>
		<label><input type=checkbox name=agreed> I agree</label> <button>Send</button></form>`)
	script, _ := filepath.Abs("../../testdata/mcp/form.mjs")
	server := b.command("mcp", "--secret", "CODE@127.0.0.1")
	client := exec.CommandContext(t.Context(), "node", append([]string{script, site.URL}, server.Args...)...)
	client.Env = append(b.env, "WEBAGENT_MODEL=", "CODE=open-sesame")
	output, err := client.CombinedOutput()
	if err != nil {
		t.Fatalf("%v (it needs npm ci)\n%s", err, output)
	}
	holds(t, string(output), "run_flow", "!run_task", "Thank you", "!open-sesame")
	holds(t, site.Reports(), "name=Kim&code=open-sesame&size=Large&agreed=on")
}

func TestTheServerEndsWithItsClientOrASignalEvenDuringACall(t *testing.T) {
	b := newBench(t, idle, idle)
	for _, code := range []int{0, exitCancelled} {
		p := b.command("mcp")
		p.Stdout = nil
		in, _ := p.StdinPipe()
		out, _ := p.StdoutPipe()
		p.start()
		fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`)
		line, _ := bufio.NewReader(out).ReadString('\n')
		holds(t, line, `"name":"webagent"`)
		fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		fmt.Fprintln(in, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_task","arguments":{"task":"Wait."}}}`)
		<-b.asked
		if code == 0 {
			_ = in.Close()
		} else {
			_ = p.Process.Signal(syscall.SIGTERM)
		}
		p.exits(code)
	}
}
