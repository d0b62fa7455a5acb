package main

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"secret-audit/internal/api"
	"secret-audit/internal/api/ident"
)

var commands = map[string]func(*testscript.TestScript, bool, []string){
	"audit": audit, "brief": brief, "noleak": noleak, "sub": sub, "commit": commit,
	"plane": plane, "await": await, "advice": advice, "encrypt": encrypt, "backup": backup,
}

// audit CODE ARG... runs the plugin, through kubectl where there is a cluster. It checks the exit
// code, that no planted value is printed, and that JSON follows the published schema.
func audit(ts *testscript.TestScript, _ bool, args []string) {
	program, words := plugin, args[1:]
	if ts.Getenv("KUBECONFIG") != "" {
		program = "kubectl"
		words = append([]string{"secret-audit"}, words...)
	}
	err, code := ts.Exec(program, words...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
		err = nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	out := ts.ReadFile("stdout")
	checkPlanted(ts, "the output", out+ts.ReadFile("stderr"))
	if slices.Contains(args, "json") && out != "" {
		schema, err := outputSchema()
		ts.Check(err)
		doc, err := jsonschema.UnmarshalJSON(strings.NewReader(out))
		ts.Check(err)
		ts.Check(schema.Validate(doc))
	}
}

var outputSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile("../../reports/schema.json")
})

func encode(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

// checkPlanted looks for any piece of a planted value, plain or in base64 at any alignment.
func checkPlanted(ts *testscript.TestScript, what, text string) {
	const piece = 9
	for _, value := range []string{ts.Getenv("PW"), ts.Getenv("PW2")} {
		for i := range len(value) - piece + 1 {
			if part := value[i : i+piece]; strings.Contains(text, part) || strings.Contains(text, encode(part)) {
				ts.Fatalf("%s holds a planted value", what)
			}
		}
	}
}

// noleak PATH... checks files and folders, compressed or not, for planted values.
func noleak(ts *testscript.TestScript, _ bool, args []string) {
	for _, arg := range args {
		ts.Check(filepath.WalkDir(ts.MkAbs(arg), func(name string, entry os.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := decompressed([]byte(ts.ReadFile(name)))
			ts.Check(err)
			checkPlanted(ts, name, string(text))
			return nil
		}))
	}
}

// answer has the fields of every document that brief shows.
type answer struct {
	api.Header
	Findings             []api.Finding
	Access, Gained, Lost []api.Access
	Changes              []api.Change
	Consumers            []api.Consumer
}

func lastAnswer(ts *testscript.TestScript) (doc answer) {
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &doc))
	return doc
}

// brief [RULE...] turns the last JSON into a line for each gap, finding, change and entry that is not built in.
func brief(ts *testscript.TestScript, _ bool, rules []string) {
	doc, out := lastAnswer(ts), ts.Stdout()
	line := func(words ...any) {
		_, err := fmt.Fprintln(out, strings.Join(strings.Fields(fmt.Sprintln(words...)), " "))
		ts.Check(err)
	}
	for _, gap := range doc.Gaps {
		line("gap", gap.Status, gap.What)
	}
	for _, f := range doc.Findings {
		if subject := ""; len(rules) == 0 || slices.Contains(rules, f.Rule) {
			if f.IsAccess() {
				subject = f.Subject.String()
			}
			if stable := ident.StableName(f.Object.Name); stable != f.Object.Name {
				f.Object.Name = stable + "-HASH" // It differs with the planted values.
			}
			line(f.Status, f.Severity, f.Rule, subject, f.Object, f.Field, f.Location)
		}
	}
	for _, change := range doc.Changes {
		line(change.Action, change.Object, change.Removes)
	}
	for i, entries := range [][]api.Access{doc.Access, doc.Gained, doc.Lost} {
		for _, entry := range entries {
			var routes []string
			for _, step := range entry.Path {
				routes = append(routes, string(step.Route))
			}
			if !entry.Builtin {
				line([]string{"", "gained", "lost"}[i], entry.Subject, entry.Level, entry.Secrets.Namespace+"/"+entry.Secrets.Name, strings.Join(routes, ","))
			}
		}
	}
}

// sub FILE OLD NEW edits a file. \n stands for a line break.
func sub(ts *testscript.TestScript, _ bool, args []string) {
	text, breaks := ts.ReadFile(args[0]), strings.NewReplacer(`\n`, "\n")
	edited := strings.ReplaceAll(text, breaks.Replace(args[1]), breaks.Replace(args[2]))
	if edited == text {
		ts.Fatalf("%s does not hold %s", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(edited), 0o600))
}

// commit commits the current folder, which it makes a repository if need be.
func commit(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-ec", "test -d .git || git init -q -b main; git add -A; git commit -qm change"))
}
