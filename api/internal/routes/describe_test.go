package routes_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"webagent/internal/testkit/testapi"
)

func TestTheDocumentsExamplesAndEnumsAreTrue(t *testing.T) {
	reply := onSQLite(t).Expect(http.StatusOK, "GET /openapi.json", nil)
	holds(t, reply.Body, `"webhooks":{"run":{"post"`)
	schemas := testapi.Decode[struct {
		Components struct {
			Schemas map[string]struct {
				Examples   []any
				Properties map[string]struct{ Enum []string }
			}
		}
	}](t, reply).Components.Schemas

	compiler := jsonschema.NewCompiler()
	document, _ := jsonschema.UnmarshalJSON(strings.NewReader(reply.Body))
	if err := compiler.AddResource("mem:api", document); err != nil {
		t.Fatal(err)
	}
	for name, schema := range schemas {
		for _, example := range schema.Examples {
			if err := compiler.MustCompile("mem:api#/components/schemas/" + name).Validate(example); err != nil {
				t.Errorf("the example of %s: %v", name, err)
			}
		}
	}

	for _, c := range [][4]string{
		{"loop", "Status", "Run", "status"}, {"loop", "EventKind", "Event", "kind"}, {"api/internal/store", "loop.EventKind", "Event", "kind"}, {"loop", "ToolState", "ToolCall", "state"},
		{"planner", "Status", "PlanItem", "status"}, {"planner", "Kind", "PlanGuidance", "kind"}, {"fingerprint", "Pattern", "PlanGuidance", "pattern"},
		{"fingerprint", "Kind", "DetectorStep", "kind"}, {"flow", "Status", "FlowResult", "status"}, {"flow", "Stage", "FlowStepResult", "stage"},
	} {
		paths, _ := filepath.Glob("../../../" + c[0] + "/*.go")
		constant := regexp.MustCompile(`\w +` + c[1] + ` = "(\w+)"`)
		for _, path := range paths {
			source, _ := os.ReadFile(path)
			for _, match := range constant.FindAllStringSubmatch(string(source), -1) {
				if !slices.Contains(schemas[c[2]].Properties[c[3]].Enum, match[1]) {
					t.Errorf("add %s to the enum of %s.%s in describe.go", match[1], c[2], c[3])
				}
			}
		}
	}
}
