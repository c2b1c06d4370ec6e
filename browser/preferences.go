package browser

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"webagent/internal/text/textfile"
)

// preferences are the settings that Chrome has no flag for, by their dotted names.
var preferences = map[string]any{
	// Chrome's own viewer shows nothing that can be read, so a PDF becomes a download.
	"plugins.always_open_pdf_externally": true,
	// No page is fetched ahead of a click, where an approval could not hold it. No host is contacted for having been visited before.
	"net.network_prediction_options": 2,
}

// setPreferences writes settings into a Chrome's data folder before it starts, and keeps the others that are there.
func setPreferences(dataFolder string, settings map[string]any) error {
	path := filepath.Join(dataFolder, "Default", "Preferences")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	for name, value := range settings {
		text = withValue(text, strings.Split(name, "."), value)
	}
	return textfile.Replace(path, text, 0o600)
}

// withValue returns a JSON object with value at path. What is no object is replaced, as Chrome would replace it.
func withValue(object json.RawMessage, path []string, value any) json.RawMessage {
	if len(path) > 0 {
		var fields map[string]json.RawMessage
		if json.Unmarshal(object, &fields) != nil || fields == nil {
			fields = map[string]json.RawMessage{}
		}
		fields[path[0]] = withValue(fields[path[0]], path[1:], value)
		value = fields
	}
	text, _ := json.Marshal(value)
	return text
}
