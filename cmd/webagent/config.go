package main

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"webagent/internal/text/spelling"
	"webagent/internal/text/yamlfile"
)

const (
	configVersion = 1
	noConfig      = "none"
)

// variableOf names the variables that stand between a flag and the config file.
var variableOf = map[string]string{"model": "WEBAGENT_MODEL", "base-url": "OPENAI_BASE_URL", "chrome": "WEBAGENT_CHROME", "db": "WEBAGENT_DB"}

// settings are the values of flags, by the flags' names.
type settings map[string]yamlfile.Raw

// configPath returns the file to read, or "". The current folder is never looked in, because a file can name a --hook.
func configPath(cmd *cobra.Command) string {
	given, _ := cmd.Flags().GetString("config")
	var usual string
	for _, name := range []string{"config.yml", "config.yaml"} {
		if _, err := os.Stat(filepath.Join(home(), name)); !errors.Is(err, fs.ErrNotExist) {
			usual = filepath.Join(home(), name)
		}
	}
	if path := cmp.Or(given, os.Getenv("WEBAGENT_CONFIG"), usual); !strings.EqualFold(path, noConfig) {
		return path
	}
	return ""
}

// applyConfig sets the flags that neither the command line nor the environment has.
func applyConfig(cmd *cobra.Command, _ []string) error {
	path, command := configPath(cmd), strings.Fields(cmd.CommandPath())[1]
	if path == "" || cmd.Hidden || slices.Contains([]string{"help", "completion", "version"}, command) {
		return nil
	}
	common, sections, err := readConfig(path, cmd.Root())
	if err != nil {
		return err
	}
	maps.Copy(common, sections[command])
	for _, name := range slices.Sorted(maps.Keys(common)) {
		if flag := cmd.Flags().Lookup(name); flag != nil && !flag.Changed && os.Getenv(variableOf[name]) == "" {
			if err := setFlag(cmd, flag, common[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// readConfig checks every name in the file, so that a slip shows whichever command comes first.
func readConfig(path string, root *cobra.Command) (common settings, sections map[string]settings, err error) {
	var top settings
	if err := yamlfile.Load(path, &top); err != nil && !yamlfile.IsEmpty(err) {
		return nil, nil, err
	}
	if top, err = top.respelt(); err != nil {
		return nil, nil, err
	}
	if written, ok := top["version"]; ok {
		var version int
		if err := written.Decode("version", &version); err != nil || version > configVersion {
			return nil, nil, cmp.Or(err, written.At.Errorf("this file has version %d, and this webagent reads version %d: upgrade webagent", version, configVersion))
		}
		delete(top, "version")
	}
	common, sections = settings{}, map[string]settings{}
	for _, name := range slices.Sorted(maps.Keys(top)) {
		if top[name].IsBlank() && isSectionOnly(root, name) {
			continue // All its lines are commented out.
		} else if !top[name].IsMap() {
			common[name] = top[name]
		} else if sections[name], err = readSection(root, name, top[name]); err != nil {
			return nil, nil, err
		}
	}
	return common, sections, common.check(root)
}

// isSectionOnly reports whether name is a command's and no flag's: memory is both.
func isSectionOnly(root *cobra.Command, name string) bool {
	return slices.ContainsFunc(root.Commands(), func(cmd *cobra.Command) bool { return cmd.Name() == name }) && !slices.Contains(flagNames(root), name)
}

func readSection(root *cobra.Command, name string, written yamlfile.Raw) (section settings, err error) {
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
		if cmd.Name() != name {
			continue
		}
		if err = written.Decode(name, &section); err == nil {
			section, err = section.respelt()
		}
		return section, cmp.Or(err, section.check(cmd))
	}
	if slices.Contains(flagNames(root), name) {
		return nil, written.At.Errorf("%s takes what its flag takes: put a value with a colon in quotes", name)
	}
	return nil, written.At.Errorf("there is no command %q: %s", name, spelling.Advice(name, names))
}

func (s settings) respelt() (settings, error) {
	respelt := settings{}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		name := strings.TrimLeft(strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(key)), "-")
		if _, twice := respelt[name]; twice {
			return nil, s[key].At.Errorf("%s is given twice: remove one", name)
		}
		respelt[name] = s[key]
	}
	return respelt, nil
}

func (s settings) check(cmd *cobra.Command) error {
	known := flagNames(cmd)
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch at := s[name].At; {
		case strings.HasSuffix(name, "key") || strings.HasSuffix(name, "token"):
			return at.Errorf("keys and tokens are not read from this file: set OPENAI_API_KEY, ANTHROPIC_API_KEY, WEBAGENT_TOKEN or WEBAGENT_KEY")
		case !slices.Contains(known, name):
			return at.Errorf("%s has no setting %q: %s", cmd.CommandPath(), name, spelling.Advice(name, known))
		case s[name].IsBlank():
			return s[name].Decode(name, new(string))
		}
	}
	return nil
}

// flagNames lists the flags of a command and of those below it.
func flagNames(cmd *cobra.Command) (names []string) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "help" && flag.Name != "config" && flag.Name != "all" {
			names = append(names, flag.Name)
		}
	})
	for _, below := range cmd.Commands() {
		names = append(names, flagNames(below)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func setFlag(cmd *cobra.Command, flag *pflag.Flag, written yamlfile.Raw) (err error) {
	var on bool
	values := make([]string, 1)
	if _, repeatable := flag.Value.(pflag.SliceValue); repeatable {
		err = written.Decode(flag.Name, &values)
	} else if flag.Value.Type() != "bool" {
		err = written.Decode(flag.Name, &values[0])
	} else {
		err = written.Decode(flag.Name, &on)
		values[0] = strconv.FormatBool(on)
	}
	for _, value := range values {
		if err != nil {
			break
		}
		if takesPath(flag) && !strings.Contains(value, "://") && (flag.Name != "chrome" || filepath.Base(value) != value) {
			value = besideConfig(written.At, value)
		}
		if err = cmd.Flags().Set(flag.Name, value); err != nil {
			err = written.At.Errorf("%v", explainFlag(cmd, err))
		}
	}
	return err
}

func besideConfig(at yamlfile.Place, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		user, _ := os.UserHomeDir()
		return filepath.Join(user, rest)
	} else if path == "" {
		return ""
	}
	return at.Beside(path)
}

// takesPath goes by what the help calls the flag's value.
func takesPath(flag *pflag.Flag) bool {
	value, _ := pflag.UnquoteUsage(flag)
	return value == "file" || value == "folder" || value == "path"
}
