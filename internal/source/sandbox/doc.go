// Package sandbox runs Helm's and Kustomize's code in a child process of our own program.
//
// A template can loop for ever and an alias can expand without end, and Go can stop neither from within a
// process. Both libraries also keep state in globals, and print warnings that quote their input. The child
// gets no environment, refuses every request over HTTP, and asks its parent for each file, so it sees the
// same tree as the parent does, be that a folder or a commit. It stays for the next job unless it passes a limit.
//
// A job's reply therefore follows from its request and from the answers to its questions about files. A [Memo] replays it
// within a run, and a [Store] in later runs, wherever the files give the same answers.
//
// # Limits of rendering
//
// One chart or kustomization may use 1 GiB of memory, and a chart may render 64 MiB. It may take 10 s of processor time, plus 30 s
// for each MiB that it reads and 12 s times the square of its thousands of objects, up to 5 minutes. Past a limit, it is a gap.
package sandbox
