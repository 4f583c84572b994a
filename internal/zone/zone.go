// Package zone turns instants into what a time zone's clocks show, and back. Both are counted in
// seconds since 1970-01-01 00:00. Expressions, tables and charts all ask here, so they cannot disagree.
package zone

import (
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // Not every machine has the rules.
)

// Zone is a time zone. Zones can be compared with ==, and the zero one is UTC.
type Zone struct{ rules *rules }

// UTC is the zone whose clocks show the instant itself.
var UTC Zone

type rules struct {
	name string
	// offsets has the seconds east of UTC before the first of the changes, and after each.
	changes, offsets []int64
	// first and last are the changes as clocks show them, for each way to take a Reading.
	first, last []int64
}

const (
	// Cycle is the 400 years after which the calendar repeats. So do the changes, once all that were decreed one by one are past.
	Cycle = 146_097 * 24 * 60 * 60
	// Horizon is the start of the year 2570, and the end of a Cycle in which the changes are regular.
	Horizon = 18_934_214_400
)

var loaded sync.Map

// Named gives the zone of exactly that name, which is one of Names.
func Named(name string) (Zone, bool) {
	if known, found := loaded.Load(name); found {
		return known.(Zone), true
	}
	// Go also takes "Local" and the names of files, whose meaning depends on the machine.
	if name == "UTC" || !slices.Contains(Names(), name) {
		return UTC, name == "UTC"
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		return UTC, false
	}
	known, _ := loaded.LoadOrStore(name, Zone{rulesOf(location)})
	return known.(Zone), true
}

// rulesOf lists the changes, since Go works out those of recent years anew for each instant.
func rulesOf(location *time.Location) *rules {
	at := time.Date(1, 1, 1, 0, 0, 0, 0, location)
	_, earliest := at.Zone()
	r := &rules{name: location.String(), offsets: []int64{int64(earliest)}}
	for at.Unix() < Horizon {
		_, end := at.ZoneBounds()
		if end.IsZero() {
			break
		}
		if !end.After(at) {
			// Go ends a leap year's last span a day early.
			end = at.Add(24 * time.Hour)
		}
		at = end
		_, offset := at.Zone()
		if before, after := r.offsets[len(r.changes)], int64(offset); after != before {
			r.changes, r.offsets = append(r.changes, at.Unix()), append(r.offsets, after)
			r.first, r.last = append(r.first, at.Unix()+max(before, after)), append(r.last, at.Unix()+min(before, after))
		}
	}
	return r
}

// String gives the zone's name.
func (z Zone) String() string {
	if z == UTC {
		return "UTC"
	}
	return z.rules.name
}

// Reading says what a count of seconds stands for.
type Reading int64

const (
	// Instant is the time in UTC.
	Instant Reading = iota
	// Clock is what the zone's clocks show. Where a change skips or repeats that, it has the offset from before the change.
	Clock
	// ClockAfterChange is Clock with the offset from after such a change.
	ClockAfterChange
)

// Offset gives the seconds by which the zone's clocks are ahead of UTC at a time.
func (z Zone) Offset(seconds int64, reading Reading) int64 {
	if z == UTC {
		return 0
	}
	if seconds >= Horizon {
		seconds = Horizon - Cycle + (seconds-Horizon)%Cycle
	}
	changes, offsets := z.Changes(reading)
	passed, _ := slices.BinarySearch(changes, seconds+1)
	return offsets[passed]
}

// Changes gives the times up to the Horizon from which a zone other than UTC has a new offset, and
// the offsets before the first of them and after each. The caller must not alter them.
func (z Zone) Changes(reading Reading) (times, offsets []int64) {
	return [...][]int64{Instant: z.rules.changes, Clock: z.rules.first, ClockAfterChange: z.rules.last}[reading], z.rules.offsets
}

// ClockAt gives what the zone's clocks show at an instant.
func (z Zone) ClockAt(instant int64) int64 { return instant + z.Offset(instant, Instant) }

// InstantAt gives the instant of a Clock.
func (z Zone) InstantAt(clock int64) int64 { return clock - z.Offset(clock, Clock) }
