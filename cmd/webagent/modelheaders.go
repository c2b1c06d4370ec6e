package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
)

var variableInHeader = regexp.MustCompile(`\$\{env\.(\w+)\}`)

// modelHeaders reads --model-header. No error repeats a value.
func modelHeaders(written []string) (_ *http.Header, err error) {
	if written == nil {
		return nil, nil
	}
	header := http.Header{}
	for _, line := range written {
		name, value, _ := strings.Cut(line, ":")
		value = variableInHeader.ReplaceAllStringFunc(value, func(reference string) string {
			variable := variableInHeader.FindStringSubmatch(reference)[1]
			if os.Getenv(variable) == "" {
				err = fmt.Errorf("--model-header needs the environment variable %s, which is not set", variable)
			}
			return os.Getenv(variable)
		})
		if err != nil {
			return nil, err
		} else if strings.TrimSpace(value) == "" {
			return nil, errors.New("--model-header takes a name and a value, as in --model-header 'X-Team: blue'")
		}
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return &header, nil
}
