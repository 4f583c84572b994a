package files

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/download"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// webFile is at an http or https address.
type webFile struct{ address }

func (f webFile) fetch(ctx context.Context, l *loader) ([]source, error) {
	s := source{path: l.c.Files.Workspace.NewPath(".download"), name: f.name, downloaded: true}
	var reply download.Reply
	err := fill(s.path, func(to io.Writer) (err error) {
		reply, err = download.Fetch(ctx, f.typed, to, download.Patience)
		return err
	})
	if err == nil {
		err = l.settleFormat(&s, reply)
	}
	return []source{s}, err
}

func (webFile) put(context.Context, *writer, bool) error {
	return formats.Errorf("an http or https address can only be read").WithHint("write to a file, to s3:// or to postgres://")
}

// kindOfMedia has only text formats, since the others show in their first bytes.
var kindOfMedia = map[string]datafile.Kind{
	"text/csv": datafile.CSV, "application/csv": datafile.CSV, "text/tab-separated-values": datafile.TSV, "application/json": datafile.JSON,
	"application/x-ndjson": datafile.JSONLines, "application/jsonl": datafile.JSONLines, "application/x-jsonlines": datafile.JSONLines,
}

// settleFormat tells the format of a download, which the user cannot rename, and so must go by its content where its names mislead.
func (l *loader) settleFormat(s *source, reply download.Reply) error {
	told := datafile.Format{Kind: kindOfMedia[reply.MediaType]}
	for _, name := range reply.Names {
		if named, err := datafile.FormatOf(name); err == nil {
			told = named
			break
		}
	}
	content, known := datafile.Sniff(s.path)
	isText := content.Is(datafile.CSV, datafile.JSON)
	switch {
	case isText && told.Is(datafile.CSV, datafile.TSV, datafile.JSON, datafile.JSONLines):
		// A server may unpack a .gz file on the way, or pack one that is not named so.
		s.format = datafile.Format{Kind: told.Kind, Gzipped: content.Gzipped}
	case told.Kind != "" && (!known || isText || content.Kind == told.Kind):
		// Text in the place of a binary format is more likely a server's complaint than the data.
		s.format = told
	case known:
		s.format = content
		l.noteOn(*s, []result.Note{{Text: "Read as " + string(content.Kind) + ", which its content shows it to be.", Tone: result.Quiet}})
	default:
		return whyNotData(s.path)
	}
	return nil
}

func whyNotData(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		return formats.Errorf("it is empty")
	}
	return cmp.Or[error](datafile.CheckSignature(file, datafile.Format{Kind: "a table"}),
		formats.Errorf("neither its name nor its content tells its format").WithHint("download it, and give the file its format's extension"))
}
