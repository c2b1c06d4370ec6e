//go:build frontends

package flow

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// labelled is for person.at.
func labelled(css, text string) string {
	return fmt.Sprintf("([...document.querySelectorAll(%q)].find(el => el.checkVisibility() && el.innerText.includes(%q)))", css, text)
}

func TestFrontendGiteaIsRecordedByHandAndReplays(t *testing.T) {
	r := newRig(t, "")
	first, err := startApp(t.Context(), "gitea")
	if err != nil {
		t.Fatal(err)
	}
	defer first.Stop()
	p := r.sitDown(first.URL + "/harbor/tariffs")
	p.click(labelled("a.item[href$='/tariffs/issues']", "Issues"), "click: {role: link, name: ")
	p.click(labelled("a", "New Issue"), "click: {role: link, name: New Issue}")
	p.typeIn("#issue_title", "Crane 7 is stuck")
	p.typeIn("textarea[name=content]", "It stopped at berth 12.")
	p.click(labelled("button", "Create Issue"), "value: Crane 7 is stuck", "value: It stopped at berth 12.", "click: {role: button, name: Create Issue}")
	p.pointAt(labelled(".render-content p", "berth"), "expect: It stopped at berth 12.")
	p.typeIn("#comment-form textarea", "Fixed in 40 minutes.")
	p.click("#comment-button", "value: Fixed in 40 minutes.", "click: {role: button, name: Comment}")
	p.pointAt(labelled(".render-content p", "Fixed"), "expect: Fixed in 40 minutes.")
	p.click("#status-button", "click: {role: button, name: Close Issue}")
	p.pointAt(labelled("#status-button", "Reopen"), "Reopen")
	p.end()
	recorded := r.read("a.yaml")
	t.Log(recorded)

	second, err := startApp(t.Context(), "gitea")
	if err != nil {
		t.Fatal(err)
	}
	defer second.Stop()
	r.options.Frozen = true
	r.passes(strings.Replace(recorded, first.URL, second.URL, 1))
	answer, err := http.Get(second.URL + "/harbor/tariffs/issues?state=closed")
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if closed, _ := io.ReadAll(answer.Body); !strings.Contains(string(closed), "Crane 7 is stuck") {
		t.Error("Gitea does not list the issue as closed")
	}
}

func TestFrontendMUIIsRecordedByHandAndReplays(t *testing.T) {
	r := newRig(t, "")
	site, err := startApp(t.Context(), "mui")
	if err != nil {
		t.Fatal(err)
	}
	defer site.Stop()
	p := r.sitDown(site.URL)
	p.click(".MuiSelect-select", "click: {role: combobox")
	p.click(labelled("[role=option]", "Packed"), "click: {role: option, name: Packed}")
	p.click(".MuiChip-deleteIcon", "x: ")
	p.typeIn("[role=spinbutton]", "04202027")
	p.pointAt(".MuiSelect-select", `value: "04"`, `value: "20"`, `value: "2027"`, "is: Packed")
	p.end()
	r.passes(r.read("a.yaml") + "  - expect: {value: {label: Due date, is: 04/20/2027}, no_text: Hex bolts}\n")
}
