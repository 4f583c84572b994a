package neighbours

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math"
	"os"
	"slices"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// From ESRI's Shapefile Technical Description (1998). A polygon may also have a Z or an M, which come after its points.
const (
	shapefileCode, shapefileHeader = 9994, 100
	noShape                        = 0
	polygon, polygonZ, polygonM    = 5, 15, 25
	// A polygon's record has its type, its box, the counts of its rings and points, where each ring starts, and the points.
	ringCountAt, pointCountAt, ringsAt = 36, 40, 44
)

// maxCorners bounds the points of all the polygons, each of which is held in 40 bytes.
const maxCorners = 50_000_000

// touch is a point on a place's border or, under the rook's rule, a side with its lesser end first.
type touch struct {
	from, to [2]float64
	place    int
}

func comparePoints(a, b [2]float64) int {
	return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
}

func compareTouches(a, b touch) int {
	return cmp.Or(comparePoints(a.from, b.from), comparePoints(a.to, b.to))
}

func damaged() error { return formats.Errorf("it is cut short or damaged") }

// readShapes links the polygons that have a point, or a side, exactly in common.
func (l *Links) readShapes(ctx context.Context, file *os.File, o Options) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	in, head := bufio.NewReader(file), make([]byte, shapefileHeader)
	if _, err := io.ReadFull(in, head); err != nil || binary.BigEndian.Uint32(head) != shapefileCode {
		return formats.Errorf("it is not a shapefile")
	}
	places, err := l.readTable(file.Name(), o.IDField)
	if err != nil {
		return err
	}
	var touches []touch
	var record []byte
	for _, place := range places {
		if _, err := io.ReadFull(in, head[:8]); err != nil {
			return formats.Errorf("it has fewer shapes than its .dbf has rows")
		}
		size := 2 * int64(binary.BigEndian.Uint32(head[4:]))
		if size < 4 || size > info.Size() {
			return damaged()
		}
		record = slices.Grow(record[:0], int(size))[:size]
		if _, err := io.ReadFull(in, record); err != nil {
			return damaged()
		}
		if place != deleted {
			touches, err = appendTouches(touches, record, place, o.Rook)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	if _, err := in.Peek(8); err == nil {
		return formats.Errorf("it has more shapes than its .dbf has rows")
	}
	return l.linkTouching(ctx, touches)
}

func appendTouches(touches []touch, record []byte, place int, rook bool) ([]touch, error) {
	whole := func(at int) int { return int(binary.LittleEndian.Uint32(record[at:])) }
	switch kind := whole(0); {
	case kind == noShape:
		return touches, nil
	case kind != polygon && kind != polygonZ && kind != polygonM:
		return nil, formats.Errorf("its shapes are not polygons, and so have no borders").WithHint("for points, give their coordinates in coord()")
	case len(record) < ringsAt || len(record) < ringsAt+4*whole(ringCountAt)+16*whole(pointCountAt):
		return nil, damaged()
	case len(touches)+whole(pointCountAt) > maxCorners:
		return nil, formats.Errorf("its polygons have more than %d million points", maxCorners/1_000_000).PastLimit()
	}
	rings, ring, last := whole(ringCountAt), 0, [2]float64{}
	for i := range whole(pointCountAt) {
		at := ringsAt + 4*rings + 16*i
		point := [2]float64{math.Float64frombits(binary.LittleEndian.Uint64(record[at:])), math.Float64frombits(binary.LittleEndian.Uint64(record[at+8:]))}
		starts := false
		for ; ring < rings && whole(ringsAt+4*ring) <= i; ring++ {
			starts = true
		}
		switch order := comparePoints(last, point); {
		case !rook:
			touches = append(touches, touch{from: point, place: place})
		case !starts && order < 0:
			touches = append(touches, touch{last, point, place})
		case !starts && order > 0:
			touches = append(touches, touch{point, last, place})
		}
		last = point
	}
	return touches, nil
}

func (l *Links) linkTouching(ctx context.Context, touches []touch) error {
	slices.SortFunc(touches, func(a, b touch) int { return cmp.Or(compareTouches(a, b), a.place-b.place) })
	touches = slices.Compact(touches)
	linked := map[[2]int]bool{}
	for i := 0; i < len(touches) && ctx.Err() == nil; i++ {
		for j := i + 1; j < len(touches) && compareTouches(touches[i], touches[j]) == 0; j++ {
			if pair := [2]int{touches[i].place, touches[j].place}; !linked[pair] {
				linked[pair] = true
				if err := cmp.Or(l.link(pair[0], pair[1], 1), l.link(pair[1], pair[0], 1)); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}
