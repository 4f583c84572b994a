package feather

import (
	"bytes"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
)

// DurationUnits gives the unit of each duration in a schema that stands alone as a message, by the column's name.
// A damaged message has none.
func DurationUnits(message []byte) map[string]time.Duration {
	units := map[string]time.Duration{}
	_ = guarded(func() error {
		c := checker{file: bytes.NewReader(message), size: int64(len(message))}
		if c.message(0) <= 0 {
			return nil
		}
		reader, err := ipc.NewReader(bytes.NewReader(message), ipc.WithAllocator(newAllocator(c.size)))
		if err != nil {
			return err
		}
		for _, field := range reader.Schema().Fields() {
			if unit := unitOf(field.Type); unit != 0 {
				units[field.Name] = unit
			}
		}
		return nil
	})
	return units
}

// unitOf gives 0 for a type that is no duration.
func unitOf(t arrow.DataType) time.Duration {
	if duration, isDuration := decodedType(t).(*arrow.DurationType); isDuration {
		return duration.Unit.Multiplier()
	}
	return 0
}
