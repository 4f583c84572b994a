package models

import "github.com/tabdat/tabdat-jupyter/runtime/internal/command"

var comparisonCommands []command.Command
