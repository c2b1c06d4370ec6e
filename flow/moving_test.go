package flow

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var codeSpan = regexp.MustCompile("`([^`]+)`")

// snippetsUnder returns the code in the last column of each table where that column has the given title.
func snippetsUnder(page, title string) (snippets []string) {
	for block := range strings.SplitSeq(page, "\n\n") {
		rows := strings.Split(strings.TrimSpace(block), "\n")
		if !strings.HasSuffix(rows[0], "| "+title+" |") {
			continue
		}
		for _, row := range rows[2:] {
			for _, span := range codeSpan.FindAllStringSubmatch(row[strings.LastIndex(row, " | "):], -1) {
				snippets = append(snippets, span[1])
			}
		}
	}
	return snippets
}

func TestTheSnippetsForThoseWhoMoveAreValid(t *testing.T) {
	page, err := os.ReadFile("../docs/moving.md")
	if err != nil {
		t.Fatal(err)
	}
	const head = "version: 2\nurl: http://127.0.0.1/\nsteps:\n- "
	for title, before := range map[string]string{"Step": head, "Key of the flow": head + "back\n"} {
		snippets := snippetsUnder(string(page), title)
		if len(snippets) == 0 {
			t.Errorf("no table ends in the column %q", title)
		}
		for _, snippet := range snippets {
			r := (&rig{t: t, dir: t.TempDir()}).write("a.yaml", before+snippet, "login.yaml", head+"back", "invoice.pdf", "", "prices.json", "[]", "users.csv", "name\nKim\n")
			suite, err := Load(filepath.Join(r.dir, "a.yaml"))
			if err == nil {
				err = suite.Validate(Options{})
			}
			if err != nil {
				t.Errorf("%s: %v", snippet, err)
			}
		}
	}
}

func TestTheKitchenSinkIsValidAndAllInItsTable(t *testing.T) {
	const folder = "../benchmarks/kitchensink"
	suite, err := Load(folder)
	if err == nil {
		err = suite.Validate(Options{Vars: map[string]string{"base": "http://127.0.0.1"}})
	}
	if err != nil {
		t.Fatal(err)
	}
	table, _ := os.ReadFile(folder + "/README.md")
	paths, _ := filepath.Glob(folder + "/[a-z]*.yaml")
	for _, path := range paths {
		if !strings.Contains(string(table), "("+filepath.Base(path)+")") {
			t.Errorf("README.md does not say which tests %s stands for", path)
		}
	}
}
