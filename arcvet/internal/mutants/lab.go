package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/swiftarc/swiftarc/internal/model"
)

// patience is how long a program may run before it counts as hung.
const patience = time.Minute

// A lab builds, runs and vets programs in a scratch directory.
type lab struct{ dir, arcvet string }

func newLab() (*lab, error) {
	dir, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return nil, err
	}
	l := &lab{dir, filepath.Join(dir, "arcvet.exe")}
	if _, err := l.goCommand(nil, "build", "-o", l.arcvet, model.Module+"/cmd/arcvet"); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return l, nil
}

// goCommand runs a subcommand of go as if the files had that text.
func (l *lab) goCommand(files sources, subcommand string, args ...string) (stdout []byte, err error) {
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for name, text := range files {
		overlay.Replace[name] = filepath.Join(l.dir, filepath.Base(name))
		if err := os.WriteFile(overlay.Replace[name], []byte(text), 0o600); err != nil {
			return nil, err
		}
	}
	encoded, err := json.Marshal(overlay)
	path := filepath.Join(l.dir, "overlay.json")
	if err = errors.Join(err, os.WriteFile(path, encoded, 0o600)); err != nil {
		return nil, err
	}
	stdout, err = exec.Command("go", append([]string{subcommand, "-overlay", path}, args...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("go %s: %s", subcommand, exit.Stderr)
	}
	return stdout, err
}

// vet returns arcvet's reports on a package. Code that does not compile is an error.
func (l *lab) vet(pkg string, files sources) (report string, err error) {
	out, err := l.goCommand(files, "vet", "-json", "-vettool", l.arcvet, pkg)
	if err != nil {
		return "", err
	}
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var byPackage map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&byPackage); err != nil {
			return "", fmt.Errorf("reading the output of go vet: %w\n%s", err, out)
		}
		for _, byAnalyzer := range byPackage {
			for _, d := range byAnalyzer["arcvet"] {
				report += d.Posn + ": " + d.Message + "\n"
			}
		}
	}
	return report, nil
}

// A subject is a switchable program that has been built.
type subject struct {
	path, dir string
	baselines map[string]int // outstanding references when unchanged, by tracking mode
}

var trackingModes = []string{"off", "full"}

// build fails if the program does not build here, or fails unchanged in every mode.
func (l *lab) build(pkg *packages.Package, files sources) (*subject, error) {
	s := &subject{path: filepath.Join(l.dir, "subject.exe"), dir: l.dir, baselines: map[string]int{}}
	_, err := l.goCommand(files, "build", "-o", s.path, pkg.PkgPath)
	if err != nil {
		return nil, err
	}
	for _, mode := range trackingModes {
		var references int
		if references, err = s.run(mode, ""); err == nil {
			s.baselines[mode] = references
		}
	}
	if len(s.baselines) == 0 {
		return nil, fmt.Errorf("it fails unchanged: %w", err)
	}
	return s, nil
}

var outstanding = regexp.MustCompile(`outstanding references: (\d+)\n$`)

func (s *subject) run(mode, mutant string) (references int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.path)
	cmd.Env = append(os.Environ(), "SWIFTARC_TRACK="+mode, "MUTANT="+mutant, "TMPDIR="+s.dir)
	out, err := cmd.Output()
	if err != nil {
		return 0, err
	}
	match := outstanding.FindSubmatch(out)
	if match == nil {
		return 0, errors.New("it exits before main returns")
	}
	return strconv.Atoi(string(match[1]))
}

// harm says what a mutant does wrong, or returns "".
func (s *subject) harm(mutant string) string {
	for _, mode := range trackingModes {
		baseline, works := s.baselines[mode]
		if !works {
			continue
		}
		if references, err := s.run(mode, mutant); err != nil {
			return "faults"
		} else if references > baseline {
			return "leaks"
		}
	}
	return ""
}
