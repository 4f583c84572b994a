package chart

import (
	"cmp"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/fontscan"
)

// systemFont is an installed font, which is read only as far as it is needed. Its functions give nil if it is damaged.
type systemFont struct {
	font.Description
	characters func() font.Cmap
	load       func() *font.Font
}

// favourites go well with the built-in font, on Linux, macOS and Windows.
var favourites = []string{
	"Noto Sans", "Noto Sans CJK SC", "Arial", "Segoe UI", "DejaVu Sans",
	"Hiragino Sans GB", "Apple SD Gothic Neo", "Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Leelawadee UI",
}

// systemFonts does without fontscan's index, which gives no fonts at all unless it can
// write its file, and which two sessions would write at once.
var systemFonts = sync.OnceValue(func() []*systemFont {
	folders, _ := fontscan.DefaultFontDirectories(log.New(io.Discard, "", 0)) // With none, the chart's note tells of the lack.
	return fontsIn(folders)
})

// fontsIn lists the fonts that have plain outlines, with the best for a chart first.
func fontsIn(folders []string) []*systemFont {
	var paths []string
	for _, folder := range folders {
		// The separator makes it follow a folder that is a link.
		_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, _ error) error {
			if slices.Contains([]string{".ttf", ".otf", ".ttc", ".otc"}, strings.ToLower(filepath.Ext(path))) {
				paths = append(paths, path)
			}
			return nil
		})
	}
	slices.Sort(paths)
	var all []*systemFont
	for _, path := range slices.Compact(paths) {
		all = append(all, fontsOf(path)...)
	}
	slices.SortStableFunc(all, func(a, b *systemFont) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

func (f *systemFont) rank() int {
	if place := slices.Index(favourites, f.Family); place >= 0 {
		return place
	}
	if strings.Contains(f.Family, "Sans") && !strings.Contains(f.Family, "Mono") {
		return len(favourites)
	}
	return len(favourites) + 1
}

func fontsOf(path string) (found []*systemFont) {
	withLoaders(path, func(loaders []*opentype.Loader) {
		for i, loader := range loaders {
			has := func(names ...string) bool {
				return slices.ContainsFunc(names, func(name string) bool { return loader.HasTable(opentype.MustNewTag(name)) })
			}
			description, _ := font.Describe(loader, nil)
			// The last resort of macOS claims every character, and draws a sign of its block.
			if has("glyf", "CFF ", "CFF2") && !has("COLR", "CBDT", "sbix", "SVG ") && !strings.Contains(description.Family, "LastResort") {
				found = append(found, &systemFont{description, lazily(path, i, readCharacters), lazily(path, i, font.NewFont)})
			}
		}
	})
	return found
}

func withLoaders(path string, use func([]*opentype.Loader)) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }() // It is only read.
	if loaders, err := opentype.NewLoaders(file); err == nil {
		use(loaders)
	}
}

func lazily[T any](path string, index int, read func(*opentype.Loader) (T, error)) func() T {
	return sync.OnceValue(func() (part T) {
		withLoaders(path, func(loaders []*opentype.Loader) {
			if index < len(loaders) {
				part, _ = read(loaders[index])
			}
		})
		return part
	})
}

func readCharacters(loader *opentype.Loader) (font.Cmap, error) {
	raw, err := loader.RawTable(opentype.MustNewTag("cmap"))
	if err != nil {
		return nil, err
	}
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return nil, err
	}
	characters, _, err := font.ProcessCmap(table, tables.FPNone)
	return characters, err
}

// findFont gives the best font that has the whole cluster, or nil. The family made for its script
// comes first, and within a family the upright font that is nearest in weight.
func findFont(cluster []rune, weight font.Weight) *systemFont {
	suits := func(f *systemFont) bool { return covers(f.characters(), cluster) }
	own := "Noto Sans " + scriptName(cluster[0])
	all := systemFonts()
	first := slices.IndexFunc(all, func(f *systemFont) bool { return f.Family == own && suits(f) })
	if first < 0 {
		if first = slices.IndexFunc(all, suits); first < 0 {
			return nil
		}
	}
	distance := func(f *systemFont) float64 {
		return math.Abs(float64(f.Aspect.Weight-weight)) + 1000*math.Abs(float64(f.Aspect.Stretch-font.StretchNormal)) + 1000*float64(f.Aspect.Style)
	}
	best := all[first]
	for _, f := range all[first:] {
		if f.Family == best.Family && distance(f) < distance(best) && suits(f) {
			best = f
		}
	}
	if best.load() == nil {
		return nil
	}
	return best
}

func scriptName(r rune) string {
	for name, script := range unicode.Scripts {
		if unicode.Is(script, r) {
			return name
		}
	}
	return ""
}
