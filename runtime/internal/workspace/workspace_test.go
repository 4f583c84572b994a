package workspace

import (
	"os"
	"testing"
)

func TestOnlyAbandonedFoldersAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	create := func() *Workspace {
		space, err := Create()
		if err != nil {
			t.Fatal(err)
		}
		return space
	}
	exists := func(space *Workspace) bool {
		_, err := os.Stat(space.Folder())
		return err == nil
	}
	living, crashed := create(), create()
	// This is all that the system does when a process dies.
	if err := crashed.lock.Close(); err != nil {
		t.Fatal(err)
	}
	next := create()
	if !exists(living) || exists(crashed) {
		t.Errorf("the living session's folder exists: %t; the crashed one's: %t", exists(living), exists(crashed))
	}
	for _, space := range []*Workspace{living, next} {
		if err := space.Close(); err != nil || exists(space) {
			t.Errorf("closing gives %v, and the folder exists: %t", err, exists(space))
		}
	}
}
