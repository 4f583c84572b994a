package cells

import (
	"fmt"
	"testing"
	"time"
)

func TestTheCalendarAgreesWithPackageTime(t *testing.T) {
	for _, year := range []int{0, 1, 100, 400, 1899, 1900, 1969, 1970, 2000, 2023, 2024, 2100, 9999} {
		for month := range 14 {
			for day := range 33 {
				text := fmt.Sprintf("%04d-%02d-%02d", year, month, day)
				want, err := time.Parse(time.DateOnly, text)
				var m moment
				if isDate := m.scanISO(text); isDate != (err == nil) || isDate && m.days()*24*60*60 != want.Unix() {
					t.Fatalf("%s is a date: %t, on day %d", text, isDate, m.days())
				}
			}
		}
	}
}
