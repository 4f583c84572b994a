package neighbours

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// written is the start of the paths of files that spdep and sf wrote.
const written = "../../commands/testdata/r/places"

func read(t *testing.T, name, content string) (*Links, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), path, Options{MostLinks: 1000})
}

func TestTextFilesAsPeopleSaveThem(t *testing.T) {
	for _, extension := range []string{".gal", ".gwt"} {
		content, _ := os.ReadFile(written + extension)
		clean := string(content)
		want, err := read(t, "a"+extension, clean)
		if err != nil || len(want.IDs)+want.Unlisted != 94 {
			t.Fatal(want, err)
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		_, body, _ := strings.Cut(clean, "\n")
		for name, variant := range map[string]string{
			"a byte-order mark": "\ufeff" + clean, "UTF-16": wide, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "tabs": strings.ReplaceAll(clean, " ", "\t"),
			"no last line end": strings.TrimSpace(clean), "no empty lines": strings.ReplaceAll(clean, "\n\n", "\n"), "the old header": "94\n" + body,
			"a name with spaces": "0 94 \"my map\" FIPS\n" + body, "an old GeoDa's flag": "1 94 places FIPS\n" + body,
		} {
			if got, err := read(t, "a"+strings.ToUpper(extension), variant); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s: %v", extension, name, err)
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"a.gal", "", "its first line does not give the number of places"},
		{"a.gal", "id,other\n1,2\n", "its first line does not give the number of places"},
		{"a.gal", "2\n1 1\n2\n", "says that it has 2 places, and it lists 1"},
		{"a.gal", "2\n1 2\n2\n2 1\n1\n", "1 should have 2 neighbours on line 3, and has 1"},
		{"a.gal", "2\n1 1\n3\n2 0\n", "3 is a neighbour, but is not among its places"},
		{"a.gal", "2\n1 0\n1 0\n", "line 3 has the id 1 for a second time"},
		{"a.gwt", "2\n1 2 0,5\n", "line 2 should have two ids and a weight"},
		{"a.gwt", "2\n1 2 -1\n", "line 2 should have two ids and a weight"},
		{"a.gwt", "2\n1 2 1\n2 3 1\n", "says that it has 2 places, and it names 3"},
		{"a.gwt", "2\n" + strings.Repeat("1 2 1\n", 1001), "more links than a model can hold"},
		{"a.shp", "PK", "it is not a shapefile"},
	} {
		if _, err := read(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestAShapefileThatIsCutShortIsRefused(t *testing.T) {
	shapes, _ := os.ReadFile(written + ".shp")
	table, _ := os.ReadFile(written + ".dbf")
	path := filepath.Join(t.TempDir(), "a")
	try := func(shapes, table []byte) error {
		if err := errors.Join(os.WriteFile(path+".shp", shapes, 0o600), os.WriteFile(path+".dbf", table, 0o600)); err != nil {
			t.Fatal(err)
		}
		_, err := Read(t.Context(), path+".shp", Options{IDField: "fips", MostLinks: 1000})
		return err
	}
	if err := try(shapes, table); err != nil {
		t.Fatal(err)
	}
	for share := 0.0; share < 0.995; share += 0.01 {
		for _, err := range []error{try(shapes[:int(share*float64(len(shapes)))], table), try(shapes, table[:int(share*float64(len(table)))])} {
			if _, named := errors.AsType[*formats.Error](err); !named {
				t.Errorf("cut to %.2f: %v", share, err)
			}
		}
	}
}
