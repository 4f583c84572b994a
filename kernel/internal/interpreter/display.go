package interpreter

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"time"

	"github.com/tabdat/tabdat-jupyter/kernel/internal/jupyter"
	"github.com/tabdat/tabdat-jupyter/render"
	"github.com/tabdat/tabdat-jupyter/runtime"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// textDisplay shows tables, notes or listings, in a form for each of browsers, PDF and consoles.
func textDisplay(blocks ...result.Block) jupyter.Display {
	each := func(write func(result.Block) string, between string) string {
		parts := make([]string, len(blocks))
		for i, block := range blocks {
			parts[i] = write(block)
		}
		return strings.Join(parts, between)
	}
	return jupyter.Display{Data: jupyter.Bundle{
		"text/plain": each(render.Text, "\n"), "text/html": each(render.HTML, ""), "text/latex": each(render.LaTeX, ""),
	}}
}

var punctuation = regexp.MustCompile(`[[:punct:]]`)

// valueBundle is for a value within prose. Quarto would read plain text as Markdown, with its tags and shortcodes.
func valueBundle(value string) jupyter.Bundle {
	return jupyter.Bundle{"text/plain": value, "text/markdown": punctuation.ReplaceAllString(value, `\$0`)}
}

// gridType is the MIME type that the extension shows as a grid. Other clients take one of the forms beside it.
const gridType = "application/vnd.tabdat.grid+json"

func tableDisplay(table *result.Table) jupyter.Display {
	display := textDisplay(table)
	if table.View != "" {
		display.Data[gridType] = map[string]string{"view": table.View}
	}
	return display
}

// chartDisplay always holds a PNG, since an untrusted notebook shows no SVG.
func chartDisplay(c *result.Chart) (jupyter.Display, error) {
	picture, err := render.PNG(c)
	described := map[string]any{"width": picture.Width, "height": picture.Height, "alt": c.Alt}
	display := jupyter.Display{
		Data:     jupyter.Bundle{"image/png": picture.Data, "text/plain": render.Text(c)},
		Metadata: map[string]any{"image/png": described},
	}
	if c.AsSVG && err == nil {
		picture, err = render.SVG(c)
		display.Data["image/svg+xml"], display.Metadata["image/svg+xml"] = string(picture.Data), described
	}
	return display, err
}

func progressDisplay(progress runtime.Progress) jupyter.Display {
	text, value := fmt.Sprintf("%s: running for %v", progress.Command, progress.Elapsed.Truncate(time.Second)), ""
	if progress.Percent > 0 {
		text, value = fmt.Sprintf("%s, %d%%", text, int(progress.Percent)), fmt.Sprintf(` value="%.1f"`, progress.Percent)
	}
	if progress.Tasks > 0 {
		text += fmt.Sprintf(", %d of %d tasks", progress.TasksDone, progress.Tasks)
	}
	// The mark lets the extension remove a bar that its kernel did not live to replace.
	return jupyter.Display{Metadata: map[string]any{"tabdat": "progress"}, Data: jupyter.Bundle{
		"text/plain": text,
		"text/html": fmt.Sprintf(`<div style="margin:3px 0"><progress max="100"%s style="vertical-align:middle"></progress> %s</div>`,
			value, html.EscapeString(text)),
	}}
}

// blankDisplay takes the place of a bar, since the protocol cannot remove one output.
func blankDisplay(id string) jupyter.Display {
	return jupyter.Display{Data: jupyter.Bundle{"text/plain": "", "text/html": `<div class="tabdat-blank"></div>`}, ID: id}
}
