package neighbours

import (
	"bufio"
	"cmp"
	"context"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/formats"
)

// lines gives the words of each line of a file that has any.
type lines struct {
	scanner *bufio.Scanner
	number  int
}

func (l *lines) next(ctx context.Context) []string {
	for ctx.Err() == nil && l.scanner.Scan() {
		l.number++
		if words := strings.Fields(l.scanner.Text()); len(words) > 0 {
			return words
		}
	}
	return nil
}

func (l *lines) err(ctx context.Context) error {
	if err := l.scanner.Err(); err != nil {
		return formats.Errorf("line %d: %v", l.number+1, err)
	}
	return ctx.Err()
}

// openLines reads the first, which is the number of places, or a flag of 0 or 1, that number, the map's name and the id's.
func openLines(ctx context.Context, file *os.File) (*lines, int, error) {
	l := &lines{scanner: bufio.NewScanner(formats.Decode(file, nil))}
	l.scanner.Buffer(nil, 1<<26)
	head := l.next(ctx)
	if len(head) > 1 && (head[0] == "0" || head[0] == "1") {
		head = head[1:2]
	}
	if len(head) == 1 {
		if places, err := strconv.Atoi(head[0]); err == nil && places > 0 {
			return l, places, nil
		}
	}
	return nil, 0, cmp.Or(l.err(ctx), error(formats.Errorf("its first line does not give the number of places").WithHint("that line is such as 49, or 0 49 counties FIPS")))
}

// readGAL reads, for each place, a line with its id and the number of its neighbours, and then their ids.
func (l *Links) readGAL(ctx context.Context, file *os.File, _ Options) error {
	text, places, err := openLines(ctx, file)
	if err != nil {
		return err
	}
	listed := map[int]bool{}
	for head := text.next(ctx); head != nil; head = text.next(ctx) {
		count, err := strconv.Atoi(head[len(head)-1])
		if len(head) != 2 || err != nil || count < 0 {
			return formats.Errorf("line %d should have a place's id and the number of its neighbours", text.number)
		}
		place := l.place(head[0])
		if listed[place] {
			return formats.Errorf("line %d has the id %s for a second time", text.number, head[0])
		}
		var others []string
		if listed[place] = true; count > 0 {
			others = text.next(ctx)
		}
		if len(others) != count {
			return cmp.Or(text.err(ctx), error(formats.Errorf("%s should have %d neighbours on line %d, and has %d", head[0], count, text.number, len(others))))
		}
		for _, other := range others {
			if err := l.link(place, l.place(other), 1); err != nil {
				return err
			}
		}
	}
	switch {
	case text.err(ctx) != nil:
		return text.err(ctx)
	case len(listed) != places:
		return formats.Errorf("its first line says that it has %d places, and it lists %d", places, len(listed))
	}
	for place, id := range l.IDs {
		if !listed[place] {
			return formats.Errorf("%s is a neighbour, but is not among its places", id)
		}
	}
	return nil
}

// readGWT reads a line for each link, with two ids and a weight.
func (l *Links) readGWT(ctx context.Context, file *os.File, o Options) error {
	text, places, err := openLines(ctx, file)
	if err != nil {
		return err
	}
	for words := text.next(ctx); words != nil; words = text.next(ctx) {
		weight, err := strconv.ParseFloat(words[len(words)-1], 64)
		if len(words) != 3 || err != nil || !(weight >= 0) || math.IsInf(weight, 1) {
			return formats.Errorf("line %d should have two ids and a weight that is not negative", text.number)
		}
		if o.Binary {
			weight = 1
		}
		if err := l.link(l.place(words[0]), l.place(words[1]), weight); err != nil {
			return err
		}
	}
	if l.Unlisted = places - len(l.IDs); l.Unlisted < 0 {
		return formats.Errorf("its first line says that it has %d places, and it names %d", places, len(l.IDs))
	}
	return text.err(ctx)
}
