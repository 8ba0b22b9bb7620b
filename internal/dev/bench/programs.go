package main

import (
	"embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/swiftarc/swiftarc/internal/track"
)

//go:embed peers
var sources embed.FS

var compilers = []struct {
	side         side
	name, source string
	flags        []string // they make SIDE.exe in the current directory
}{
	{swift, "swiftc", "main.swift", []string{"-O", "-wmo", "-o", "Swift.exe"}},
	{rust, "rustc", "main.rs", []string{"--edition=2021", "-Copt-level=3", "-Ccodegen-units=1", "-o", "Rust.exe"}},
	{nim, "nim", "main.nim", []string{"c", "--mm:orc", "-d:release", "--nimcache:cache", "--out:Nim.exe"}},
}

// A program takes the arguments WORK OPS SIZE GAUGE, and prints one number.
type program struct {
	command []string
	version string
}

type programs struct {
	sides map[side]program
	clock gauge // for the timed jobs
}

// buildPrograms compiles, into dir, the peers that the rows need and whose compilers
// are on PATH. The two Go sides are this executable.
func buildPrograms(dir string, rows []row, clock gauge) (*programs, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(dir, sources); err != nil {
		return nil, err
	}
	built := map[side]program{
		ours:    {command: []string{self, workerCommand}},
		plainGo: {[]string{self, workerCommand, "-plain"}, runtime.Version()},
	}
	for _, c := range compilers {
		if !slices.ContainsFunc(rows, func(r row) bool { return slices.Contains(r.peers, c.side) }) {
			continue
		}
		if _, err := exec.LookPath(c.name); err != nil {
			log.Printf("%s is not on PATH: leaving %s out", c.name, c.side)
			continue
		}
		compile := exec.Command(c.name, slices.Concat(c.flags, []string{filepath.Join("peers", c.source)})...)
		compile.Dir = dir
		if _, err := output(compile); err != nil {
			return nil, err
		}
		version, err := output(exec.Command(c.name, "--version"))
		if err != nil {
			return nil, err
		}
		if end := strings.IndexAny(version, "([\n"); end >= 0 {
			version = strings.TrimSpace(version[:end])
		}
		built[c.side] = program{[]string{filepath.Join(dir, string(c.side)+".exe")}, version}
	}
	return &programs{built, clock}, nil
}

func (p *programs) has(s side) bool { return p.sides[s].command != nil }

func (p *programs) versions() string {
	text := fmt.Sprintf("%s/%s, %d CPUs", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range slices.Concat(peers, collectors) {
		if p.has(s) {
			text += "; " + p.sides[s].version
		}
	}
	return text
}

func (p *programs) run(j job) (float64, error) { return p.runWith(j) }

func (p *programs) runWith(j job, flags ...string) (float64, error) {
	if j.mode.recycled {
		flags = append(flags, "-recycle")
	}
	g := p.clock
	if j.peak {
		g = peakMemory
	}
	args := slices.Concat(p.sides[j.side].command, flags, []string{j.work.name, strconv.Itoa(j.work.ops), strconv.Itoa(j.work.size), string(g)})
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), track.Variable+"="+j.mode.track)
	out, err := output(cmd)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(out, 64)
}

// profile runs our side of each timed row once more, for long enough to sample.
func (p *programs) profile(rows []row, best results, dir string) error {
	const length = 3 * time.Second
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, r := range rows {
		if j := r.job(ours); j.timed() {
			j.work.ops *= 1 + int(float64(length)/(best[j]*float64(j.work.ops)))
			path := filepath.Join(dir, r.name+".pprof")
			if _, err := p.runWith(j, "-cpuprofile", path); err != nil {
				return err
			}
			log.Printf("wrote %s", path)
		}
	}
	return nil
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
