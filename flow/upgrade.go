package flow

import (
	"fmt"
	"slices"

	"webagent/internal/text/yamlfile"
)

// Upgrade rewrites the suite's files to version 2, given the results of its run. It changes only the values that
// version 2 would decide otherwise, and so keeps all comments. It returns a line for each file, and an error if one had to stay as it was.
func (s *Suite) Upgrade(results []Result) (said []string, err error) {
	var files []*file
	users := map[*file][]Result{}
	for i, f := range s.flows {
		for _, each := range f.withSubflows() {
			if users[each] == nil && each.Version < fileVersion {
				files = append(files, each)
			}
			users[each] = append(users[each], results[i])
		}
	}
	var faults []error
	for _, f := range files {
		line, err := upgrade(s.flows[0].source, f, users[f])
		faults = append(faults, err)
		if err == nil {
			said = append(said, line)
		}
	}
	if files == nil {
		said = []string{"Every file has version 2 already."}
	} else if said != nil {
		said = append(said, "Read the changes, and run the flows once more: version 2 also waits for a page's requests.")
	}
	return said, joinDistinct(faults)
}

func upgrade(from source, f *file, results []Result) (said string, err error) {
	path := f.At.File
	var edits []yamlfile.Edit
	ran := map[string]bool{}
	for _, result := range results {
		if !result.Status.OK() {
			return "", fmt.Errorf("%s stays as it is, because %s did not pass", path, result.File)
		}
		for _, s := range result.Steps {
			ran[s.At] = true
		}
		for _, d := range result.differences {
			if d.at.File == path && d.edits == nil {
				return "", d.at.Errorf("the file stays as it is, because %s", d.said)
			} else if d.at.File == path {
				edits = append(edits, d.edits...)
			}
		}
	}
	if edits, err = reconciled(path, edits); err != nil {
		return "", err
	}
	text, err := from.read(path, yamlfile.MaxBytes)
	if err == nil {
		text, err = yamlfile.Apply(path, text, append(edits, yamlfile.Edit{At: f.Spot, Kind: yamlfile.Set, Key: "version", Text: fmt.Sprint(fileVersion)})...)
	}
	if err == nil {
		err = yamlfile.Parse(path, text, &file{})
	}
	if err != nil {
		return "", fmt.Errorf("%s stays as it is: %w", path, err)
	}
	skipped := 0
	f.eachStep(func(s *step) { skipped += count(!ran[s.At.String()]) })
	said = fmt.Sprintf("%s now has version 2. Other changes: %d.", path, len(edits))
	if skipped > 0 {
		said += fmt.Sprintf(" Steps that did not run, and so were not compared: %d.", skipped)
	}
	return said, from.write(path, text)
}

// reconciled leaves one edit for each place. A step in a loop may have found another name in each round.
func reconciled(path string, all []yamlfile.Edit) (edits []yamlfile.Edit, _ error) {
	for _, e := range all {
		at := slices.IndexFunc(edits, func(other yamlfile.Edit) bool { return other.At == e.At && other.Kind == e.Kind && other.Key == e.Key })
		switch {
		case at < 0:
			edits = append(edits, e)
		case edits[at] == e:
		case e.Kind == yamlfile.Swap:
			edits[at].Text = asPart
		default:
			return nil, yamlfile.Place{File: path, Line: e.At.Line}.Errorf("the file stays as it is, because this step needs another %s each time that it runs: change it by hand", e.Key)
		}
	}
	return edits, nil
}
