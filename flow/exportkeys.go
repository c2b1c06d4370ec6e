package flow

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"webagent/internal/text/yamlfile"
)

// exportedKeys has, for each type of the syntax, the keys that an export expresses. Any other is refused, so a new key is never dropped.
// A field with no key is listed as "short".
var exportedKeys = map[string]string{
	"file":            "version name description tags url vars secrets files browser timeout problems setup steps teardown",
	"address":         "short",
	"variable":        "short",
	"problemRules":    "then except",
	"browserSettings": "viewport locale time_zone ignore_certificate_errors",
	"step": `goto back forward reload click fill select check uncheck press hover scroll scroll_to focus drag upload dialog tab resize offline
		clock request stub cookie local_storage session_storage clear extract screenshot ai expect if repeat for_each run record max_steps
		then else with timeout effect`,
	"click":       "button count hold x y",
	"fill":        "value submit replace append must_stick",
	"choice":      "option deselect must_stick",
	"press":       "key",
	"scroll":      "direction x y",
	"drag":        "from to dx dy",
	"upload":      "file",
	"dialog":      "answer value says",
	"tab":         "number close",
	"extract":     "from attribute cookie local_storage session_storage pattern into",
	"repeat":      "until max steps",
	"forEach":     "in csv delimiter all_rows as steps",
	"effect":      "sends url appeared download changes",
	"clock":       "at frozen advance",
	"request":     "url method headers json form body status answer into",
	"route":       "url method",
	"stub":        "status headers json body file delay abort times",
	"cookie":      "name value remove domain path http_only secure same_site",
	"storageItem": "value remove",
	"target":      "short contains role name label text testid css row in frame nth of exact",
	"phrase":      "short contains pattern",
	"check": `text contains no_text in exact appeared visible hidden value count checked unchecked enabled disabled url no_url status title download
		focused in_view out_of_view element attribute class no_class scroll request cookie local_storage session_storage empty timeout`,
	"valueCheck":    "is pattern",
	"countCheck":    "is min max",
	"scrollCheck":   "at x y",
	"downloadCheck": "name text no_text",
	"cookieCheck":   "name domain",
	"sentCheck":     "status body form answer times",
	"answerCheck":   "text",
	"dataCheck":     "json at count headers",
	"valueInJSON":   "count",
	"wanted":        "is not contains pattern min max absent",
}

const (
	needsModel    = "it asks a model on every run"
	needsSteadier = "Playwright cannot tell which parts of a name will change; use contains or a pattern"
	needsCookies  = "only a cookie's value is exported; add a check of context.cookies() to the test"
	needsOneHost  = "Playwright has no way to send it with every request to one host and no other; log in with a request step"
)

// refusedKeys says why not, and what to write instead.
var refusedKeys = map[string]string{
	"file.needs":                 "each Playwright test starts afresh; make the other flow a run step",
	"browserSettings.mobile":     "the phone differs; give a viewport, or choose a device in Playwright's config",
	"browserSettings.headers":    needsOneHost,
	"browserSettings.basic_auth": needsOneHost,
	"extract.ai":                 needsModel,
	"check.ai":                   needsModel,
	"check.snapshot":             "Playwright draws and compares pictures in its own way; add toHaveScreenshot to the test",
	"check.accessible":           "Playwright has no axe-core; add @axe-core/playwright to the test",
	"check.style":                "Playwright does not take red and rgb(255, 0, 0) for the same; check a class, or add toHaveCSS to the test",
	"check.number":               "Playwright has no rules for reading a number from a text; check the text",
	"check.ignore_spaces":        "Playwright only folds white space; use a pattern",
	"cookieCheck.path":           needsCookies,
	"cookieCheck.http_only":      needsCookies,
	"cookieCheck.secure":         needsCookies,
	"cookieCheck.same_site":      needsCookies,
	"target.near":                "it goes by webagent's reading of the layout; use row or in",
	"target.like":                needsSteadier,
	"phrase.like":                needsSteadier,
}

// keyOf is empty for a field that no file can set.
func keyOf(f reflect.StructField) string {
	tag, tagged := f.Tag.Lookup("key")
	if !tagged {
		return ""
	}
	key, _, _ := strings.Cut(tag, ",")
	return cmp.Or(key, "short")
}

func isExported(t reflect.Type, key string) bool {
	return slices.Contains(strings.Fields(exportedKeys[t.Name()]), key)
}

// screen refuses each key in a part of the syntax that is set and is not known to be exported.
func (x *exporter) screen(at yamlfile.Place, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		x.screen(at, v.Elem())
	case reflect.Slice, reflect.Map:
		for _, item := range v.Seq2() {
			x.screen(at, item)
		}
	case reflect.Struct:
		if own, has := v.Type().FieldByName("At"); has && own.Type == reflect.TypeOf(at) {
			at = v.FieldByIndex(own.Index).Interface().(yamlfile.Place)
		}
		for field, value := range v.Fields() {
			switch key := keyOf(field); {
			case value.IsZero():
			case field.Anonymous || isExported(v.Type(), key):
				x.screen(at, value)
			case key != "":
				why := cmp.Or(refusedKeys[v.Type().Name()+"."+key], "the export does not know this key")
				x.refuseAt(placeIn(value, at), key, why)
			}
		}
	}
}

// placeIn returns a value's own place, if it has one.
func placeIn(v reflect.Value, outer yamlfile.Place) yamlfile.Place {
	if n, isNeeds := v.Interface().(*needs); isNeeds {
		return n.At
	}
	return outer
}
