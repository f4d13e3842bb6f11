package main

import (
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

const defaultPort = 8080

var watchedDirs = []string{"build", "core", "docs", "site", "wasm"}

func serve(args []string) error {
	flags := flag.NewFlagSet("serve", flag.ExitOnError)
	port := flags.Int("port", defaultPort, "the port to listen on; a free one is chosen if the default is taken")
	flags.Parse(args)

	built := sourceStamp()
	if err := buildAll(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil && *port == defaultPort {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	fmt.Printf("Serving http://%s/\n", listener.Addr())
	go rebuildOnChange(built)

	files := http.FileServer(http.Dir(siteDir))
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		files.ServeHTTP(w, r)
	}))
}

// rebuildOnChange builds in a new process, because this one has the compiler and the generator linked in.
func rebuildOnChange(built string) {
	for range time.Tick(time.Second) {
		stamp := sourceStamp()
		if stamp == built {
			continue
		}
		built = stamp
		log.Print("rebuilding")
		if err := run(command(nil, "go", "run", "./build")); err != nil {
			log.Print("the build failed; still serving the last good site")
		}
	}
}

// sourceStamp changes whenever a source file is added, removed or written.
func sourceStamp() string {
	var stamp strings.Builder
	for _, dir := range watchedDirs {
		filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				fmt.Fprintln(&stamp, name, info.Size(), info.ModTime().UnixNano())
			}
			return nil
		})
	}
	return stamp.String()
}
