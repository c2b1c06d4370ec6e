//go:build frontends

package providers

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"webagent/internal/testkit/apps"
	"webagent/internal/testkit/testprovider"
)

const giteaTask = "Comment on the issue about dues at Genoa that the open pull request does not fix it. Check that pull request, and mark its file as viewed. " +
	"Then open a bug for the Spring release that asks for a test of the new rates."

// giteaSteps load a page ten times, change part of one nine times, and end the run.
var giteaSteps = []string{
	`click {"ref":"<Issues 10>"}`,
	`click {"ref":"<Dues at Genoa are rounded down>"}`,
	`type {"ref":"<Leave a comment>","text":"The open pull request changes two other ports, so it does **not** fix this."}`,
	`click {"ref":"<Preview>"}`,
	`click {"ref":"<Comment>"}`,
	`scroll {"direction":"up"}`,
	`click {"ref":"<Pull Requests 1>"}`,
	`click {"ref":"<Raise the rates at Antwerp and Busan>"}`,
	`click {"ref":"<View command line instructions>"}`,
	`click {"ref":"<Files Changed 1>"}`,
	`click {"ref":"<Viewed>"}`,
	`click {"ref":"<Issues 10>"}`,
	`click {"ref":"<New Issue>"}`,
	`type {"ref":"<Title>","text":"Test the new rates at Antwerp and Busan"}`,
	`type {"ref":"<Leave a comment>","text":"Both rates go from 2.5 to 2.75 a ton, and no test covers them."}`,
	`select {"ref":"<Milestone>","option":"Spring release"}`,
	`select {"ref":"<Labels>","option":"bug"}`,
	`click {"ref":"<Create Issue>"}`,
	`click {"ref":"<Issues 11>"}`,
	`done {"success":true,"answer":"I commented, marked the file as viewed, and opened the bug."}`,
}

// TestCacheCosts prints what one run's input costs at each provider. RELEASE is the binary to compare with.
func TestCacheCosts(t *testing.T) {
	table := []string{"| Provider | webagent | Read from the cache | Input tokens | Written for a fee | Compactions | Input cost | Against the release |", "|---|---|---|---|---|---|---|---|"}
	for _, to := range []route{anthropic, openRouter, openAI, earlierOpenAI, gemini} {
		releaseCost := math.NaN()
		for _, variant := range []string{"release", "defaults", "--keep-pages", "--keep-pages=false"} {
			t.Run(string(to.provider)+"/"+variant, func(t *testing.T) {
				result, ledger := playGitea(t, to, variant)
				if variant == "release" {
					releaseCost = ledger.InputCost()
				} else {
					checkUsage(t, result.Usage, ledger)
				}
				table = append(table, fmt.Sprintf("| %s | %s | %.0f%% | %d | %d | %d | %.0f | %.2f |", to.provider, variant,
					100*float64(ledger.Read)/float64(ledger.Input), ledger.Input, ledger.Written, result.count("compaction"), ledger.InputCost(), ledger.InputCost()/releaseCost))
			})
		}
	}
	fmt.Println(strings.Join(table, "\n"))
}

const outputPrice = 5

func playGitea(t *testing.T, to route, variant string) (outcome, testprovider.Ledger) {
	all := apps.All()
	site, err := all[slices.IndexFunc(all, func(app apps.App) bool { return app.Name == "gitea" })].Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer site.Stop()

	binary, arguments := presentBinary, []string{giteaTask, "--url", site.URL + "/harbor/tariffs", "--prices", fmt.Sprintf("1,%d,%g", outputPrice, testprovider.ReadPrice)}
	switch variant {
	case "defaults":
	case "release":
		binary = os.Getenv("RELEASE")
		if to == anthropic {
			to = to.overChat()
		}
	default:
		arguments = append(arguments, variant)
	}
	server := testprovider.Serve(t, to.provider, nil, giteaSteps...)
	result := run(t, binary, to, server, arguments...)
	if refusals := server.Refusals(); refusals != nil {
		t.Errorf("%d requests were refused, the first with: %s", len(refusals), refusals[0])
	}
	// Runs can be compared only if each took the same way.
	if result.Status != "succeeded" || result.Steps != len(giteaSteps) || result.failedCalls() != nil {
		t.Fatalf("%s after %d steps: %s %q", result.Status, result.Steps, result.Reason, result.failedCalls())
	}
	return result, server.Ledger()
}

func checkUsage(t *testing.T, got usage, ledger testprovider.Ledger) {
	want := usage{ledger.Input, ledger.Read, ledger.Written, ledger.Output, ledger.Thinking, (ledger.InputCost() + outputPrice*float64(ledger.Output)) / 1e6}
	if math.Abs(got.Cost-want.Cost) < 1e-9 {
		want.Cost = got.Cost
	}
	if got != want {
		t.Errorf("webagent reports %+v, and the provider bills %+v", got, want)
	}
}
