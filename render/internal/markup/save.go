package markup

import (
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"path/filepath"
	"strings"

	"github.com/tabdat/tabdat-jupyter/internal/figure"
	"github.com/tabdat/tabdat-jupyter/render/internal/chart"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

const htmlPage = `<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>%s</title>
<style>.tabdat { margin-bottom: 1.5em }</style>
</head>
<body style="font-family:system-ui,sans-serif;font-size:14px;font-variant-numeric:tabular-nums;margin:2em">
%s
</body>
</html>
`

// Save is render.Save.
func Save(blocks []result.Block, path string, w io.Writer) error {
	var tables []*result.Table
	var picture *result.Chart
	for _, block := range blocks {
		if table := tableOf(block); table != nil {
			tables = append(tables, table)
		}
		if c, ok := block.(*result.Chart); ok && picture == nil {
			picture = c
		}
	}
	if len(tables) == 0 {
		return fmt.Errorf("there is no table or chart to save in %s", path)
	}
	each := func(write func(result.Block) string) string {
		parts := make([]string, len(blocks))
		for i, block := range blocks {
			parts[i] = write(block)
		}
		return strings.Join(parts, "\n")
	}
	var err error
	switch extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), "."); extension {
	case "html":
		err = writePage(w, filepath.Base(path), blocks)
	case "tex":
		err = writeLaTeX(w, blocks)
	case "docx":
		err = writeDOCX(w, tables)
	case "md":
		_, err = io.WriteString(w, each(Markdown))
	case "csv":
		err = writeCSV(w, tables)
	case "xlsx":
		err = writeXLSX(w, tables)
	default:
		err = savePicture(picture, chart.Format(extension), path, w)
	}
	return err
}

func writePage(w io.Writer, title string, blocks []result.Block) error {
	parts := make([]string, len(blocks))
	for i, block := range blocks {
		var marks any
		if c, isChart := block.(*result.Chart); isChart {
			marks = c.Marks
		}
		illustration, isOne := marks.(figure.Illustration)
		if !isOne {
			parts[i] = blockHTML(block, uncut)
			continue
		}
		picture, err := chart.Draw(illustration.Chart, chart.PNG)
		if err != nil {
			return err
		}
		parts[i] = fmt.Sprintf(`<p><img width="%d" style="max-width:100%%" alt="%s" src="data:image/png;base64,%s"></p>`,
			picture.Width, html.EscapeString(illustration.Chart.Alt), base64.StdEncoding.EncodeToString(picture.Data))
	}
	_, err := fmt.Fprintf(w, htmlPage, html.EscapeString(title), strings.Join(parts, "\n"))
	return err
}

func savePicture(c *result.Chart, format chart.Format, path string, w io.Writer) error {
	if c == nil {
		return fmt.Errorf("a table is saved as .html, .tex, .md, .docx, .csv or .xlsx, and %s ends in none of them", path)
	}
	if format != chart.PNG && format != chart.SVG && format != chart.PDF {
		return fmt.Errorf("a chart is saved as .png, .svg or .pdf, and %s ends in none of them", path)
	}
	picture, err := chart.Draw(c, format)
	if err != nil {
		return err
	}
	_, err = w.Write(picture.Data)
	return err
}
