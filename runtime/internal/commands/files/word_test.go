package files_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/commandtest"
)

func TestSavingSparesAManuscript(t *testing.T) {
	session := commandtest.New(t)
	session.Must(newRows)
	const manuscript = "years of work"
	if err := os.WriteFile("paper.docx", []byte(manuscript), 0o600); err != nil {
		t.Fatal(err)
	}
	if failure := session.Fails("list, saving(paper.docx)"); failure.Hint != "overwrite it with saving(paper.docx, replace)" {
		t.Errorf("got %+v", failure)
	}
	failure := session.Fails("sql select i, i > 0 as later from range(63) t(i) into many", "tabulate later i, saving(paper.docx, replace)")
	if kept, err := os.ReadFile("paper.docx"); err != nil || string(kept) != manuscript || !strings.Contains(failure.Message, "at most 63 columns, and this one has 65") {
		t.Errorf("after %+v, the file holds %q (%v)", failure, kept, err)
	}
	session.Must("count, saving(paper.docx, replace)", "list, saving(paper.docx)")
	if document := partsOf(t, "paper.docx")["word/document.xml"]; !strings.Contains(document, ">later<") {
		t.Errorf("got %s", document)
	}
}
