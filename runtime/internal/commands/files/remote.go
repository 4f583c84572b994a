package files

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/secrets"
	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
)

// remote is a place on a server.
type remote interface {
	// fetch gives what is there as sources to read.
	fetch(context.Context, *loader) ([]source, error)
	// put writes the data there, whole or not at all.
	put(ctx context.Context, w *writer, replace bool) error
}

// address is a name that has a scheme.
type address struct {
	// typed may hold secrets, and is for the server alone. Messages have the name.
	typed string
	name  syntax.Text
}

// remoteOf gives the place that an address stands for, and takes what may be secret out of the name. For a local path it gives nil.
func remoteOf(c *command.Call, name *syntax.Text) (remote, error) {
	scheme, _, found := strings.Cut(strings.ToLower(name.Text), "://")
	if !found {
		return nil, nil
	}
	at := address{name.Text, *name}
	at.name.Text = secrets.Bare(name.Text)
	var place remote
	switch scheme {
	case "http", "https":
		place = webFile{at}
	case "s3":
		place = inBucket{at}
	case "postgres", "postgresql":
		place = postgresDatabase{at}
	default:
		return nil, nil
	}
	*name = at.name
	if err := requireServers(c); err != nil {
		return nil, err
	}
	return place, nil
}

// requireServers guards every way to a server. Those are shut in a rehearsal and in a confined session.
func requireServers(c *command.Call) error {
	if c.Files.Rehearsal {
		return lang.Errorf(lang.FileError, "a rehearsal reaches no server")
	} else if c.Files.Confined() {
		return lang.Errorf(lang.FileError, "a package's script reaches no server")
	}
	return nil
}

func errUnknownScheme() error {
	return formats.Errorf("an address must start with http://, https://, s3:// or postgres://")
}

// fill makes a file of what a function writes.
func fill(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
