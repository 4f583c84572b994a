package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// Confine makes an empty folder the only one that the session's commands can name, and shuts them off from servers.
// The folder is within the private one, and goes with it. There is no way back.
func (s *Session) Confine(ctx context.Context) (folder string, err error) {
	private, err := filepath.Abs(s.commands.Workspace.Folder())
	if err != nil {
		return "", err
	}
	folder = filepath.Join(private, "package")
	s.commands.Folder = command.ConfinedTo(folder)
	return folder, errors.Join(os.Mkdir(folder, 0o700), s.commands.Engines.Confine(ctx, private))
}

// Look is command.Environment.Look at the present state.
func (s *Session) Look(ctx context.Context, look command.Run) error {
	defer s.sweep()
	return s.commands.Look(ctx, s.state, look)
}
