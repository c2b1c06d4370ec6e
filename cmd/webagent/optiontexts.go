package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"webagent/agent"
)

// How headers, logins and secrets are written on the command line.

var hostPrefix = regexp.MustCompile(`^((?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?)=([^:=]+:.*)$`)

// splitHostPair reads [HOST=]first:second.
func splitHostPair(text string) (host, first, second string, ok bool) {
	if match := hostPrefix.FindStringSubmatch(text); match != nil {
		host, text = match[1], match[2]
	}
	first, second, ok = strings.Cut(text, ":")
	return host, first, second, ok
}

func parseHeaders(written []string) (headers []agent.Header, err error) {
	for _, text := range written {
		host, name, value, ok := splitHostPair(text)
		if !ok {
			return nil, errors.New("write --header as 'HOST=Name: value'; HOST= may be left out when there is a start URL")
		}
		headers = append(headers, agent.Header{Host: host, Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)})
	}
	return headers, nil
}

func parseLogins(written []string) (logins []agent.BasicAuth, err error) {
	for _, text := range written {
		host, user, password, ok := splitHostPair(text)
		if !ok {
			return nil, errors.New("write --basic-auth as HOST=user:password; HOST= may be left out when there is a start URL")
		}
		logins = append(logins, agent.BasicAuth{Host: host, User: user, Password: password})
	}
	return logins, nil
}

var usualVariable = regexp.MustCompile(`^[A-Z][A-Z_]*\d?$`)

// readSecrets also takes the secrets out of the environment that other programs inherit.
func readSecrets(written []string) (map[string]agent.Secret, error) {
	secrets := map[string]agent.Secret{}
	for _, text := range written {
		name, where, placed := strings.Cut(text, "@")
		secret := agent.Secret{Value: os.Getenv(name)}
		switch _, twice := secrets[name]; {
		case twice:
			return nil, fmt.Errorf("the secret %s is given twice: give it once, with all its hosts", name)
		case secret.Value == "" && usualVariable.MatchString(name):
			return nil, fmt.Errorf("--secret %s: that environment variable is empty or not exported", name)
		case secret.Value == "":
			// What was given may be the secret itself, so it is not repeated.
			return nil, errors.New("--secret takes the name of an exported environment variable, not its value: write --secret PASSWORD, without $")
		case placed:
			secret.Hosts = []string{where}
		}
		secrets[name] = secret
		_ = os.Unsetenv(name)
	}
	return secrets, nil
}
