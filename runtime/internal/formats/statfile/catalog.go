package statfile

import (
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

const sasCatalog Kind = "sas7bcat"

// Catalog is the file that holds the value labels of SAS data. The zero Catalog is none.
type Catalog struct {
	Path string
	// Name is what messages call it.
	Name string
	// Chosen is set if the user named it, and it was not merely found.
	Chosen bool
}

// CatalogBeside picks a data file's catalogue from some names, or gives -1: that of the same stem, or else SAS's default.
func CatalogBeside(data string, names []string) int {
	for _, stem := range []string{strings.TrimSuffix(data, path.Ext(data)), path.Join(path.Dir(data), "formats")} {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, stem+".sas7bcat") }); at >= 0 {
			return at
		}
	}
	return -1
}

// builtIn are SAS's own formats of numbers and text, which no catalogue defines.
var builtIn = oneOf(`|[DEFZ]|BEST[DX]?|(COMMA|DOLLAR|EURO|NUM)X?|PERCENTN?|NEGPAREN|PVALUE|ODDSR|FRACT|ROMAN|SSN|WORD[FS]|YEN|HEX|OCTAL|BINARY|` +
	`P?IBR?|PD|PK|RB|ZD|FLOAT|IEEE|S370F[A-Z]*|SIZEK(B|MG)?|NL(BEST|MN[A-Z]*|NUMI?|PCT[INP]?)|` +
	`\$(|F|CHAR|ASCII|EBCDIC|HEX|OCTAL|BINARY|QUOTE|UPCASE|REVER[JS]|VARYING)`)

// catalogSets reads the catalogue, and notes the formats that stay unknown.
func (o Options) catalogSets(ctx context.Context, variables []variable, table *formats.Table) (map[string][]valueLabel, error) {
	var wanted []string
	for _, v := range variables {
		if !builtIn.MatchString(v.Format) && sas.clockOf(v) == noClock && !slices.Contains(wanted, v.Format) {
			wanted = append(wanted, v.Format)
		}
	}
	if wanted == nil && !o.Catalog.Chosen {
		return nil, nil
	}
	if o.Catalog.Path == "" {
		table.Note("SAS keeps value labels in a catalogue, and none was found for the formats %s; catalog(FILE) names it.", formats.List(wanted))
		return nil, nil
	}
	// A process of its own keeps a catalogue that crashes the library from taking the data with it.
	found, err := runReader(ctx, o.Catalog.Path, sasCatalog, o, io.Discard)
	if fault, isFault := errors.AsType[*formats.Error](err); isFault && o.Catalog.Chosen {
		return nil, formats.Errorf("its catalogue %s cannot be read: %s", o.Catalog.Name, fault.Message).WithHint("%s", fault.Hint)
	} else if isFault {
		table.Warn("The data have no value labels, since the catalogue %s cannot be read: %s.", o.Catalog.Name, fault.Message)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	lacking := slices.DeleteFunc(slices.Clone(wanted), func(format string) bool { return found.Sets[format] != nil })
	if len(lacking) < len(wanted) && !o.Catalog.Chosen {
		table.Note("Read value labels from %s.", o.Catalog.Name)
	}
	if len(lacking) > 0 {
		table.Note("%s has no value labels for the formats %s; catalog(FILE) names another catalogue.", o.Catalog.Name, formats.List(lacking))
	}
	return found.Sets, nil
}
