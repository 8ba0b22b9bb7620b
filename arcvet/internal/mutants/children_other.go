//go:build !unix

package main

import "os/exec"

func groupChildren(*exec.Cmd) (end func()) { return func() {} }
