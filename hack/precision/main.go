// Command precision prints the precision and recall of the credential rules on a corpus.
// With no argument it uses the project's own cases.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"secret-audit/internal/testutil/corpus"
)

func main() {
	cases, err := corpus.Own()
	if len(os.Args) > 1 {
		var text []byte
		text, err = os.ReadFile(os.Args[1])
		if err == nil {
			cases, err = corpus.Parse(text)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
	score, err := corpus.Measure(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d cases, %d with a credential\nprecision %.3f, recall %.3f\nmissed: %v\nfalse alarms: %v\n",
		len(cases), score.Found+len(score.Missed), score.Precision(), score.Recall(), score.Missed, score.FalseAlarms)
}
