package flow

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"webagent/internal/text/phrases"
	"webagent/internal/text/textfile"
	"webagent/internal/text/yamlfile"
)

//go:embed js/export/*.mjs
var exportLibrary embed.FS

const (
	libraryFolder = "webagent"
	// exportMark tells a file that may be replaced from one that somebody has made their own.
	exportMark = "// Written by webagent export. Remove this line to keep the next export from replacing the file.\n"
)

// Export writes each flow in folder as a Playwright Test file, with the library that they import, and returns the tests' paths.
// vars win over the flows' own. If anything cannot be expressed, it writes nothing, and the error lists every such place.
func (s *Suite) Export(folder string, vars map[string]string) (tests []string, err error) {
	files, err := s.exportTests(folder, vars)
	if err != nil {
		return nil, err
	}
	tests = slices.Sorted(maps.Keys(files))
	maps.Copy(files, libraryIn(folder))
	paths := slices.Sorted(maps.Keys(files))
	for _, path := range paths {
		err = errors.Join(err, checkReplaceable(path))
	}
	if err == nil {
		err = os.MkdirAll(filepath.Join(folder, libraryFolder), 0o750)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := textfile.Replace(path, []byte(exportMark+files[path]), 0o644); err != nil {
			return nil, err
		}
	}
	return tests, nil
}

// exportTests returns the tests by their paths.
func (s *Suite) exportTests(folder string, vars map[string]string) (map[string]string, error) {
	files, owners := map[string]string{}, map[string]string{}
	var faults []error
	for name := range vars {
		faults = append(faults, checkName(name))
	}
	for _, f := range s.flows {
		name := strings.TrimSuffix(filepath.Base(f.At.File), filepath.Ext(f.At.File)) + ".spec.mjs"
		if other, taken := owners[strings.ToLower(name)]; taken {
			faults = append(faults, f.At.Errorf("%s would be written as %s too: rename one, or export them to different folders", other, name))
		}
		owners[strings.ToLower(name)] = f.At.File
		x := newExporter(f, folder)
		files[filepath.Join(folder, name)] = x.test(vars)
		faults = append(faults, x.faults...)
	}
	faults = slices.DeleteFunc(faults, func(err error) bool { return err == nil })
	slices.SortStableFunc(faults, func(a, b error) int {
		first, second := placeOfFault(a), placeOfFault(b)
		return cmp.Or(strings.Compare(first.File, second.File), first.Line-second.Line)
	})
	return files, joinDistinct(faults)
}

func placeOfFault(err error) yamlfile.Place {
	fault, _ := errors.AsType[*yamlfile.Error](err)
	return cmp.Or(fault, &yamlfile.Error{}).At
}

func libraryIn(folder string) map[string]string {
	edges, _ := json.MarshalIndent(phrases.ScriptEdges(), "", "  ")
	files := map[string]string{filepath.Join(folder, libraryFolder, "edges.mjs"): fmt.Sprintf("// Where a word ends.\n\nexport const EDGES = %s;\n", edges)}
	paths, _ := fs.Glob(exportLibrary, "js/export/*")
	for _, path := range paths {
		text, _ := exportLibrary.ReadFile(path)
		files[filepath.Join(folder, libraryFolder, filepath.Base(path))] = string(text)
	}
	return files
}

func checkReplaceable(path string) error {
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return textfile.Explain(path, err)
	case !bytes.HasPrefix(text, []byte(strings.TrimSpace(exportMark))):
		return fmt.Errorf("%s is not marked as written by an export, so it is not replaced: remove it, or export to another folder", path)
	}
	return nil
}
