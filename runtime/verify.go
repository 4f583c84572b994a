package runtime

import (
	"context"

	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands"
	"github.com/tabdat/tabdat-jupyter/runtime/internal/commands/replication"
	"github.com/tabdat/tabdat-jupyter/runtime/result"
)

// Verify runs again the replication package that the command bundle wrote to a file, in a private folder that its script cannot leave.
// Inputs are the files and folders in which to find what a package has only the checksums of. Of the options it takes Python alone.
//
// The outcome has a table of what was checked. Its Failure is nil if all is the same, has the Type
// "NotReproduced" if something differs, and has another if the package could not be checked.
func Verify(ctx context.Context, file string, inputs []string, options Options) result.Outcome {
	return replication.Verifier{Catalog: commands.Catalog(), Python: options.Python, Inputs: inputs}.Verify(ctx, file)
}
