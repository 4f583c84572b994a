package kernelspec_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/tabdat/tabdat-jupyter/kernelspec"
)

func Example() {
	environment, err := os.MkdirTemp("", "")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(environment) }()
	place, err := kernelspec.InPrefix(environment)
	if err == nil {
		_, err = kernelspec.Install(place, "/opt/tabdat/bin/tabdat")
	}
	if err != nil {
		log.Fatal(err)
	}
	written, _ := filepath.Glob(filepath.Join(place.Folder(), "*.json"))
	fmt.Println(strings.TrimPrefix(written[0], environment))
	fmt.Println(kernelspec.Uninstall(place))
	// Output:
	// /share/jupyter/kernels/tabdat/kernel.json
	// <nil>
}
