package sandbox

import (
	"crypto/sha256"
	"io/fs"

	"github.com/go-json-experiment/json"

	"secret-audit/internal/source"
)

// A job knows nothing but its request and the answers to its questions about files. Where those are equal, so is its
// reply. A Memo rests on that within a run, and a Store between runs.

// keyOf stands for a job and its request. It is false for a request that JSON would not hold exactly.
// The key is made of JSON, since gob writes a map in any order.
func keyOf(job string, request any) (source.Digest, bool) {
	text, err := json.Marshal([]any{job, request}, json.Deterministic(true))
	return sha256.Sum256(text), err == nil
}

// transcript is what passed between a job and its parent.
type transcript struct {
	questions []question
	// answers stands for the answers to all the questions.
	answers source.Digest
	// read lists the files that the answers gave.
	read  []string
	reply []byte
}

// ask answers a question from some files, and records both.
func (t *transcript) ask(files fs.FS, q question) answer {
	a := answerFrom(files, q)
	t.questions = append(t.questions, q)
	t.answers = a.extend(t.answers)
	if q.Operation == opReadFile && !a.Absent && a.Failure == "" {
		t.read = append(t.read, q.Name)
	}
	return a
}

// askAgain puts an earlier job's questions to some files. The transcript has no reply yet.
func askAgain(files fs.FS, questions []question) transcript {
	var t transcript
	for _, q := range questions {
		t.ask(files, q)
	}
	return t
}
