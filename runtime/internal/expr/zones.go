package expr

import (
	"slices"
	"time"

	"github.com/tabdat/tabdat-jupyter/internal/zone"
)

// The zone is written into each operation that needs it, so a plan keeps its meaning when another is set.

// Clock gives a time with a zone as the plain timestamp that the clocks of z show. It leaves other values as they are.
func (e *Expr) Clock(z zone.Zone) *Expr {
	plain := TimestampType(false, e.Type.Nanoseconds())
	switch {
	case !e.Type.Zoned():
		return e
	case z == zone.UTC:
		return e.CastTo(plain)
	}
	return inZone(ToClock, plain, e, z, zone.Instant)
}

// DayIn gives the DATE of a date or a time. For a time with a zone, that is the day in z.
func (e *Expr) DayIn(z zone.Zone) *Expr { return e.Clock(z).CastTo(Date) }

// Instant takes a date or a plain timestamp as what the clocks of z show. It leaves other values as they are.
func (e *Expr) Instant(z zone.Zone) *Expr {
	if e.Domain() != Temporal || e.Type.Zoned() || z == zone.UTC {
		return e
	}
	if days, fixed := e.Value.(int64); fixed && e.Type == Date && e.isTimeNear1970() {
		return Constant(TimestampTZ, z.InstantAt(days*24*60*60)*time.Second.Microseconds())
	}
	fine := e.Type.Nanoseconds()
	instant := inZone(ToInstant, TimestampType(true, fine), e.CastTo(TimestampType(false, fine)), z, zone.Clock)
	if e.Type == Date {
		// A day has one start, whatever its clocks do at midnight.
		return instant
	}
	return instant.doubting(UnclearClock)
}

// Aligned readies values to meet. If one has a zone, the dates and plain timestamps among them become Instants.
func Aligned(z zone.Zone, all ...*Expr) []*Expr {
	if !some(all, Type.Zoned) {
		return all
	}
	aligned := slices.Clone(all)
	for i, e := range all {
		aligned[i] = e.Instant(z)
	}
	return aligned
}

// TextIn writes any value, and a time with a zone as it is in z.
func (e *Expr) TextIn(z zone.Zone) *Expr {
	if e.Type.Zoned() {
		return inZone(ZonedText, Varchar, e, z, zone.Instant)
	}
	return Apply(ToText, Varchar, e)
}

func inZone(op Op, t Type, e *Expr, z zone.Zone, reading zone.Reading) *Expr {
	return Apply(op, t, e, String(z.String()), Constant(BigInt, int64(reading)))
}

// isUnclear is true where a ToInstant would give another instant with the offset from after a change.
func (e *Expr) isUnclear() *Expr {
	other := Apply(ToInstant, e.Type, e.Args[0], e.Args[1], Constant(BigInt, int64(zone.ClockAfterChange)))
	return Apply(NotEqual, Boolean, e, other)
}
