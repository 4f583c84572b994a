package replication

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/version"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
)

// packer writes the entries of one package, and keeps its first error.
type packer struct {
	archive *zip.Writer
	err     error
}

func (p *packer) add(ctx context.Context, name string, content io.Reader) (added file) {
	if p.err == nil {
		added, p.err = pack(ctx, p.archive, name, content)
	}
	return added
}

func (p *packer) addFile(ctx context.Context, name, path string) file {
	added, err := reading(path, func(content io.Reader) (file, error) { return p.add(ctx, name, content), p.err })
	p.err = err
	return added
}

// write fills the file at path with the package of a session's results, which will have that name.
func (l *layout) write(ctx context.Context, c *command.Call, path, name string, withheld bool) (m manifest, err error) {
	m = manifest{Format: formatName, FormatVersion: formatVersion, TabDat: version.Number, Platform: platform, Withheld: withheld}
	to, err := os.Create(path)
	if err != nil {
		return m, err
	}
	p := packer{archive: zip.NewWriter(to)}
	defer func() { err = errors.Join(err, to.Close()) }()
	var key secret
	names, values := slices.Sorted(maps.Keys(l.inputs)), ""
	if withheld {
		m.Inputs, key, p.err = secretOf(ctx, names, func(name string) string { return l.inputs[name] })
	} else {
		values = c.Files.Workspace.NewPath(".csv")
		for _, name := range names {
			if p.err == nil {
				m.Inputs = append(m.Inputs, p.addFile(ctx, name, l.inputs[name]))
			}
		}
	}
	if p.err != nil {
		return m, p.err
	}
	if m.results, err = record(ctx, c, key, values); err != nil {
		return m, err
	}
	m.results = m.veiled(key)
	m.Files = []file{p.add(ctx, scriptName, strings.NewReader(scriptText(m, l.script))), p.add(ctx, readmeName, strings.NewReader(readme(m, name)))}
	if values != "" && m.Data.isKept() {
		m.Files = append(m.Files, p.addFile(ctx, valuesName, values))
	}
	for _, folder := range l.folders {
		p.add(ctx, folder, strings.NewReader(""))
	}
	text, err := json.MarshalIndent(m, "", "  ")
	p.add(ctx, manifestName, bytes.NewReader(append(text, '\n')))
	return m, errors.Join(err, p.err, p.archive.Close())
}
