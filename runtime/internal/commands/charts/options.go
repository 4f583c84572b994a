package charts

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/lang"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/command"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/state"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/syntax"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Options are the options that every chart takes, whichever family its command is in.
type Options struct {
	title, xTitle, yTitle, saving *syntax.Arg[syntax.Text]
	size                          *syntax.Arg[[2]int]
	noOpen                        *bool
}

// DeclareOptions declares title(), xtitle(), ytitle(), size(), saving() and noopen.
func DeclareOptions(g *syntax.Grammar) Options {
	return Options{
		title:  syntax.Option(g, "title", syntax.Phrase, "the title"),
		xTitle: syntax.Option(g, "xtitle", syntax.Phrase, "the title of the horizontal axis"),
		yTitle: syntax.Option(g, "ytitle", syntax.Phrase, "the title of the vertical axis"),
		size:   syntax.Option(g, "size", sizeForm, "the size in pixels; 640 400 by default"),
		saving: syntax.Option(g, "saving", pictureForm, "write the chart to a .png, .svg or .pdf file"),
		noOpen: g.Flag("noopen", "do not open the saved chart, even if graph_open is on"),
	}
}

const smallestSide, largestSide = 100, 3000

var sizePattern = regexp.MustCompile(`^(\d{1,9})\s*[ ,x]\s*(\d{1,9})$`)

var sizeForm = syntax.Form[[2]int]{Usage: "WIDTH HEIGHT", Parse: func(p *syntax.Parser) (size [2]int) {
	typed := p.Rest()
	if _, err := fmt.Sscan(sizePattern.ReplaceAllString(typed.Text, "$1 $2"), &size[0], &size[1]); err != nil || !sizePattern.MatchString(typed.Text) {
		p.Failf(typed.Span, "expected a width and a height in pixels, as in size(800 500)")
	} else if min(size[0], size[1]) < smallestSide || max(size[0], size[1]) > largestSide {
		p.Fail(lang.Errorf(lang.LimitExceeded, "a chart's width and height are from %d to %d pixels", smallestSide, largestSide).At(typed.Span))
	}
	return size
}}

// A chart's file is always replaced, but Stata's users will ask for that.
var replaceSuffix = regexp.MustCompile(`\s*,\s*replace$`)

var pictureForm = syntax.Form[syntax.Text]{Usage: "FILE", Offer: syntax.OfferPaths, Parse: func(p *syntax.Parser) (path syntax.Text) {
	if p.Ahead().Word("a file's name").Quoted {
		if path = p.Word("a file's name"); p.Accept(",") {
			p.Expect("replace")
		}
	} else {
		path = p.Rest()
		path.Text = replaceSuffix.ReplaceAllString(path.Text, "")
	}
	if path.Text == "" || strings.HasSuffix(path.Text, "/") {
		p.Failf(path.Span, "expected a file's name")
	} else if !slices.Contains([]string{"", ".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(path.Text))) {
		p.Failf(path.Span, "a chart is saved as .png, .svg or .pdf, and %s is none of these", path.Text)
	}
	return path
}}

// Show gives a chart the titles and the size that were asked for, and shows it. It writes the
// file that saving() names or, outside a notebook, one named after the command and its subjects.
func (o Options) Show(ctx context.Context, c *command.Call, chart *result.Chart, subjects ...string) error {
	if c.Files.Rehearsal {
		return nil
	}
	chart.Title = o.title.Or(syntax.Text{Text: chart.Title}).Text
	chart.XTitle = o.xTitle.Or(syntax.Text{Text: chart.XTitle}).Text
	chart.YTitle = o.yTitle.Or(syntax.Text{Text: chart.YTitle}).Text
	chart.Width, chart.Height = o.size.Value[0], o.size.Value[1]
	chart.AsSVG = c.State.Settings.GraphFormat == "svg"
	path := o.saving.Value.Text
	if !o.saving.Given {
		if c.Host.Notebook {
			c.Out.Show(chart)
			return nil
		}
		path = filepath.Join(c.State.Settings.ArtifactDir, artifactName(c, subjects))
	}
	if filepath.Ext(path) == "" {
		path += "." + c.State.Settings.GraphFormat
	}
	absolute, err := c.Files.Path(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(absolute), 0o777); err != nil {
		return lang.Errorf(lang.FileError, "cannot write %s: %w", path, err).At(o.saving.Span)
	}
	if err := c.Files.SaveBlocks(ctx, path, chart); err != nil {
		return err
	}
	c.Out.Show(chart)
	c.Out.Asidef("Saved %s.", path)
	if open := c.Host.Open; open != nil && c.State.Settings.GraphOpen && !*o.noOpen {
		if err := open(absolute); err != nil {
			c.Out.Warnf("The chart is saved, but could not be opened: %v", err)
		}
	}
	return nil
}

var unfitForFileName = regexp.MustCompile(`[^\pL\pN_]+`)

// artifactName numbers the charts of one subject, so that none of a script's charts overwrites
// another, and a second run of the script overwrites those of the first.
func artifactName(c *command.Call, subjects []string) string {
	const longest = 50
	whole := []rune(unfitForFileName.ReplaceAllString(c.Name+"-"+strings.Join(subjects, "-"), "-"))
	stem := strings.TrimRight(string(whole[:min(len(whole), longest)]), "-")
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if _, taken := state.ChartFiles.Peek(c.State, strings.ToLower(name)); !taken {
			state.ChartFiles.Set(c.State, strings.ToLower(name), true)
			return name
		}
	}
}
