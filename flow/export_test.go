package flow

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// eachKey visits every field of the syntax that a file can set, with its type's name and its key.
func eachKey(t reflect.Type, seen map[reflect.Type]bool, visit func(owner reflect.Type, key string)) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return
	}
	seen[t] = true
	for field := range t.Fields() {
		key := keyOf(field)
		if key != "" {
			visit(t, key)
		}
		if field.Anonymous || isExported(t, key) {
			eachKey(field.Type, seen, visit)
		}
	}
}

func TestEveryKeyIsExportedOrRefused(t *testing.T) {
	listed := len(refusedKeys)
	for _, keys := range exportedKeys {
		listed += len(strings.Fields(keys))
	}
	eachKey(reflect.TypeFor[file](), map[reflect.Type]bool{}, func(owner reflect.Type, key string) {
		listed--
		if isExported(owner, key) == (refusedKeys[owner.Name()+"."+key] != "") {
			t.Errorf("%s.%s must be in either exportedKeys or refusedKeys", owner.Name(), key)
		}
	})
	if listed > 0 {
		t.Errorf("%d of the listed keys are not in the syntax", listed)
	}
}

// eachSetField visits the fields that a value has set. A change that visit makes to one shows in the whole.
func eachSetField(v reflect.Value, visit func(name string, field reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		eachSetField(v.Elem(), visit)
	case reflect.Slice:
		for _, item := range v.Seq2() {
			eachSetField(item, visit)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			item := reflect.New(v.Type().Elem()).Elem()
			item.Set(v.MapIndex(key))
			eachSetField(item, func(name string, field reflect.Value) {
				old := reflect.ValueOf(field.Interface())
				field.SetZero()
				v.SetMapIndex(key, item)
				visit(name, reflect.Value{})
				field.Set(old)
				v.SetMapIndex(key, item)
			})
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if keyOf(field) != "" && !value.IsZero() {
				visit(v.Type().Name()+"."+keyOf(field), value)
			}
			if field.Anonymous || keyOf(field) != "" {
				eachSetField(value, visit)
			}
		}
	}
}

var stepTitle = regexp.MustCompile(`(?m)test\.step\(.*$`)

// Being listed is not enough: without the key, the code has to differ.
func TestEveryExportedKeyShapesTheCode(t *testing.T) {
	suite, err := Load("testdata/export")
	if err != nil {
		t.Fatal(err)
	}
	// The first three are for the model, and the loader has applied the others.
	shapes := map[string]bool{"file.files": true, "step.max_steps": true, "step.record": true, "forEach.delimiter": true, "forEach.all_rows": true, "forEach.csv": true}
	for _, f := range suite.flows {
		written := func() (text string) {
			defer func() { _ = recover() }() // The key was one that the loader requires.
			x := newExporter(f, ".")
			return stepTitle.ReplaceAllString(x.test(map[string]string{"base": "http://127.0.0.1"}), "") + fmt.Sprint(joinDistinct(x.faults))
		}
		whole := written()
		holds(t, whole, "});\n<nil>")
		eachSetField(reflect.ValueOf(f.file), func(name string, field reflect.Value) {
			if field.IsValid() {
				defer field.Set(reflect.ValueOf(field.Interface()))
				field.SetZero()
			}
			shapes[name] = shapes[name] || written() != whole
		})
	}
	eachKey(reflect.TypeFor[file](), map[reflect.Type]bool{}, func(owner reflect.Type, key string) {
		if isExported(owner, key) && !shapes[owner.Name()+"."+key] {
			t.Errorf("%s.%s makes no difference to the export, or no flow in testdata/export has it", owner.Name(), key)
		}
	})
}

// exportFiles takes names and texts in turn, and exports them to the folder out beside them.
func exportFiles(t *testing.T, vars map[string]string, files ...string) (*rig, error) {
	t.Helper()
	r := (&rig{t: t, dir: t.TempDir()}).write(files...)
	suite, err := Load(r.dir)
	if err != nil {
		t.Fatal(err)
	}
	_, err = suite.Export(filepath.Join(r.dir, "out"), vars)
	return r, err
}

const exportStart = "version: 2\nurl: http://127.0.0.1\nsteps:\n"

func TestAllThatCannotBeExportedIsNamedAndNothingIsWritten(t *testing.T) {
	refused := []struct{ step, says string }{
		{"expect: {ai: It looks fine}", "ai cannot be exported"},
		{"expect: {text: Saved, snapshot: basket}", "snapshot cannot be exported"},
		{"if: {accessible: AA}\n    then: [back]", "accessible cannot be exported"},
		{"click: {name: Save, in: {role: form, near: Billing}}", "near cannot be exported"},
		{"click: {name: Save, row: {like: Work}}", "like cannot be exported"},
		{"click: {role: clickable}", "the role clickable cannot"},
		{"ai: Never recorded", "this ai step cannot be exported"},
		{"ai: Differs", "this ai step cannot be exported: its recordings differ"},
		{"ai: Pinned to ${base}", "this ai step cannot be exported"},
		{"{ai: Always asked, record: false}", "an ai step with record: false cannot"},
		{"expect: {no_text: '${secret.KEY}'}", "a secret in this place cannot"},
		{"expect: {no_text: '${key}'}", "a secret in this place cannot"},
		{"fill: {label: Code, value: '${totp.KEY}'}", "a one-time code cannot"},
		{"expect: {download: {name: a.pdf, no_text: Refunded}}", "the text of this download cannot"},
		{"press: F5", `the key "F5" cannot`},
		{"request: {url: /a, json: {id: 9007199254740993}}", "the number 9007199254740993 cannot"},
		{"expect: {text: {pattern: '(?i)${base}'}}", "this pattern cannot"},
		{"expect: ${nowhere}", "${nowhere} is not defined"},
		{"upload: {label: Invoice, file: none.pdf}", "there is no file"},
	}
	text, wanted := exportStart, []string{"old.yaml:1: a flow of version 1", "needy.yaml:2: needs cannot", "a.lock:5: near cannot", "!fine.yaml"}
	for _, each := range refused {
		wanted = append(wanted, fmt.Sprintf("a.yaml:%d: %s", strings.Count(text, "\n")+1, each.says))
		text += "  - " + each.step + "\n"
	}
	r, err := exportFiles(t, map[string]string{"base": "x", "key": "${secret.KEY}"},
		"a.yaml", text+"  - ai: Near\n", "fine.yaml", exportStart+"  - back", "old.yaml", "steps: [back]", "needy.yaml", "version: 2\nneeds: fine.yaml\nsteps: [back]",
		"a.lock", `version: 2
recordings:
  - {ai: Differs, steps: [back]}
  - {ai: Differs, round: 1, steps: [forward]}
  - {ai: Near, steps: [click: {name: Save, near: Ann}]}
  - {ai: "Pinned to ${base}", only_for: {base: `+pinOf("y")+`}, steps: [back]}`)
	holds(t, err, wanted...)
	if _, err := os.Stat(filepath.Join(r.dir, "out")); err == nil {
		t.Error("something was written")
	}
}

func TestAKeyThatTheExportDoesNotKnowIsRefused(t *testing.T) {
	type novel struct {
		Key string `key:"brand_new"`
	}
	x := &exporter{}
	x.screen(x.at, reflect.ValueOf(map[string][]*novel{"": {{Key: "set"}}}))
	holds(t, x.faults, "brand_new cannot be exported")
}

func TestAnExportHoldsNothingFromTheEnvironment(t *testing.T) {
	r, err := exportFiles(t, nil, "a.yaml", exportStart+`  - fill: {label: "${env.FLOW_TEST_PASSWORD}", value: "${secret.FLOW_TEST_PASSWORD}"}`)
	if err != nil {
		t.Fatal(err)
	}
	holds(t, r.read("out/a.spec.mjs"), "env('FLOW_TEST_PASSWORD')", "'${secret.FLOW_TEST_PASSWORD}'", "!"+password)
}

func TestAnExportReplacesOnlyItsOwnFiles(t *testing.T) {
	_, err := exportFiles(t, nil, "a.yaml", exportStart+"  - back", "out/a.spec.mjs", exportMark+"// Stale.")
	holds(t, err, "<nil>")
	r, err := exportFiles(t, nil, "a.yaml", exportStart+"  - back", "out/a.spec.mjs", "// Mine.")
	holds(t, err, "a.spec.mjs is not marked")
	holds(t, r.read("out/a.spec.mjs")+r.read("out/webagent/index.mjs"), "// Mine.", "!import")
	_, err = exportFiles(t, nil, "a.yaml", exportStart+"  - back", "more/A.yaml", exportStart+"  - back")
	holds(t, err, "would be written as A.spec.mjs too")
}

// listeningLibrary runs a test with no browser, and prints every text and key that it passes on.
const listeningLibrary = `
const heard = [];
const hear = value => typeof value === 'string' ? heard.push(value) : value && typeof value === 'object' && Object.entries(value).flat().forEach(hear);
const anything = new Proxy(() => {}, {
  get: (_, name) => name === 'then' ? undefined : name === 'vars' ? { v: 'V' } : anything,
  set: () => true,
  apply(_, self, args) {
    args.forEach(hear);
    const body = args.find(each => typeof each === 'function' && each !== anything);
    return body ? body(anything) : anything;
  },
});
process.once('beforeExit', () => console.log(JSON.stringify(heard)));
export { anything as test, anything as expect, anything as whole, anything as words, anything as byLabel, anything as byTestId };
`

func TestAnyTextStaysTextInTheExport(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || testing.Short() {
		t.Skip("this needs Node.js")
	}
	piece := rapid.OneOf(rapid.SampledFrom([]string{
		"'", `"`, "`", `\`, "${", "${v}", "${process.exit(7)}", "}", "$", "\n", "\r", "\u2028", "\u2029", "/*", "*/", "//", "<!--", "%s", "%!", `\u{`, "\x00", "');process.exit(7);('", "😀",
	}), rapid.StringN(0, 3, -1))
	texts := rapid.Custom(func(t *rapid.T) string {
		return "a" + strings.Join(rapid.SliceOfN(piece, 1, 8).Draw(t, "pieces"), "") + "z"
	})
	const flowText = `{version: 2, name: NAME, description: RAW, tags: [RAW], steps: [
		fill: {label: TEXT, value: MIXED}, click: {testid: MIXED}, expect: TEXT, local_storage: {RAW: TEXT}, stub: {url: /a, json: {TEXT: [MIXED]}}]}`
	var imports string
	var wanted []string
	r := &rig{t: t, dir: t.TempDir()}
	for seed := range 200 {
		text := texts.Example(seed)
		written := strings.ReplaceAll(text, "${", "$${")
		quote := func(text string) string { return fmt.Sprintf("%+q", text) }
		source := strings.NewReplacer("NAME", quote(text), "RAW", quote(text), "TEXT", quote(written), "MIXED", quote(written+"${v}"+written), "\t", " ").Replace(flowText)
		suite, err := Texts{"a.yaml": source}.Parse("a.yaml")
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		files, err := suite.exportTests("", map[string]string{"v": "V", "other": text})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		r.write(fmt.Sprint(seed, ".mjs"), files["a.spec.mjs"])
		imports, wanted = imports+fmt.Sprintf("import './%d.mjs';\n", seed), append(wanted, text)
	}
	r.write("all.mjs", imports, "webagent/index.mjs", listeningLibrary)
	printed, err := exec.CommandContext(t.Context(), "node", filepath.Join(r.dir, "all.mjs")).CombinedOutput()
	var heard []string
	if err != nil || json.Unmarshal(printed, &heard) != nil {
		t.Fatalf("%v: %.2000s", err, printed)
	}
	times := func(all []string, text string) int {
		return len(slices.DeleteFunc(slices.Clone(all), func(each string) bool { return each != text }))
	}
	for seed, text := range wanted {
		// As the description, the label, the check, the item's name and value, and the name in JSON; and round a variable in three places.
		if n := times(wanted, text); times(heard, text) < 6*n || times(heard, text+"V"+text) != 3*n || times(heard, "@"+text) != n {
			t.Errorf("seed %d: %q did not come through as it was", seed, text)
		}
	}
}
