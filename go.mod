module github.com/gfxc/gfxc

go 1.26

ignore node_modules
