//go:build arcsteps

package explorations

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A bug is some edits, and the exploration that must then fail with a message.
type bug struct {
	name, foundBy, message string
	edits                  []edit
}

// An edit puts code in front of a piece of text that occurs once in a file, or with
// replace in its place. BUG stands for "this bug is the one being run", so that one
// build holds them all.
type edit struct {
	file, at, code string
	replace        bool
}

func before(file, at, code string) edit { return edit{file, at, code + "\n", false} }

// unless skips a statement.
func unless(file, statement string) edit {
	return edit{file, statement, "if !BUG {\n" + statement + "\n}", true}
}

func instead(file, at, code string) edit { return edit{file, at, code, true} }

const root = "../../.."

func TestPlantedBugs(t *testing.T) {
	binary := buildWithBugs(t)
	for _, b := range bugs {
		t.Run(b.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), binary, "-test.run", "^"+strings.ReplaceAll(b.foundBy, "/", "$/^")+"$")
			cmd.Env = append(cmd.Environ(), "PLANTED_BUG="+b.name)
			out, err := cmd.CombinedOutput()
			require.Error(t, err, "the exploration missed the bug:\n%s", out)
			found := regexp.MustCompile(`arctest: (.*schedule.* fails, .*):`).FindSubmatch(out)
			require.NotNil(t, found, "%s", out)
			assert.Regexp(t, b.message, string(out))
			t.Logf("%s", found[1])
		})
	}
}

func TestEveryBugOfTheModelsIsPlanted(t *testing.T) {
	for _, model := range []string{"object/model/model_test.go", "cycles/model/model_test.go"} {
		source, err := os.ReadFile(filepath.Join(root, model))
		require.NoError(t, err)
		names := regexp.MustCompile(`(?m)^\t\t\{"(\w+)",`).FindAllStringSubmatch(string(source), -1)
		require.NotEmpty(t, names)
		for _, name := range names {
			assert.True(t, slices.ContainsFunc(bugs, func(b bug) bool { return b.name == name[1] }), name[1])
		}
	}
}

// buildWithBugs compiles these tests against edited copies of the sources.
func buildWithBugs(t *testing.T) (binary string) {
	sources := map[string]string{}
	for _, b := range bugs {
		for _, e := range b.edits {
			if sources[e.file] == "" {
				source, err := os.ReadFile(filepath.Join(root, e.file))
				require.NoError(t, err)
				sources[e.file] = string(source)
			}
			require.Equal(t, 1, strings.Count(sources[e.file], e.at), "%s: the code has changed, so update the edit at %q in %s", b.name, e.at, e.file)
			code := strings.ReplaceAll(e.code, "BUG", fmt.Sprintf("planted(%q)", b.name))
			if !e.replace {
				code += e.at
			}
			sources[e.file] = strings.Replace(sources[e.file], e.at, code, 1)
		}
	}
	for _, dir := range []string{"object", "sidetable", "cycles"} {
		sources[dir+"/planted.go"] = "package " + dir + `
			import "os"
			var plantedBug = os.Getenv("PLANTED_BUG")
			func planted(name string) bool { return name == plantedBug }`
	}

	dir := t.TempDir()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for file, source := range sources {
		original, err := filepath.Abs(filepath.Join(root, file))
		require.NoError(t, err)
		overlay.Replace[original] = filepath.Join(dir, strings.ReplaceAll(file, "/", "-"))
		require.NoError(t, os.WriteFile(overlay.Replace[original], []byte(source), 0o644))
	}
	text, err := json.Marshal(overlay)
	require.NoError(t, err)
	list, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "planted.exe")
	require.NoError(t, os.WriteFile(list, text, 0o644))
	out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-tags", "arcsteps", "-overlay", list, "-o", binary).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return binary
}
