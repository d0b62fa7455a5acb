package text

import (
	"path"
	"regexp"
	"strings"
)

var (
	codeFiles  = set(".py .js .mjs .ts .rb .php .go .lua .groovy .java .cs .pl .tf .hcl .alloy .river .jsonnet .libsonnet .rego .vcl .sql")
	proseFiles = set(".md .rst .html .htm .po")
)

// codeLines show that text holds a program in which strings have quotes, whatever its file is called.
var codeLines = shapeOf("",
	form{"#!/usr/bin/env python3", `(?m)^#!.*(python|node|ruby|perl)`},
	form{"from os import path", `(?m)^\s*(import [\w., ]+|from [\w.]+ import .+)$`},
	form{"def main():", `(?m)^\s*(def|function|func) \w+\(.*[:{]$`},
	form{"const a = 1", `(?m)^\s*(const|let|var) \w+ = `},
	form{"CREATE TABLE a", `(?m)^\s*(CREATE TABLE|UPDATE \S+ SET)\b`},
)

var quotedIndex = regexp.MustCompile(`["']\] ?$`)

var bareName = regexp.MustCompile(`^[A-Za-z_][A-Za-z_.]*\d?[,;)}\]]*$`)

// isVariable reports whether a value without quotes is, where it stands, a variable or a keyword of a program.
// Scripts mix languages, so PGPASSWORD=word and --password=word keep the shell's meaning.
func (p scanPosition) isVariable(key, value string) bool {
	if codeFiles.Has(path.Ext(p.file)) {
		return true
	}
	ofShell := strings.ToUpper(key) == key || strings.HasPrefix(key, "-")
	return p.code && !ofShell && bareName.MatchString(value)
}
