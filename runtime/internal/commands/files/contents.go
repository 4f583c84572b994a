package files

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/archive"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats/datafile"
)

// identify replaces each source whose name does not tell its format by what it holds.
func (l *loader) identify(ctx context.Context, sources []source) error {
	for i := range sources {
		s, named, about := &sources[i], sources[i], formats.Table{}
		if s.format.Is(datafile.Zip) {
			if err := l.unzip(ctx, s, &about); err != nil {
				return cannot("read", s.name, err)
			}
		} else if s.dataset = l.options.member; s.dataset != "" && !s.format.Is(datafile.SASTransport) {
			return cannot("read", s.name, formats.Errorf("member() is only for zip archives and SAS transport files"))
		}
		if s.format.Is(sasKinds...) {
			var err error
			if s.catalog, err = l.findCatalog(ctx, named, s.dataset); err != nil {
				return cannot("read", s.name, err)
			}
		}
		// Many programs give Excel's old extension to whatever Excel can open.
		if s.format.Is(datafile.OldExcel) {
			if actual, _ := datafile.Sniff(s.path); actual.Is(datafile.Excel) {
				s.format = actual
			} else if actual.Is(datafile.CSV) {
				s.format.Kind = datafile.TSV
				about.Note("It is named .xls, but holds text, and was read as that.")
			}
		}
		l.noteOn(*s, about.Notes)
	}
	return nil
}

func (l *loader) unzip(ctx context.Context, s *source, about *formats.Table) (err error) {
	member := l.options.member
	if member != "" && archive.LeavesToTransport(s.path, member) {
		member, s.dataset = "", member
	}
	if s.path, err = archive.Unpack(ctx, s.path, member, l.c.Files.Workspace.NewPath, about); err != nil {
		return err
	}
	s.downloaded = true
	s.format, err = datafile.FormatOf(s.path)
	return err
}
