package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/tools/go/packages"
)

// patience is how long a program may run before it counts as hung.
const patience = time.Minute

// A harm is what a run does wrong. The later ones are the worse.
type harm int

const (
	harmless harm = iota
	leaks         // or fails a test, as one that checks for leaks does
	faults        // or crashes, or hangs
)

func (h harm) String() string { return [...]string{"is harmless", "leaks", "faults"}[h] }

// A lab builds and runs programs in a scratch directory.
type lab struct {
	dir, verdictFile string

	mu       sync.Mutex
	verdicts map[string]harm // by a hash of the program, and the mutant
}

func newLab(verdictFile string) (l *lab, err error) {
	l = &lab{verdictFile: verdictFile, verdicts: map[string]harm{}}
	data, err := os.ReadFile(verdictFile)
	if err == nil {
		err = json.Unmarshal(data, &l.verdicts)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the verdicts: %w", err)
	}
	l.dir, err = os.MkdirTemp("", "mutants")
	return l, err
}

func (l *lab) close() error {
	data, err := json.Marshal(l.verdicts)
	if err == nil && l.verdictFile != "" {
		err = os.WriteFile(l.verdictFile, data, 0o600)
	}
	return errors.Join(err, os.RemoveAll(l.dir))
}

//go:embed harness.go.txt
var harness string

// build makes the program or the tests of pkg, as if the files had that text.
func (l *lab) build(pkg *packages.Package, files sources) (path string, err error) {
	dir, err := os.MkdirTemp(l.dir, "build")
	if err != nil {
		return "", err
	}
	path, files = filepath.Join(dir, "subject.exe"), maps.Clone(files)
	command, added := []string{"build"}, "mutant_harness.go"
	text := strings.Replace(harness, "package main", "package "+pkg.Name, 1)
	if pkg.Name == "main" && !*byTests {
		text += "func main() { mutantRun(mutantMain) }\n"
	} else {
		command = []string{"test", "-c", "-vet=off"}
		if err := wrapTests(pkg, files); err != nil {
			return "", err
		}
	}
	files[filepath.Join(pkg.Dir, added)] = text

	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for name, text := range files {
		overlay.Replace[name] = filepath.Join(dir, filepath.Base(name))
		err = errors.Join(err, os.WriteFile(overlay.Replace[name], []byte(text), 0o600))
	}
	encoded, _ := json.Marshal(overlay)
	overlayFile := filepath.Join(dir, "overlay.json")
	if err = errors.Join(err, os.WriteFile(overlayFile, encoded, 0o600)); err != nil {
		return "", err
	}
	out, err := exec.Command("go", append(command, "-ldflags=-s -w", "-overlay", overlayFile, "-o", path, pkg.PkgPath)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", command[0], err, out)
	}
	return path, nil
}

// wrapTests has the harness run the tests of pkg, from their own TestMain if they have one.
func wrapTests(pkg *packages.Package, files sources) error {
	names, err := filepath.Glob(filepath.Join(pkg.Dir, "*_test.go"))
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if strings.Contains(string(text), "\nfunc TestMain(") {
			files[name] = strings.Replace(string(text), "m.Run()", "mutantTests(m.Run)", 1)
			return nil
		}
	}
	files[filepath.Join(pkg.Dir, "mutant_test.go")] = "package " + pkg.Name + "\nimport \"testing\"\nfunc TestMain(m *testing.M) { mutantTests(m.Run) }\n"
	return err
}

// A subject is a switchable program that has been built.
type subject struct {
	*lab
	pkg        *packages.Package
	path, hash string
	baselines  map[string]int // outstanding references when unchanged, by tracking mode
}

func hashOf(files sources) string { return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, files))) }

// subject fails if the program does not build here, or fails unchanged in every mode.
func (l *lab) subject(pkg *packages.Package, files sources) (s *subject, err error) {
	s = &subject{lab: l, pkg: pkg, hash: hashOf(files), baselines: map[string]int{}}
	if s.path, err = l.build(pkg, files); err != nil {
		return nil, err
	}
	for _, mode := range []string{"off", "full"} {
		if references, h := s.run(s.path, mode, ""); h == harmless {
			s.baselines[mode] = references
		}
	}
	if len(s.baselines) == 0 {
		return nil, errors.New("it fails unchanged")
	}
	return s, nil
}

var (
	outstanding = regexp.MustCompile(`outstanding references: (\d+)\n$`)
	failedTest  = regexp.MustCompile(`(?m)^--- FAIL`)
	faultText   = regexp.MustCompile(`\bswiftarc: `)
)

func (s *subject) run(path, mode, mutant string) (references int, h harm) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, path)
	cmd.Dir = s.pkg.Dir // where go test would run it
	cmd.Env = append(os.Environ(), "SWIFTARC_TRACK="+mode, "MUTANT="+mutant, "TMPDIR="+s.dir)
	endChildren := groupChildren(cmd)
	out, _ := cmd.Output() // a crash leaves out the last line
	endChildren()
	match := outstanding.FindSubmatch(out)
	switch failed := failedTest.Match(out); {
	case match == nil || failed && faultText.Match(out):
		return 0, faults
	case failed:
		return 0, leaks
	}
	references, _ = strconv.Atoi(string(match[1]))
	return references, harmless
}

func (s *subject) worst(path, mutant string) (worst harm) {
	for mode, baseline := range s.baselines {
		references, h := s.run(path, mode, mutant)
		if worst = max(worst, h); references > baseline {
			worst = max(worst, leaks)
		}
	}
	return worst
}

// verdict returns the harm that is known under key, or else finds it out.
func (l *lab) verdict(key string, find func() (harm, error)) (h harm, err error) {
	l.mu.Lock()
	h, known := l.verdicts[key]
	l.mu.Unlock()
	if known {
		return h, nil
	}
	if h, err = find(); err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.verdicts[key] = h
	}
	return h, err
}

// harm says what one of the subject's mutants does wrong.
func (s *subject) harm(mutant string) harm {
	h, _ := s.verdict(s.hash+" "+mutant, func() (harm, error) { return s.worst(s.path, mutant), nil })
	return h
}

// try builds and runs the subject's program with some files changed.
func (s *subject) try(p *program, files sources) (harm, error) {
	return s.verdict(s.hash+" "+hashOf(files), func() (harm, error) {
		path, err := s.build(s.pkg, p.runnable(files))
		if err != nil {
			return 0, err
		}
		return s.worst(path, ""), os.RemoveAll(filepath.Dir(path))
	})
}
