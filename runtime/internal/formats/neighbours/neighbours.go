// Package neighbours reads which places border on which: from the .gal and .gwt files of GeoDa, spdep and PySAL, or from the polygons of a shapefile.
package neighbours

import (
	"context"
	"errors"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// Links is the places of a file. None is its own neighbour, and none has another twice.
type Links struct {
	IDs []string
	// Of has each place's neighbours.
	Of [][]Link
	// Unlisted counts the places that a .gwt file has no line for, as it has none for an island.
	Unlisted int
	// Unequal says that some place's neighbours differ in their weights.
	Unequal bool
	// Table is the path of a shapefile's .dbf.
	Table string

	places map[string]int
	room   int
}

// Link is a neighbour's position, and its weight, which is positive.
type Link struct {
	Place  int
	Weight float64
}

// Options says how a file is read.
type Options struct {
	// IDField names the field of a shapefile that has the ids. Rook asks that its neighbours share a side, and not only a point.
	IDField string
	Rook    bool
	// Binary passes over a .gwt file's weights.
	Binary    bool
	MostLinks int
}

// Read goes by the path's extension. A fault in the file is a formats.Error.
func Read(ctx context.Context, path string, o Options) (*Links, error) {
	l, read := &Links{places: map[string]int{}, room: o.MostLinks}, (*Links).readShapes
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gal":
		read = (*Links).readGAL
	case ".gwt":
		read = (*Links).readGWT
	}
	file, err := os.Open(path)
	if err == nil {
		err = errors.Join(read(l, ctx, file, o), file.Close())
	}
	if failure, fromSystem := errors.AsType[*fs.PathError](err); fromSystem {
		return nil, formats.Errorf("%v", failure.Err)
	} else if err != nil {
		return nil, err
	}
	for place, links := range l.Of {
		slices.SortStableFunc(links, func(a, b Link) int { return a.Place - b.Place })
		l.Of[place] = slices.CompactFunc(links, func(a, b Link) bool { return a.Place == b.Place })
		l.Unequal = l.Unequal || slices.ContainsFunc(l.Of[place], func(link Link) bool { return link.Weight != links[0].Weight })
	}
	return l, nil
}

// place gives the position of an id, and adds it if it is new.
func (l *Links) place(id string) int {
	place, known := l.places[id]
	if !known {
		place, l.places[id] = len(l.IDs), len(l.IDs)
		l.IDs, l.Of = append(l.IDs, id), append(l.Of, nil)
	}
	return place
}

func (l *Links) link(from, to int, weight float64) error {
	if from == to || weight == 0 {
		return nil
	}
	if l.room--; l.room < 0 {
		return formats.Errorf("it has more links than a model can hold").PastLimit()
	}
	l.Of[from] = append(l.Of[from], Link{to, weight})
	return nil
}

// Finder gives a function that finds the place of an id. Among numbers, 1001 is also 01001 and 1001.0.
func (l *Links) Finder(numbers bool) func(id string) (place int, found bool) {
	key := func(id string) string {
		// A long exponent would take long to write out, and is no id.
		if _, exponent, _ := strings.Cut(strings.ToLower(id), "e"); numbers && len(exponent) <= 4 {
			if number, isNumber := new(big.Rat).SetString(id); isNumber {
				return number.RatString()
			}
		}
		return id
	}
	places := make(map[string]int, len(l.IDs))
	for place, id := range l.IDs {
		places[key(id)] = place
	}
	return func(id string) (int, bool) {
		place, found := places[key(id)]
		return place, found
	}
}
