package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
)

var scriptTag = regexp.MustCompile(`<script[^>]* src="([^"]+)"`)

// benchSizes counts the scripts that the playground's page names, which are all that the first ISA waits for.
func benchSizes() error {
	wasm, err := compressedWasm()
	if err != nil {
		return err
	}
	plain, err := os.ReadFile(jsWasm)
	if err != nil {
		return err
	}
	figure("Wasm, gzipped as the site has it", "%.2f MB (%.2f MB by compress/gzip)", float64(len(wasm))/1e6, float64(gzippedSize(plain))/1e6)
	page, err := os.ReadFile(siteDir + "/index.html")
	if err != nil {
		return err
	}
	sizes := map[string]int{}
	for _, match := range scriptTag.FindAllStringSubmatch(string(page), -1) {
		script, err := os.ReadFile(filepath.Join(siteDir, match[1]))
		if err != nil {
			return err
		}
		sizes[match[1]] = gzippedSize(script)
	}
	total := 0
	for _, size := range sizes {
		total += size
	}
	figure("Page scripts before the first ISA, gzipped", "%d KB", total/1000)
	return nil
}

// gzippedSize ignores errors: the level is valid, and writes to a buffer do not fail.
func gzippedSize(data []byte) int {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestCompression)
	writer.Write(data)
	writer.Close()
	return buffer.Len()
}
