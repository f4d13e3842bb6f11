// Command build makes dist/ from a checkout, serves it and tests it. It needs only Go and Node.
//
//	go run ./build             write dist/
//	go run ./build package     write only what the npm package holds
//	go run ./build serve       write dist/, serve the site on loopback and rebuild on a change
//	go run ./build test        run the linters and the Go, Node and browser tests
//	go run ./build bench       measure speed, size and code quality beside llc
//	go run ./build keystroke   measure the page from a keystroke to painted ISA
//
// It logs to standard error, since npm runs it inside "npm pack --json".
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

const usage = "usage: go run ./build [package | serve [-port N] | test [lint] [go] [web] | " +
	"bench [[FLAG ...] FILE.ll ...] | keystroke [FLAG ...] [FILE.ll]]"

func main() {
	log.SetFlags(0)
	if err := dispatch(os.Args[1:]); err != nil {
		log.Fatal("build: ", err)
	}
}

func dispatch(args []string) error {
	if _, err := os.Stat("build/main.go"); err != nil {
		return errors.New("run this from the root of the repository")
	}
	if len(args) == 0 {
		return buildAll()
	}
	switch args[0] {
	case "package":
		return buildPackage()
	case "serve":
		return serve(args[1:])
	case "test":
		return test(args[1:])
	case "bench":
		return bench(args[1:])
	case "keystroke":
		return benchKeystroke(args[1:])
	}
	return errors.New(usage)
}

func buildAll() error {
	if err := installNodeModules(); err != nil {
		return err
	}
	if err := buildPackage(); err != nil {
		return err
	}
	return buildSite()
}

// command prepares a program whose output goes to standard error, with additions to the environment.
func command(env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout = os.Stderr
	cmd.Stderr = os.Stderr
	return cmd
}

func run(cmd *exec.Cmd) error {
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return nil
}

// installNodeModules runs npm unless node_modules is at least as new as the lock file.
func installNodeModules() error {
	lock, err := os.Stat("package-lock.json")
	if err != nil {
		return err
	}
	installed, err := os.Stat("node_modules/.package-lock.json")
	if err == nil && !installed.ModTime().Before(lock.ModTime()) {
		return nil
	}
	// The flags undo what an enclosing npm command passes down, and keep "prepare" from starting this build again.
	// libdeflate asks for Node 24, but runs on 20.
	return run(command(nil, "npm", "ci", "--ignore-scripts", "--include=dev", "--dry-run=false", "--global=false",
		"--no-audit", "--no-fund", "--engine-strict=false", "--loglevel=error"))
}
