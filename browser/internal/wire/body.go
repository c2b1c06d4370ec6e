package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strconv"
)

// bodyFields goes by the body more than by its type, since scripts send JSON and forms as plain text.
func bodyFields(contentType string, body []byte) []field {
	if len(body) == 0 {
		return nil
	}
	if _, parameters, _ := mime.ParseMediaType(contentType); parameters["boundary"] != "" {
		return partFields(multipart.NewReader(bytes.NewReader(body), parameters["boundary"]))
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if json.Valid(body) && decoder.Decode(&value) == nil {
		return jsonFields("", value, nil)
	}
	if form, err := url.ParseQuery(string(body)); err == nil && bytes.Contains(body, []byte("=")) {
		return formFields(form)
	}
	return []field{{"", string(body)}}
}

func formFields(form url.Values) (fields []field) {
	for name, values := range form {
		for _, value := range values {
			fields = append(fields, field{name, value})
		}
	}
	return fields
}

func partFields(parts *multipart.Reader) (fields []field) {
	for {
		part, err := parts.NextRawPart()
		if err != nil {
			return fields
		}
		content, _ := io.ReadAll(part)
		fields = append(fields, field{part.FormName(), part.FileName() + string(content)})
	}
}

func jsonFields(name string, value any, fields []field) []field {
	// Names are cut, so that a deeply nested body takes no more memory than a flat one.
	const longestName = 200
	within := func(key string) string {
		if name == "" {
			return key
		}
		return name[:min(len(name), longestName)] + "." + key
	}
	switch value := value.(type) {
	case map[string]any:
		if value["jsonrpc"] != nil {
			delete(value, "id") // It only counts the calls.
		}
		for key, inner := range value {
			fields = jsonFields(within(key), inner, fields)
		}
	case []any:
		for i, inner := range value {
			fields = jsonFields(within(strconv.Itoa(i)), inner, fields)
		}
	default:
		fields = append(fields, field{name, fmt.Sprint(value)})
	}
	return fields
}
