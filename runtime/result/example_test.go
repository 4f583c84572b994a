package result_test

import (
	"fmt"

	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

func Example() {
	for _, cell := range []result.Value{int64(3), result.Decimal("0.10"), result.Date(19783), result.Labelled{Code: int64(1), Label: "yes"}, nil} {
		number, isNumber := result.Float(cell)
		fmt.Printf("%q %v %v\n", result.Text(cell), number, isNumber)
	}
	// Output:
	// "3" 3 true
	// "0.10" 0.1 true
	// "2024-03-01" 0 false
	// "yes" 0 false
	// "" 0 false
}
